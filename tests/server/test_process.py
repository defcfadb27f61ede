"""Starting, stopping and killing the real command."""

import asyncio
import contextlib
import os
import resource
import signal
import sqlite3
import sys

import pytest

from gridhall_client.testing import serve
from tests.support.web import UPGRADE, fetch, raw_socket, request_bytes, until_health


async def failure(*flags):
    """Run a server that can't start, and return what it said."""
    command = sys.executable, "-m", "gridhall_server", "--host", "127.0.0.1", "--stop-with-stdin", *flags
    process = await asyncio.create_subprocess_exec(
        *command, stdin=asyncio.subprocess.DEVNULL, stderr=asyncio.subprocess.PIPE
    )
    (line,) = (await process.communicate())[1].decode().splitlines()
    assert process.returncode == 1
    return line


async def against_ai(server):
    player = await server.client("A")
    await player.send("create", game="tictactoe", ai=["perfect"])
    await player.send("place", row=0, col=0)
    await player.expect("snapshot", state={"board": "X...O...."})
    return player


async def test_a_port_or_a_database_in_use_is_one_clear_sentence():
    async with serve() as server:
        port = server.url.rpartition(":")[2]
        said = await asyncio.gather(
            failure("--port", port), failure("--port", "0", "--database", server.database)
        )
    assert said[0] == f"Port {port} is in use: stop what is using it, or choose another --port."
    assert said[1].startswith("Another Gridhall server is using")


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT, signal.SIGKILL], ids=lambda each: each.name)
async def test_a_game_goes_on_after(stop):
    async with serve() as server, raw_socket(server.url) as (_, deaf):
        deaf.write(request_bytes(server.url, headers=UPGRADE))
        player = await against_ai(server)
        os.kill(server.pid, stop)
        if stop != signal.SIGKILL:
            await player.expect("notice", kind="restarting")
        assert await server.stop() == (-stop if stop == signal.SIGKILL else 0)
        await server.restart()
        again = await server.client("A", token=player.welcome["token"])
        await again.expect("snapshot", state={"board": "X...O....", "turn": 0})
        assert "Traceback" not in server.log


@contextlib.contextmanager
def locked(server):
    with contextlib.closing(sqlite3.connect(server.database, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


@contextlib.contextmanager
def unable_to_grow(server):
    """No file of the server's may grow, as on a full disk."""
    size = os.stat(f"{server.database}-wal").st_size  # noqa: PTH116
    before = resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))
    yield
    resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(
    "trouble",
    [
        locked,
        pytest.param(
            unable_to_grow, marks=pytest.mark.skipif(sys.platform != "linux", reason="Needs prlimit")
        ),
    ],
)
async def test_players_and_healthz_are_told_and_play_goes_on_when_the_database_is(trouble):
    async with serve() as server:
        player = await against_ai(server)
        with trouble(server):
            await player.send("place", row=2, col=2)
            await player.expect("error", code="unavailable")
            assert (await fetch(server.url, "/healthz")).status == 503
        await until_health(server.url, 200)
        await player.expect("snapshot", state={"board": "X...O...."})
        await player.send("place", row=2, col=2)
        await player.expect("snapshot", state={"board": "X...O...X"})
        assert "Traceback" not in server.log
