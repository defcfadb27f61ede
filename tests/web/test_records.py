"""A result, a record and a replay say what happened."""

import asyncio
import gzip
import json

import pytest
from playwright.async_api import expect

from tests.support.answers import with_ref
from tests.support.browser import DESKTOP, link
from tests.web.helpers import open_room, with_false_server

pytestmark = pytest.mark.asyncio(loop_scope="session")
LOCKSTEP = {"lockstep": True, "turn_ms": 60_000, "countdown": 0, "width": 12, "height": 12, "seed": 1}


async def take_over(visitors, server, client):
    """Open a browser as the player that a scripted client has been."""
    saved = json.dumps({key: client.welcome[key] for key in ("token", "name")})
    origin = {
        "origin": link(server.url).rstrip("/"),
        "localStorage": [{"name": "gridhall:/", "value": saved}],
    }
    tab = await visitors.open(storage_state={"origins": [origin]})
    await tab.page.goto(link(server.url))
    return tab


async def crash_first(first, *others):
    """Steer the first snake into the top wall, and the others straight on until the round is over."""
    snapshot = await first.expect("snapshot", phase="playing")
    while not snapshot["outcome"] and (others or snapshot["state"]["snakes"][0]["alive"]):
        await first.send("turn", direction="up")
        for other, snake in zip(others, snapshot["state"]["snakes"][1:], strict=False):
            await other.send("turn", direction=snake["heading"])
        snapshot = await first.expect("snapshot")
    return snapshot


async def short_replay(server):
    """Return the `replay` message of a game that Heron resigned at once."""
    host, _ = await open_room(server)
    await host.send("add_ai", strategy="classic")
    await host.send("resign")
    await host.send("replay", id=(await host.expect("snapshot", phase="over"))["replay"])
    return await host.expect("replay")


async def test_the_first_snake_to_crash_has_lost_however_the_others_end(server, visitors):
    otter, code = await open_room(server, "snake", "Otter", seats=3, **LOCKSTEP)
    others = [await server.client(name) for name in ("Heron", "Lynx")]
    for other in others:
        await other.send("join", code=code)
        await other.expect("room")
    assert (await crash_first(otter, *others))["outcome"] == {"winner": None, "reason": "draw"}
    tab = await take_over(visitors, server, otter)
    await expect(tab.page.locator(".card h2")).to_have_text("You lose")
    await tab.press("Leave the room")
    await tab.until(lambda: tab.latest("left"))
    await tab.page.goto(link(server.url, "#record"))
    await expect(tab.page.locator(".rows li")).to_contain_text("Lost ·")
    await tab.page.goto(link(server.url, f"#record/{others[0].welcome['player']}"))
    await expect(tab.page.locator(".rows li")).to_contain_text("Draw ·")


async def test_crashing_among_computers_and_playing_again_is_a_loss(server, visitors):
    otter = await server.client("Otter")
    await otter.send("create", game="snake", ai=["hard", "hard"], options=LOCKSTEP | {"width": 40})
    await crash_first(otter)
    await otter.send("pause")
    tab = await take_over(visitors, server, otter)
    await tab.press("Resume")
    await tab.press("Play it again")
    await tab.until(lambda: tab.latest("left"))
    await tab.page.goto(link(server.url, "healthz"))
    otter = await server.client("Otter", otter.welcome["token"])
    await otter.send("leave")
    await otter.expect("left")
    await tab.page.goto(link(server.url, "#record"))
    await expect(tab.page.locator(".rows li").last).to_contain_text("Lost ·")
    await tab.page.get_by_role("button", name="Replay").last.click()
    await tab.sees("lost")


async def test_a_quick_match_without_a_move_is_not_rated_and_its_winner_keeps_the_win(server, visitors):
    otter, heron = await server.client("Otter"), await server.client("Heron")
    for player in otter, heron:
        await player.send("quick", game="tictactoe")
        await player.expect("room")
    tab = await take_over(visitors, server, otter)
    await tab.sees("Round 1 · rated")
    await tab.confirm("Resign")
    await heron.expect("snapshot", phase="over")
    await heron.send("leave")
    await tab.until(lambda: len(tab.latest("room")["players"]) == 1)
    await tab.sees("Round 1 · not rated")
    await expect(tab.page.locator(".tally .figure")).to_have_text(["0", "1"])


