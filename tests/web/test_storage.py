"""What a browser has stored is kept: through an upgrade, and whatever its other tabs do."""

import json

import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.server.store.make_fixture import FIXTURES, restore
from tests.support.browser import link
from tests.web.helpers import WAIT_FOR_THE_OTHER_TAB, open_room, with_false_server

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_browser_of_an_earlier_release_is_the_same_player_in_the_same_league(visitors, tmp_path):
    code = restore("tournaments-0002", tmp_path / "old.db")["running"]["tournament"]["code"]
    then = json.loads((FIXTURES / "browser-0002.json").read_text())
    items = [{"name": name, "value": value} for name, value in then["localStorage"].items()]
    async with serve(database=tmp_path / "old.db") as server:
        origin = link(server.url).rstrip("/")
        tab = await visitors.open(storage_state={"origins": [{"origin": origin, "localStorage": items}]})
        await tab.page.goto(link(server.url, f"r/{code}"))
        await tab.sees("Autumn league")
        you = tab.latest("tournament")["you"]
        assert (you["player"], you["name"]) == (then["welcome"]["player"], "Otter")
        await expect(tab.page.get_by_label("Mute the sound")).to_have_attribute("aria-pressed", "true")
        await tab.page.goto(link(server.url, "healthz"))
        elsewhere = await server.client("Otter", then["welcome"]["token"])
        await elsewhere.send("leave")
        await elsewhere.expect("left")
        await tab.page.goto(link(server.url))
        await tab.press("Play the computer", within="Tic Tac Toe")
        await tab.press("Start")
        await tab.sees("Your turn: O")
        you, computer = tab.latest("room")["players"]
        assert (you["name"], you["colour"], computer["ai"]) == ("Otter", "#a78bfa", "perfect")
        await tab.page.goto(link(server.url, "healthz"))
        elsewhere = await server.client("Otter", then["welcome"]["token"])
        await elsewhere.send("stats")
        assert [game["rounds"] for game in (await elsewhere.expect("stats"))["games"]] == [1]


async def stored(tab):
    return json.loads(await tab.page.evaluate("localStorage.getItem('gridhall:/')"))


async def test_an_invitation_that_was_opened_earlier_leaves_the_player_as_they_are(server, visitors):
    _, code = await open_room(server)
    first = await visitors.open()
    await first.page.add_init_script(WAIT_FOR_THE_OTHER_TAB)
    await first.page.goto(link(server.url, f"r/{code}"))
    second = await visitors.open(beside=first)
    await second.accept(link(server.url, f"r/{code}"), "Otter")
    await second.marks(".........")
    before = await stored(second)
    await first.page.get_by_label("Your name").fill("Badger")
    await first.press("Join")
    await first.sees("You are already here in another tab")
    await first.press("Be somebody else")
    await expect(first.page.get_by_label("Your name")).to_have_value("Badger")
    await first.press("Just watch")
    await first.marks(".........")
    assert await stored(second) == before
    assert (before["token"], before["name"]) == (second.latest("welcome")["token"], "Otter")


async def test_an_older_tab_that_takes_over_keeps_all_that_a_newer_one_saved(server, visitors):
    older = await visitors.open()
    await older.page.goto(link(server.url))
    await older.until(lambda: older.latest("rooms"))
    newer = await visitors.open(beside=older)
    await newer.page.add_init_script(WAIT_FOR_THE_OTHER_TAB)
    await newer.page.goto(link(server.url))
    for name in "Take over here", "Mute the sound", "Name":
        await newer.press(name)
    await newer.page.get_by_label("Your name").fill("Otter")
    await newer.page.get_by_label("Violet").click(force=True)
    await newer.press("Done")
    await newer.press("Play the computer", within="Tic Tac Toe")
    await newer.press("Start")
    await newer.sees("Round 1")
    before = await stored(newer)
    await older.press("Take over here")
    await older.sees("Round 1")
    assert older.latest("welcome")["name"] == "Otter"
    assert await stored(older) == before
    assert before.keys() == {"token", "name", "colour", "silent", "choices", "room", "last"}


async def test_of_two_tabs_that_say_hello_together_the_later_takes_the_earlier_ones_token(server, visitors):
    slow = await visitors.open()
    hellos = []
    sockets = await with_false_server(server, slow, lambda request, _: hellos.append(request) or [])
    await slow.page.add_init_script(WAIT_FOR_THE_OTHER_TAB)
    await slow.page.goto(link(server.url))
    quick = await visitors.open(beside=slow)
    await quick.page.goto(link(server.url))
    token = (await quick.until(lambda: quick.latest("rooms") and quick.latest("welcome")))["token"]
    sockets[0].send(json.dumps((await server.client("Other")).welcome))
    await slow.sees("You are already here in another tab")
    assert not hellos[0].get("token")
    assert (await stored(slow))["token"] == token


async def test_an_organisers_rename_is_not_stored_as_the_players_own_name(server, visitors):
    tab = await visitors.open()
    _, code = await open_room(server)

    def answer(request, welcome):
        renamed = {"type": "renamed", "player": welcome["player"], "name": "Robin", "tournament": "T7RQ4C"}
        refusal = {"type": "error", "code": "room_full", "message": "It is full."}
        return {"hello": [welcome], "join": [renamed, refusal]}.get(request["type"], [])

    await with_false_server(server, tab, answer)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.sees("It is full.")
    assert (await stored(tab))["name"] == "Otter"
