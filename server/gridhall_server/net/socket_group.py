"""The fast path for sending one snapshot to all of a room's players."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from gridhall_server.net.frames import text_frame

if TYPE_CHECKING:
    from gridhall_server.net.websocket import WebSocket


class SocketGroup:
    """While all of its sockets keep up, a group writes straight to their transports.

    That saves reading each socket's state, which has left the processor's caches since the last tick.
    """

    __slots__ = ("_sockets", "_transports", "sent")

    def __init__(self, sockets: Sequence["WebSocket"]) -> None:
        self._sockets = sockets
        # None until every socket has been found to keep up.
        self._transports: tuple[asyncio.Transport, ...] | None = None
        # How many snapshots went by the fast path, which the sockets can't count themselves.
        self.sent = 0

    def send_latest(self, snapshot: bytes) -> None:
        """Do what `send_latest` on each socket would."""
        if self._transports is None and all(each.can_be_written_by(self) for each in self._sockets):
            self._transports = tuple(each.transport for each in self._sockets)
        if self._transports is None:
            for each in self._sockets:
                each.send_latest(snapshot)
            return
        self.sent += 1
        frame = text_frame(snapshot)
        for transport in self._transports:
            if not transport.is_closing():
                transport.write(frame)

    def check_again(self) -> None:
        """Take note that one of the sockets may no longer be written to directly."""
        self._transports = None

    def release(self) -> None:
        """Drop the references to the sockets, or one that stays open would keep the rest in memory."""
        self._sockets = self._transports = ()
