"""Handing each request to its handler, in the order that its client sent them, and saying how it ended."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, NamedTuple, get_args

from gridhall_server.hosting.client import Client
from gridhall_server.lobby.finding import Elsewhere
from gridhall_server.work_budget import LATER_WORK_MS
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal

log = logging.getLogger(__name__)

# With this many requests waiting, the client's socket is left unread.
MAX_INBOX = 64
FATAL = ("unsupported_protocol", "bad_password", "banned")

# A handler answers at once, or returns something that the client's later requests wait for.
Handler = Callable[[Client, Any], Awaitable[None] | None]


class Refused(NamedTuple):
    """A message that was refused as it came. It is still answered in its turn."""

    refusal: Refusal
    ref: int | None


class Dispatcher:
    """`handlers` is by a request's class, or by a union of classes. `on_gone` follows a last request."""

    def __init__(self, handlers: Mapping[Any, Handler], on_gone: Callable[[Client], None]) -> None:
        self.stopped = False
        self._handlers = {kind: each for key, each in handlers.items() for kind in get_args(key) or [key]}
        self._handlers[Refused] = _refuse
        self._on_gone = on_gone

    def check_first(self, kinds: Any, check: Callable[[Client, Any], None]) -> None:
        """Have `check`, which may raise a Refusal, called before each request of a union of classes."""

        def checked(handler: Handler, client: Client, request: object) -> Awaitable[None] | None:
            check(client, request)
            return handler(client, request)

        self._handlers |= {kind: partial(checked, self._handlers[kind]) for kind in get_args(kinds)}

    def receive(self, client: Client, request: Any) -> None:
        """Take a request, to be answered in its turn."""
        if client.gone or self.stopped:
            return
        if not (client.task or client.inbox):
            self._answer(client, request)
            return
        client.inbox.append(request)
        if len(client.inbox) == MAX_INBOX:
            client.channel.throttle(True)

    def disconnect(self, client: Client) -> None:
        """Take note that a connection has ended. What it asked for before is still done."""
        client.gone = True
        if not (client.task or client.inbox or self.stopped):
            self._on_gone(client)

    def _answer(self, client: Client, request: Any) -> None:
        try:
            if not client.welcomed:
                _check_is_hello(client, request)
            rest = self._handlers[type(request)](client, request)
        except Exception as error:
            _report(client, request.ref, error)
            return
        if rest is None:
            if request.ref is not None:
                _report(client, request.ref, None)
        elif (task := asyncio.ensure_future(rest)).done():
            _report(client, request.ref, task.exception())
        else:
            client.task = task
            task.add_done_callback(partial(self._resume, client, request.ref))
            client.address.work.charge(LATER_WORK_MS)

    def _resume(self, client: Client, ref: int | None, task: asyncio.Future[None]) -> None:
        client.task = None
        if not task.cancelled():
            _report(client, ref, task.exception())
            self._drain_inbox(client)

    def _drain_inbox(self, client: Client, is_its_turn: bool = False) -> None:
        """Take the next request. Any more take their turns with the address's other work."""
        if self.stopped or client.task:
            return
        if client.inbox and (is_its_turn or client.address.work.has_time()):
            self._answer(client, client.inbox.pop(0))
        if client.task:
            return
        if client.inbox:
            client.address.work.defer(partial(self._drain_inbox, client, is_its_turn=True))
            return
        client.channel.throttle(False)
        if client.gone:
            self._on_gone(client)


def _check_is_hello(client: Client, request: object) -> None:
    if client.turned_away and not isinstance(request, requests.Hello):
        raise client.turned_away
    if not isinstance(request, requests.Hello | Refused):
        raise Refusal("hello_first", "Say hello first.")


def _refuse(_: Client, refused: Refused) -> None:
    raise refused.refusal


def _report(client: Client, ref: int | None, error: BaseException | None) -> None:
    match error:
        case None if ref is not None:
            client.tell(events.Done(ref))
        case Elsewhere():
            client.tell(events.Moved(error.url))
        case Refusal() if error.code in FATAL or error is client.turned_away:
            client.dismiss(error, ref)
        case Refusal():
            client.refuse(error, ref)
        case BaseException():
            log.error("A request failed", exc_info=error)
            client.refuse(Refusal("unavailable", "The server could not do that."), ref)
