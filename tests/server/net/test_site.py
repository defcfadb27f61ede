import asyncio
import os
import shutil

import pytest

from gridhall_client.testing import serve
from tests.support.web import fetch, metric

pytestmark = pytest.mark.asyncio(loop_scope="module")
HOSTILE = "<img src=x onerror=f()>"


async def test_health_and_metrics_answer_under_any_prefix(server):
    player = await server.client("A")
    await player.send("create", game="tictactoe")
    await player.expect("room")
    await player.send("resign")
    await player.expect("error")
    for path in "/healthz", "/games/healthz?x=1":
        assert (await fetch(server.url, path))[::2] == (200, "ok\n")
    names = "connections", "rooms", "commit_seconds_count", 'refusals_total{code="not_playing"}'
    assert min([await metric(server.url, f"gridhall_{name}") for name in names]) >= 1
    text = (await fetch(server.url, "/metrics")).body
    assert "gridhall_tick_lateness_seconds_bucket" in text
    assert player.welcome["token"] not in text + server.log


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/", 200),
        ("GET", "/r/cfg347/", 200),
        ("GET", "/r/<b>", 404),
        ("GET", "/ban", 404),
        ("POST", "/", 405),
    ],
)
async def test_routes(server, method, path, status):
    assert (await fetch(server.url, path, method)).status == status


async def test_head_has_no_body(server):
    answer = await fetch(server.url, method="HEAD")
    assert (answer.status, answer.body, answer.head.count("Content-Type:")) == (200, "", 1)


async def test_the_command_on_the_page_holds_nothing_for_a_shell(server):
    assert "gridhall ADDRESS/r/CFG347" in (await fetch(server.url, "/$(rm)/r/CFG347")).body


async def test_a_server_with_a_password_lists_nothing_and_shows_its_public_address():
    async with serve("--password", "open", "--public-url", "HTTPS://Example.org/Games/") as server:
        host = await server.client("Secret", password="open")
        await host.send("create", game="snake", public=True)
        code = (await host.expect("room"))["code"]
        page = (await fetch(server.url, "/Games/")).body
    assert "gridhall https://example.org/Games<" in page
    assert code not in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
async def test_in_a_browser_the_page_shows_the_invite_rooms_and_boards_with_names_as_text(server, tmp_path):
    winner, loser = await server.client(HOSTILE), await server.client("Loser")
    for player in winner, loser:
        await player.send("quick", game="tictactoe")
        await player.expect("room")
    await loser.send("resign")
    await winner.expect("snapshot", phase="over")
    await winner.send("leave")
    await winner.send("create", game="snake", public=True)
    code = (await winner.expect("room", game="snake"))["code"]
    link = f"{server.url.replace('ws', 'http', 1)}/r/{code}"
    while "Loser" not in (await fetch(server.url)).body:
        pass
    flags = "--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server"
    flags += " --disable-background-networking"
    flags += " --disable-component-update --disable-sync --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    browser = await asyncio.create_subprocess_exec(
        *("chromium", *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
        *(f"--user-data-dir={tmp_path}", link),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.DEVNULL,
    )
    dom = (await browser.communicate())[0].decode()
    assert f"<pre>gridhall {link}</pre>" in dom
    assert dom.count("<bdi>&lt;img src=x onerror=f()&gt;</bdi>") == 2
    assert "<img" not in dom
