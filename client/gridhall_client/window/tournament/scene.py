"""A tournament's own screen, which an entrant sees between games."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.session.tournament_words import awaited, end_of_wait, length
from gridhall_client.session.updates import refuses
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Copy, Intent, Leave, Send
from gridhall_client.window.room.scene import RoomScene, has_chat
from gridhall_client.window.tournament import organiser, standings, words
from gridhall_client.window.tournament.results import Download, Games
from gridhall_client.window.ui import invitation
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.page import Pager, caption, content, heading
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Action, Button, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.text import counted
from gridhall_shared.tournaments import FORFEITS, SCORING


class TournamentScene(RoomScene):
    """The invitation before, the time and our rank during, and the podium after; always with the standings.

    As an `aside`, it lies over a game and leads back to it.
    """

    def __init__(self, aside: bool = False) -> None:
        super().__init__("Back" if aside else None)
        self._aside, self._pager = aside, Pager()
        self._download: Download | None = None
        self._phase: str | None = None

    def layout(self, view: View) -> Iterator[Widget]:
        tournament = _tournament_of(view)
        yield from heading(view, tournament.name, self.escape(view), "Back" if self._aside else "Leave")
        side, main = content(view).middle(1140, 620).cut_right(290, 16)
        top, table = main.cut_top(124 if tournament.phase == "running" else invitation.HEIGHT, 16)
        if tournament.phase == "waiting":
            title = f"{view.games[tournament.game].info.title} · {length(tournament)}"
            yield from invitation.invitation(top, title, tournament.code, view)
        elif tournament.phase == "running":
            yield from _banner(top, tournament, view)
            if tournament.waiting_for_count:
                notice, table = table.cut_top(92, 16)
                yield from _wait_notice(notice, tournament, view)
        else:
            yield from standings.podium(top, tournament)
        yield from standings.table(table, tournament, view, self._pager)
        yield from self._side(side, tournament, view)

    def escape(self, view: View) -> Sequence[Intent]:
        return [Back() if self._aside else Leave()]

    def update(self, view: View) -> Sequence[Intent]:
        tournament = _tournament_of(view)
        if tournament.phase != self._phase:
            self._phase, self._pager.first = tournament.phase, 0
        piece, view.model.export = view.model.export, None
        intents = self._download.add(piece) if self._download and piece else []
        if self._download and not self._download.wanted:
            self._download = None
        return intents

    def explain(self, error: events.Error) -> str | None:
        if refuses(error, requests.Export):
            self._download = None
        return super().explain(error)

    def redraw_ms(self, view: View) -> float | None:
        if _tournament_of(view).phase != "running":
            return None
        left = view.model.tournament_left(view.now) or view.model.wait_left(view.now)
        return left % 1000 + 1 if left else None

    def _side(self, box: Box, tournament: events.Tournament, view: View) -> Iterator[Widget]:
        is_over = tournament.phase == "over"
        for name, action, is_main in self._buttons(tournament, view):
            button, box = box.cut_top(52 if is_main else 42, 8)
            yield Button(button, name, action, "primary" if is_main else "plain")
        if view.model.is_organiser and not is_over:
            controls, box = box.cut_top(organiser.CONTROLS_HEIGHT, 12)
            yield from organiser.controls(controls, tournament)
        if tournament.phase != "running":
            news = words.own_result(tournament, tournament.you) if is_over and tournament.you else ""
            note, box = box.cut_top(104 if tournament.final else 56, 4)
            text = (not tournament.final and news) or words.what_is_next(tournament, view)
            yield Paragraph(note.inset(4, 3), text, theme.Style(18, "Semibold", theme.GOLD))
        scoring, box = box.cut_bottom(104, 8)
        yield Paragraph(scoring.inset(4, 0), SCORING[tournament.format], theme.SMALL)
        if has_chat(view) and box.h > 110:
            yield from self.chat(box, view)

    def _buttons(
        self, tournament: events.Tournament, view: View
    ) -> Iterator[tuple[str, Action | None, bool]]:
        """Yield the name and action of each button that applies, and whether it is the main one."""
        code, you = tournament.code, tournament.you
        if tournament.phase == "over":
            if self._download:
                yield f"{counted(self._download.rows, 'row')} so far…", None, view.model.is_organiser
                yield "Cancel the download", self._cancel, False
            else:
                yield "Save standings as CSV", partial(self._save, "standings", code), view.model.is_organiser
                yield "Save games as CSV", partial(self._save, "games", code), False
            yield "Games and replays", Go(Games(code)) if tournament.games_played else None, False
            if view.address:
                yield "Copy the link to the results", Copy(view.address.invite(code)), False
            return
        if view.model.is_organiser and tournament.phase == "waiting":
            yield "Start", Send(requests.StartTournament()) if tournament.entrants > 1 else None, True
        if you is None or you.status == "left":
            can_enter = not tournament.ending and (you is not None or not tournament.locked)
            enter = Send(requests.Join(code))
            if view.model.is_organiser:
                cost = f"You enter {tournament.name} as a player. Your games will count in the standings."
                ask = Confirm("Play in this tournament?", cost, {"Play too": [enter]}, applies=words.is_open)
                yield "Play too", Go(ask) if can_enter else None, False
            else:
                yield "Enter", enter if can_enter else None, True
        elif you.status == "break":
            yield "Come back", Send(requests.TakeBreak(on=False)), True
        elif tournament.phase == "running":
            yield "Take a break", Send(requests.TakeBreak()), False

    def _save(self, table: requests.ExportTable, code: str) -> list[Intent]:
        self._download = Download(code, table)
        return [Send(requests.Export(code, table))]

    def _cancel(self) -> None:
        self._download = None


def _tournament_of(view: View) -> events.Tournament:
    assert view.model.tournament is not None
    return view.model.tournament


def _wait_notice(box: Box, tournament: events.Tournament, view: View) -> Iterator[Widget]:
    yield Panel(box, edge=theme.GOLD)
    note, news = box.inset(20, 9).cut_bottom(22)
    wait = f"{awaited(tournament)} {end_of_wait(tournament, view.model.wait_left(view.now))}"
    yield Paragraph(news, wait, theme.Style(18, "Semibold", theme.GOLD))
    yield Label(note, FORFEITS, theme.NOTE)


def _banner(box: Box, tournament: events.Tournament, view: View) -> Iterator[Widget]:
    yield Panel(box)
    clock, rest = box.inset(20, 12).cut_left(160, 12)
    code, rest = rest.cut_right(132, 12)
    top, figure = clock.cut_top(24)
    yield caption(top, "Time left" if tournament.format == "arena" else "Games played")
    size = 54 if tournament.format == "arena" else 26
    yield Label(figure, words.progress(tournament, view), theme.Style(size, "Black", theme.MINT))
    rank, following = rest.cut_top(44)
    yield Label(rank, words.own_rank(tournament) or length(tournament), theme.Style(27, "Bold"))
    status = words.what_is_next(tournament, view) if view.model.live else "Reconnecting…"
    yield Paragraph(following, status, theme.NOTE.tinted(theme.GOLD))
    top, button = code.stack(24, 44, gap=14)
    yield caption(top, "Entry is locked" if tournament.locked else "Code to join")
    show = Go(invitation.LargeInvitation(tournament.code)) if view.address else None
    yield Button(button, "Show the QR code", show, "quiet", label=tournament.code)
