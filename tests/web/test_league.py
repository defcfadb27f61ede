"""A league's wait and its end, and large results."""

import json

import openpyxl
import pytest
from playwright.async_api import expect

from gridhall_client import load_replay
from tests.support.browser import DESKTOP, link
from tests.web.helpers import with_false_server
from tests.web.lesson import download, enter, organise

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_league_says_whom_it_waits_for_and_their_games_become_forfeits(server, visitors):
    teacher, pupil = await visitors.open(DESKTOP), await visitors.open()
    code = await organise(server, teacher, "League")
    await pupil.accept(link(server.url, f"r/{code}"), "Otter", "Enter")
    heron, lynx = [await enter(server, code, name) for name in ("Heron", "Lynx")]
    await lynx.send("take_break")
    await lynx.expect("tournament", you={"status": "break"})
    await teacher.press("Start")
    await heron.expect("snapshot")
    await heron.send("leave")
    await teacher.sees("The league is waiting for Lynx.")
    await pupil.press("Take a break")
    await pupil.sees("The league is waiting for you and Lynx.")
    await teacher.sees("Its clock stands still until somebody is here to play.")
    await pupil.press("I'm back")
    await teacher.press("Wait 5 minutes longer")
    await expect(pupil.page.get_by_role("timer")).to_contain_text("5:")
    await teacher.press("End")
    await teacher.sees("on a break forfeit their unplayed games")
    await teacher.press("End it")
    await pupil.sees("You came number 1 of 3, with 4 points (1 won by forfeit).")
    await expect(teacher.page.get_by_role("row").filter(has_text="Lynx")).to_contain_text("lost by forfeit")
    assert await teacher.page.locator(".podium bdi").all_inner_texts() == ["Otter"]
    await pupil.press("Lynx")
    await pupil.sees("Lost 1 game by forfeit against")
    await teacher.press("Heron")
    await teacher.sees("beat")
    await teacher.press("Manage")
    await teacher.sees("New name")


async def test_a_name_lists_its_games_and_they_go_home_as_links_and_files(server, visitors, tmp_path):
    organiser = await server.client("Teacher")
    await organiser.send(
        "create_tournament", game="snake", format="league", options={"countdown": 0, "tick_rate": 60}
    )
    code = (await organiser.expect("tournament"))["code"]
    for name in ("Heron", "Lynx", "Otter"):
        await (await server.client(name, bot=True)).send("join", code=code)
    await organiser.expect("tournament", entrants=3)
    await organiser.send("start_tournament")
    await organiser.expect("tournament", phase="over", timeout=30)
    tab = await visitors.open()
    await tab.page.goto(link(server.url, f"r/{code}"))
    await tab.press("See the results")

    async def saved(button):
        async with tab.page.expect_download() as started:
            await tab.press(button)
        await (file := await started.value).save_as(path := tmp_path / file.suggested_filename)
        return path

    sheet = openpyxl.load_workbook(await saved("Excel workbook"))["Games"]
    links = [row[-1].hyperlink.target for row in sheet.iter_rows(min_row=2)]
    assert all(each.startswith(link(server.url, "replay/")) for each in links)
    fetched = [load_replay(each.replace(link(server.url), f"http{server.url[2:]}/")) for each in links]
    await tab.press("Lynx bot")
    replays = tab.page.get_by_role("button", name="Replay:")
    await expect(replays).to_have_count(2)
    await expect(replays.last).to_be_in_viewport()
    await replays.first.click()
    await tab.press("Share this replay")
    replay = load_replay(await saved("Save as a file"))
    first = next(each for each in fetched if "Lynx" in each.names)
    assert (len(links), replay.names, replay.outcome) == (3, first.names, first.outcome)
    assert list(map(str, replay.views())) == list(map(str, first.views()))


