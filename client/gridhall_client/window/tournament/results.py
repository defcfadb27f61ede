"""What a finished tournament leaves: its games with their replays, and CSV files."""

from collections.abc import Iterator, Sequence

from gridhall_client.session.renaming import NameChange, rename_in
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Intent, Notify, SaveCsv, Send
from gridhall_client.window.records.replay import Replay
from gridhall_client.window.ui.page import Pager, content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Button, Label, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests

ROWS = 10
# More than a tournament's million games need, and a bound on what a faulty server can make us hold.
MAX_CSV_CHARACTERS = 500_000_000


class Download:
    """Fetches one table piece by piece."""

    def __init__(self, code: str, table: requests.ExportTable) -> None:
        self.wanted: requests.Export | None = requests.Export(code, table)
        # The rows received so far, not counting the header.
        self.rows = 0
        self._pieces: list[str] = []

    def add(self, piece: events.Export) -> list[Intent]:
        """Take a piece if it is the wanted one. Return the next request, or the saving of the whole file."""
        if requests.Export(piece.code, piece.table, piece.offset) != self.wanted:
            return []
        self.rows += piece.csv.count("\n") - (not self._pieces)
        self._pieces.append(piece.csv)
        self.wanted = None
        if piece.next is None:
            return [SaveCsv(f"{piece.code}-{piece.table}", "".join(self._pieces))]
        if sum(map(len, self._pieces)) > MAX_CSV_CHARACTERS:
            return [Notify("The server's file is too large to save.", bad=True)]
        self.wanted = requests.Export(piece.code, piece.table, piece.next)
        return [Send(self.wanted)]


class Games(Scene):
    """A tournament's finished games, oldest first. More are fetched only as the pages are turned."""

    online = True

    def __init__(self, code: str) -> None:
        super().__init__("Back")
        self._code, self._pager = code, Pager()
        self._rounds: list[events.Round] = []
        self._next: int | None = 0
        self._asked: int | None = None

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Games")
        card = content(view).middle(900, 620)
        pages, rows = card.inset(16, 14).cut_bottom(36, 8)
        yield Panel(card)
        yield from self._pager.layout(self._rounds, rows.rows(ROWS, 5), pages, _game)

    def update(self, view: View) -> Sequence[Intent]:
        page = view.model.tournament_games
        if page and (page.code, page.offset) == (self._code, self._next):
            self._rounds += page.rounds
            self._next, view.model.tournament_games = page.next, None
        if self._next is None or self._next == self._asked or len(self._rounds) > self._pager.first + ROWS:
            return []
        self._asked = self._next
        return [Send(requests.TournamentGames(self._code, self._next))]

    def rename(self, change: NameChange) -> None:
        rename_in(self._rounds, change)


def _game(row: Box, played: events.Round) -> Iterator[Widget]:
    names = [each.label for each in sorted(played.players, key=lambda each: each.rank)]
    verb = " beat " if played.outcome.winner is not None else " drew with "
    words = f"{' and '.join(names)}: broken off" if played.outcome.is_void else verb.join(names)
    button, rest = row.inset(14, 0).cut_right(100, 14)
    yield Panel(row, theme.WELL, radius=10)
    if played.friendly or played.final:
        note, rest = rest.cut_right(150, 8)
        yield Label(note, "The final" if played.final else "Friendly, no points", theme.NOTE, "right")
    yield Label(rest, words, theme.STRONG)
    yield Button(
        button.middle(100, 34), f"Replay {played.id}", Go(Replay(played.id)), icon="play", label="Replay"
    )
