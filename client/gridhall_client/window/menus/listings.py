"""The lobby's lists of public rooms and tournaments, and how many people are on."""

from collections.abc import Iterator
from functools import partial

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Send
from gridhall_client.window.ui.page import Pager
from gridhall_client.window.ui.widgets import Button, Icon, Label, Overlay, Panel, Paragraph, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.text import counted

PHASES = {"waiting": "Waiting for players", "over": "Between rounds", "paused": "Paused"}


class Listings:
    """The server sends `rooms` a page at a time, and all its public tournaments with each page."""

    def __init__(self) -> None:
        self.rooms, self._tournaments = Pager(), Pager()
        self._tab: str | None = None

    def update(self, page: events.Rooms) -> None:
        """Open the first list that has anything, and go back to the first page of one that has shrunk."""
        self._tab = self._tab or ("tournaments" if page.tournaments else "rooms" if page.rooms else None)
        if page.offset == self.rooms.first and not page.rooms:
            self.rooms.first = 0

    def layout(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out the list that is chosen."""
        page = view.model.rooms or events.Rooms([])
        tab = self._tab or "rooms"
        top, rest = box.inset(20, 14).cut_top(36, 8)
        tabs, online = top.cut_left(330, 8)
        pages, rest = rest.cut_bottom(34, 6)
        titles = {f"Rooms: {page.total:,}": "rooms", f"Tournaments: {len(page.tournaments)}": "tournaments"}
        yield Panel(box)
        for button, name in zip(choices(tabs, "", titles, tab, self._choose), titles.values(), strict=True):
            button.name = f"List {name}"
            yield button
        if page.online:
            yield Label(
                online, f"{page.online:,} online · {counted(page.live_rooms, 'room')}", theme.NOTE, "right"
            )
        rows = rest.lines(56, 6)
        if tab == "rooms":
            shown = page.rooms[: len(rows)]
            for row, room in zip(rows, shown, strict=False):
                yield from _row(view, row, room)
            yield from self.rooms.buttons(pages, len(rows), len(shown), page.offset + len(shown) < page.total)
        else:
            yield from self._tournaments.layout(page.tournaments, rows, pages, partial(_row, view))
        if view.model.rooms and not (page.rooms if tab == "rooms" else page.tournaments):
            mark, words = rest.middle(360, 150).stack(60, 80, gap=10)
            yield Icon(mark, "people" if tab == "rooms" else "cup", theme.FAINT, 48)
            yield Paragraph(words, _nothing_listed(tab, page), theme.NOTE, "centre")
        if not view.model.live:
            yield Overlay(box, 215)
            yield Label(box, "Reconnecting…", theme.HEADING, "centre")

    def _choose(self, tab: str) -> None:
        self._tab = tab


def _nothing_listed(tab: str, page: events.Rooms) -> str:
    if tab == "tournaments":
        return "No tournament is listed. If you have the code of one, type it on the left."
    unlisted = f"{counted(page.live_rooms, 'room')} in use, but none is public." if page.live_rooms else ""
    return f"{unlisted or 'No public room is open.'} Try a quick match, or open one."


def _row(view: View, row: Box, listing: events.Listing | events.TournamentListing) -> Iterator[Widget]:
    code, game = listing.code, view.games[listing.game].info.title
    if isinstance(listing, events.Listing):
        game = f"{game} free-for-all" if listing.open_seats else game
        title = f"{game} with {listing.host}" if listing.host else game
        title = f"Play now: {game}" if listing.play_now else title
        state = PHASES.get(listing.phase, "Playing")
        people, label = f"{listing.players}/{listing.seats}", "Join" if listing.has_seat else "Line up"
    else:
        title = listing.name
        state = f"{game} {listing.format}, {'not started' if listing.phase == 'waiting' else 'running'}"
        people, label = str(listing.entrants), "Enter"
    yield Panel(row, theme.WELL, radius=10)
    buttons, words = row.inset(14, 8).cut_right(176, 12)
    count, words = words.cut_right(74, 8)
    top, bottom = words.rows(2)
    mark, number = count.cut_left(22, 6)
    yield Label(top, title, theme.STRONG)
    yield Label(bottom, f"{code} · {state}", theme.SMALL)
    yield Icon(mark, "lock" if listing.locked else "people", size=19)
    yield Label(number, people, theme.BODY)
    join, watch = buttons.inset(0, 2).columns(2, 8)
    can_join = view.games[listing.game].playable and not listing.locked
    # A locked tournament takes no entries, but can still be followed.
    can_watch = can_join or isinstance(listing, events.TournamentListing)
    enter = Send(requests.Join(code, wait=True)) if can_join else None
    yield Button(join, f"Join {code}", enter, "plain" if label == "Line up" else "primary", label=label)
    yield Button(watch, f"Watch {code}", Send(requests.Watch(code)) if can_watch else None, label="Watch")
