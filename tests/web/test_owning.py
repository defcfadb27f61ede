"""An owner runs the lobby from a phone, and an organiser finds their work again."""

import io
import re
from datetime import datetime

import openpyxl
import pytest
from playwright.async_api import expect

from gridhall_client.testing import serve
from tests.support.browser import link
from tests.web.helpers import open_room, operate, owner_path
from tests.web.lesson import Pupils, enter, organise
from tests.web.test_every_screen import faults_of

pytestmark = [
    pytest.mark.asyncio(loop_scope="session"),
    pytest.mark.filterwarnings("ignore:Workbook contains no default style"),
]

AWKWARD_NAMES = ["=1+1", "'=1+1", "007", "1-2", "Zoë <&>", 'a;-b,"c"', "_x0041_", "Rude Word"]


async def owner_link(server):
    return link(server.url, await owner_path(server))


async def fits(tab, name):
    assert await faults_of(tab, name) == []


async def rename(tab, name):
    await tab.page.get_by_label("New name").fill(name)
    await tab.press("Rename")


async def test_an_owner_runs_the_lobby_until_revoked(visitors):
    async with serve() as server:
        rude, code = await open_room(server, name="Rude Word", public=True)
        tab, late = await visitors.open(reduced_motion="reduce"), await visitors.open()
        await tab.page.goto(address := await owner_link(server))
        await tab.page.get_by_label("Your name", exact=True).fill("Keeper")
        assert "#" not in tab.page.url
        await tab.press("Continue")
        await tab.sees("Connected · owner")
        await fits(tab, "overview")

        await late.page.goto(link(server.url))
        await late.sees("with Rude Word")
        await late.page.goto(address)
        await late.page.get_by_label("Your name", exact=True).fill("Late")
        await late.press("Continue")
        await late.sees("has been used, or is over ten minutes old")
        await late.press("OK")
        await late.sees("with Rude Word")
        await late.misses("Run the lobby")
        await expect(late.page.get_by_label("Moderate")).to_have_count(0)

        await tab.press("Back to the lobby")
        await tab.sees("with Rude Word")
        await fits(tab, "owner-lobby")
        await tab.press("Moderate Rude Word")
        await tab.sees("New name")
        await fits(tab, "moderate")
        await rename(tab, "Heron")
        await late.sees("with Heron")
        await tab.press("Run the lobby")
        await tab.press(f"Manage {code}")
        await tab.press("Watch")
        await tab.sees("1 watching")
        await rude.send("chat", text="Hello")
        await tab.sees("Hello")
        await fits(tab, "owner-chat")
        await tab.page.locator(".chat").get_by_label("Moderate Heron").click()
        await tab.press("Link a new device")
        await expect(tab.page.locator("svg.qr path")).to_have_attribute("d", re.compile("M3 3h1"))
        await fits(tab, "device-link")
        secret = tab.latest("link_device")["secret"]
        shown = await tab.page.locator("dialog").get_by_label("Link", exact=True).input_value()
        assert shown.endswith(f"/#device={secret}")
        assert not [url for url in tab.urls if secret in url]
        await tab.press("Close")
        await tab.press("Leave the room")

        await tab.press(f"Manage {code}")
        await tab.press("Close the room")
        await tab.press("Close it")
        await rude.expect("left", reason="closed")
        await tab.choose("Admission", "Closed")
        await tab.sees("Only those who have been here")
        await tab.page.get_by_label("Name or tag").fill("her")
        await tab.press("Search")
        await tab.misses("Late")
        for steps, state in (["Ban", "Ban"], "Banned · renamed"), (["Unban"], "onnected · renamed"):
            await tab.page.get_by_label("Moderate Heron").click()
            for step in steps:
                await tab.press(step)
            await expect(tab.page.locator("main")).to_contain_text(state)

        await operate(server, "owner", "--revoke", tab.latest("welcome")["player"])
        await tab.sees("Only an owner of this lobby can see this page.")


