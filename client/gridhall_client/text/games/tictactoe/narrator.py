"""What has happened on the board, in sentences."""

from gridhall_client.session.model import Model
from gridhall_client.text.games.tictactoe.board import EMPTY, Layout
from gridhall_client.text.games.tictactoe.review import review_lines
from gridhall_shared import events
from gridhall_shared.games.tictactoe import GAME, TicTacToeState


class Narrator:
    """Remembers what it has told. With `by_mark`, players are X and O rather than people."""

    def __init__(self, model: Model, layout: Layout, *, by_mark: bool = False) -> None:
        self._model = model
        self._layout = layout
        self._by_mark = by_mark
        self._round: int | None = None
        self._board = ""
        self._ended = False
        self._seats: list[str] = []
        self._review = model.review

    def news(self) -> list[str]:
        """Return what there is to tell since the last call."""
        room, snapshot, review = self._model.room, self._model.snapshot, self._model.review
        if review and review is not self._review and self._seats:
            self._review = review
            return review_lines(review, self._layout, lambda seat: self._seats[seat % 2]) + self.news()
        if room is None or snapshot is None or not isinstance(state := snapshot.state, TicTacToeState):
            return []
        lines = []
        if snapshot.round != self._round:
            lines += self._opening(room, snapshot, state)
            self._round, self._board, self._ended = snapshot.round, state.board, False
        elif state.board != self._board:
            for index, (old, new) in enumerate(zip(self._board, state.board, strict=True)):
                if old != new and new in state.marks:
                    mover = self._does(state.marks.index(new), state, "take")
                    lines.append(f"{mover} {self._layout.name(index)}.")
            lines += self._layout.draw(state.board)
            self._board = state.board
        if snapshot.outcome and not self._ended:
            self._ended = True
            lines.append(self._result(snapshot.outcome, state))
            self._seats = [self._who(seat, state) for seat in (0, 1)]
        return lines

    def _opening(self, room: events.Room, snapshot: events.Snapshot, state: TicTacToeState) -> list[str]:
        lines = []
        if self._round is not None:
            wins = [f"{self._who(player.seat, state)} {player.wins}" for player in room.players]
            lines.append(f"Round {snapshot.round}. So far: {', '.join(wins)}, draws {room.draws}.")
        elif self._by_mark:
            # The empty board was drawn before the first question.
            return []
        if not self._by_mark:
            lines.append(" ".join(self._describe(seat, state) for seat in (0, 1)))
        if state.board == EMPTY and state.turn is not None:
            tossed = room.options.get("first") == "random" and snapshot.round == 1
            lines.append(f"{'A coin is tossed. ' if tossed else ''}{self._does(state.turn, state, 'start')}.")
        return lines + self._layout.draw(state.board)

    def _describe(self, seat: int, state: TicTacToeState) -> str:
        if seat == self._model.board_seat:
            return f"You are {state.marks[seat]}."
        player = self._model.players.get(seat)
        kind = ", a bot," if player and player.bot and not player.ai else ""
        return f"{self._who(seat, state)}{kind} is {state.marks[seat]}."

    def _result(self, outcome: events.Outcome, state: TicTacToeState) -> str:
        if outcome.winner is None:
            return "It is a draw." if outcome.reason == "draw" else "The round was broken off."
        wins = f"{self._does(outcome.winner, state, 'win')}!"
        if outcome.reason in GAME.causes:
            return f"{self._who(1 - outcome.winner, state)} {GAME.causes[outcome.reason]}. {wins}"
        return wins

    def _who(self, seat: int, state: TicTacToeState) -> str:
        if self._by_mark:
            return state.marks[seat]
        if seat == self._model.board_seat:
            return "You"
        player = self._model.players.get(seat)
        return "The computer" if player and player.ai else self._model.name_of(seat)

    def _does(self, seat: int, state: TicTacToeState, verb: str) -> str:
        is_you = seat == self._model.board_seat and not self._by_mark
        return f"{self._who(seat, state)} {verb}{'' if is_you else 's'}"
