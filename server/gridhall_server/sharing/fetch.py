"""One HTTP request, bounded in time and size."""

import asyncio
import contextlib
import socket
import ssl
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from http.client import HTTPConnection, HTTPSConnection
from typing import NamedTuple
from urllib.parse import urlsplit

import truststore

TIMEOUT_SECONDS = 8.0
MAX_BYTES = 1000


class Answer(NamedTuple):
    """A response, with the beginning of its body."""

    status: int
    body: bytes


async def fetch(url: str, headers: Mapping[str, str] = {}) -> Answer:
    """GET a URL, and follow no redirect. Raises OSError, HTTPException or ValueError."""
    answer: Future[Answer] = Future()
    sockets: list[socket.socket] = []

    def run() -> None:
        if answer.set_running_or_notify_cancel():
            try:
                answer.set_result(_get(url, headers, sockets))
            except Exception as error:
                answer.set_exception(error)

    # Checking a certificate would make a tick late, and a pool's thread would hold up the server's exit.
    threading.Thread(target=run, name="fetch", daemon=True).start()
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            return await asyncio.wrap_future(answer)
    finally:
        # This ends the thread, if the other side is sending a byte now and then.
        for each in sockets:
            with contextlib.suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)


def _get(url: str, headers: Mapping[str, str], sockets: list[socket.socket]) -> Answer:
    parts = urlsplit(url)
    if parts.scheme == "https":
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        connection: HTTPConnection = HTTPSConnection(parts.netloc, timeout=TIMEOUT_SECONDS, context=context)
    else:
        connection = HTTPConnection(parts.netloc, timeout=TIMEOUT_SECONDS)
    with contextlib.closing(connection):
        connection.connect()
        sockets.append(connection.sock)
        connection.request("GET", parts.path, headers={"User-Agent": "Gridhall", **headers})
        with connection.getresponse() as response:
            return Answer(response.status, response.read(MAX_BYTES))
