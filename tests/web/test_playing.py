"""Both games to their end, against the Python client."""

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, link
from tests.web.helpers import in_a_game, open_room

pytestmark = pytest.mark.asyncio(loop_scope="session")
HOSTILE = "<img src=x onerror=f()>"
COUNT_NOTES = """window.notes = 0;
OscillatorNode.prototype.stop = () => notes++;
window.AudioContext = class extends AudioContext { constructor() { super(); window.audio = this; } };"""


def turns(tab):
    return [message["direction"] for message in tab.sent if message["type"] == "turn"]


async def test_two_taps_seat_a_guest_who_wins_and_has_a_rematch(server, visitors):
    tab = await visitors.open()
    host, _ = await in_a_game(server, tab)
    for (row, col), own in ((2, 2), 1), ((2, 1), 2):
        await host.send("place", row=row, col=col)
        await host.expect("snapshot", state={"turn": 1})
        await tab.sees("Your turn: O")
        await tab.place(own)
        await host.expect("snapshot", state={"turn": 0 if own == 1 else None})
    await tab.sees("You win!")
    await host.send("again")
    await tab.sees("Heron is ready.")
    await tab.press("Play it again")
    await host.expect("snapshot", round=2)
    await tab.marks("." * 9)
    await tab.confirm("Resign")
    await tab.sees("Heron wins")


async def test_tic_tac_toe_works_by_keyboard_and_is_announced(server, visitors):
    tab = await visitors.open(DESKTOP)
    host, code = await open_room(server, first="O", turn_seconds=600)
    await tab.page.goto(link(server.url, f"r/{code}"))
    await expect(tab.page.get_by_label("Your name")).to_be_focused()
    await tab.page.keyboard.type("Otter\n")
    await expect(tab.page.get_by_role("button", name="5, centre: free")).to_be_focused()
    await expect(tab.page.locator(".duel .active")).to_contain_text(" s")
    for key in "ArrowUp", "Enter":
        await tab.page.keyboard.press(key)
    await host.expect("snapshot", state={"board": ".O......."})
    async with tab.shows("It is not your turn."):
        await tab.page.keyboard.press("1")
    await host.send("place", row=2, col=2)
    await expect(
        tab.page.get_by_role("status").filter(has_text="X took bottom right. Your turn")
    ).to_be_attached()
    assert not await tab.page.get_by_text("It is not your turn.").count()
    await tab.page.keyboard.press("1")
    await host.expect("snapshot", state={"board": ".O....O.X"})


async def test_snake_is_steered_by_swipes_buttons_and_keys_to_its_end(server, visitors):
    tab = await visitors.open(device_scale_factor=2.625)
    host, code = await open_room(server, "snake", lockstep=True, turn_ms=60_000, countdown=0)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await expect(tab.page.get_by_role("button", name="Up")).to_be_enabled()
    lift = await tab.swipe((200, 300), (200, 280), (200, 260), (180, 260), (160, 260))
    await tab.until(lambda: turns(tab) == ["up", "left"])
    await lift()
    await (await tab.swipe((200, 200), (200, 400), (200, 700)))()
    assert await tab.page.evaluate("[scrollY, visualViewport.scale]") == [0, 1]
    await tab.press("Right")
    for key in "w", "ArrowLeft":
        await tab.page.keyboard.press(key)
    await tab.until(lambda: turns(tab) == ["up", "left", "down", "right", "up", "left"])
    cell, pixels, shown = await tab.page.locator("snake-board canvas").first.evaluate(
        """canvas => [
          canvas.getContext("2d").getTransform().a,
          canvas.width,
          canvas.getBoundingClientRect().width * devicePixelRatio,
        ]"""
    )
    assert cell % 1 == pixels % cell == 0
    assert pixels == pytest.approx(shown, abs=0.1)
    snapshot = await host.expect("snapshot", phase="playing")
    while not snapshot["outcome"]:
        await host.send("turn", direction="up")
        await tab.page.keyboard.press("ArrowLeft")
        snapshot = await host.expect("snapshot")
    assert snapshot["outcome"]["winner"] == 1
    await tab.sees("You win!")
    await tab.sees("hit the wall")


async def test_snake_alone_counts_down_ends_and_has_a_replay_to_share(server, visitors):
    tab = await visitors.open(DESKTOP)
    await tab.page.goto(link(server.url))
    await tab.press("Snake alone")
    await tab.choose("Speed", "Fast")
    await tab.choose("Board", "Small")
    await tab.page.get_by_role("radio", name="Pink").click()
    # This is said during the countdown.
    async with tab.shows("This round doesn't count for the leaderboard."):
        await tab.press("Start")
    await tab.sees("You hit the wall.")
    assert tab.latest("room")["players"][0]["colour"] == "#f472b6"
    await tab.press("Replay")
    await tab.press("Share this replay")
    url = await tab.page.get_by_label("Link").input_value()
    friend = await visitors.open(DESKTOP)
    await friend.page.goto(url)
    await friend.sees("Game over")


