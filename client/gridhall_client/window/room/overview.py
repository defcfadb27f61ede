"""A room's seats, its invitation and the host's tools: before a round, or opened during one."""

from collections.abc import Iterator, Sequence

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Intent, Leave, Send
from gridhall_client.window.menus.profile import Profile
from gridhall_client.window.room import people
from gridhall_client.window.room.next_round import (
    can_start_early,
    is_between_rounds,
    line_button,
    main_button,
    next_round_note,
)
from gridhall_client.window.room.options import RoomOptions
from gridhall_client.window.room.scene import RoomScene, room_of
from gridhall_client.window.ui import invitation, tv
from gridhall_client.window.ui.options import create_request, summary
from gridhall_client.window.ui.page import Pager, bar, caption, content, dialog, heading
from gridhall_client.window.ui.scene import Go
from gridhall_client.window.ui.widgets import Button, Label, Panel, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES


class Overview(RoomScene):
    """As an `aside`, it lies over a game and leads back to it."""

    def __init__(self, aside: bool = False) -> None:
        super().__init__("Back" if aside else "Copy link")
        self._aside = aside
        self._watchers, self._players = Pager(), Pager(" seats")

    def layout(self, view: View) -> Iterator[Widget]:
        room = room_of(view)
        yield from heading(
            view, GAMES[room.game].title, self.escape(view), "Back" if self._aside else "Leave"
        )
        if not self._aside and (view.server == "private" or room.tournament or room.phase != "waiting"):
            yield Label(view.box, "Starting the game", theme.HEADING, "centre")
        elif room.quick and not self._aside:
            yield from _queue(view, room)
        else:
            side, main = content(view).middle(1140, 620).cut_right(280, 16)
            height = people.watchers_height(view)
            watchers, chat = side.cut_top(height, 16 if height else 0)
            top, seats = main.cut_top(invitation.HEIGHT, 16)
            yield from invitation.invitation(top, "Room code", room.code, view)
            yield from _seats(seats, room, view, self._players)
            yield from people.watchers(watchers, view, self._watchers)
            yield from self.chat(chat, view)
            if view.address:
                button = bar(view).cut_right(250)[1].cut_right(170)[0]
                yield Button(
                    button, tv.TITLE, Go(tv.TvLink(view.address.tv(room.code))), "quiet", icon="screen"
                )

    def escape(self, view: View) -> Sequence[Intent]:
        return [Back() if self._aside else Leave()]

    def update(self, view: View) -> Sequence[Intent]:
        room = room_of(view)
        if room.quick and self._home == "Copy link":
            self.suggest("Play the computer")
        elif room.ready and len(room.players) > 1 and self._home == "Copy link":
            self.suggest("Ready")
        # Once the round is gone, the scene under this one shows the same.
        return [Back()] if self._aside and view.model.snapshot is None else []

    def redraw_ms(self, view: View) -> float | None:
        return 250 if view.model.is_counting else None


def _queue(view: View, room: events.Room) -> Iterator[Widget]:
    game = view.games[room.game]
    create = create_request(game.info, "computer", game.info.preset("computer") | {"level": 0})
    create.seeking = True
    words = "The game begins as soon as somebody comes. Play the computer meanwhile, and you keep your place."
    picture, card = view.box.middle(460, 470).cut_top(236, 16)
    yield Picture(picture, game.picture)
    title = "Looking for an opponent…" if view.model.live else "Reconnecting…"
    yield from dialog(view, card, title, words, [("Play the computer", Send(create)), ("Cancel", Leave())])


def _seats(box: Box, room: events.Room, view: View, pager: Pager) -> Iterator[Widget]:
    yield Panel(box)
    top, grid, rules, computers, tools, last = box.inset(20, 12).stack(24, 158, 20, 34, 38, 52, gap=9)
    is_between = is_between_rounds(view)
    state = f"{len(room.players)} of {room.seats} seats taken" if view.model.live else "Reconnecting…"
    count, note = top.cut_left(160, 8)
    yield caption(count, state)
    yield Label(note, next_round_note(view) if is_between else "", theme.NOTE.tinted(theme.GOLD), "right")
    yield from people.seats(grid, view, pager)
    words = [*summary(room), "public" if room.public else "private"]
    if room.locked:
        words.append("locked")
    yield Label(rules, " · ".join(words), theme.SMALL)
    if "add_ai" in room.can:
        yield from _computers(computers, room)
    yield from _tools(tools, room, view)
    main, start = last.columns(2, 8) if can_start_early(view) else (last, None)
    if room.seat is None:
        yield from line_button(main, view)
    elif "again" in room.can:
        yield from main_button(main, view, "Ready")
    elif is_between:
        yield Label(main, "The round begins when all are seated.", theme.NOTE, "centre")
    if start:
        yield Button(start, "Start now", Send(requests.Start()), icon="play")


def _computers(box: Box, room: events.Room) -> Iterator[Widget]:
    label, *buttons = box.columns(4, 8)
    yield Label(label, "Add a computer", theme.NOTE)
    for button, (strategy, level) in zip(buttons, GAMES[room.game].strategies.items(), strict=False):
        add = Send(requests.AddAi(strategy))
        yield Button(button, f"Add {level}", add, "quiet", icon="robot", label=level)


def _tools(box: Box, room: events.Room, view: View) -> Iterator[Widget]:
    profile, step_out, options, lock = box.columns(4, 8)
    yield Button(profile, "Name, colour", Go(Profile(view)))
    # Stepping out of a round in play would lose it, which Resign and Quit already offer.
    if room.seat is not None and "step_out" in room.can and is_between_rounds(view):
        yield Button(step_out, "Step out", Send(requests.StepOut()), icon="eye")
    if "configure" in room.can:
        yield Button(options, "Options", Go(RoomOptions()), label="Game, options")
        toggle, label = Send(requests.Configure(locked=not room.locked)), "Locked" if room.locked else "Lock"
        yield Button(lock, "Lock", toggle, "chosen" if room.locked else "plain", icon="lock", label=label)
