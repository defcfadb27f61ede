"""Inviting over the internet from end to end. test_sharing.py runs these, each in a network namespace."""

import asyncio
import math
import os
import signal
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.async_api import expect
from websockets.asyncio.client import connect

from gridhall_client.testing import serve
from gridhall_client.window.intents import Connect
from gridhall_server.sharing import program
from gridhall_shared import requests
from gridhall_shared.games.tictactoe import Place
from tests.client.window.live import window
from tests.sharing.cloudflare import DOMAIN, OFFLINE, TOO_MANY, cloudflare
from tests.support.browser import DESKTOP, Visitors, chromium

INVITE = "Invite over the internet"
HOST = Connect("hosting", requests.Create("tictactoe"))
# Python imports this as it starts.
SITECUSTOMIZE = """import sys
if "gridhall_server" in sys.orig_argv:
    from gridhall_server.sharing.sharer import TIMING
    vars(TIMING).update(poll=0.05, connect=4, name_known=0.8, first_answer=0.5, recheck=0.2, renew=0.5)
"""


@pytest.fixture(autouse=True)
def _no_hosting():
    """Here a server may listen on the network."""


@pytest.fixture(autouse=True)
async def service(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SITECUSTOMIZE)
    # The user has a tunnel of their own, to something private.
    (tmp_path / ".cloudflared").mkdir()
    (tmp_path / ".cloudflared/config.yml").write_text("ingress:\n  - service: http://127.0.0.1:9\n")
    async with cloudflare(tmp_path, name_delay=0.6) as service:
        monkeypatch.setenv("TUNNEL_NAME", "private")
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        monkeypatch.setenv("SSL_CERT_FILE", str(service.ca_file))
        # A real cloudflared must not be found.
        folders = [each for each in os.get_exec_path() if not Path(each, "cloudflared").exists()]
        monkeypatch.setenv("PATH", os.pathsep.join([str(service.program.parent), *folders]))
        yield service


async def invites_to(tab, link):
    await expect(tab.page.get_by_label("Link", exact=True)).to_have_value(link)
    assert (await tab.page.locator("img.qr").get_attribute("src")).endswith(quote(link, safe=""))


async def copied_link(host):
    await host.until(lambda: "Copy link" in host.controls)
    return host.controls["Copy link"].action.text


async def ends(tunnel):
    await asyncio.wait_for(tunnel.ended.wait(), 10)


async def test_a_phone_in_another_town_plays_by_the_link(service):
    service.install()
    async with (
        chromium(*service.chromium_flags) as browser,
        Visitors(browser) as visitors,
        window(HOST) as host,
    ):
        await host.sees("passes through Cloudflare")
        code, at_home = host.model.room.code, await copied_link(host)
        beside = await visitors.open(DESKTOP)
        await beside.accept(f"http://127.0.0.1:8765/r/{code}", "Beside", "Just watch")
        await invites_to(beside, at_home)
        assert service.tunnels == []

        await host.use(INVITE)
        await host.sees("Waiting for the link")
        assert DOMAIN not in host.read()
        link = await copied_link(host)
        (first,) = service.tunnels
        assert link == f"https://{first.name}/r/{code}"
        assert not [name for name in first.variables if name.startswith(("TUNNEL_", "GRIDHALL_"))]
        await host.use("Back")
        await host.sees("Internet on")
        assert await copied_link(host) == link
        await invites_to(beside, link)

        service.set_ready(first, False)
        await host.sees("Link dropped")
        await host.until(lambda: "dropped" in (host.toast or ""))
        await invites_to(beside, at_home)
        service.set_ready(first, True)
        await invites_to(beside, link)

        os.kill(first.pid, signal.SIGKILL)
        await host.use("Internet")
        await host.sees("cloudflared has stopped")
        await host.use("Get a new link")
        link = await copied_link(host)
        assert link == f"https://{service.tunnels[1].name}/r/{code}"
        await invites_to(beside, link)

        phone = await visitors.open()
        await phone.accept(link, "Sister")
        await phone.marks(".........")
        await host.until(lambda: host.board)
        host.app.network.sessions.send(Place(1, 1))
        await phone.marks("....X....")
        await phone.place(0)
        await host.until(lambda: host.board == "O...X....")
        assert {url.partition(":")[0] for url in phone.urls} == {"https", "wss"}

        await host.use("Internet")
        await host.use("Stop")
        await host.use("Stop")
        await ends(service.tunnels[1])
        await host.sees("not on the internet")
        await host.until(lambda: str(host.app.view.address) == "10.7.0.5")
        await phone.sees("Reconnecting")


