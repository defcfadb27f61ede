"""Who is in a room: the seats, the watchers, and what the host can do about each of them."""

from collections.abc import Iterator, Sequence
from functools import partial

from gridhall_client.session.renaming import NameChange, rename_in
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Intent, Send
from gridhall_client.window.room.next_round import is_between_rounds
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.page import Pager, caption, dialog
from gridhall_client.window.ui.players import away_note, name_tag
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Action, Button, Icon, Label, Panel, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.text import counted

WATCHER_ROWS, WATCHER_ROW = 5, 32
Person = events.Player | events.Watcher


class Manage(Scene):
    """The host's choices about one person. It closes if they leave, or we are no longer the host."""

    online = True

    def __init__(self, person: Person) -> None:
        super().__init__("Cancel")
        self._person = person

    def layout(self, view: View) -> Iterator[Widget]:
        person = self._person
        buttons: list[tuple[str, Action | None]] = [("Cancel", Back())]
        words = "A computer that is kicked frees its seat."
        if not (isinstance(person, events.Player) and person.ai):
            words = "The host chooses the game, and who may stay. Somebody who is kicked can't come back."
            if view.model.can("hand_over"):
                buttons.append(("Make host", [Send(requests.HandOver(person.player)), Back()]))
        is_playing = isinstance(person, events.Player) and not is_between_rounds(view)
        if is_playing and room_of(view).seat is not None and not room_of(view).open_seats:
            words += " Kicking a player now takes you out of the round too."
        buttons.append(("Kick", [Send(requests.Kick(person.player)), Back()]))
        yield from dialog(view, view.box, person.label, words, buttons)

    def rename(self, change: NameChange) -> None:
        rename_in(self._person, change)

    def update(self, view: View) -> Sequence[Intent]:
        here: list[Person] = [*room_of(view).players, *room_of(view).watchers]
        is_here = any(each.player == self._person.player for each in here)
        return [] if is_here and _can_manage(self._person, view) else [Back()]


def seats(box: Box, view: View, pager: Pager) -> Iterator[Widget]:
    """Lay out each seat, with who is ready and their tally. Of open seats, only those taken are shown."""
    room = room_of(view)
    if room.open_seats:
        footer, rows = box.cut_bottom(26, 5)
        players = sorted(room.players, key=lambda player: player.seat)
        yield from pager.layout(players, rows.grid(3, 4, 4), footer, partial(_player, view))
        return
    taken = {player.seat: player for player in room.players}
    for seat, place in zip(range(room.seats), box.grid(2, max(3, (room.seats + 1) // 2), 5), strict=False):
        if seat in taken:
            yield from _player(view, place, taken[seat])
        else:
            yield Panel(place, theme.WELL, theme.EDGE, 10)
            yield Label(place.inset(16, 0), "Free seat", theme.NOTE.tinted(theme.FAINT))


def _player(view: View, place: Box, player: events.Player) -> Iterator[Widget]:
    room = room_of(view)
    is_ready = room.ready and is_between_rounds(view) and bool(player.again or player.ai)
    yield Panel(place, theme.RAISED, theme.MINT if is_ready else None, 10)
    tick, rest = place.inset(8, 0).cut_right(24 if is_ready else 0, 2)
    if is_ready:
        yield Icon(tick, "tick", theme.MINT, 20)
    wins = counted(player.wins, "win") if player.wins else ""
    note = " · ".join(filter(None, [_role(player, view), away_note(view, player.seat) or wins]))
    button, rest = rest.cut_right(34 if _can_manage(player, view) else 0, 4)
    badge = view.games[room.game].badge(room, player.seat)
    yield name_tag(rest, player.label, player.bot, badge, note, out=not player.connected)
    yield from _manage_button(button, player, view)


def watchers_height(view: View) -> float:
    """Return the height that `watchers` needs, which is 0 if there are none."""
    count = len(room_of(view).watchers)
    pager = 34 if count > WATCHER_ROWS else 0
    return 50 + WATCHER_ROW * min(count, WATCHER_ROWS) + pager if count else 0


def watchers(box: Box, view: View, pager: Pager) -> Iterator[Widget]:
    """Lay out those in line, in their order, and then the other watchers."""
    room = room_of(view)
    if not room.watchers:
        return
    yield Panel(box)
    top, rest = box.inset(14, 10).cut_top(26, 2)
    yield caption(top, f"Watching: {room.watcher_count:,}")
    rows = rest.lines(WATCHER_ROW)[:WATCHER_ROWS]
    yield from pager.layout(room.watchers, rows, rest.cut_bottom(30)[0], partial(_watcher, view))


def _watcher(view: View, row: Box, watcher: events.Watcher) -> Iterator[Widget]:
    index = room_of(view).watchers.index(watcher)
    place = ("next" if index == 0 else f"{index + 1} in line") if watcher.in_line else ""
    note = " · ".join(filter(None, [_role(watcher, view), place if watcher.connected else "away"]))
    button, name = row.cut_right(34 if _can_manage(watcher, view) else 0, 4)
    yield name_tag(name, watcher.label, False, None, note)
    yield from _manage_button(button, watcher, view)


def _role(person: Person, view: View) -> str:
    if view.model.is_me(person.player):
        return "you"
    room = room_of(view)
    return {room.acting_host: "acting host", room.host_player: "host"}.get(person.player, "")


def _can_manage(person: Person, view: View) -> bool:
    is_host = person.player == room_of(view).host_player
    return view.model.can("kick") and not (is_host or view.model.is_me(person.player))


def _manage_button(box: Box, person: Person, view: View) -> Iterator[Widget]:
    if _can_manage(person, view):
        yield Button(
            box.middle(34, 28), f"Manage {person.player}", Go(Manage(person)), "quiet", icon="more", label=""
        )
