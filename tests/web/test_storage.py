"""What a browser has stored is kept: through an upgrade, and whatever its other tabs do."""

import json

import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.server.store.make_fixture import FIXTURES, restore
from tests.support.browser import link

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
