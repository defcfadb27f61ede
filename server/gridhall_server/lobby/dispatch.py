"""Handing each request to its handler, in the order that its client sent them."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Mapping
from functools import partial
from typing import Any, get_args

from gridhall_server.hosting.client import NOBODY, Client
from gridhall_server.hosting.commit_gate import SHUT
from gridhall_shared import requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest

log = logging.getLogger(__name__)

# With this many requests waiting, the client's socket is left unread.
MAX_INBOX = 64
# What a request is counted as for its work that can't be timed: a query, a commit, and what follows them.
LATER_WORK_MS = 0.4
FATAL = ("unsupported_protocol", "bad_password", "banned")

# A handler answers at once, or returns a coroutine that the client's later requests wait for.
Handler = Callable[[Client, Any], Coroutine[Any, Any, None] | None]


class Dispatcher:
    """`handlers` is by a request's class, or by a union of classes. `on_gone` follows a last request."""

    def __init__(self, handlers: Mapping[Any, Handler], on_gone: Callable[[Client], None]) -> None:
        self.stopped = False
        self._handlers = {kind: each for key, each in handlers.items() for kind in get_args(key) or [key]}
        self._on_gone = on_gone

    def check_first(self, kinds: Any, check: Callable[[Client], None]) -> None:
        """Have `check`, which may raise a Refusal, called before each request of a union of classes."""

        def checked(handler: Handler, client: Client, request: object) -> Coroutine[Any, Any, None] | None:
            check(client)
            return handler(client, request)

        self._handlers |= {kind: partial(checked, self._handlers[kind]) for kind in get_args(kinds)}

    def receive(self, client: Client, request: object) -> None:
        """Take a request, or the refusal of one, to be answered in its turn."""
        if client.gone or self.stopped:
            return
        is_next = not (client.inbox or client.task)
        room = client.room
        # The fast path: a move that only waits for its tick needs neither the inbox nor a handler.
        if is_next and room and isinstance(request, MoveRequest) and room.queue_move(client, request):
            return
        client.inbox.append(request)
        if is_next:
            self._take_next(client)
        elif len(client.inbox) == MAX_INBOX:
            client.channel.throttle(True)

    def disconnect(self, client: Client) -> None:
        """Take note that a connection has ended. What it asked for before is still done."""
        client.gone = True
        if not (client.task or client.inbox or self.stopped):
            self._on_gone(client)

    def _take_next(self, client: Client) -> None:
        """Answer the first request in the inbox, or begin to wait until it can be."""
        # The answer to the client's last request may still be behind the gate.
        if client.room and client.room.gate.state in SHUT:
            self._wait_for(client, client.room.gate.settled())
            return
        try:
            rest = self._answer(client, client.inbox.pop(0))
        except Exception as error:
            _report(client, error)
            return
        if rest:
            self._wait_for(client, rest)
        if rest or (client.room and client.room.gate.state in SHUT):
            client.address.work.charge(LATER_WORK_MS)

    def _wait_for(self, client: Client, rest: Coroutine[Any, Any, None]) -> None:
        client.task = asyncio.create_task(rest)
        client.task.add_done_callback(partial(self._resume, client))

    def _answer(self, client: Client, request: object) -> Coroutine[Any, Any, None] | None:
        if client.turned_away and not isinstance(request, requests.Hello):
            client.dismiss(client.turned_away)
            return None
        if isinstance(request, Refusal):
            raise request
        if client.person is NOBODY and not isinstance(request, requests.Hello):
            raise Refusal("hello_first", "Say hello first.")
        return self._handlers[type(request)](client, request)

    def _resume(self, client: Client, task: asyncio.Task[None]) -> None:
        client.task = None
        if task.cancelled():
            return
        if error := task.exception():
            _report(client, error)
        self._go_on(client)

    def _go_on(self, client: Client, may_take: bool = False) -> None:
        """Take the next request. Any more take their turns with the address's other work."""
        if self.stopped or client.task:
            return
        if client.inbox and (may_take or client.address.work.has_time()):
            self._take_next(client)
        if client.task:
            return
        if client.inbox:
            client.address.work.defer(partial(self._go_on, client, may_take=True))
            return
        client.channel.throttle(False)
        if client.gone:
            self._on_gone(client)


def _report(client: Client, error: BaseException) -> None:
    if not isinstance(error, Refusal):
        log.error("A request failed", exc_info=error)
        client.refuse(Refusal("unavailable", "The server could not do that."))
    elif error.code in FATAL:
        client.dismiss(error)
    else:
        client.refuse(error)
