"""A server's best players."""

from collections.abc import Iterator, Sequence

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Intent, Send
from gridhall_client.window.menus.new_game import NewGame
from gridhall_client.window.records.history import History
from gridhall_client.window.ui.page import Pager, caption, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Card, Label, Panel, Paragraph, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import Board
from gridhall_shared.text import counted

# By title: each game's boards for people. Beside each is one for bots.
CONTESTS: dict[str, tuple[str, Board]] = {
    title: (name, board)
    for name in sorted(GAMES)
    for board, title in GAMES[name].boards.items()
    if board in ("people", "solo")
}
FOR_BOTS: dict[Board, Board] = {"people": "bots", "solo": "solo_bots"}
REFRESH_MS = 5000
RATING = (
    "A rating starts near 1,000 and changes only in quick matches in which both sides moved. Beating a "
    "stronger player gains most, and repeats against one opponent count less and less."
)


class Leaderboards(Scene):
    """People and bots are ranked apart. A line leads to that player's rounds."""

    online = True

    def __init__(self) -> None:
        super().__init__("Back")
        self._contest = next(iter(CONTESTS.values()))
        self._bots = False
        self._pager = Pager()
        self._asked: requests.Leaderboard | None = None
        self._refresh_at = 0.0

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Leaderboards")
        top, card = content(view).middle(900, 620).cut_top(46, 14)
        note, card = card.cut_bottom(44, 8)
        if self._contest[1] == "solo":
            button, note = note.cut_right(170)
            play = Go(NewGame("alone", view, online=True))
            yield Button(button, "Play alone", play, "primary", icon="play")
        words = GAMES[self._contest[0]].ranking if self._contest[1] == "solo" else RATING
        yield Paragraph(note.inset(20, 0), words, theme.SMALL, "centre")
        who, what = top.cut_right(240, 30)
        yield from choices(what, "Game", CONTESTS, self._contest, self._choose_contest)
        yield from choices(who, "Players", {"People": False, "Bots": True}, self._bots, self._choose_bots)
        yield Panel(card)
        page, wanted = view.model.leaderboard, self._question
        if page and (page.game, page.board, page.offset) == (wanted.game, wanted.board, wanted.offset):
            yield from self._table(card.inset(20, 12), page, view)

    def update(self, view: View) -> Sequence[Intent]:
        if self._asked == self._question and view.now < self._refresh_at:
            return []
        self._asked, self._refresh_at = self._question, view.now + REFRESH_MS
        return [Send(self._asked)]

    def redraw_ms(self, view: View) -> float | None:
        return self._refresh_at - view.now

    @property
    def _question(self) -> requests.Leaderboard:
        game, board = self._contest
        return requests.Leaderboard(game, FOR_BOTS[board] if self._bots else board, self._pager.first)

    def _table(self, box: Box, page: events.Leaderboard, view: View) -> Iterator[Widget]:
        solo = self._contest[1] == "solo"
        if not page.ranks:
            how = "Play alone on this server" if solo else "Finish a quick match"
            yield Label(box, f"Nobody is here yet. {how} to be the first.", theme.NOTE, "centre")
        top, rest = box.cut_top(28, 4)
        pages, rest = rest.cut_bottom(36, 6)
        yield caption(top.moved(70, 0), "Player")
        yield Label(top.inset(14, 0), "LENGTH" if solo else "RATING", theme.CAPTION, "right")
        rows = rest.lines(42, 4)[:8]
        for row, rank in zip(rows, page.ranks, strict=False):
            yield from _line(row, rank, view.model.is_me(rank.player), solo)
        shown = min(len(rows), len(page.ranks))
        yield from self._pager.buttons(pages, len(rows), shown, page.more or shown < len(page.ranks))

    def _choose_contest(self, contest: tuple[str, Board]) -> None:
        self._contest, self._pager = contest, Pager()

    def _choose_bots(self, bots: bool) -> None:
        self._bots, self._pager = bots, Pager()


def _line(row: Box, rank: events.Rank, is_mine: bool, solo: bool) -> Iterator[Widget]:
    fill = theme.mix(theme.WELL, theme.MINT, 0.16) if is_mine else theme.WELL
    yield Card(row, f"Player {rank.player}", Go(History(rank.player)), fill, 10)
    place, rest = row.inset(14, 0).cut_left(50, 6)
    value, rest = rest.cut_right(90, 10)
    record, name = rest.cut_right(220, 10)
    yield Label(place, str(rank.rank), theme.Style(20, "Bold", theme.MEDALS.get(rank.rank, theme.MUTED)))
    yield Label(name, rank.label, theme.STRONG)
    wins = f"{counted(rank.wins, 'win')} in {counted(rank.rounds, 'round')}"
    yield Label(record, "" if solo else wins, theme.SMALL, "right")
    yield Label(value, f"{rank.value:,}", theme.Style(20, "Bold"), "right")
