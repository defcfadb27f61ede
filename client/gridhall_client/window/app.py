"""The window without its loop: it feeds the scenes, and carries out their intents."""

import threading
import webbrowser
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame.event import Event

from gridhall_client.session.address import Address
from gridhall_client.session.attention import Attention
from gridhall_client.session.model import Model
from gridhall_client.session.pending import Entry, Repeatable
from gridhall_client.session.storage.settings import Settings
from gridhall_client.window import file_tasks, intents, leaving
from gridhall_client.window.devices import clipboard
from gridhall_client.window.devices.keyboard import ENTER, latin
from gridhall_client.window.devices.sound import Speaker
from gridhall_client.window.drawing import Box, Canvas, Units
from gridhall_client.window.drawing.text import system_fonts
from gridhall_client.window.games.registry import adapters
from gridhall_client.window.intents import Intent, Notify, Remember, Sound
from gridhall_client.window.menus.connecting import Connecting
from gridhall_client.window.menus.front import Front
from gridhall_client.window.menus.internet import Internet
from gridhall_client.window.menus.name import AskName
from gridhall_client.window.network import Network
from gridhall_client.window.reactions import SHARING_NEWS, react
from gridhall_client.window.scene_stack import SceneStack
from gridhall_client.window.ui.scene import OVERHANG, Go, Scene
from gridhall_client.window.ui.toast import Toast
from gridhall_client.window.view import View
from gridhall_shared import events

NEVER = float("inf")
INPUTS = (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION, pygame.WINDOWFOCUSGAINED)
SECTIONS = 3


