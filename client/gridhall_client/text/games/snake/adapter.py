"""A round of Snake: keys in, and the board redrawn for each snapshot."""

import asyncio
import math
from collections.abc import Callable
from itertools import zip_longest

from rich.text import Text

from gridhall_client.text.client import Client, Position, first_of, now_ms
from gridhall_client.text.console import Console, Stop
from gridhall_client.text.games.base import Adapter
from gridhall_client.text.games.snake.board import draw_board
from gridhall_client.text.screen import Screen
from gridhall_shared import events, requests
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.games.snake import STEPS, Direction, SnakeState, Turn
from gridhall_shared.text import counted

# A countdown and a change of size send no snapshot.
REDRAW_SECONDS = 0.25
STANDINGS_WIDTH = 36
_KEYS: dict[str, Direction] = dict(zip([*STEPS, *"wsad"], [*STEPS] * 2, strict=True))


class Snake(Adapter):
    """Plays or watches on the whole screen, and prints the result as ordinary lines."""

    needs_screen = True
    # Keys that are pressed just after a crash must not become the answer to the next question.
    linger_seconds = 1.0

    def __init__(self, console: Console, client: Client) -> None:
        super().__init__(console, client)
        self._told_round = 0
        self._drawn_tick: int | None = None

    def news(self) -> list[str]:
        snapshot = self.client.model.snapshot
        if snapshot is None or snapshot.outcome is None or snapshot.round == self._told_round:
            return []
        self._told_round = snapshot.round
        return [self._result(snapshot.outcome), *self.describe()]

    def describe(self) -> list[str]:
        return [line.plain for line in self._ranking()] or ["No round has begun."]

    async def play(self, position: Position) -> None:
        if (screen := self.console.screen) is None:
            await super().play(position)
            return
        keys: asyncio.Queue[str] = asyncio.Queue()
        with self.console.holding_lines(), screen.open(keys.put_nowait):
            await first_of(self._keep_drawing(screen), self._read_keys(keys))

    async def _read_keys(self, keys: asyncio.Queue[str]) -> None:
        model, send = self.client.model, self.client.session.send
        while (key := await keys.get()) != "q":
            if model.seat is None or not model.live or model.phase == "over":
                continue
            if key in _KEYS:
                send(Turn(_KEYS[key], seen=self._drawn_tick))
            elif key == "m" and model.room and model.room.offer:
                self.client.move(requests.Quick(model.room.game))
            elif key in ("p", " ") and model.room and model.room.can_pause:
                send(requests.Resume() if model.phase == "paused" else requests.Pause())
        raise Stop

    async def _keep_drawing(self, screen: Screen) -> None:
        while True:
            self._draw(screen)
            await self.client.next_update(REDRAW_SECONDS)

    def _draw(self, screen: Screen) -> None:
        model = self.client.model
        if model.snapshot is None or not isinstance(state := model.snapshot.state, SnakeState):
            return
        # A player needs the board most, and a watcher of a free-for-all the standings.
        beside = STANDINGS_WIDTH if state.is_free_for_all and model.board_seat is None else 0
        colours = [*map(self._colour, range(state.seats))]
        board = draw_board(state, colours, model.board_seat, screen.terminal, beside)
        ranking = self._ranking()[: max(1, screen.terminal.height - 3)]
        enlarge = f"Enlarge the terminal to {2 * state.width + 2 + beside} by {state.height + 4}"
        if not board and state.is_free_for_all:
            rows = [Text(f"No room for the board. {enlarge}, or use a browser."), *ranking]
        else:
            board = board or [Text(f"{enlarge}.")]
            board += [Text(" " * len(board[0]))] * (len(ranking) - len(board))
            rows = [Text("  ").join(pair) for pair in zip_longest(board, ranking, fillvalue=Text())]
        screen.draw([Text(self._status(model.snapshot), "bold"), *rows, Text(self.console.last_held)])
        self._drawn_tick = state.tick

    def _status(self, snapshot: events.Snapshot) -> str:
        model = self.client.model
        if not model.live:
            return "The connection has stalled, so this board is not live."
        if snapshot.outcome:
            return self._result(snapshot.outcome)
        if snapshot.phase == "paused":
            by = snapshot.paused_by
            why = (
                "Waiting for a player to come back."
                if by is None
                else f"{model.name_of(by)} paused: P plays on."
            )
            return f"{why} {model.pause_limit(now_ms())}".strip()
        pause = ", P pauses" if model.room and model.room.can_pause else ""
        keys = "Q quits." if model.seat is None else f"Arrows or WASD steer{pause}, Q quits."
        if isinstance(state := snapshot.state, SnakeState) and state.is_free_for_all:
            keys = f"{_progress(state, model.board_seat, model.name_of)} {keys}"
        elif model.room and model.room.seats == 1:
            keys += " Ranked." if model.room.ranked else " Not ranked."
        left = model.clock_left(now_ms())
        return keys if left is None else f"Starting in {max(1, math.ceil(left / 1000))}. {keys}"

    def _ranking(self) -> list[Text]:
        model = self.client.model
        if model.snapshot is None or not isinstance(state := model.snapshot.state, SnakeState):
            return []
        lines = []
        for rank, seat in sorted(zip(state.ranks(), range(state.seats), strict=True)):
            snake = state.snakes[seat]
            death = "" if snake.alive else f", {snake.fate(model.name_of)}"
            who = f"{model.name_of(seat)} {'(you)' if seat == model.board_seat else f'[{seat + 1}]'}"
            figure = (
                counted(snake.score, "point") if state.is_free_for_all else f"length {snake.length}{death}"
            )
            lines.append(Text.assemble(f"{rank}. ", (who, self._colour(seat)), f": {figure}"))
        return lines

    def _result(self, outcome: events.Outcome) -> str:
        model = self.client.model
        state, seat = model.snapshot and model.snapshot.state, model.board_seat
        ranks = dict(enumerate(state.ranks())) if isinstance(state, SnakeState) else {}
        if outcome.winner is None and seat is not None and ranks.get(seat, 1) > 1:
            return "You lose."
        if outcome.is_void:
            return "The round was broken off."
        if outcome.winner is None:
            return "The round is over." if len(model.players) == 1 else "It is a draw."
        return "You win!" if outcome.winner == model.board_seat else f"{model.name_of(outcome.winner)} wins!"

    def _colour(self, seat: int) -> str:
        player = self.client.model.players.get(seat)
        return player.colour if player else SEAT_COLOURS[seat]


def _progress(state: SnakeState, seat: int | None, name_of: Callable[[int], str]) -> str:
    """Say how long a free-for-all has left, and how we are doing in it."""
    time = f"{state.seconds_left // 60}:{state.seconds_left % 60:02} left."
    if seat is None:
        return time
    if (snake := state.snakes[seat]).alive:
        return f"{time} {counted(snake.score, 'point')}, number {state.ranks()[seat]} of {state.seats}."
    what_next = "Steer to return." if snake.idle else "Back in a moment."
    return f"{time} You {snake.fate(name_of, 'your')}. {what_next}"