async def test_a_tournament_goes_to_an_entrant_to_an_owner_and_back(visitors):
    async with serve() as server:
        teacher, keeper = await visitors.open(), await visitors.open()
        code = await organise(server, teacher, "Arena")
        await enter(server, code, "Mei")
        await keeper.accept(link(server.url, f"r/{code}"), "Keeper", "Enter")
        await teacher.press("Keeper")
        await teacher.press("Make them the organiser")
        await teacher.press("Hand over")
        await keeper.sees("Lock entry")
        await teacher.misses("Lock entry")
        await teacher.press("Leave the tournament")

        await keeper.press("Leave the tournament")
        await keeper.press("Leave")
        await keeper.sees("Got a code?")
        await keeper.page.goto(await owner_link(server))
        await keeper.press(f"Manage {code}")
        await keeper.press("Give it to somebody")
        await keeper.page.get_by_label("Give it to Teacher").click()
        await keeper.sees("now finds it")
        await teacher.press("Your tournaments")
        await teacher.page.get_by_label("Go back in").click()
        await teacher.sees("Lock entry")

        await keeper.press(f"Manage {code}")
        await keeper.press("Take it over")
        await keeper.press("Lock entry")
        await teacher.sees("Entry is locked.")
        await teacher.misses("Lock entry")


async def test_a_teacher_finds_results_again_and_takes_a_workbook_home(server, visitors):
    tab = await visitors.open(reduced_motion="reduce")
    code = await organise(server, tab, "League")
    async with Pupils(server) as pupils:
        await pupils.enter(code, AWKWARD_NAMES)
        await tab.sees("8 players")
        await tab.press("Start")
        await tab.page.locator(".live").nth(3).wait_for()
        await tab.press("End")
        await tab.press("End it")
        pupils.go.set()
        await tab.sees(" beat ")
    await tab.press("Leave the tournament")
    await tab.press("Your tournaments")
    await tab.sees("organiser")
    await fits(tab, "own-tournaments")
    await tab.page.get_by_label("Results").click()
    await tab.sees(" beat ")
    await tab.press("Rude Word")
    await tab.press("Manage")
    await fits(tab, "entrant-dialog")
    await rename(tab, "Åsa")
    await tab.sees("Åsa")
    await tab.misses("Rude Word")
    await fits(tab, "results")

    assert not [url for url in tab.urls if "workbook" in url]
    async with tab.page.expect_download() as started:
        await tab.press("Excel workbook")
    book = openpyxl.load_workbook(io.BytesIO((await (await started.value).path()).read_bytes()))
    assert book.sheetnames == ["Standings", "Games"]
    heading, *standings = book["Standings"].values
    assert heading[:4] == ("Rank", "Name", "Tag", "Points")
    assert [(row[0], row[1], row[3]) for row in standings] == [
        (line["rank"], line["name"], line["points"]) for line in tab.latest("tournament")["standings"]
    ]
    _, *games = book["Games"].values
    assert {row[column] for row in games for column in (2, 4)} == {*AWKWARD_NAMES[:-1], "Åsa"}
    assert isinstance(games[0][0], datetime)
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}

    await tab.press("007")
    await tab.press("Manage")
    await tab.press("Make them the organiser")
    await tab.press("Hand over")
    await expect(tab.page.get_by_role("button", name="Manage")).to_have_count(0)


async def test_a_workbook_of_thousands_of_rows_is_made_without_a_worker(server, visitors):
    """The library would start a worker for this one, which the page's policy forbids."""
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    make = """async () => {
      const { workbook } = await import("./static/workbook.js");
      const file = await workbook({ Standings: "Rank,Name\\n" + "1,Mei\\n".repeat(5000) });
      return [...new Uint8Array(await file.arrayBuffer())];
    }"""
    assert openpyxl.load_workbook(io.BytesIO(bytes(await tab.page.evaluate(make)))).active.max_row == 5001