class App:
    """Call `update`, `handle` and `draw`. `wake` is set, from any thread, when `update` has work."""

    def __init__(self, settings: Settings, now: float, password: str | None = None) -> None:
        self.settings = settings
        self.running = True
        self.redraw_at = now
        self.toast: Toast | None = None
        self.wake = threading.Event()
        self.network = Network(self.wake.set, password)
        self._stack = SceneStack(Front(now))
        self._view = View(Units((1280, 720)), now, settings, Model(), adapters())
        self._offline = self._view.model
        self._target = intents.Connect("private")
        self._seen: object = None
        self._drawn: Scene | None = None
        self._sharing_state = "off"
        self._speaker = Speaker()
        self._attention = Attention(now)
        self._has_focus = True
        self._worker = ThreadPoolExecutor(1, "file_tasks")
        self._results: deque[Intent] = deque()

    @property
    def scene(self) -> Scene:
        """The scene on show."""
        return self._stack.top

    @property
    def title(self) -> str:
        """The window's title, which calls a player who is looking elsewhere."""
        return f"● {self._attention.call} · Gridhall" if self._attention.call else "Gridhall"

    @property
    def view(self) -> View:
        """What the scenes see now."""
        network, sessions = self.network, self.network.sessions
        return replace(
            self._view,
            settings=self.settings,
            model=sessions.model if sessions else self._offline,
            seats=sessions.seats if sessions else (),
            server=network.server,
            address=network.address,
            sharing=network.sharing,
            port=network.port,
            nearby=network.nearby,
        )

    def resize(self, pixels: tuple[int, int]) -> None:
        """Take note of the window's size."""
        if pixels != self._view.units.pixels:
            self._view, self.redraw_at = replace(self._view, units=Units(pixels)), 0
            self._drawn = None

    def update(self, now: float) -> bool:
        """Move on to `now`, and take in what the server has said. Returns whether it said anything."""
        self._view = replace(self._view, now=now, last_room=self._last_room(now))
        while self._results:
            self.perform([self._results.popleft()])
        sessions = self.network.sessions
        updates = sessions.update(now, self.settings, naming=self.scene.focus == "Name") if sessions else []
        for update in updates:
            self.redraw_at = 0
            if isinstance(update, events.Snapshot) and self.toast and self.toast.until_move:
                self.toast = None
            if isinstance(update, events.Welcome) and not update.owner:
                self.network.make_owner(update.player)
            if isinstance(update, events.Renamed | events.Removed):
                self._stack.rename(update)
            if isinstance(update, events.Room) and not self.settings.muted:
                # Otherwise the first sound would hold up a frame of play.
                self._speaker.open()
            self.perform(react(update, self.scene, self.view))
        if isinstance(self.scene, AskName) and self.network.needs_no_name(self.scene.connect):
            self.perform([intents.Back(), self.scene.connect])
        view = self.view
        if self._attention.follow(view.model, now, is_hidden=not self._has_focus):
            self.perform([Sound("call")])
        self._notice_sharing(view)
        # These are drawn too, but change without a message.
        seen = (
            self.scene.online and (view.round_trip, view.address, view.sharing),
            view.nearby,
            view.last_room,
        )
        if seen != self._seen:
            self._seen, self.redraw_at = seen, 0
        if now >= self.redraw_at:
            self._update_scenes()
        return bool(updates)

    def handle(self, event: Event) -> None:
        """Act on an event of the keyboard, the mouse or the window."""
        self.redraw_at = 0
        if event.type in (pygame.WINDOWFOCUSGAINED, pygame.WINDOWFOCUSLOST):
            self._has_focus = event.type == pygame.WINDOWFOCUSGAINED
        if event.type in INPUTS:
            self._attention.acted(self._view.now)
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            self._view = replace(self._view, pointer=self._view.units.point(event.pos), keyboard=False)
        elif event.type in (pygame.KEYDOWN, pygame.WINDOWLEAVE):
            self._view = replace(self._view, pointer=None, keyboard=event.type == pygame.KEYDOWN)
        if event.type == pygame.QUIT:
            self.perform(leaving.close_window(self.scene, self.view))
            self._update_scenes()
        elif event.type == pygame.DROPFILE and not self._stack.room:
            self._run_in_worker(partial(file_tasks.open_file, Path(event.file)))
        elif not self._is_stray(event):
            event = latin(event)
            self.perform(
                self._shortcut(event) or _minding_link(self.scene.handle(event, self.view), self.view)
            )
            self._update_scenes()

    def draw(
        self, surface: pygame.Surface, *, may_be_partial: bool = False, section: int | None = None
    ) -> list[pygame.Rect]:
        """Draw a frame, work out when the next is due, and return the parts that were drawn.

        A partial frame has the scene's moving part, and perhaps one of the `SECTIONS` of the screen.
        """
        canvas, view = Canvas(surface), self.view
        is_same, self._drawn = self.scene is self._drawn, self.scene
        has_toast = self.toast and view.now < self.toast.until
        moving = self.scene.moving_part(view) if may_be_partial and is_same and not has_toast else None
        parts = _parts(view.box, moving, section) if moving else [view.box]
        for part in parts:
            with canvas.within(part):
                self.scene.draw(canvas, view, is_partial=part is moving)
        wait = self.scene.redraw_ms(view)
        self.redraw_at = NEVER if wait is None else view.now + wait
        if self.toast and has_toast:
            self.toast.draw(canvas)
            self.redraw_at = min(self.redraw_at, self.toast.until)
        return [canvas.units.rect(part) for part in parts]

    def shown(self) -> None:
        """Take note that the frame just drawn has reached the screen."""
        self._view = replace(self._view, shown_at=self._view.now)

    def close(self, *, leave: bool = True) -> None:
        """Finish what is being saved, and disconnect. Without `leave`, the server holds our seat."""
        self._worker.shutdown()
        self.network.close(leave=leave)

    def perform(self, wanted: Iterable[Intent]) -> None:
        """Carry out intents."""
        for intent in wanted:
            self.redraw_at, sessions = 0, self.network.sessions
            match intent:
                case Go(scene, instead):
                    self._stack.push(scene, instead)
                case intents.Back():
                    self._stack.pop()
                case intents.Quit():
                    self.running = False
                case intents.Connect():
                    self._connect(intent)
                case intents.Disconnect():
                    self.network.disconnect()
                case intents.Share(order):
                    self.network.share(order)
                case intents.ShowSharing() if not isinstance(self.scene, Internet):
                    self._stack.push(Internet(self.view))
                case intents.Send(request, seat) if sessions:
                    sessions.send(request, seat)
                case intents.Leave(confirmed=False):
                    self.perform([leaving.leave(self.view)])
                case intents.Leave() if sessions:
                    sessions.leave()
                case _:
                    self._perform_here(intent)

    def _perform_here(self, intent: Intent) -> None:
        match intent:
            case Remember(changes):
                self.settings = replace(self.settings, **changes)
                self._run_in_worker(partial(file_tasks.store, self.settings))
                self.wake.set()
            case Notify():
                self.toast = Toast.of(intent, self._view.now)
            case Sound(tune) if not self.settings.muted:
                self._speaker.play(tune)
            case intents.Copy(text):
                copied = clipboard.copy(text)
                self.perform([Notify("Copied." if copied else "The clipboard can't be reached.", not copied)])
            case intents.OpenPage(link):
                threading.Thread(target=self._open_page, args=(link,), name="browser", daemon=True).start()
            case intents.Paste() if field := self.scene.field(self.view):
                field.editor.insert(clipboard.paste().strip())
            case intents.SaveReplay(replay):
                self._run_in_worker(partial(file_tasks.save_file, replay))
            case intents.SaveCsv(name, text):
                self._run_in_worker(partial(file_tasks.save_csv, name, text))

    def _open_page(self, link: str) -> None:
        # With some browsers, this returns only when they are closed.
        if not webbrowser.open(link):
            self._results.append(Notify("No browser could be opened. Copy the link instead.", bad=True))
            self.wake.set()

    def _connect(self, target: intents.Connect) -> None:
        self._target = replace(target, request=None, guest=None)
        self.network.open(target.server, self.settings, target.password).begin(target.request, target.guest)
        self._stack.push(Connecting(target, self._view.now))
        if target.server != "private":
            # Otherwise the first foreign letter in a name or a message would hold up a frame of play.
            self._worker.submit(system_fonts)
        self.wake.set()

    def _run_in_worker(self, task: Callable[[], list[Intent]]) -> None:
        def run() -> None:
            self._results.extend(task())
            self.wake.set()

        self._worker.submit(run)

    def _is_stray(self, event: Event) -> bool:
        in_field = event.type == pygame.KEYDOWN and self.scene.field(self.view) is not None
        return self._view.guard.is_stray(event, in_field, self._view.now)

    def _shortcut(self, event: Event) -> list[Intent]:
        if event.type != pygame.KEYDOWN:
            return []
        if event.key == pygame.K_F11 or (event.key in ENTER and event.mod & pygame.KMOD_ALT):
            return [Remember({"fullscreen": not self.settings.fullscreen})]
        if event.key == pygame.K_m and not self.scene.field(self.view):
            return [Remember({"muted": not self.settings.muted})]
        return []

    def _notice_sharing(self, view: View) -> None:
        state = view.sharing.state
        if state != self._sharing_state and state in SHARING_NEWS and not isinstance(self.scene, Internet):
            self.perform([SHARING_NEWS[state]])
        self._sharing_state = state

    def _last_room(self, now: float) -> Address | None:
        """Only the front screen offers the last room, so its server is asked only while that is on show."""
        if isinstance(self.scene, Front) and self.settings.last_room:
            return self.network.open_room(self.settings.last_room, now)
        self.network.forget_rooms()
        return None

    def _update_scenes(self) -> None:
        """Update the scene on show. If that leads to another scene, update that one too."""
        before = None
        while self.scene is not before:
            if not isinstance(self.scene, Connecting):
                self._stack.follow(self.network.sessions, self.view, self._target)
            before = self.scene
            self.perform(before.update(self.view))
        self.network.browse(self.scene.browses)


def _minding_link(wanted: Sequence[Intent], view: View) -> Sequence[Intent]:
    """Without a link, a request is refused or waits. A form then stays as it is, or the wait is announced."""
    if view.model.link.state != "reconnecting":
        return wanted
    sent = [each.request for each in wanted if isinstance(each, intents.Send)]
    if not all(isinstance(each, Repeatable) for each in sent):
        return [each for each in wanted if each != intents.Back()]
    if any(isinstance(each, Entry) for each in sent):
        return [*wanted, Notify("That will be done as soon as the connection is back.")]
    return wanted


def _parts(screen: Box, moving: Box, section: int | None) -> list[Box]:
    """The first section has the moving part in it, and the others share the column to its right."""
    if section is None:
        return [moving]
    left, right = screen.cut_left(moving.right + 2 * OVERHANG)
    return [moving, right.rows(SECTIONS - 1)[section - 1]] if section else [left]
