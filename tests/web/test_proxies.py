"""The page behind real proxies: by the manual's recipes, and as people often set them up."""

import json
import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
from websockets.asyncio.client import connect

from gridhall_client.testing import serve
from tests.support.browser import link
from tests.support.postgres import free_port
from tests.support.web import NGINX, caddy, fetch, nginx
from tests.web.helpers import in_a_game, open_room, plays_on

pytestmark = pytest.mark.asyncio(loop_scope="session")
needs_caddy = pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
needs_nginx = pytest.mark.skipif(not NGINX, reason="nginx is not installed")
MANUAL = (Path(__file__).parents[2] / "docs" / "hosting.md").read_text(encoding="utf-8")
UPGRADE = (
    "proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection upgrade;"
)
HOST = "proxy_set_header Host $host;"


def by_recipe(kind, port, server):
    recipe = re.search(f"```{kind}\n(.*?)```", MANUAL, re.DOTALL)[1]
    recipe = recipe.replace("127.0.0.1:8765", server.url.removeprefix("ws://"))
    if kind == "nginx":
        return nginx(f"listen 127.0.0.1:{port}; {recipe}")
    return caddy(recipe.replace("example.org {", f"http://:{port} {{\nbind 127.0.0.1"))


def plain_nginx(port, server, lines):
    behind = server.url.replace("ws", "http")
    return nginx(f"listen 127.0.0.1:{port}; location / {{ proxy_pass {behind}; {lines} }}")


async def guess(url, forged):
    async with connect(url, proxy=None, additional_headers={"X-Forwarded-For": forged}) as socket:
        await socket.send(json.dumps({"type": "hello", "protocol": 1, "name": "A", "password": forged}))
        return json.loads(await socket.recv())["code"]


@pytest.mark.parametrize(
    "kind", [pytest.param("caddyfile", marks=needs_caddy), pytest.param("nginx", marks=needs_nginx)]
)
async def test_a_recipe_works_with_no_setting(server, visitors, kind):
    tab, port = await visitors.open(), free_port()
    front = f"ws://127.0.0.1:{port}/games"
    async with by_recipe(kind, port, server):
        await tab.page.goto(link(front).rstrip("/"))
        await tab.until(lambda: tab.latest("rooms"))
        page = await fetch(front, "/games/", headers={"Connection": "close"})
        assert f"gridhall http://127.0.0.1:{port}/games<" in page.body
        host, code = await in_a_game(server, tab, via=front)
        await tab.page.reload()
        await plays_on(host, tab)
        await tab.press(f"Room {code}")
        assert await tab.page.get_by_label("Link", exact=True).input_value() == link(front, f"r/{code}")
        assert await tab.page.locator(".qr").evaluate("image => image.decode().then(() => true)")
    assert all(f":{port}/games" in url for url in tab.urls)


@needs_nginx
async def test_a_proxy_that_passes_a_forged_address_on_gives_ten_addresses_guesses():
    port = free_port()
    async with serve("--password", "right", "--max-address-guesses", "1") as server:
        async with plain_nginx(port, server, UPGRADE):
            codes = [await guess(f"ws://127.0.0.1:{port}", f"198.51.100.{each}") for each in range(30)]
        await server.client("Friend", password="right")
    assert codes[:10] == ["bad_password"] * 10
    assert codes[-1] == "rate_limited"


@needs_nginx
@pytest.mark.parametrize(
    ("lines", "is_logged"), [(UPGRADE, True), (HOST, False)], ids=["no Host", "no Upgrade"]
)
async def test_a_socket_that_never_opens_is_explained_and_tried_again(visitors, lines, is_logged):
    tab, port = await visitors.open(), free_port()
    async with serve() as server:
        _, code = await open_room(server)
        async with plain_nginx(port, server, lines):
            await tab.accept(link(f"ws://127.0.0.1:{port}", f"r/{code}"), "Otter")
            await tab.sees("The proxy must pass on")
        assert ("proxy_set_header Host $http_host" in server.log) == is_logged
        async with plain_nginx(port, server, UPGRADE + HOST):
            await tab.press("Try again")
            await tab.sees("Heron’s turn")


@pytest.mark.parametrize("is_proxied", [False, pytest.param(True, marks=needs_nginx)])
async def test_an_outage_costs_one_failed_socket_since_firefox_delays_each_further_one(visitors, is_proxied):
    tab, port = await visitors.open(), free_port()
    async with serve() as server, plain_nginx(port, server, UPGRADE + HOST) if is_proxied else nullcontext():
        await in_a_game(server, tab, via=f"ws://127.0.0.1:{port}" if is_proxied else None)
        await server.kill()
        for _ in range(3):
            await tab.page.wait_for_event("request", lambda request: request.url.endswith("/healthz"))
        await server.restart()
        await tab.marks("O...X....")
    assert len([url for url in tab.urls if url.startswith("ws")]) == 3


async def test_a_link_for_this_computer_alone_gets_no_qr_code(server, visitors):
    tab = await visitors.open()
    _, code = await open_room(server, "snake", seats=3)
    await tab.accept(f"{server.url.replace('ws', 'http')}/r/{code}", "Otter")
    await tab.sees("open the server by the address at which they reach it")
    assert await tab.page.locator(".qr").count() == 0
