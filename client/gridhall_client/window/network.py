"""Which server the window is at, and the servers that it runs itself. Only `close` ever waits."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.discovery import Browser, Nearby
from gridhall_client.session.local_server import LocalServer, interrupted_hosting
from gridhall_client.session.net import pages
from gridhall_client.session.storage.identity import has_seat
from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.intents import Connect, Server
from gridhall_client.window.sessions import Sessions
from gridhall_shared.requests import Join
from gridhall_shared.sharing import MakeOwner, Order, Status

T = TypeVar("T")
ROOM_CHECK_MS = 20_000


class _QueuedServer(LocalServer):
    """A local server that waits for the previous one to stop, because they share a database."""

    def __init__(self, cleared: Future[None], *, hosting: bool, password: str | None) -> None:
        super().__init__(hosting=hosting, password=password)
        self._cleared = cleared

    def start(self) -> None:
        self._cleared.result()
        super().start()


def server_holding_seat(settings: Settings) -> Server | None:
    """Return where a window that was killed still has a seat, unless that is the private server."""
    with suppress(BadAddress):
        if has_seat(address := parse_address(settings.server)):
            return address
    return None if interrupted_hosting() is None else "hosting"


class Network:
    """One server at a time. `password` is for any server that is not given one of its own."""

    def __init__(self, wake: Callable[[], None], password: str | None = None) -> None:
        self.server: Server = "private"
        self.sessions: Sessions | None = None
        self._wake = wake
        self._password = password
        self._local: LocalServer | None = None
        self._for_others: dict[Address, Address | None] = {}
        self._nameless: dict[Address, bool] = {}
        self._open_rooms: dict[Address, bool] = {}
        self._checked: object = None
        self._friends: list[Address] | None = None
        self._browser: Browser | None = None
        self._closer = ThreadPoolExecutor(1, "closer")

    @property
    def address(self) -> Address | None:
        """Where friends can reach the server, if they can."""
        if self.sessions and self.sessions.model.public_address:
            return self.sessions.model.public_address
        if isinstance(self.server, Address):
            return self._for_others.get(self.server) or self.server
        if not (self._local and self._local.hosting and self.sessions and self.sessions.model.me):
            return None
        if self._friends is None:
            self._friends = self._local.addresses_for_friends() or [self._local.wait()]
        return self._friends[0]

    @property
    def port(self) -> int:
        """The port of the server that we host, or 0."""
        return self._friends[0].port if self._friends else 0

    @property
    def sharing(self) -> Status:
        """Whether our own server invites over the internet."""
        return self._local.sharing if self._local else Status()

    def share(self, order: Order) -> None:
        """Give our own server an order."""
        if self._local:
            self._local.tell(order)

    def make_owner(self, player: str) -> None:
        """Make a player the owner of the server, if we host it."""
        if self._local and self._local.hosting:
            self._local.tell(MakeOwner(player))

    @property
    def nearby(self) -> Sequence[Nearby]:
        """The servers found on this network."""
        return self._browser.servers if self._browser else ()

    def open(self, server: Server, settings: Settings, password: str | None = None) -> Sessions:
        """Connect to `server`, unless we have a working connection to it already."""
        if self.sessions and server == self.server and self.sessions.model.link.state != "failed":
            return self.sessions
        password = None if server == "private" else password or self._password
        if self._local and server == self.server and self.sessions and self.sessions.was_replaced:
            # Others are still playing on our server.
            self.sessions = Sessions(self._local, settings, password, self._wake)
            return self.sessions
        cleared = self.disconnect()
        if isinstance(server, Address):
            target: Address | LocalServer = server
            if server.is_loopback:
                self._look_up(pages.address_for_others, server, self._for_others)
        else:
            target = self._local = _QueuedServer(cleared, hosting=server == "hosting", password=password)
            target.on_sharing = self._wake
        self.server, self.sessions = server, Sessions(target, settings, password, self._wake)
        return self.sessions

    def disconnect(self, *, leave: bool = True) -> Future[None]:
        """End the sessions and any server of our own, in the background."""
        sessions, local = self.sessions, self._local
        self.sessions = self._local = self._friends = None

        def finish() -> None:
            if sessions:
                sessions.close(leave=leave)
            if local:
                local.stop()

        return self._closer.submit(finish)

    def open_room(self, link: str, now: float) -> Address | None:
        """Return an invite link's address if its room was open at the last periodic check."""
        try:
            invite = parse_address(link)
        except BadAddress:
            return None
        if (due := (invite, now // ROOM_CHECK_MS)) != self._checked:
            self._checked = due
            self._look_up(pages.is_open, invite, self._open_rooms)
        return invite if self._open_rooms.get(invite) else None

    def needs_no_name(self, target: Connect) -> bool:
        """Say whether a server has told us that it wants no name for what we are going to join."""
        if not (isinstance(target.server, Address) and isinstance(target.request, Join)):
            return False
        invite = replace(target.server, code=target.request.code)
        if invite not in self._nameless:
            self._nameless[invite] = False
            self._look_up(pages.needs_no_name, invite, self._nameless)
        return self._nameless[invite]

    def forget_rooms(self) -> None:
        """Discard the checks so far, so that the next `open_room` makes a new one."""
        self._checked, self._open_rooms = None, {}

    def _look_up(self, ask: Callable[[Address], T], address: Address, answers: dict[Address, T]) -> None:
        def run() -> None:
            answers[address] = ask(address)
            self._wake()

        threading.Thread(target=run, name="pages", daemon=True).start()

    def browse(self, wanted: bool) -> None:
        """Look for servers on this network, or stop looking."""
        if wanted and not self._browser:
            self._browser = Browser(self._wake)
        elif self._browser and not wanted:
            self._browser.close()
            self._browser = None

    def close(self, *, leave: bool) -> None:
        """End everything, and wait until it has ended."""
        self.browse(False)
        self.disconnect(leave=leave)
        self._closer.shutdown()
