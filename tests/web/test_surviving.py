"""What a seat must outlive: reloads, sleep, broken links, restarts, second tabs and odd browsers."""

import asyncio

import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.support.browser import DESKTOP, WAIT_SECONDS, link
from tests.support.proxy import Proxy
from tests.web.helpers import (
    WAIT_FOR_THE_OTHER_TAB,
    in_a_game,
    open_room,
    plays_on,
    port_of,
    with_false_server,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}"""
SET_HIDDEN = """hidden => {
  Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.mark.parametrize("script", ["", BLOCK_STORAGE], ids=["storage", "blocked storage"])
async def test_a_reload_keeps_the_seat_and_the_token_is_in_no_url_or_log(server, visitors, script):
    tab = await visitors.open()
    await tab.page.add_init_script(script)
    host, _ = await in_a_game(server, tab)
    await tab.page.reload()
    await plays_on(host, tab)
    assert tab.latest("welcome")["token"] not in " ".join([*tab.urls, tab.page.url, server.log])


async def test_going_to_another_site_and_returning_keeps_the_seat(server, visitors):
    tab = await visitors.open()
    host, _ = await in_a_game(server, tab)
    await tab.page.goto(link(server.url, "healthz"))
    await tab.page.go_back()
    await plays_on(host, tab)


async def test_the_back_button_asks_before_it_leaves_a_room(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("Play the computer", within="Tic Tac Toe")
    await tab.press("Start")
    await tab.sees("Round 1")
    await tab.page.evaluate("history.back()")
    await tab.sees("Stop this game?")
    await tab.press("Stay")
    assert tab.page.url.endswith(f"/r/{tab.latest('room')['code']}")
    assert not tab.latest("left")


async def test_a_link_that_stalls_or_drops_is_shown_and_replaced(server, visitors):
    tab = await visitors.open()
    async with Proxy(port_of(server)) as proxy:
        host, _ = await in_a_game(server, tab, via=proxy.url)
        async with tab.shows("This board is not live."):
            proxy.stall(new_too=False)
        await tab.marks("O...X....")
        welcome = tab.latest("welcome")
        proxy.cut()
        await tab.until(lambda: tab.latest("welcome") is not welcome)
        await plays_on(host, tab)


async def test_a_phone_that_wakes_doubts_its_board_at_once(server, visitors):
    tab = await visitors.open()
    await tab.page.clock.install()
    async with Proxy(port_of(server)) as proxy:
        host, _ = await in_a_game(server, tab, via=proxy.url)
        await tab.page.evaluate(SET_HIDDEN, True)
        proxy.stall()
        await tab.page.clock.fast_forward(30_000)
        await tab.stop_clock()
        await tab.page.evaluate(SET_HIDDEN, False)
        await tab.page.clock.run_for(20)
        await tab.sees("This board is not live.")
        proxy.cut()
        proxy.flow()
        await tab.page.clock.resume()
        await plays_on(host, tab)


async def test_space_pauses_snake_and_so_does_hiding_the_tab(server, visitors):
    tab = await visitors.open()
    host, code = await open_room(server, "snake", countdown=10)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await expect(tab.page.get_by_role("timer")).to_be_visible()
    await tab.page.keyboard.press("Space")
    await host.expect("snapshot", phase="paused", paused_by=1)
    await tab.press("Resume")
    await expect(tab.page.get_by_role("timer")).to_be_visible()
    await tab.page.evaluate(SET_HIDDEN, True)
    await host.expect("snapshot", phase="paused", paused_by=1)


async def test_a_second_tab_asks_and_two_tabs_never_fight(server, visitors):
    first = await visitors.open()
    host, code = await in_a_game(server, first)
    second = await visitors.open(beside=first)
    await second.page.add_init_script(WAIT_FOR_THE_OTHER_TAB)
    await second.page.goto(link(server.url, f"r/{code}"))
    await second.sees("You are already here in another tab")
    assert not second.sent
    await second.press("Take over here")
    await first.sees("You went on in another tab")
    await plays_on(host, second)
    assert [message["type"] for message in first.sent].count("hello") == 1
    await first.press("Be somebody else")
    await first.page.get_by_label("Your name").fill("Badger")
    await first.press("Just watch")
    await first.marks("OX..X..O.")
    assert first.latest("welcome")["player"] != second.latest("welcome")["player"]
    await second.page.reload()
    await second.marks("OX..X..O.")
    assert second.latest("room")["seat"] == 1


async def test_a_new_invitation_asks_before_giving_up_an_old_seat(server, visitors):
    tab = await visitors.open()
    await in_a_game(server, tab)
    host, code = await open_room(server, name="Lynx")
    await tab.page.goto(link(server.url, f"r/{code}"))
    await tab.press("Join")
    await tab.press("Go to the new room")
    await host.expect("snapshot")
    await tab.sees("Lynx’s turn")


async def test_a_password_is_asked_for_and_a_restart_keeps_the_seat(visitors):
    tab = await visitors.open()
    async with serve("--password", "open sesame") as server:
        host, code = await open_room(server, password="open sesame")
        await tab.page.goto(link(server.url, f"r/{code}"))
        assert "Heron" not in await tab.page.content()
        await tab.accept(tab.page.url, "Otter")
        for word, answer in ("wrong", "That is not this server's password."), ("open sesame", "Heron’s turn"):
            await tab.page.locator("input[type=password]").fill(word)
            await tab.press("Enter")
            await tab.sees(answer)
        await host.send("place", row=1, col=1)
        await tab.marks("....X....")
        await server.kill()
        await tab.sees("This board is not live.")
        await server.restart()
        await tab.marks("....X....")
        await tab.place(0)
        await tab.marks("O...X....")
    assert not [url for url in tab.urls if "sesame" in url]


async def test_without_javascript_the_page_says_what_it_is_and_how_to_join(server, visitors):
    tab = await visitors.open(java_script_enabled=False)
    _, code = await open_room(server, "snake")
    await tab.page.goto(url := link(server.url, f"r/{code}"))
    await tab.page.get_by_text("Play in a window instead").click()
    text = await tab.page.inner_text("body")
    for words in "Heron invites you to play Snake", "Turn JavaScript on", "pipx install", f"gridhall {url}":
        assert words in text


async def test_a_server_that_keeps_sending_us_on_is_given_up(server, visitors):
    tab = await visitors.open()
    host, code = await open_room(server)
    await host.send("configure", public=True)
    room = await host.expect("room")
    moved = {"type": "moved", "url": link(server.url).replace("http", "ws")}
    sockets = await with_false_server(server, tab, lambda _, welcome: [welcome, room, moved])
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.sees("keep sending us on")
    assert len(sockets) == 4


async def test_a_replay_that_claims_a_billion_frames_is_not_believed(server, visitors):
    tab = await visitors.open()
    host, _ = await open_room(server)
    await host.send("add_ai", strategy="classic")
    await host.send("resign")
    await host.send("replay", id=(id := (await host.expect("snapshot", phase="over"))["replay"]))
    page = await host.expect("replay")
    page["round"]["frames"] = 10**9
    asked = []

    def answer(request, welcome):
        if request["type"] != "replay":
            return [welcome if request["type"] == "hello" else {"type": "pong"}]
        asked.append(start := request["start"])
        return [page | {"start": start, "snapshots": page["snapshots"][start:]}]

    await with_false_server(server, tab, answer)
    await tab.page.goto(link(server.url, f"replay/{id}"))
    await tab.sees("1 of 1")
    assert asked == [0, 2]


async def test_a_request_made_while_reconnecting_fails_in_sight(server, visitors):
    tab = await visitors.open(DESKTOP)
    async with Proxy(port_of(server)) as proxy:
        await in_a_game(server, tab, via=proxy.url)
        proxy.stall()
        proxy.cut()
        await tab.sees("This board is not live.")
        await (box := tab.page.locator(".chat input").first).fill("Still there?")
        await box.press("Enter")
        await tab.sees("Not sent: there is no connection.")
        await expect(box).to_have_value("Still there?")


async def test_a_page_reloads_once_when_the_server_is_upgraded(server, visitors):
    tab, upgrade, asked = await visitors.open(), {}, asyncio.Queue()

    def answer(request, welcome):
        if request["type"] == "list":
            asked.put_nowait(len(sockets))
        return [welcome | upgrade if request["type"] == "hello" else {"type": "pong"}]

    sockets = await with_false_server(server, tab, answer)
    await tab.page.goto(link(server.url))
    assert await asyncio.wait_for(asked.get(), WAIT_SECONDS) == 1
    upgrade["release"] = "99.0.0"
    async with tab.page.expect_event("load"):
        await sockets[-1].close()
    # The page is still the old one here, as it may be behind a load balancer, and yet it stays.
    assert await asyncio.wait_for(asked.get(), WAIT_SECONDS) == 3