async def test_each_failure_is_explained_in_the_window(service):
    async def type_address(text, words):
        host.click("Address")
        host.app.scene._address.set(text)
        host.press("return")
        await host.sees(words)

    async with window(HOST) as host, serve() as other:
        await host.use(INVITE)
        await host.sees("One program is missing")
        assert host.controls["Copy"].action.text == program.install_command()
        await host.use("Try again")
        await host.sees("still not on your PATH")
        service.install()
        for change, words in [
            ({"error": OFFLINE}, "Check that this computer is online"),
            ({"error": TOO_MANY}, "wait a few minutes"),
            ({"error": None, "connects": False}, "may block its port"),
            ({"connects": True, "name_delay": math.inf}, "does not work from here"),
        ]:
            vars(service).update(change)
            await host.use("Try again")
            await host.sees(words)
            await ends(service.tunnels[-1])
            assert host.model.public_address is None

        service.name_delay = 0
        await host.use("Try again")
        await copied_link(host)
        host.app.network._local._child.process.kill()
        await ends(service.tunnels[-1])
        await host.sees("because your server stopped")
        await host.until(lambda: host.model.live and host.model.public_address is None)

        other_port = int(other.url.rpartition(":")[2])
        await type_address(service.route(f"other.{DOMAIN}", other_port), "another Gridhall server")
        await type_address(f"typo.{DOMAIN}", "can't be found")
        await type_address(service.route("wrong-name.test", 8765), "is not trusted")
        await type_address("10.7.0.5:9", "Nothing answers")
        await type_address("localhost", "only on this computer")
        service.route(own := f"own.{DOMAIN}", 8765)
        await type_address(own, "Send this link")
        assert await copied_link(host) == f"https://{own}/r/{host.model.room.code}"
        assert "Check and use" not in host.controls
        # Some services put a Host header of their own in.
        async with connect("ws://127.0.0.1:8765", origin=f"https://{own}", proxy=None):
            service.route(own, None)
        await host.sees("Friends elsewhere are cut off")


@asynccontextmanager
async def running(*words):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    process = await asyncio.create_subprocess_exec(sys.executable, "-m", *words, **pipes)
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def prints(process, words):
    await asyncio.wait_for(process.stdout.readuntil(words.encode()), 20)


async def test_the_flag_prints_each_link_and_its_tunnel_ends_with_the_server(service):
    share = "gridhall_server", "--share", "--no-discovery"
    async with running(*share) as server:
        await prints(server, program.install_command())
        assert await server.wait() == 1
    service.install()
    name = f"showing-packet-futures-streaming{{}}.{DOMAIN}".format
    async with running(*share) as server:
        await prints(server, "passes through Cloudflare")
        await prints(server, f"gridhall https://{name(0)}\n")
        async with running("gridhall_client", "text", "127.0.0.1", "--host", "--name", "Red") as terminal:
            await prints(terminal, f"gridhall text https://{name(0)}/r/")
            service.set_ready(service.tunnels[0], False)
            await prints(server, "has dropped")
            await prints(terminal, "The internet link has ended.")
            await prints(server, f"gridhall https://{name(1)}\n")
            await prints(terminal, f"gridhall text https://{name(1)}/r/")
        await ends(service.tunnels[0])
        server.terminate()
        assert await server.wait() == 0
        await ends(service.tunnels[1])
        assert b"Traceback" not in await server.stdout.read()
    async with running(*share) as server:
        await prints(server, f"gridhall https://{name(2)}\n")
        # The process between the two is killed as well, as by `killall -9 python`.
        status = Path(f"/proc/{service.tunnels[2].pid}/stat").read_text()
        os.kill(int(status.rpartition(")")[2].split()[1]), signal.SIGKILL)
    await ends(service.tunnels[2])


async def test_the_owner_is_whoever_hosts_and_their_server_outlasts_a_visit_to_its_page(monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", lambda link: opened.append(link) or True)
    async with (
        chromium() as browser,
        Visitors(browser) as visitors,
        window(Connect("hosting"), name="Ann") as host,
    ):
        await host.use("Manage")
        await host.until(lambda: opened)
        player, tab = host.model.me.player, await visitors.open(DESKTOP)
        await tab.page.goto(f"http://127.0.0.1:8765/#{opened[0].partition('#')[2]}")
        welcome = await tab.until(lambda: tab.latest("welcome"))
        assert (welcome["player"], welcome["name"], welcome["owner"]) == (player, "Ann", True)
        await host.sees("Your server is still running")
        host.press("escape")
        await host.use("Try again")
        await tab.sees("You went on in another tab or device")
        await host.until(lambda: "Manage" in host.controls)
        assert not tab.latest("notice")
