"""The table of standings, and the podium."""

from collections.abc import Iterator

from gridhall_client.session.tournament_words import forfeits
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.tournament.organiser import ManageEntrant
from gridhall_client.window.ui.page import Pager, caption
from gridhall_client.window.ui.players import name_tag
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Card, Icon, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View
from gridhall_shared import events
from gridhall_shared.text import counted

STATUS = {"playing": "playing", "break": "on a break", "away": "away", "left": "left"}
COLUMNS = ("WON", "DRAWN", "LOST", "POINTS")


def table(box: Box, tournament: events.Tournament, view: View, pager: Pager) -> Iterator[Widget]:
    """Lay out a page of standings. For the organiser, each line leads to renaming and removing."""
    yield Panel(box)
    top, rest = box.inset(16, 10).cut_top(26, 2)
    pages, rest = rest.cut_bottom(32, 4)
    manages = view.model.is_organiser and tournament.phase != "over"
    words = counted(tournament.entrants, "entrant")
    if manages and tournament.standings and tournament.phase == "waiting":
        words += " · click a name to rename or remove"
    figures, title = top.inset(12, 0).cut_right(0 if tournament.phase == "waiting" else 256)
    yield caption(title, words)
    for column, name in zip(figures.columns(4), COLUMNS if figures.w else (), strict=False):
        yield Label(column, name, theme.CAPTION, "right")
    if not tournament.standings:
        yield Label(rest, "Nobody has entered yet.", theme.NOTE, "centre")
    rows = rest.lines(34, 3)
    # Before the start there are only names, so more of them fit.
    rows = [cell for row in rows for cell in row.columns(3, 4)] if tournament.phase == "waiting" else rows

    def entrant(row: Box, line: events.Standing) -> Iterator[Widget]:
        is_ours = tournament.you is not None and line.player == tournament.you.player
        fill = theme.mix(theme.WELL, theme.MINT, 0.16) if is_ours else theme.WELL
        yield Card(row, f"Entrant {line.player}", Go(ManageEntrant(line)) if manages else None, fill, 8)
        yield from _line(row.inset(12, 0), line, tournament)

    yield from pager.layout(tournament.standings, rows, pages, entrant)


def podium(box: Box, tournament: events.Tournament) -> Iterator[Widget]:
    """Lay out the first three who have points or played the final, with the winner in the middle."""
    yield Panel(box)
    second, first, third = box.inset(20, 14).columns(3, 10)
    finalists = {each.player for each in tournament.final.players} if tournament.final else set()
    scorers = [line for line in tournament.standings if line.points or line.player in finalists]
    if not scorers:
        nothing = "Nobody scored a point." if tournament.games_played else "No game was finished."
        yield Label(box, nothing, theme.HEADING, "centre")
    for column, line in zip((first, second, third), scorers, strict=False):
        medal = theme.MEDALS.get(line.rank, theme.MUTED)
        step, above = column.cut_bottom({1: 104, 2: 80}.get(line.rank, 60), 4)
        name, above = above.cut_bottom(32)
        yield Panel(step, theme.mix(theme.PANEL, medal, 0.2), medal, 10)
        yield Paragraph(name, line.label, theme.Style(21, "Bold"), "centre")
        rank, points = step.middle(step.w, 54).stack(32, 22)
        yield Label(rank, str(line.rank), theme.Style(28, "Black", medal), "centre")
        yield Label(points, counted(line.points, "point"), theme.BODY, "centre")
        if line.rank == 1:
            yield Icon(above.cut_bottom(36)[0], "cup", theme.GOLD, 34)


def _line(box: Box, line: events.Standing, tournament: events.Tournament) -> Iterator[Widget]:
    note = forfeits(line) if tournament.phase == "over" else STATUS.get(line.status, "")
    if tournament.phase != "waiting":
        figures, box = box.cut_right(256, 4)
        rank, box = box.cut_left(40)
        colour = theme.MEDALS.get(line.rank, theme.MUTED) if line.points else theme.MUTED
        yield Label(rank, str(line.rank), theme.Style(18, "Bold", colour))
        *counts, points = figures.columns(4)
        for column, count in zip(counts, (line.wins, line.draws, line.losses), strict=True):
            yield Label(column, str(count), theme.NOTE, "right")
        yield Label(points, str(line.points), theme.Style(19, "Bold"), "right")
    yield name_tag(box, line.label, line.bot, None, note)
