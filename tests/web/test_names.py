"""An old name goes from open screens at once."""

import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.support.browser import DESKTOP, link
from tests.web.helpers import open_room, operate
from tests.web.lesson import enter, organise
from tests.web.test_toasts import STOP_TIME

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def shows_whole(tab, line, *texts):
    for text in texts:
        part = tab.page.locator(line).get_by_text(text)
        await expect(part).to_be_in_viewport(ratio=0.99)
        assert await part.evaluate("part => part.scrollWidth <= part.clientWidth")


async def test_an_organisers_rename_and_removal_reach_the_wall_and_the_chat(server, visitors):
    teacher, pupil = await visitors.open(DESKTOP), await visitors.open()
    code = await organise(server, teacher, "Arena")
    await teacher.press("Settings")
    await teacher.choose("Chat", "On")
    await teacher.press("Done")
    await pupil.accept(link(server.url, f"r/{code}"), "Rude Word", "Enter")
    troll = await enter(server, code, "Troll")
    await teacher.press("Start")
    await teacher.page.locator(".live").wait_for()
    await troll.send("chat", text="Boo")
    await teacher.press("Rude Word")
    await teacher.page.get_by_label("New name").fill("Robin")
    await teacher.press("Rename")
    await teacher.misses("Rude Word")
    await pupil.press("Chat: new messages")
    await pupil.sees("Boo")
    await teacher.press("Troll")
    await teacher.confirm("Remove for good", "Remove")
    for tab, gone in (teacher, "Troll"), (pupil, "Troll"), (pupil, "Boo"):
        await tab.misses(gone)
    await teacher.press("End")
    await teacher.press("End it")
    await pupil.page.keyboard.press("Escape")
    await teacher.page.locator(".projector").wait_for(state="detached")
    await pupil.page.goto(link(server.url))
    await pupil.sees("Rude Word")


async def test_long_namesakes_keep_their_tags_on_a_phone(server, visitors):
    teacher = await visitors.open(viewport={"width": 320, "height": 568})
    code = await organise(server, teacher, "Arena")
    twins = [await enter(server, code, "W" * 24) for _ in range(2)]
    await teacher.press("Start")
    for twin in twins:
        tag = teacher.page.locator(".standings").get_by_text(f"#{twin.welcome['tag']}", exact=True)
        await tag.evaluate("tag => tag.scrollIntoView({ block: 'center' })")
        await expect(tag).to_be_in_viewport(ratio=0.99)


async def test_a_game_and_its_replay_shorten_a_long_name_and_keep_its_tag(server, visitors):
    tab = await visitors.open(viewport={"width": 320, "height": 568})
    host, code = await open_room(server, name="W" * 24)
    tag = f"#{host.welcome['tag']}"
    await tab.accept(link(server.url, f"r/{code}"), "W" * 24)
    await shows_whole(tab, ".headline h2", tag, "turn: X")
    name = tab.page.locator(".headline h2 .clip")
    await expect(name).to_have_text("W" * 24)
    assert await name.evaluate("name => name.scrollWidth > name.clientWidth")
    for name in await tab.page.locator(".duel .name .clip").all():
        assert (await name.bounding_box())["width"] > 50
    await tab.page.evaluate(STOP_TIME)
    await host.send("chat", text="Watch the corners! " * 5)
    await shows_whole(tab, ".table .toast", tag)
    await tab.page.reload()
    await host.send("place", row=1, col=1)
    await tab.confirm("Resign")
    await shows_whole(tab, ".headline h2", tag, "wins")
    await tab.press("Replay")
    await shows_whole(tab, ".viewer h2.one-line", tag, "wins")
    tags = tag, f"#{tab.latest('welcome')['tag']}"
    await shows_whole(tab, ".sides", *tags)
    await tab.page.keyboard.press("Home")
    await shows_whole(tab, ".viewer h2", *tags)


async def test_a_replays_leaders_keep_their_tags(server, visitors):
    options = {"respawn": True, "countdown": 0, "tick_rate": 60, "max_ticks": 5, "seed": 1}
    host, twin = [await server.client("W" * 24) for _ in range(2)]
    await host.send("create", game="snake", ready=True, options=options)
    code = (await host.expect("room"))["code"]
    await twin.send("join", code=code)
    await twin.expect("room")
    await host.send("start")
    over = await host.expect("snapshot", phase="over")
    tab = await visitors.open(viewport={"width": 320, "height": 568})
    await tab.page.goto(link(server.url, f"replay/{over['replay']}"))
    await shows_whole(tab, ".leaders", "0:00", *(f"#{each.welcome['tag']}" for each in (host, twin)))


async def test_the_operators_rename_and_ban_reach_the_lobby_a_record_a_replay_and_a_review(visitors):
    async with serve() as server:
        player, record, replay, lobby = [await visitors.open(DESKTOP) for _ in range(4)]
        host = await server.client("Rude Word")
        await host.send("create", game="tictactoe", public=True)
        code = (await host.expect("room"))["code"]
        await player.accept(link(server.url, f"r/{code}"), "Otter")
        await host.expect("snapshot")
        await host.send("place", row=1, col=1)
        await host.send("chat", text="Boo")
        await host.send("resign")
        over = await host.expect("snapshot", phase="over")
        await player.press("Review")
        await record.page.goto(link(server.url, f"#record/{player.latest('welcome')['player']}"))
        await replay.page.goto(link(server.url, f"replay/{over['replay']}"))
        await replay.press("One move back")
        await lobby.page.goto(link(server.url))
        tabs = player, record, replay, lobby
        for tab in tabs:
            await tab.sees("Rude Word")
        await operate(server, "rename", host.welcome["player"], "Robin")
        for tab in tabs:
            await tab.sees("Robin")
            await tab.misses("Rude Word")
        await operate(server, "ban", host.welcome["player"])
        for tab in tabs:
            await tab.misses("Robin")
        await player.press("Back")
        await player.sees("You win!")
        for gone in "Robin", "Rude Word", "Boo":
            await player.misses(gone)
