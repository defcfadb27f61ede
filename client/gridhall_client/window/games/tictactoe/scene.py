"""A round of Tic Tac Toe."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import pygame
from pygame.event import Event

from gridhall_client.window.devices.keyboard import ARROWS
from gridhall_client.window.drawing import Box, Canvas, Point, theme
from gridhall_client.window.games.against_computers import next_level
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.games.tictactoe.review import Review
from gridhall_client.window.games.tictactoe.stroke_queue import StrokeQueue
from gridhall_client.window.intents import Intent, Notify, Send, Sound
from gridhall_client.window.room.next_round import AGAIN, main_button, next_round_note
from gridhall_client.window.room.round import RoundScene, own_seat, snapshot_of
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.players import (
    away_note,
    dropped,
    name_tag,
    reason_text,
    result_text,
)
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Attention, Button, Control, Icon, Label, Meter, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import FREE, KEYPAD, Place, TicTacToeState

# The pause before the computer's move, and before its first, while the coin toss is read.
BEAT_MS, TOSS_MS = 450, 900
# The top row is read by scancode, since a French keyboard has its digits there only with Shift.
DIGIT_PLACES = {getattr(pygame, f"KSCAN_{digit}"): digit for digit in range(10)}
DIGIT_KEYS = {getattr(pygame, f"K_{row}{digit}"): digit for digit in range(10) for row in ("", "KP_")}
NO_STEP_KEYS = (pygame.K_ESCAPE, pygame.K_TAB, pygame.K_t, pygame.K_LALT, pygame.K_LSHIFT, pygame.K_LGUI)


@dataclass
class Paper(Control):
    """The board as one control. It reports the index that was clicked, or None for Enter."""

    choose: Callable[[int | None], Sequence[Intent]]
    paint: Callable[[Canvas, Box, Attention], None]

    def use(self, at: Point | None = None) -> Sequence[Intent]:
        index = place_at(self.box, at)
        return [] if at and index is None else self.choose(index)

    def draw(self, canvas: Canvas, attention: Attention) -> None:
        self.paint(canvas, self.box, attention)


def place_at(paper: Box, point: Point | None) -> int | None:
    """Return the index of the place under a point."""
    return next((index for index, box in enumerate(board.places(paper)) if point and box.holds(point)), None)


class TicTacToeScene(RoundScene):
    """The headline and the tally change only once a move is drawn, so that they never give it away."""

    def __init__(self) -> None:
        super().__init__("Board")
        self._strokes = StrokeQueue()
        self._cursor = 4
        self._tried: int | None = None
        self._tally: events.Room | None = None
        self._free = 9
        self._finished = False

    def board(self, box: Box, view: View) -> Iterator[Widget]:
        title, note, paper = box.stack(42, 28, box.h - 82, gap=6)
        headline, colour = self._headline(view)
        news = dropped(view) or (next_round_note(view) if self._finished else "")
        yield Label(title, headline, theme.TITLE.tinted(colour), "centre")
        style = theme.NOTE.tinted(theme.GOLD) if news else theme.NOTE
        yield Label(note.moved(0, -6), news or self._hint(view), style, "centre")
        choose = partial(self._choose, view)
        usable = partial(choose, None) if self.still_in(view) else None
        yield Paper(paper.square(), "Board", usable, choose, partial(self._paint, view))

    def side(self, box: Box, view: View) -> Iterator[Widget]:
        buttons, rest = box.cut_bottom(116, 12)
        first, second, draws, chat = rest.stack(78, 78, 26, rest.h - 206, gap=8)
        for seat, card in enumerate((first, second)):
            yield from self._player(card, seat, view)
        tally = self._tally or room_of(view)
        yield Label(draws.inset(16, 0), f"Draws: {tally.draws}" if tally.draws else "", theme.NOTE, "right")
        bottom, above = chat.cut_bottom(48, 10)
        if offer := self._finished and next_level(bottom, view):
            yield offer
        yield from self.chat(above if offer else chat, view)
        main, small = buttons.cut_top(60, 12)
        if self._finished:
            yield from main_button(main, view)
        elif self._awaits_step(view):
            yield Button(main, "Let it move", Send(requests.Step()), "primary", icon="robot")
        resign, leave = small.columns(2, 8)
        give_up = partial(self._ask_to_resign, view) if self.still_in(view) else None
        if self._finished and (round_id := snapshot_of(view).replay):
            review = Review(round_id, _state(view).marks, view.model.name_of)
            yield Button(resign, "Review", Go(review), icon="eye")
        else:
            yield Button(resign, "Resign", give_up)
        yield Button(leave, "Quit", self.quitting(view))

    def press(self, event: Event, view: View) -> Sequence[Intent] | None:
        if not self.still_in(view):
            return super().press(event, view)
        if self._awaits_step(view) and event.key not in NO_STEP_KEYS and self.focus in ("Board", None):
            return [Send(requests.Step())]
        digit = DIGIT_KEYS.get(event.key, DIGIT_PLACES.get(event.scancode))
        if digit == 0:
            return [Notify("There is no place 0: choose 1 to 9.", bad=True, until_move=True), Sound("refuse")]
        if digit:
            self.focus = "Board"
            return self._choose(view, KEYPAD.index(digit))
        if event.key in ARROWS and self.focus in ("Board", None):
            (dx, dy), (row, column) = ARROWS[event.key], divmod(self._cursor, 3)
            self.focus, self._cursor = "Board", min(2, max(0, row + dy)) * 3 + min(2, max(0, column + dx))
            return []
        return super().press(event, view)

    def explain(self, error: events.Error) -> str | None:
        if error.code == "cell_taken" and self._tried is not None:
            return f"Place {KEYPAD[self._tried]} is already taken."
        return super().explain(error)

    def update(self, view: View) -> Sequence[Intent]:
        room, state, outcome = room_of(view), _state(view), snapshot_of(view).outcome
        opening = state.board.count(FREE) >= 8
        beat = 0 if room.options.get("step") else TOSS_MS if opening else BEAT_MS
        pauses: dict[str, float] = {state.marks[each.seat]: beat for each in room.players[:2] if each.ai}
        self._strokes.follow(state, view.now, pauses)
        intents: list[Intent] = []
        free = len(self._strokes.free(view.now))
        if free < self._free:
            intents.append(Sound("mark"))
        self._free = free
        if outcome and not self._finished and view.now >= self._strokes.done_at:
            self._finished = True
            self.suggest(AGAIN)
            lost = bool(view.seats) and outcome.winner not in view.seats
            intents.append(Sound("draw" if outcome.winner is None else "lose" if lost else "win"))
        if self._finished or room.phase != "over":
            self._tally = room
        return intents

    def redraw_ms(self, view: View) -> float | None:
        if view.now < self._strokes.done_at:
            return 0
        return 100 if view.model.is_counting else None

    def _seat(self, view: View) -> int | None:
        """Return which of our seats acts: with two at the keyboard, the one whose turn it is."""
        turn = _state(view).turn
        return turn if turn in view.seats else None

    def _ask_to_resign(self, view: View) -> list[Intent]:
        seat = view.seats[0] if (mover := self._seat(view)) is None else mover
        who = "You lose" if own_seat(view) == seat else f"{view.model.name_of(seat)} loses"
        words = f"{who} it to {view.model.name_of(1 - seat)}."
        return [self.ask("Resign this round?", words, {"Resign": [Send(requests.Resign(), mover)]}, view)]

    def _awaits_step(self, view: View) -> bool:
        return snapshot_of(view).awaits_step and bool(view.seats)

    def _choose(self, view: View, index: int | None) -> list[Intent]:
        if self._awaits_step(view):
            return [Send(requests.Step())]
        self._cursor = self._tried = self._cursor if index is None else index
        return [Send(Place(*divmod(self._cursor, 3)), self._seat(view))]

    def _mover(self, view: View) -> int | None:
        """Return the seat whose turn it is on the board as drawn so far."""
        state, mark = _state(view), self._strokes.next_mark(view.now)
        return int(state.marks[1] == mark) if mark else state.turn

    def _headline(self, view: View) -> tuple[str, theme.Rgb]:
        outcome, mover, name_of = snapshot_of(view).outcome, self._mover(view), view.model.name_of
        if outcome and self._finished:
            colour = theme.MINT if outcome.winner in view.seats else theme.WHITE
            return result_text(outcome, name_of, own_seat(view)), colour
        if mover is None:
            return "", theme.WHITE
        mark = _state(view).marks[mover]
        whose = "Your turn" if mover == own_seat(view) else f"{name_of(mover)}’s turn"
        return f"{whose}: {mark}", theme.MARK_LIGHTS[mark] if mover in view.seats else theme.WHITE

    def _hint(self, view: View) -> str:
        snapshot, mover = snapshot_of(view), self._mover(view)
        if snapshot.outcome:
            return reason_text("tictactoe", snapshot.outcome) if self._finished else ""
        hints = []
        if len(self._strokes.free(view.now)) == 9 and mover is not None:
            who = "you start" if mover == own_seat(view) else f"{view.model.name_of(mover)} starts"
            tossed = snapshot.round == 1 and room_of(view).options.get("first") == "random"
            hints.append(f"Coin toss: {who}." if tossed else f"This round, {who}.")
        if self._awaits_step(view):
            hints.append("Press any key or click, and the computer moves.")
        elif mover in view.seats:
            hints.append("Click a place, or type its number.")
        return " ".join(hints)

    def _player(self, card: Box, seat: int, view: View) -> Iterator[Widget]:
        model, mark, active = view.model, _state(view).marks[seat], self._mover(view) == seat
        player, light = model.players.get(seat), theme.MARK_LIGHTS[mark]
        tally = self._tally or room_of(view)
        wins = next((each.wins for each in tally.played or tally.players if each.seat == seat), 0)
        yield Panel(card, theme.mix(theme.PANEL, light, 0.14), light) if active else Panel(card)
        picture, rest = card.inset(14, 12).cut_left(36, 8)
        number, words = rest.cut_right(0 if tally.tournament else 40, 4)
        top, bottom = words.rows(2)
        yield Icon(picture, mark, light, 38)
        yield name_tag(top, view.model.name_of(seat), bool(player and player.bot), None)
        if not tally.tournament:
            yield Label(number.cut_top(36)[0], str(wins), theme.Style(30, "Bold"), "right")
            yield Label(number.cut_bottom(20)[0], "win" if wins == 1 else "wins", theme.SMALL, "right")
        left, full = model.clock_left(view.now), room_of(view).options.get("turn_seconds")
        if active and left is not None and seat == _state(view).turn:
            seconds, meter = bottom.cut_left(44, 4)
            colour = theme.CORAL if left < 5000 else theme.WHITE
            yield Label(seconds, f"{math.ceil(left / 1000)} s", theme.Style(17, "Bold", colour))
            if full:
                yield Meter(meter.middle(meter.w, 6), left / full / 1000, light)
        else:
            here = {each.player for each in tally.players} | {each.player for each in tally.watchers}
            note = "you" if seat == own_seat(view) else ""
            note = note or ("" if player and player.player in here else "left the room")
            status = "to move" if active else "" if self._finished else "waiting"
            yield Label(bottom, away_note(view, seat) or note or status, theme.SMALL)

    def _paint(self, view: View, canvas: Canvas, paper: Box, attention: Attention) -> None:
        free = [] if self._finished else self._strokes.free(view.now)
        pointed = place_at(paper, view.pointer) if attention.hovered else None
        cursor = self._cursor if attention.focused else pointed if pointed in free else None
        board.draw_board(canvas, paper, self._strokes.strokes(view.now), free, cursor)


def _state(view: View) -> TicTacToeState:
    state = snapshot_of(view).state
    assert isinstance(state, TicTacToeState)
    return state