async def test_the_computer_answers_and_step_by_step_waits(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.press("Play the computer", within="Tic Tac Toe")
    for row, label in ("Difficulty", "Hard"), ("Who starts", "X"), ("Computer", "Step by step"):
        await tab.choose(row, label)
    await tab.press("Start")
    await tab.place(0)
    await tab.press("Let it move")
    await tab.marks("X...O....")


async def test_the_host_copies_the_link_sets_options_locks_and_kicks(server, visitors):
    tab = await visitors.open(DESKTOP)
    await tab.page.goto(link(server.url))
    assert await tab.page.evaluate("[isSecureContext, 'clipboard' in navigator]") == [False, False]
    await tab.press("New room", within="Snake")
    await tab.choose("Players", "3")
    await tab.press("Open the room")
    await tab.page.get_by_label("Your name", exact=True).fill("Otter")
    await tab.press("Continue")
    async with tab.shows("The link is copied."):
        await tab.press("Copy link")
    code = tab.latest("room")["code"]
    await tab.page.get_by_label("Message", exact=True).focus()
    await tab.page.keyboard.press("Control+V")
    await expect(tab.page.get_by_label("Message", exact=True)).to_have_value(link(server.url, f"r/{code}"))
    assert await tab.page.locator(".qr").evaluate("image => image.decode().then(() => true)")
    guest = await server.client("Guest")
    await guest.send("join", code=code)
    await tab.press("Game, options")
    await tab.choose("Speed", "Slow")
    await guest.expect("room", options={"tick_rate": 5})
    await tab.press("Done")
    await expect(tab.page.get_by_role("button", name="Game, options")).to_be_focused()
    await tab.press("Lock")
    await guest.expect("room", locked=True)
    await tab.press("Manage Guest")
    await tab.confirm("Kick them out for good", "Kick them out")
    await guest.expect("left", reason="kicked")
    await tab.press("Add a computer: Easy")
    await tab.press("Start now")
    await tab.sees("Round 1")


async def test_names_and_chat_stay_text_and_a_half_typed_line_survives(server, visitors):
    tab = await visitors.open(DESKTOP)
    host, code = await open_room(server, name=HOSTILE)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.marks("." * 9)
    box = tab.page.get_by_label("Message", exact=True)
    await box.fill("half ty")
    await host.send("chat", text="<script>f()</script>")
    await host.send("place", row=0, col=0)
    await tab.sees("<script>f()</script>")
    await tab.marks("X........")
    await tab.page.keyboard.type("ped 5\n")
    await host.expect("chat", text="half typed 5")
    await tab.press(f"Mute {HOSTILE}")
    await tab.sees("Muted")
    await tab.misses("<script>")
    assert not await tab.page.locator("body img, body script").count()


async def test_a_full_room_offers_watching_and_a_locked_or_closed_one_says_so(server, visitors):
    tab = await visitors.open()
    host, code = await open_room(server)
    url = link(server.url, f"r/{code}")
    await tab.page.goto(url)
    await tab.sees("Heron invites you to play Tic Tac Toe")
    await host.send("add_ai", strategy="classic")
    await host.expect("snapshot")
    await tab.page.reload()
    await tab.sees("no free seat")
    await tab.accept(url, "Otter", "Just watch")
    await tab.sees("Heron’s turn")
    await tab.press("Leave the room")
    await tab.sees("Got a code?")
    await host.send("configure", locked=True)
    await host.expect("room", locked=True)
    await tab.page.goto(url)
    await tab.sees("This room is locked")
    await host.send("leave")
    await host.expect("left")
    await tab.page.goto(url)
    await tab.sees("There is no such room")


async def test_sound_plays_until_it_is_muted_and_reduced_motion_is_honoured(server, visitors):
    tab = await visitors.open(reduced_motion="reduce")
    await tab.page.add_init_script(COUNT_NOTES)
    host, code = await open_room(server)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.marks("." * 9)
    # The tap on the invitation is enough to start the sound, but that takes a while.
    await tab.page.wait_for_function("() => window.audio?.state === 'running'")
    await host.send("place", row=1, col=1)
    await tab.marks("....X....")
    assert await tab.page.evaluate("notes") > 0
    await tab.press("Mute the sound")
    await tab.page.evaluate("notes = 0")
    await tab.place(0)
    await tab.marks("O...X....")
    assert await tab.page.evaluate("notes") == 0
    stroke = tab.page.locator(".paper path").last
    assert await stroke.evaluate("path => getComputedStyle(path).animationDuration") == "0s"