async def test_ending_does_what_its_dialog_said_though_the_tournament_began_to_end_meanwhile(
    server, visitors
):
    teacher, sockets = await visitors.open(DESKTOP), []
    await teacher.page.route_web_socket("**", lambda socket: sockets.append(socket.connect_to_server()))
    code = await organise(server, teacher, "Arena")
    heron, _ = [await enter(server, code, name) for name in ("Heron", "Lynx")]
    await teacher.press("Start")
    await heron.expect("snapshot")
    await teacher.press("End")
    sockets[-1].send(json.dumps({"type": "end_tournament"}))
    await teacher.sees("Last games")
    await teacher.press("End it")
    # The server answers in order, so by this change it has dealt with the second end.
    await teacher.press("Settings")
    await teacher.choose("Listing", "Public")
    await heron.expect("tournament", public=True, phase="running")
    await teacher.press("Done")
    await teacher.press("End")
    await teacher.press("Break them off")
    await teacher.sees("The tournament has ended with no game played.")


async def test_huge_results_are_paged_by_next_and_a_download_outlives_the_rate_limit(server, visitors):
    organiser = await server.client("Teacher")
    await organiser.send("create_tournament", game="tictactoe", format="arena")
    over = await organiser.expect("tournament") | {"phase": "over", "games_played": 1_000_000}
    players = [{"player": name, "name": name, "rank": rank} for rank, name in enumerate(["Heron", "Lynx"])]
    game = {"id": "r", "players": players, "outcome": {"winner": 0}}
    pieces = {0: ("\ufeffName\r\nA\r\nB\r\n", 900), 900: ("C\r\n", 40), 40: ("D\r\n", None)}
    pages, is_limited = [], True

    def answer(request, welcome):
        offset = request.get("offset")
        match request["type"]:
            case "hello":
                return [welcome | {"tournament": over["code"]}, over]
            case "tournament_games":
                pages.append(offset)
                return [
                    request
                    | {"player": None, "rounds": [game | {"friendly": offset > 0}], "next": offset + 7000}
                ]
            case "export" if offset == 40 and is_limited:
                return [{"type": "error", "code": "rate_limited", "message": "Too fast."}]
            case "export":
                return [request | dict(zip(("csv", "next"), pieces[offset], strict=True))]
        return [{"type": "pong"}]

    tab = await visitors.open()
    await with_false_server(server, tab, answer)
    await tab.page.goto(link(server.url))
    await tab.press("Later")
    await tab.sees("Friendly, no points")
    await tab.press("Games CSV")
    await tab.sees("3 rows so far")
    assert not await tab.page.locator(".toast").count()
    await tab.press("Cancel")

    async def start_and_lift_the_limit():
        nonlocal is_limited
        await tab.press("Games CSV")
        await tab.sees("3 rows so far")
        is_limited = False

    assert [row["Name"] for row in await download(tab, start_and_lift_the_limit())] == list("ABCD")
    assert pages == [0, 7000]


async def test_a_league_for_bots_ends_with_a_final_on_the_projector(server, visitors):
    teacher = await visitors.open(DESKTOP)
    choices = ("Game", "Snake"), ("Players", "For bots"), ("Ending", "With a final")
    code = await organise(server, teacher, "League", choices)
    options = teacher.latest("tournament")["options"]
    assert (options["width"], options["lockstep"], options["turn_ms"]) == (11, True, 1000)
    await teacher.sees(f"/r/{code} --strategy FILE.py")
    heron, lynx = [await enter(server, code, name) for name in ("Heron", "Lynx")]
    await teacher.press("Start")
    await heron.expect("snapshot")
    await heron.send("resign")
    await expect(teacher.page.get_by_role("status", name="Games won")).to_have_text("Lynx0Heron0")
    await expect(teacher.page.locator(".live.enlarged")).to_be_visible()
    await lynx.send("leave")
    await teacher.sees("Whoever is not back by the end forfeits the final.")
    await teacher.press("End")
    await teacher.press("End it")
    await teacher.sees("Heron won the final, since Lynx was not there to play it out.")
    assert await teacher.page.locator(".podium bdi").all_inner_texts() == ["Heron", "Lynx"]
