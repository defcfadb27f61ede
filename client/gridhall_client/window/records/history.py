"""A player's record, and their finished rounds."""

import time
from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.session.renaming import NameChange, rename_in
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.theme import Rgb
from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.intents import Intent, Send
from gridhall_client.window.records.replay import Replay
from gridhall_client.window.ui.page import Pager, caption, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Label, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests

ROWS = 8
REFRESH_MS = 10_000
RESULTS = {
    "won": ("Won", theme.MINT),
    "lost": ("Lost", theme.CORAL),
    "draw": ("Draw", theme.GOLD),
    "void": ("Broken off", theme.MUTED),
}


class History(Scene):
    """By default our own. The first page is kept current, and later ones are fetched when turned to."""

    online = True

    def __init__(self, player: str | None = None) -> None:
        super().__init__("Back")
        self._player = player
        self._rounds: list[events.Round] = []
        self._pager = Pager()
        self._awaited = False
        self._refresh_at = 0.0
        self._cursor: str | None = None
        self._page: events.History | None = None

    def layout(self, view: View) -> Iterator[Widget]:
        stats, page = view.model.stats, self._page
        stats = stats if stats and page and stats.player == page.player else None
        title = "Your record" if self._player is None else stats.label if stats else ""
        yield from heading(view, title)
        top, card = content(view).middle(1000, 620).cut_top(112, 14)
        for box, game in zip(top.columns(len(view.games), 14), view.games.values(), strict=True):
            yield from _record(box, game, stats)
        yield Panel(card)
        pages, rows = card.inset(16, 14).cut_bottom(36, 8)
        if page and not (self._rounds or page.next):
            nothing = "No round has been finished yet." if self._player is None else "No round is public."
            yield Label(card, nothing, theme.NOTE, "centre")
        line = partial(_line, view, page.player if page else "")
        yield from self._pager.layout(self._rounds, rows.rows(ROWS, 5), pages, line)

    def update(self, view: View) -> Sequence[Intent]:
        page, view.model.history = view.model.history, None
        if view.now >= self._refresh_at and self._pager.first == 0 and view.model.live:
            self._refresh_at = view.now + REFRESH_MS
            self._awaited, self._cursor = True, None
            return [Send(requests.Stats(self._player)), Send(requests.History(self._player))]
        if self._awaited and page:
            self._awaited, self._page = False, page
            self._rounds = page.rounds if self._cursor is None else self._rounds + page.rounds
        page, on_last_page = self._page, len(self._rounds) <= self._pager.first + ROWS
        # A page may be empty, if all its rounds were private, and still lead to another.
        if page and page.next not in (None, self._cursor) and on_last_page and not self._awaited:
            self._awaited, self._cursor = True, page.next
            return [Send(requests.History(self._player, page.next))]
        return []

    def rename(self, change: NameChange) -> None:
        rename_in(self._rounds, change)

    def redraw_ms(self, view: View) -> float | None:
        return REFRESH_MS if self._pager.first == 0 else None


def _record(box: Box, game: GameAdapter, stats: events.Stats | None) -> Iterator[Widget]:
    blank = events.GameStats(game.info.name, None, 0, 0, 0, 0)
    record = next((each for each in stats.games if each.game == blank.game), blank) if stats else blank
    figures = {"Rounds": record.rounds, "Wins": record.wins, "Rating": record.rating, **game.bests(record)}
    yield Panel(box)
    top, rest = box.inset(20, 12).cut_top(24, 4)
    yield caption(top, game.info.title)
    for column, (name, value) in zip(rest.columns(5, 4), figures.items(), strict=False):
        number, label = column.cut_top(36)
        yield Label(number, "–" if value is None else f"{value:,}", theme.Style(26, "Bold"))
        yield Label(label, name, theme.SMALL)


def _line(view: View, player: str, row: Box, played: events.Round) -> Iterator[Widget]:
    game = view.games[played.game]
    mine = next((each for each in played.players if each.player == player), None)
    others = ", ".join(each.label for each in played.players if each is not mine)
    details = [*(game.performance(mine, played) if mine else []), f"against {others}" if others else "alone"]
    yield Panel(row, theme.WELL, radius=10)
    result, rest = row.inset(14, 0).cut_left(100, 6)
    title, rest = rest.cut_left(110, 6)
    button, rest = rest.cut_right(100, 14)
    note = "Rated · " if played.rated else "Friendly, no points · " if played.friendly else ""
    date, words = rest.cut_right(250 if played.friendly else 170, 8)
    word, colour = _result(played, mine)
    yield Label(result, word, theme.Style(18, "Bold", colour))
    yield Label(title, game.info.title, theme.STRONG)
    yield Label(words, ", ".join(details), theme.NOTE)
    yield Label(date, note + _date(played.ended), theme.SMALL, "right")
    replay = Go(Replay(played.id))
    yield Button(button.middle(100, 34), f"Replay {played.id}", replay, icon="play", label="Replay")


def _result(played: events.Round, mine: events.Entrant | None) -> tuple[str, Rgb]:
    if mine is None or len(played.players) == 1:
        return "Solo", theme.MUTED
    return RESULTS[played.outcome.result_of(mine.seat, mine.rank)]


def _date(ms: int) -> str:
    try:
        return time.strftime("%d %b, %H:%M", time.localtime(ms / 1000)).lstrip("0")
    except (OverflowError, OSError, ValueError):
        return ""
