"""A running cloudflared, with one quick tunnel."""

import asyncio
import contextlib
import os
import re
import socket
import subprocess
import sys
from collections.abc import AsyncIterator
from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path

from gridhall_server.failure import Failure
from gridhall_server.sharing.fetch import fetch
from gridhall_shared.text import clean

_HERE = Path(__file__).parent
_HOSTNAME = re.compile(rb'"hostname":\s*"(?:https://)?([a-z0-9.-]{1,150})"')


class Tunnel:
    """Asks cloudflared how it stands, on its metrics port."""

    def __init__(self, output: asyncio.StreamReader, metrics: str) -> None:
        self._metrics = metrics
        self.last_line = asyncio.create_task(_last_line(output))

    async def is_connected(self) -> bool:
        """Say whether Cloudflare is at the other end. Raises a Failure if cloudflared has ended."""
        return await self._ask("ready") is not None

    async def address(self) -> str | None:
        """Return the tunnel's address, once it has one. Raises a Failure if cloudflared has ended."""
        found = _HOSTNAME.search(await self._ask("quicktunnel") or b"")
        return f"https://{found[1].decode()}" if found else None

    async def _ask(self, page: str) -> bytes | None:
        if self.last_line.done():
            raise Failure(_why_ended(self.last_line.result()))
        with contextlib.suppress(OSError, HTTPException):
            status, body = await fetch(f"http://{self._metrics}/{page}")
            return body if status == HTTPStatus.OK else None
        return None


@contextlib.asynccontextmanager
async def open_tunnel(program: str, origin: str) -> AsyncIterator[Tunnel]:
    """Run cloudflared for the length of a block, with a tunnel that leads to `origin`."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        metrics = f"127.0.0.1:{probe.getsockname()[1]}"
    flags = ["--config", str(_HERE / "cloudflared.yml"), "--metrics", metrics, "--url", origin]
    keeper = await asyncio.create_subprocess_exec(
        *(sys.executable, "-I", str(_HERE / "keeper.py"), program, "tunnel", "--no-autoupdate", *flags),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # A TUNNEL_ variable could publish something else, and one of ours may hold the password.
        env={k: v for k, v in os.environ.items() if not k.startswith(("TUNNEL_", "GRIDHALL_"))},
        # Ctrl-C is for the server, which still has a goodbye to send through the tunnel.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )
    assert keeper.stdin and keeper.stdout
    try:
        yield Tunnel(keeper.stdout, metrics)
    finally:
        keeper.stdin.close()
        await keeper.wait()


async def _last_line(output: asyncio.StreamReader) -> str:
    """Read all that cloudflared logs, since it would stop at a full pipe."""
    tail = b""
    while data := await output.read(65_536):
        tail = (tail + data)[-2000:]
    return clean(tail.decode(errors="replace").strip().rpartition("\n")[2], 200)


def _why_ended(last_line: str) -> str:
    if not last_line or " INF " in last_line:
        return "cloudflared has stopped."
    if "failed to request quick Tunnel" in last_line:
        return "Cloudflare can't be reached. Check that this computer is online."
    if "quick Tunnel" in last_line:
        return "Cloudflare gave no link. It limits how many one may ask for, so wait a few minutes."
    return f"cloudflared has stopped. It said: {last_line}"
