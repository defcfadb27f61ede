"""What the page sends again by itself."""

import asyncio
import json

import pytest

from gridhall_client.testing import serve
from tests.support.browser import DESKTOP, WAIT_SECONDS, link
from tests.web.helpers import with_false_server

pytestmark = pytest.mark.asyncio(loop_scope="session")
TOO_FAST = {"type": "error", "code": "rate_limited", "message": "Too many changes."}


async def catch_profiles(tab):
    """Return a queue of the page's `profile` requests, each with its socket. The rest reach the server."""
    caught = asyncio.Queue()

    def relay(socket):
        server = socket.connect_to_server()

        def pass_on(text):
            if (request := json.loads(text))["type"] == "profile":
                caught.put_nowait((request, socket, server))
            else:
                server.send(text)

        socket.on_message(pass_on)

    await tab.page.route_web_socket("**", relay)
    return lambda: asyncio.wait_for(caught.get(), WAIT_SECONDS)


@pytest.mark.parametrize("after_another", [False, True], ids=["alone", "after a change that was taken"])
async def test_a_profile_that_is_refused_is_sent_until_it_is_taken(server, visitors, after_another):
    tab = await visitors.open(DESKTOP)
    next_profile = await catch_profiles(tab)
    await tab.page.goto(link(server.url))
    await tab.sees("online")
    await tab.press("Name")
    if after_another:
        await tab.page.get_by_role("radio", name="Blue").click()
        earlier, _, _ = await next_profile()
    await tab.page.get_by_label("Your name").fill("Otter")
    await tab.press("Done")
    request = {}
    while request.get("name") != "Otter":
        request, page, real = await next_profile()
    if after_another:
        real.send(json.dumps(earlier))
    page.send(json.dumps(TOO_FAST | {"ref": request["ref"]}))
    again, _, real = await next_profile()
    assert again == request
    real.send(json.dumps(again))
    await tab.sees("Otter")


async def test_an_open_leaderboard_shows_a_match_that_ends_meanwhile(visitors):
    tab = await visitors.open(DESKTOP)
    async with serve() as server:
        await tab.page.goto(link(server.url, "#leaderboards"))
        await tab.choose("Game", "Tic Tac Toe")
        await tab.sees("Nobody is here yet.")
        await tab.until(lambda: tab.latest("leaderboard")["game"] == "tictactoe")
        players = [await server.client(name) for name in ("Heron", "Lynx")]
        for player in players:
            await player.send("quick", game="tictactoe")
        seated = {(await player.expect("room"))["seat"]: player for player in players}
        for col in 0, 1:
            turn = (await players[0].expect("snapshot"))["state"]["turn"]
            await seated[turn].send("place", row=0, col=col)
        await players[0].expect("snapshot")
        await players[0].send("resign")
        await tab.sees("1 win in 1 round")


async def test_a_quick_match_that_the_server_has_lost_before_it_began_is_asked_for_again(server, visitors):
    waiter, asked = await server.client("Heron"), asyncio.Queue()
    await waiter.send("quick", game="tictactoe")
    room = await waiter.expect("room")
    await waiter.send("leave")

    def answer(request, welcome):
        if request["type"] == "quick":
            asked.put_nowait(request["game"])
        return {"hello": [welcome], "ping": [{"type": "pong"}], "quick": [room]}.get(request["type"], [])

    tab = await visitors.open(DESKTOP)
    sockets = await with_false_server(server, tab, answer)
    await tab.page.goto(link(server.url))
    await tab.press("Quick match", within="Tic Tac Toe")
    await tab.page.wait_for_url(f"**/r/{room['code']}")
    await sockets[-1].close()
    assert [await asyncio.wait_for(asked.get(), WAIT_SECONDS) for _ in range(2)] == ["tictactoe"] * 2
