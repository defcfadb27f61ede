"""Each test of isolated.py runs in a network namespace of its own, against a stand-in for Cloudflare."""

import asyncio
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from gridhall_client.session.address import parse_public_address
from gridhall_client.testing import serve
from gridhall_server.failure import Failure
from gridhall_server.sharing import fetch, program
from gridhall_server.sharing.check import check
from gridhall_server.sharing.sharer import Sharer
from gridhall_server.web.proof import Proof
from gridhall_shared.sharing import Order
from tests.support.browser import CHROMIUM
from tests.support.namespace import run_isolated

PROOF = Proof()


@pytest.mark.parametrize("name", ["a_phone", "each_failure", "the_flag", "the_owner"])
def test_in_a_namespace(name, tmp_path):
    if name in ("a_phone", "the_owner") and not CHROMIUM:
        pytest.skip("Chromium is not installed")
    file = Path(__file__).with_name("isolated.py")
    flags = [
        "-q",
        "--tb=short",
        "--showlocals",
        "-k",
        name,
        "-p",
        "no:cacheprovider",
        "--basetemp",
        tmp_path,
        "--timeout",
        "100",
    ]
    done = run_isolated(sys.executable, "-m", "pytest", file, *flags, seconds=110)
    assert "1 passed" in done.stdout, done.stdout + done.stderr


@asynccontextmanager
async def answering(answer):
    """Yield the address of a web server that sends whatever `answer(path)` gives, and then waits."""

    async def respond(reader, writer):
        with suppress(OSError):
            writer.write(answer((await reader.readuntil(b"\r\n\r\n")).split()[1].decode()).encode())
            await reader.read()
        writer.close()

    async with await asyncio.start_server(respond, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"


def page(status, body="", length=None):
    return f"HTTP/1.1 {status} X\r\nContent-Length: {length or len(body)}\r\n\r\n{body}"


WRONG = {
    "something else": lambda path: page(200, "Hello" * 1000, length=10**12),
    "another Gridhall": lambda path: page(200, Proof().answer(path.split("/")[1])),
    "sends its visitors on": lambda path: page(308),
    "sign in": lambda path: page(401),
    "does not get through": lambda path: page(502),
    "no web server": lambda path: "SSH-2.0-OpenSSH\r\n",
    "did not answer in time": lambda path: page(200, "Hel", length=5),
    "no websocket": lambda path: page(200, PROOF.answer(path.split("/")[1])),
}


@pytest.mark.parametrize("words", WRONG)
async def test_an_address_that_does_not_lead_here_is_explained(words, monkeypatch):
    if "in time" in words:
        monkeypatch.setattr(fetch, "TIMEOUT_SECONDS", 0.2)
    async with answering(WRONG[words]) as address:
        with pytest.raises(Failure, match=words):
            await check(address, PROOF)


async def test_no_tunnel_is_opened_to_another_program_that_has_our_port(monkeypatch):
    monkeypatch.setattr(program, "find", lambda: "never-run")
    reports = asyncio.Queue()
    async with answering(WRONG["something else"]) as origin:
        sharer = Sharer(origin, PROOF, reports.put_nowait)
        running = asyncio.create_task(sharer.run())
        sharer.order(Order("tunnel"))
        assert (await reports.get()).state == "starting"
        assert "Another program may have the port" in (await reports.get()).message
        running.cancel()


async def test_an_order_over_the_port_is_refused_from_loopback_too():
    async with serve() as server:
        client = await server.client("Red")
        for order in '{"share":"stop"}', '{"type":"public_address","url":"https://games.example"}':
            await client.socket.send(order)
            await client.expect("error", code="bad_message")
        assert (await server.client("Blue")).welcome["public_address"] is None


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("ab12.ngrok.example", "https://ab12.ngrok.example/"),
        (" HTTPS://Pc.example/games/r/CFG347 ", "https://pc.example/games/"),
        ("home.example:8765", "http://home.example:8765/"),
        ("http://home.example", "http://home.example/"),
        ("100.64.0.7", "http://100.64.0.7:8765/"),
    ],
)
def test_a_public_address_is_read_as_it_was_meant(typed, link):
    assert parse_public_address(typed).page == link


@pytest.mark.parametrize(
    ("system", "tool", "words"),
    [
        ("Windows", "", "winget install --id Cloudflare.cloudflared"),
        ("Darwin", "", "brew install cloudflared"),
        ("Linux", "pacman", "pacman -S cloudflared"),
        ("Linux", "apt-get", "/cloudflared-linux-arm64.deb && sudo dpkg"),
        ("Linux", "dnf", "/cloudflared-linux-arm64 && sudo install"),
    ],
)
def test_each_system_has_its_install_command(system, tool, words, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("platform.machine", lambda: "aarch64")
    monkeypatch.setattr("shutil.which", lambda name: name == tool)
    assert words in program.install_command()
