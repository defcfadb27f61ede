"""The real App on an off-screen surface and a clock of its own, with the test playing the server."""

import os
from contextlib import ExitStack
from types import SimpleNamespace
from unittest import mock

from gridhall_client.window.app import App  # isort: skip

import pygame
from pygame.event import Event

from gridhall_client.session.address import Address
from gridhall_client.session.storage.settings import Settings
from gridhall_client.session.updates import LinkStatus, RoundTrip
from gridhall_client.window.drawing import Canvas
from gridhall_shared import events
from gridhall_shared.sharing import Status
from tests.client.window.messages import completed

SCANCODES = {"w": pygame.KSCAN_W, "a": pygame.KSCAN_A, "s": pygame.KSCAN_S, "d": pygame.KSCAN_D}


class ScriptedSession:
    """Stands in for the network thread: it keeps what is sent, and delivers what the test says."""

    def __init__(self, server, **arguments):
        self.server, self.arguments = server, arguments
        self.sent, self.waiting, self.closed = [], [], False

    def send(self, request):
        self.sent.append(request)

    def poll(self):
        waiting, self.waiting = self.waiting, []
        return waiting

    def close(self, *, leave):
        self.closed, self.left = True, leave


class ScriptedServer:
    """Stands in for a server that the window starts for itself."""

    def __init__(self, _cleared, *, hosting, password):
        self.hosting, self.password = hosting, password
        self.sharing, self.orders = Status(), []
        self.tell = self.orders.append

    def addresses_for_friends(self):
        return [Address("192.168.1.20")]

    def stop(self):
        pass


class Player:
    """Uses an App as a person does: by where things are on the screen, and by keys."""

    def __init__(self, size=(1280, 720), settings=None, now=1000.0):
        with mock.patch.dict(os.environ, SDL_VIDEODRIVER="dummy"):
            pygame.display.init()
        self.now, self.sounds = now, []
        self.app = App(settings or Settings(), now)
        self.speaker = self.app._speaker = mock.Mock(play=self.sounds.append)
        # So that no test waits before each press, this player sees a new screen at once.
        self.app.view.guard.is_new = lambda *_, **__: False
        self.resize(size)

    def hurry(self):
        """From now on, a press counts only for what has been drawn for long enough."""
        del self.app.view.guard.is_new

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.app.close()

    @property
    def scene(self):
        return type(self.app.scene).__name__

    @property
    def toast(self):
        return self.app.toast.text if self.app.toast and self.app.toast.until > self.now else None

    @property
    def controls(self):
        return {control.name: control for control in self.app.scene.controls(self.app.view)}

    def resize(self, size):
        self.surface = pygame.Surface(size)
        self.app.resize(size)

    def wait(self, ms=0):
        self.now += ms
        self.app.update(self.now)

    def draw(self):
        self.app.draw(self.surface)
        self.app.shown()
        return self.surface

    def read(self):
        """Draw a frame, and return the text that went onto it."""
        with mock.patch.object(Canvas, "text", autospec=True, side_effect=Canvas.text) as text:
            self.draw()
        return " ".join(call.args[2] for call in text.call_args_list)

    def post(self, kind, **fields):
        self.app.handle(Event(kind, **fields))
        self.wait()

    def click(self, name):
        self.click_at(self.app.view.units.rect(self.controls[name].box).center)

    def click_at(self, pixel):
        self.post(pygame.MOUSEBUTTONDOWN, pos=pixel, button=1)
        self.post(pygame.MOUSEBUTTONUP, pos=pixel, button=1)

    def press(self, *names, mod=0):
        for name in names:
            key = pygame.key.key_code(name)
            self.post(pygame.KEYDOWN, key=key, scancode=SCANCODES.get(name, 0), mod=mod)

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)


class Stage(Player):
    """A Player whose sessions are scripted."""

    def __init__(self, size=(1280, 720), settings=None):
        self.sessions = []
        self.open_rooms, self.nameless, self._patches = set(), set(), ExitStack()
        # The addresses of these tests are made up, so nothing may be asked of them.
        for name, stand_in in {
            "sessions.BackgroundSession": self._connect,
            "network._QueuedServer": ScriptedServer,
            "network.pages.is_open": lambda invite: invite.code in self.open_rooms,
            "network.pages.needs_no_name": lambda invite: invite.code in self.nameless,
            "network.pages.address_for_others": lambda server: None,
            "app.webbrowser.open": lambda link: True,
            "network.threading": SimpleNamespace(Thread=lambda target, **_: SimpleNamespace(start=target)),
        }.items():
            self._patches.enter_context(mock.patch(f"gridhall_client.window.{name}", stand_in))
        super().__init__(size, settings)

    def __exit__(self, *_):
        super().__exit__()
        self._patches.close()

    def _connect(self, server, **arguments):
        self.sessions.append(ScriptedSession(server, **arguments))
        return self.sessions[-1]

    @property
    def session(self):
        return [each for each in self.sessions if each.arguments["role"] == "person"][-1]

    def sent(self):
        """Return the requests since the last call."""
        sent, self.session.sent = self.session.sent, []
        return sent

    def tell(self, *updates):
        self.session.waiting += map(completed, updates)
        self.wait()
        self.wait()

    def welcome(self, name="Otter", trip=24):
        self.tell(events.Welcome(1, "p0", name, "token", None, "7F3A"), LinkStatus("online"), RoundTrip(trip))
