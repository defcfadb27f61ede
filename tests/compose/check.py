"""docker-compose.yml with real containers. `.ci/compose` provides the engine and these addresses."""

import asyncio
import shutil
import ssl
import subprocess
from pathlib import Path

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import InvalidStatus

from gridhall_client.testing import Client
from tests.support.web import fetch

ROOT = Path(__file__).parents[2]
MACHINE, MACHINE_V6 = "192.0.2.1", "2001:db8:1::1"
VISITORS = "192.0.2.2", "192.0.2.3", "2001:db8:2::1", "2001:db8:3::1"
# Caddy signs a certificate for this name itself.
DOMAIN = "play.localhost"
PASSWORD = "pa$word #1"
SETTINGS = {"PASSWORD": PASSWORD, "PORT": 9000, "MAX_ADDRESS_GUESSES": 1}


class Stack:
    """A copy of the Compose project, and its containers."""

    def __init__(self, folder):
        self.folder, self.flags, self.tls = folder, [], None
        (folder / "server").mkdir()
        for name in "docker-compose.yml", "server/Caddyfile", "server/cluster.Caddyfile":
            shutil.copy(ROOT / name, folder / name)

    def run(self, *arguments):
        program = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
        command = [*program, *self.flags, *arguments]
        return subprocess.run(command, cwd=self.folder, check=True, text=True, stdout=subprocess.PIPE).stdout

    def up(self, **settings):
        """Start the containers, and wait until their health checks pass."""
        if settings:
            lines = [f"GRIDHALL_{name}={value}\n" for name, value in settings.items()]
            (self.folder / ".env").write_text("".join(lines))
        self.run("up", "--detach", "--no-build", "--pull", "never", "--wait")

    def trust(self, service):
        root = self.run("exec", "-T", service, "cat", "/data/caddy/pki/authorities/local/root.crt")
        self.tls = ssl.create_default_context(cadata=root)

    async def greet(self, home, source=VISITORS[0], **hello):
        """Say hello from that address until a node answers for itself. Returns the client and the answer."""
        route = {"host": MACHINE_V6 if ":" in source else MACHINE, "local_addr": (source, 0)}
        url = home
        async with asyncio.timeout(30):
            while True:
                try:
                    client = Client(await connect(url, proxy=None, ssl=self.tls, **route))
                except (OSError, InvalidStatus):
                    url = home
                    await asyncio.sleep(0.2)
                    continue
                await client.send("hello", protocol=1, name="Heron", **{"password": PASSWORD} | hello)
                if (answer := await client.receive())["type"] != "moved":
                    return client, answer
                url = answer["url"]
                await client.close()

    async def open_game(self, url):
        """Make a move against the computer, and return the player's token and the room's code."""
        client, welcome = await self.greet(url)
        assert welcome["type"] == "welcome", welcome
        await client.send("create", game="tictactoe", ai=["perfect"])
        code = (await client.expect("room"))["code"]
        await client.expect("snapshot", phase="playing")
        await client.send("place", row=0, col=0)
        await client.expect("snapshot", state={"board": "X...O...."})
        await client.close()
        return welcome["token"], code

    async def plays_on(self, url, token):
        """Show that the game of `open_game` goes on, on whichever node has it."""
        client, _ = await self.greet(url, token=token)
        await client.expect("snapshot", state={"board": "X...O...."})
        await client.send("place", row=0, col=1)
        await client.expect("snapshot", state={"board": "XXO.O...."})
        await client.close()

    async def tells_visitors_apart(self, url):
        """Each has one guess a minute, so one who shared another's address would have none."""
        for source in VISITORS:
            for code in "bad_password", "rate_limited":
                client, answer = await self.greet(url, source, password="wrong")
                assert answer["code"] == code, source
                await client.close()


@pytest.fixture
def stack(tmp_path):
    stack = Stack(tmp_path)
    yield stack
    print(stack.run("logs", "--tail", "20"))
    stack.run("down", "--volumes")


async def test_with_no_settings_no_address_of_the_container_is_offered(stack):
    stack.up()
    log = stack.run("logs")
    page = await fetch("http://127.0.0.1:8765", headers={"Host": "localhost:8765"})
    assert "gridhall http://localhost:8765<" in page.body
    assert "172.28." not in log + page.head + page.body
    assert "GRIDHALL_PUBLIC_URL" in log
    assert f"gridhall http://{MACHINE}:8765<" in (await fetch(f"http://{MACHINE}:8765")).body


async def test_one_server_takes_its_settings_and_keeps_its_games(stack):
    stack.up(**SETTINGS, NAME='"Room 12"', PUBLIC_URL="http://club.example:9000")
    url = f"ws://{MACHINE}:9000"
    token, code = await stack.open_game(url)
    page = (await fetch("http://127.0.0.1:9000")).body
    assert "<title>Room 12<" in page and "gridhall http://club.example:9000<" in page
    assert code in stack.run("exec", "-T", "gridhall", "gridhall-server", "rooms")
    stack.run("stop", "--timeout", "10")
    assert "Stopping" in stack.run("logs")
    stack.run("down")
    stack.up()
    await stack.plays_on(url, token)
    await stack.tells_visitors_apart(url)


async def test_it_serves_on_port_80_and_without_ipv6(stack):
    stack.up(PORT=80, IPV6="false")
    assert (await fetch(f"http://{MACHINE}:80", "/healthz")).status == 200


async def test_with_a_domain_it_is_reached_only_through_tls(stack):
    stack.up(**SETTINGS, DOMAIN=DOMAIN)
    stack.trust("caddy")
    token, _ = await stack.open_game(url := f"wss://{DOMAIN}/")
    await stack.plays_on(url, token)
    await stack.tells_visitors_apart(url)
    assert f"gridhall https://{DOMAIN}\n" in stack.run("logs")
    with pytest.raises(ConnectionRefusedError):
        await fetch(f"http://{MACHINE}:9000")


async def test_a_cluster_is_one_lobby_and_outlives_a_node(stack):
    stack.flags = ["--profile", "cluster"]
    stack.up(**SETTINGS, DOMAIN=DOMAIN)
    stack.trust("cluster-caddy")
    first, _ = await stack.open_game(f"wss://{DOMAIN}/node1/")
    second, _ = await stack.open_game(f"wss://{DOMAIN}/node1/")
    await stack.plays_on(f"wss://{DOMAIN}/node2/", first)
    stack.run("stop", "--timeout", "0", "node1")
    await stack.plays_on(f"wss://{DOMAIN}/", second)
    await stack.tells_visitors_apart(f"wss://{DOMAIN}/")
