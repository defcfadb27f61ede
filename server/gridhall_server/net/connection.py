"""A client's socket: who may open one, how much it may say, and its way to the lobby."""

import asyncio
import contextlib
import logging
from http import HTTPStatus
from typing import NamedTuple

from websockets.http11 import Request

from gridhall_server.allowances import OverLimit, TokenBucket
from gridhall_server.hosting.client import Client
from gridhall_server.hosting.listener import NOBODY
from gridhall_server.lobby.dispatch import Refused
from gridhall_server.lobby.lobby import Lobby
from gridhall_server.net.proxies import ProxyPolicy, group_of
from gridhall_server.net.websocket import WebSocket
from gridhall_server.net.write_batch import WriteBatch
from gridhall_server.web.responses import plain, wrong_method
from gridhall_server.web.site import Caller, Site
from gridhall_shared import requests
from gridhall_shared.codec import decode_request, ref_of
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest

log = logging.getLogger(__name__)

# Messages over the rate that are refused with an error, in ten seconds, before the connection is closed.
MAX_REFUSED = 500
# How many snapshots a slow bot may answer in one go.
MAX_FREE_MOVES = 500
# About what it costs to open and close a socket.
SOCKET_MS = 0.2
# On a full server, a connection has this long to show that it has a seat to return to.
FULL_HELLO_SECONDS = 1
NOT_TEXT = "Send JSON in text frames."


class Services(NamedTuple):
    """What all connections share."""

    lobby: Lobby
    policy: ProxyPolicy
    site: Site
    connections: set["Connection"]
    writes: WriteBatch


class Connection(WebSocket):
    """One socket, which gets a page or becomes a client of the lobby."""

    __slots__ = (
        "_address",
        "_client",
        "_free_moves",
        "_lobby",
        "_messages",
        "_pending",
        "_refused",
        "_services",
        "peer",
    )

    def __init__(self, services: Services) -> None:
        super().__init__(services.lobby.context.scheduler, services.writes)
        self.peer = ""
        self._services = services
        self._lobby = services.lobby
        self._client: Client | None = None
        self._messages = TokenBucket.per_second(self._lobby.context.limits.max_message_rate)
        self._refused = TokenBucket(MAX_REFUSED, 10)
        self._free_moves = 0
        # The deadline for `hello`, and the page being made if there is one.
        self._pending: list[asyncio.TimerHandle | asyncio.Task[None]] = []

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.peer = (transport.get_extra_info("peername") or [""])[0]
        seconds = self._lobby.context.settings.hello_seconds
        self._pending.append(asyncio.get_running_loop().call_later(seconds, self._demand_hello))
        self._services.connections.add(self)
        self._count_against(group_of(self.peer))
        self.budget.charge(SOCKET_MS)
        if not (is_proxy := self._services.policy.is_proxy(self.peer)):
            self._address.cut_a_silent_socket()
        if self._lobby.addresses.overflows(self._address, is_proxy):
            self.cut("crowd")

    def connection_lost(self, exc: Exception | None) -> None:
        super().connection_lost(exc)
        self._services.connections.discard(self)
        self._depart()
        for each in self._pending:
            each.cancel()
        if client := self._client:
            self._client = None
            self._lobby.dispatcher.disconnect(client)

    def on_request(self, request: Request) -> None:
        policy = self._services.policy
        # Behind a proxy, the client's own address is known only once its request has come.
        self._depart()
        self._count_against(policy.address(self.peer, request.headers))
        self._address.cut_a_silent_socket()
        if self._lobby.addresses.overflows(self._address):
            self.cut("crowd")
        elif request.method not in ("GET", "HEAD"):
            self.respond(wrong_method())
        elif not any("websocket" in value.lower() for value in request.headers.get_all("Upgrade")):
            self._pending.append(asyncio.create_task(self._serve_page(request)))
        elif not policy.allows(self.peer, request.headers, self._lobby.login.other_addresses):
            policy.log_refusal(request.headers, self._scheduler.clock())
            self.respond(
                plain(HTTPStatus.FORBIDDEN, "Pages from that origin may not connect to this server.")
            )
        else:
            self.accept(request)
            if self.is_open:
                self._arrive(is_page="Origin" in request.headers)

    def on_message(self, data: bytes, is_text: bool) -> None:
        request: requests.Request | Refused
        try:
            request = decode_request(data) if is_text else Refused(Refusal("bad_message", NOT_TEXT), None)
        except Refusal as refusal:
            request = Refused(refusal, ref_of(data))
        if isinstance(request, MoveRequest) and self._free_moves < (shown := self.frames_shown):
            self._free_moves = max(self._free_moves + 1, shown - MAX_FREE_MOVES)
        elif not self._is_within_rate():
            refused = OverLimit("--max-message-rate", "That is too many messages at once. Slow down.")
            request = Refused(refused, request.ref)
        if self._client and self.is_open:
            self._lobby.dispatcher.receive(self._client, request)

    def on_other_frame(self) -> None:
        self._is_within_rate()

    def on_round_trip(self, ms: int) -> None:
        if self._client:
            self._client.set_round_trip(ms)

    def on_cut(self, why: str) -> None:
        self._lobby.context.metrics.drops.labels(why).inc()

    def _count_against(self, address: str) -> None:
        self._address = self._lobby.addresses.arrive(address, is_forwarded=address != group_of(self.peer))
        self._address.silent[self] = None
        self.budget = self._address.work
        self.account = self.budget.open_account()

    def _depart(self) -> None:
        self._address.silent.pop(self, None)
        self._lobby.addresses.depart(self._address)

    def _arrive(self, is_page: bool) -> None:
        self._client = self.account.holder = Client(self, self._address, self._lobby.context)
        self._client.is_page = is_page
        self._client.turned_away = self._lobby.addresses.refusal(self._address)
        if self._client.turned_away:
            self._pending.append(asyncio.get_running_loop().call_later(FULL_HELLO_SECONDS, self._turn_away))

    def _turn_away(self) -> None:
        if self._client and self._client.turned_away and not self._client.task:
            self._client.dismiss(self._client.turned_away)

    def _is_within_rate(self) -> bool:
        now = self._scheduler.clock()
        if self._messages.take(now):
            return True
        if not self._refused.take(now):
            self.on_cut("flood")
            self.close(reason="Too many messages.")
        return False

    def _demand_hello(self) -> None:
        if self._client and self._client.person is not NOBODY:
            self._pending.clear()
        elif self.is_open:
            self.on_cut("no_hello")
            self.close(reason="No hello came in time.")
        else:
            self.cut("no_hello")

    async def _serve_page(self, request: Request) -> None:
        caller = Caller(self._address, self._services.policy.is_forwarded(self.peer, request.headers))
        try:
            response = await self._services.site.respond(request, caller)
        except Exception:
            log.exception("A page failed")
            response = plain(HTTPStatus.INTERNAL_SERVER_ERROR, "The server could not make that page.")
        with contextlib.suppress(OSError):
            self.respond(response)
