"""Standard input and output: the only way to change sharing, and how a host becomes an owner."""

import asyncio
import contextlib
import os
import sys
import threading
from collections.abc import Callable

import msgspec

from gridhall_server.lobby.public_address import PublicAddress
from gridhall_server.net.banner import sharing_news
from gridhall_server.sharing.sharer import Sharer
from gridhall_server.store import operator
from gridhall_server.store.store import Store
from gridhall_server.web.proof import Proof
from gridhall_shared.sharing import MakeOwner, Order, Status

MAX_LINE_BYTES = 4096


class HostConsole:
    """Reports on sharing: in words, or as JSON once a parent process has given an order."""

    def __init__(self, origin: str, proof: Proof, address: PublicAddress, store: Store) -> None:
        self.sharer = Sharer(origin, proof, self._report)
        self._address = address
        self._store = store
        self._has_parent = False
        self._said = ""

    def follow_stdin(self, at_end: Callable[[], None]) -> None:
        """Take orders from standard input, and call `at_end` when it closes."""
        loop = asyncio.get_running_loop()

        def read() -> None:
            # sys.stdin would hold a lock that the interpreter needs in order to exit.
            with contextlib.suppress(OSError, RuntimeError), os.fdopen(0, "rb", 0, closefd=False) as stdin:
                while line := stdin.readline(MAX_LINE_BYTES):
                    loop.call_soon_threadsafe(self._obey, line)
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(at_end)

        threading.Thread(target=read, name="stdin", daemon=True).start()

    def _obey(self, line: bytes) -> None:
        with contextlib.suppress(ValueError):
            self.sharer.order(msgspec.json.decode(line, type=Order))
            self._has_parent = True
        with contextlib.suppress(ValueError):
            player = msgspec.json.decode(line, type=MakeOwner).owner
            # After an outage, the parent asks again with its next `welcome`.
            self._store.write_if_possible(lambda db: operator.edit_player(db, player, owner=True))

    def _report(self, status: Status) -> None:
        self._address.change(status.link or None)
        if self._has_parent:
            say(msgspec.json.encode(status).decode())
        elif (news := sharing_news(status, sys.stdout.isatty())) != self._said:
            self._said = news
            say(news)


def say(text: str) -> None:
    """Print at once. Whoever started the server may have read the first line and closed the pipe."""
    with contextlib.suppress(OSError):
        print(text, flush=True)
