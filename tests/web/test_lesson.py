"""A whole lesson, from opening a tournament to its CSV files."""

import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.support.browser import DESKTOP, link
from tests.web.lesson import NAMES, Pupils, download

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_teacher_runs_an_arena_for_a_class(server, visitors):
    teacher, pupil = await visitors.open(DESKTOP), await visitors.open()
    await teacher.page.goto(link(server.url))
    await teacher.press("New tournament")
    for row, label in ("Game", "Tic Tac Toe"), ("Clock", "60 s"), ("Listing", "Public"):
        await teacher.choose(row, label)
    await teacher.page.get_by_label("Title").fill("Class 7B")
    await teacher.press("Open the tournament")
    await teacher.page.get_by_label("Your name", exact=True).fill("Teacher")
    await teacher.press("Continue")
    code = await teacher.page.locator(".code").inner_text()
    async with Pupils(server) as pupils:
        await pupils.enter(code, NAMES[:6])
        await pupil.page.goto(link(server.url))
        await pupil.sees("Tic Tac Toe arena · 6 players")
        await pupil.accept(link(server.url, f"r/{code}"), "Otter", "Enter")
        await pupil.sees("You are in. Waiting for Teacher to start.")
        await teacher.press("Rude Word")
        await teacher.page.get_by_label("New name").fill("Robin")
        await teacher.press("Rename")
        await pupil.sees("Robin")
        await teacher.press("Kwame")
        await teacher.confirm("Remove for good", "Remove")
        await teacher.sees("6 players")
        await teacher.press("Lock entry")
        await teacher.press("Start")
        await expect(teacher.page.locator(".live")).to_have_count(3)
        await teacher.press("Pause pairing")
        await teacher.press("Add 5 minutes")
        await expect(teacher.page.get_by_role("timer")).to_contain_text("19:")
        for tab in teacher, pupil:
            await tab.page.reload()
        await teacher.page.get_by_role("button", name="Enlarge").first.click()
        await expect(teacher.page.locator(".live")).to_have_count(1)
        await pupil.sees("Rank 1")
        pupils.go.set()
        await pupil.sees("Your turn")
        await pupil.place(4)
        await pupil.confirm("Resign")
        await pupil.sees("Teacher has paused pairing.")
        await pupil.press("Take a break")
        await teacher.sees("on a break")
        await teacher.press("End")
        await teacher.press("End it")
        await pupil.sees("You scored no points.")
    await expect(teacher.page.locator(".podium li")).to_have_count(3)
    standings, games = [
        await download(teacher, teacher.press(f"{table} CSV")) for table in ("Standings", "Games")
    ]
    names = {value for row in standings for value in row.values()}
    assert {"Zoë", "'=1+1", "Robin", "Otter"} <= names
    assert (len(standings), len(games)) == (6, 3)
    parent = await visitors.open()
    await parent.page.goto(link(server.url, f"r/{code}"))
    await parent.press("See the results")
    await parent.page.get_by_role("button", name="beat Otter").click()
    await parent.sees(" wins")


async def test_a_generated_name_is_not_asked_for_and_a_league_outlives_a_crash(visitors):
    tab = await visitors.open()
    async with serve() as server:
        organiser, rival = await server.client("Teacher"), await server.client("Rival")
        # In lockstep the snakes wait, so the game can't end by itself before the rival resigns.
        options = {"lockstep": True, "turn_ms": 60_000}
        await organiser.send(
            "create_tournament",
            game="snake",
            format="league",
            options=options,
            generated_names=True,
            chat=True,
        )
        code = (await organiser.expect("tournament"))["code"]
        await tab.page.goto(link(server.url, f"r/{code}"))
        assert not await tab.page.get_by_label("Your name").count()
        await tab.page.goto(link(server.url))
        await tab.page.get_by_label("Room code").fill(code)
        await tab.press("Join")
        await tab.sees("You are in.")
        await rival.send("join", code=code)
        await rival.expect("tournament")
        await rival.send("chat", text="Good luck")
        await organiser.send("rename", player=rival.welcome["player"], name="Robin")
        await tab.press("Chat: new messages")
        await expect(tab.page.locator(".line")).to_contain_text("Robin")
        await server.kill()
        await server.restart()
        organiser, rival = [await server.client("", each.welcome["token"]) for each in (organiser, rival)]
        await organiser.send("start_tournament")
        await expect(tab.page.get_by_role("button", name="Up")).to_be_enabled()
        await rival.send("resign")
        await tab.sees("You came number 1 of 2, with 2 points.")
        await tab.press("Show their replays")
        await tab.sees("beat Robin")
