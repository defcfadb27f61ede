"""What every game's screen shares: the bar above the board, a board that is not live, and leaving."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Intent, Leave, Send
from gridhall_client.window.records.replay import Replay
from gridhall_client.window.room.next_round import can_start_early, line_button
from gridhall_client.window.room.options import RoomOptions
from gridhall_client.window.room.overview import Overview
from gridhall_client.window.room.scene import RoomScene, room_of
from gridhall_client.window.tournament import words
from gridhall_client.window.tournament.scene import TournamentScene
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.page import bar, board_area, dialog
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Action, Button, Label, Overlay, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES

SIDE = 290


class RoundScene(RoomScene):
    """One round. A subclass lays out the `board` and the `side`, and says what is `still_in`."""

    plays = True

    def board(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out the game."""
        yield Label(box, "This window can't draw this game.", theme.NOTE, "centre")

    def side(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out the players and the buttons."""
        yield Button(box.cut_bottom(44)[0], "Quit", self.quitting(view))

    def still_in(self, view: View) -> list[int]:
        """Return this window's seats that are still playing the round."""
        return [] if snapshot_of(view).outcome else list(view.seats)

    def is_stale(self, view: View) -> bool:
        """Whether the game may have moved on from the board that we have."""
        return not view.model.live

    def layout(self, view: View) -> Iterator[Widget]:
        side, board = _side_and_board(view)
        yield from self.board(board, view)
        if self.is_stale(view):
            reconnecting = not view.model.live
            why = view.model.link.message if reconnecting else ""
            yield Overlay(board, 200)
            title = "Reconnecting…" if reconnecting else "Waiting for the server…"
            yield from dialog(view, board, title, f"This board is not live. {why}")
        yield from self.side(side, view)
        yield from self._bar(view)

    def moving_widgets(self, view: View) -> Iterator[Widget]:
        return self.board(_side_and_board(view)[1], view)

    def escape(self, view: View) -> Sequence[Intent]:
        if not self.still_in(view):
            return [Leave()]
        answers: dict[str, list[Intent]] = (
            {"Resign": [Send(requests.Resign())]} if len(view.seats) == 1 else {}
        )
        cost = "If you leave or resign, the round counts as lost."
        return [self.ask("Stop this game?", cost, answers | {"Leave": [Leave()]}, view)]

    def quitting(self, view: View) -> Action:
        """Return what Quit does. It asks first on a server, unless a tournament has a question of its own."""
        return Leave() if view.server == "private" or view.model.tournament else partial(self.escape, view)

    def ask(self, title: str, words: str, answers: Mapping[str, Sequence[Intent]], view: View) -> Go:
        """Return a question about this round, which closes once we are out of it."""
        asked_in = room_of(view).code, snapshot_of(view).round

        def applies(view: View) -> bool:
            room, snapshot = view.model.room, view.model.snapshot
            return bool(room and snapshot and (room.code, snapshot.round) == asked_in and self.still_in(view))

        return Go(Confirm(title, words, answers, "Stay", applies))

    def _bar(self, view: View) -> Iterator[Widget]:
        room, snapshot = room_of(view), snapshot_of(view)
        name = GAMES[room.game].title
        title, rest = bar(view).cut_right(250)[1].cut_left(view.units.width(name, theme.HEADING) + 2, 14)
        yield Label(title, name, theme.HEADING)
        for width, button in _bar_buttons(view):
            box, rest = rest.cut_right(width, 6)
            yield replace(button, box=box)
        if room.seat is None and not snapshot.outcome:
            for widget in line_button(rest.cut_right(130)[0], view):
                rest = rest.cut_right(130, 6)[1]
                yield widget
        yield Label(rest.moved(0, 2), " · ".join(_notes(view)), theme.NOTE)


def _side_and_board(view: View) -> tuple[Box, Box]:
    return board_area(view).cut_right(SIDE, 18)


def _notes(view: View) -> Iterator[str]:
    room, snapshot, place = room_of(view), snapshot_of(view), view.model.place_in_line
    if room.friendly:
        yield "Friendly, no points"
    if tournament := view.model.tournament:
        yield from (words.own_rank(tournament), words.progress(tournament, view))
        return
    yield f"Round {snapshot.round}"
    if room.seeking:
        yield "an opponent is waiting" if room.offer else "looking for an opponent"
    if room.quick:
        yield "rated" if room.rated else "not rated"
    if not (view.seats or snapshot.outcome):
        yield f"number {place} in line" if place else "you are watching"
    if is_solo_on_a_server(view):
        yield "ranked" if room.ranked else "not ranked"


def _bar_buttons(view: View) -> Iterator[tuple[float, Button]]:
    """Yield the bar's buttons from the right, each with its width."""
    room, snapshot, box = room_of(view), snapshot_of(view), view.box
    if view.model.tournament:
        yield 136, Button(box, "Standings", Go(TournamentScene(aside=True)), "quiet", icon="cup")
        return
    if room.seeking:
        # The offer has its place before it comes, so that no click meant for something else can take it.
        accept = Send(requests.Quick(room.game)) if room.offer else None
        label = "Accept the match" if room.offer else "Nobody yet"
        yield 156, Button(box, "Accept the match", accept, "primary", label=label)
        yield 120, Button(box, "Stop looking", Send(requests.Configure(seeking=False)), "quiet")
    elif view.server != "private":
        label = f"{room.code} · {room.watcher_count}" if room.watcher_count else room.code
        yield 156, Button(box, "Room", Go(Overview(aside=True)), "quiet", icon="people", label=label)
    if snapshot.replay:
        yield 100, Button(box, "Replay", Go(Replay(snapshot.replay)), "quiet", icon="play")
    if snapshot.outcome and "change_game" in room.can and view.server != "private" and not room.seeking:
        yield 124, Button(box, "Change game", Go(RoomOptions()), "quiet")
    if can_start_early(view):
        yield 96, Button(box, "Start now", Send(requests.Start()), "quiet")


def snapshot_of(view: View) -> events.Snapshot:
    """Return the snapshot that a RoundScene shows."""
    assert view.model.snapshot is not None
    return view.model.snapshot


def is_solo_on_a_server(view: View) -> bool:
    """Whether the round is played alone where there is a leaderboard."""
    return snapshot_of(view).state.seats == 1 and view.server != "private" and not room_of(view).open_seats


def own_seat(view: View) -> int | None:
    """Return the seat that is called "you". Two at one keyboard are called by their names."""
    return view.seats[0] if len(view.seats) == 1 else None
