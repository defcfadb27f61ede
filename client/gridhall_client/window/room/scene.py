"""What every screen of a room has: the room itself, and its chat."""

from collections.abc import Iterator, Sequence
from functools import partial

import pygame
from pygame.event import Event

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.theme import visible
from gridhall_client.window.intents import Intent, Send
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.page import caption
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.text import CHAT_LENGTH

TEXT = theme.Style(16)
NEWS = theme.SMALL.tinted(theme.GOLD)
LINE = 22
QUIET = "Nothing has been said yet. /reverse turns your words around."


class RoomScene(Scene):
    """Shown only while the model has its room or tournament. T goes to the chat, and Escape leaves it."""

    online = True

    def __init__(self, focus: str | None = None) -> None:
        super().__init__(focus)
        self._home = focus
        self._draft = Editor("", CHAT_LENGTH)

    def take_over(self, before: "RoomScene | None") -> None:
        """Go on with the message that was being typed in the scene before this one."""
        self._draft = before._draft if before else self._draft
        is_typing = before and before.focus == "Chat" and not self._draft.is_empty
        self.focus = "Chat" if is_typing else self._home

    def press(self, event: Event, view: View) -> Sequence[Intent] | None:
        if self.focus == "Chat" and event.key == pygame.K_ESCAPE:
            self.focus = self._home
        elif event.key == pygame.K_t and has_chat(view):
            self.focus = "Chat"
        else:
            return super().press(event, view)
        return []

    def suggest(self, name: str | None) -> None:
        """Move the focus to what the player most likely wants next, unless they are typing."""
        self._home = name
        if self.focus != "Chat":
            self.focus = name

    def chat(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out the latest messages, who came and went, and a field if the server allows chat."""
        if view.server == "private" or (view.model.tournament and not has_chat(view)):
            return
        yield Panel(box)
        field, log = box.inset(12).cut_bottom(40 if has_chat(view) else -6, 6)
        if log.h > 240 and has_chat(view):
            top, log = log.cut_top(26, 4)
            yield caption(top.inset(4, 0), "Chat")
        if muted := view.model.muted:
            button, log = log.cut_top(28, 4)
            unmute = [Send(requests.Mute(player, muted=False)) for player in sorted(muted)]
            yield Button(button, "Unmute", unmute, "quiet", label=f"Unmute {len(muted)} muted")
        if has_chat(view) and not view.model.log:
            yield Paragraph(log.inset(4, 0), QUIET, theme.SMALL)
        yield from _messages(log.inset(4, 0), view)
        if has_chat(view):
            yield Field(
                field, "Chat", partial(self._say, view), self._draft, "Press T to chat", keeps_arrows=True
            )

    def _say(self, view: View) -> list[Intent]:
        text = self._draft.text.strip()
        # Without a link the line is refused, and stays to be sent again.
        if view.model.link.state == "online":
            self._draft.set("")
        if self.plays:
            self.focus = self._home
        return [Send(requests.Chat(text))] if text else []


def room_of(view: View) -> events.Room:
    """Return the room that a RoomScene shows."""
    assert view.model.room is not None
    return view.model.room


def has_chat(view: View) -> bool:
    """Whether the server and any tournament allow chat, and others can reach it."""
    room, tournament = view.model.room, view.model.tournament
    if tournament and (not tournament.chat or tournament.phase == "over"):
        return False
    # Those who watch one of its games from outside have no chat.
    if room and room.tournament and not tournament:
        return False
    return view.server != "private" and view.model.me is not None and view.model.me.chat


def _messages(box: Box, view: View) -> Iterator[Widget]:
    """Fill the box from the bottom up. Each speaker's latest message has a button that mutes them."""
    model = view.model
    rows, named = box.moved(0, box.h % LINE).lines(LINE), {model.me.player if model.me else ""}
    for message in reversed(model.log):
        if isinstance(message, str):
            for line in reversed(view.units.wrap(message, NEWS, box.w)[: len(rows)]):
                yield Label(rows.pop(), line, NEWS)
            continue
        if len(rows) < 2:
            return
        if message.player in model.muted:
            continue
        lines = view.units.wrap(message.text, TEXT, box.w)[: len(rows) - 1]
        for line in reversed(lines):
            yield Label(rows.pop(), line, TEXT)
        button, name = rows.pop().cut_right(30, 4)
        seat = next((each for each in model.players.values() if each.player == message.player), None)
        colour = theme.mix(visible(seat.colour), theme.WHITE, 0.25) if seat else theme.MUTED
        yield Label(name, message.label, theme.Style(15, "Bold", colour))
        if message.player not in named:
            named.add(message.player)
            mute, button = Send(requests.Mute(message.player)), button.inset(0, -2)
            yield Button(button, f"Mute {message.player}", mute, "quiet", icon="silent", label="")
