"""A finished round, move by move, with the server's verdict on each."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from gridhall_client.session.updates import refuses
from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.intents import Intent, Send
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Card, Label, Panel, Paragraph, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import (
    FREE,
    GAME,
    KEYPAD,
    Mark,
    TicTacToeState,
    free_places,
    winning_line,
    with_mark,
)

OUTLOOK = {"win": "can force a win", "draw": "can hold the draw", "loss": "loses against perfect play"}
BETTER = (34, 160, 100)


class Review(Scene):
    """It opens at the first mistake. The move that has the focus, or was clicked, is on the board."""

    online = True

    def __init__(self, round_id: str, marks: tuple[Mark, Mark], name_of: Callable[[int], str]) -> None:
        super().__init__("Back")
        self._id, self._marks, self._name_of = round_id, marks, name_of
        self._moves: list[events.ReviewedMove] | None = None
        self._shown = 0
        self._asked = False
        self._refusal = ""

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Review")
        if self._moves:
            listed, right = content(view).middle(1000, 620).cut_left(420, 20)
            yield from self._list(listed, self._moves)
            words, paper = right.cut_bottom(128, 14)
            yield Picture(paper.square(), partial(self._paint, self._moves))
            yield from self._explanation(words, self._moves[self._shown])
        else:
            waiting = "Asking the server…" if self._moves is None else "No move was made in this round."
            yield Label(view.box, self._refusal or waiting, theme.HEADING, "centre")
            if self._refusal:
                yield Button(view.box.middle(200, 48).moved(0, 70), "Try again", self._ask, "primary")

    def update(self, view: View) -> Sequence[Intent]:
        review = view.model.review
        if self._moves is None and review and review.id == self._id:
            self._moves = [move for move in review.moves if move.seat < 2][:9]
            self._show(next((n for n, move in enumerate(self._moves) if move.after != move.before), 0))
        if self.focus and self.focus.startswith("Move "):
            self._shown = int(self.focus.removeprefix("Move ")) - 1
        return [] if self._asked or self._moves is not None else self._ask()

    def explain(self, error: events.Error) -> str | None:
        if not refuses(error, requests.Review):
            return super().explain(error)
        self._refusal = error.message
        return None

    def _ask(self) -> list[Intent]:
        self._asked, self._refusal = True, ""
        return [Send(requests.Review(self._id))]

    def _show(self, index: int) -> None:
        self._shown, self.focus = index, f"Move {index + 1}"

    def _list(self, box: Box, moves: list[events.ReviewedMove]) -> Iterator[Widget]:
        yield Panel(box)
        top, rows = box.inset(16, 14).cut_top(32, 8)
        mistakes = sum(move.after != move.before for move in moves)
        count = (
            f"{mistakes} of {len(moves)} moves changed the result"
            if mistakes
            else "No mistakes: perfect play"
        )
        yield Label(top.inset(6, 0), count, theme.STRONG)
        for index, (row, move) in enumerate(zip(rows.rows(9, 8), moves, strict=False)):
            fill = theme.RAISED if index == self._shown else theme.WELL
            yield Card(row, f"Move {index + 1}", partial(self._show, index), fill, 10)
            number, rest = row.inset(14, 0).cut_left(18)
            mark, rest = rest.cut_left(32, 6)
            verdict, rest = rest.cut_right(110, 6)
            place, name = rest.cut_right(62, 6)
            yield Label(number, str(index + 1), theme.NOTE)
            yield Picture(mark, partial(board.badge, self._marks[move.seat]))
            yield Label(name, self._name_of(move.seat), theme.Style(17, "Semibold"))
            yield Label(place, f"place {_number(move.row, move.col)}", theme.NOTE)
            if move.after != move.before:
                style = theme.Style(17, "Bold", theme.CORAL)
                yield Label(verdict, f"{move.before} to {move.after}", style, "right")

    def _explanation(self, box: Box, move: events.ReviewedMove) -> Iterator[Widget]:
        yield Panel(box)
        title, words = box.inset(18, 10).cut_top(32, 2)
        name, played = self._name_of(move.seat), _number(move.row, move.col)
        reasons = dict(zip(move.best, move.why, strict=False))
        if move.after == move.before:
            why = GAME.merits.get(reasons.get((move.row, move.col), ""))
            yield Label(title, f"Place {played} {why or 'changes nothing'}", theme.Style(20, "Bold"))
            yield Paragraph(words, f"{name} {OUTLOOK[move.after]}.", theme.NOTE)
            return
        verdict = f"Place {played} turns a {move.before} into a {move.after}"
        yield Label(title, verdict, theme.Style(20, "Bold", theme.CORAL))
        groups: dict[str, list[int]] = {}
        for place in move.best:
            groups.setdefault(GAME.merits.get(reasons.get(place, ""), f"keeps the {move.before}"), []).append(
                _number(*place)
            )
        better = [f"Place {' or '.join(map(str, sorted(places)))} {why}." for why, places in groups.items()]
        yield Paragraph(words, " ".join(["Better:", *better]), theme.Style(17))

    def _paint(self, moves: list[events.ReviewedMove], canvas: Canvas, paper: Box) -> None:
        cells, shown = FREE * 9, moves[self._shown]
        for move in moves[: self._shown + 1]:
            cells = with_mark(cells, 3 * move.row + move.col, self._marks[move.seat])
        strokes = board.all_strokes(TicTacToeState(cells, self._marks, None, winning_line(cells)))
        played = 3 * shown.row + shown.col
        board.draw_board(canvas, paper, [(stroke, 1) for stroke in strokes], free_places(cells), played)
        for row, col in shown.best if shown.after != shown.before else ():
            place = board.places(paper)[3 * row + col]
            canvas.dot(place, BETTER, place.w * 0.52)
            canvas.text(place, str(_number(row, col)), theme.Style(paper.w * 0.085, "Bold"), "centre")


def _number(row: int, col: int) -> int:
    return KEYPAD[3 * row + col]