async def test_a_host_in_the_second_seat_gets_the_mark_and_the_start_that_they_choose(server, visitors):
    heron, code = await open_room(server)
    tab = await visitors.open()
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await heron.expect("snapshot")
    await heron.send("resign")
    await heron.send("hand_over", player=(await tab.until(lambda: tab.latest("welcome")))["player"])
    await tab.press("Next game")
    for row, option in ("Your mark", "mark"), ("Who starts", "first"):
        await tab.choose(row, "X")
        await heron.expect("room", options={option: "O"})
    await tab.press("Done")
    await heron.send("again")
    await tab.press("Play it again")
    await tab.sees("Your turn: X")


async def test_a_friendly_game_says_so_in_the_room_the_record_and_the_replay(server, visitors):
    host, _ = await open_room(server)
    await host.send("add_ai", strategy="classic")
    await host.send("resign")
    snapshot = await host.expect("snapshot", phase="over")
    await host.send("configure", public=True)
    room = await host.expect("room", public=True) | {"friendly": True}
    await host.send("replay", id=snapshot["replay"])
    replay = await host.expect("replay")
    replay["round"] |= {"friendly": True, "tournament": None}
    history = {"type": "history", "player": host.welcome["player"], "rounds": [replay["round"]], "next": None}
    answers = {
        "replay": [replay],
        "history": [history],
        "watch": [room, snapshot],
        "ping": [{"type": "pong"}],
    }
    tab = await visitors.open()
    await with_false_server(
        server, tab, lambda request, welcome: (answers | {"hello": [welcome]}).get(request["type"], [])
    )
    for path in "#record", f"replay/{snapshot['replay']}":
        await tab.page.goto(link(server.url, path))
        await tab.sees("friendly, no points")
    await tab.sees("X: Heron")
    await tab.accept(link(server.url, f"r/{room['code']}"), "Otter", "Just watch")
    await tab.sees("Friendly, no points")


async def test_saving_a_replay_can_be_cancelled_says_when_it_fails_and_joins_its_pages(server, visitors):
    replay = await short_replay(server)
    frames = replay["snapshots"]
    # What each request for the file gets in turn: no answer, a page with nothing in it, and then one frame.
    single = [[replay | {"start": start, "snapshots": [frame]}] for start, frame in enumerate(frames)]
    pages = [[], [replay | {"snapshots": []}], *single]

    def answer(request, welcome):
        if request.get("count") == 500:
            return pages.pop(0)
        return {"hello": [welcome], "ping": [{"type": "pong"}], "replay": [replay]}.get(request["type"], [])

    tab = await visitors.open()
    await with_false_server(server, tab, answer)
    await tab.page.goto(link(server.url, f"replay/{replay['round']['id']}"))
    await tab.sees("X: Heron")
    await tab.press("Share this replay")
    await tab.press("Save as a file")
    await tab.press("Cancel")
    await tab.press("Save as a file")
    await tab.sees("The file could not be made.")
    async with tab.page.expect_download() as started:
        await tab.press("Save as a file")
    saved = json.loads(gzip.decompress((await (await started.value).path()).read_bytes()))
    assert len(frames) > 1
    assert saved["replay"]["snapshots"] == frames


async def test_a_replay_is_saved_whole_though_the_player_asks_for_frames_meanwhile(server, visitors):
    replay = await short_replay(server)
    frames = [replay["snapshots"][0] | {"seq": seq} for seq in range(500)]
    replay["round"]["frames"] = len(frames)
    held, has_asked, has_sought = [], asyncio.Event(), asyncio.Event()

    def answer(request, welcome):
        if request["type"] != "replay":
            return {"hello": [welcome], "ping": [{"type": "pong"}]}.get(request["type"], [])
        start, count = request["start"], request["count"]
        page = [replay | {"start": start, "snapshots": frames[start : start + count]}]
        if count == len(frames):
            held.extend(with_ref(page, request))
            has_asked.set()
            return []
        if start == len(frames) - 1:
            has_sought.set()
        return page

    tab = await visitors.open(DESKTOP)
    sockets = await with_false_server(server, tab, answer)
    await tab.page.goto(link(server.url, f"replay/{replay['round']['id']}"))
    await tab.sees("X: Heron")
    await tab.press("Share this replay")
    await tab.press("Save as a file")
    await has_asked.wait()
    await tab.page.keyboard.press("Escape")
    await tab.misses("Cancel")
    await tab.page.keyboard.press("End")
    await has_sought.wait()
    async with tab.page.expect_download() as started:
        for message in held:
            sockets[-1].send(json.dumps(message))
    saved = json.loads(gzip.decompress((await (await started.value).path()).read_bytes()))
    assert saved["replay"]["snapshots"] == frames
