"""An input counts only for what the person could have seen."""

import pytest
from playwright.async_api import expect

from tests.support.browser import DESKTOP, NEXT_FRAME, PHONE, link
from tests.support.proxy import Proxy
from tests.web.helpers import in_a_game, open_room, port_of
from tests.web.lesson import enter, organise

pytestmark = pytest.mark.asyncio(loop_scope="session")
LOCKSTEP = {"lockstep": True, "turn_ms": 60_000, "countdown": 0}
# A whole stroke in one task, since on a busy machine a finger would seem to rest between two events.
FLICK_UP = """button => {
  const { x, y } = button.getBoundingClientRect();
  for (const [type, rise] of [["down", 0], ["move", 8], ["move", 40], ["up", 40]]) {
    const finger = { pointerType: "touch", buttons: 1, clientX: x + 20, clientY: y + 20 - rise };
    button.dispatchEvent(new PointerEvent(`pointer${type}`, { ...finger, bubbles: true }));
  }
}"""


def sent(tab, *types):
    return [message.get("direction", message["type"]) for message in tab.sent if message["type"] in types]


async def middle_of(tab, name):
    box = await tab.page.get_by_role("button", name=name, exact=True).first.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(("device", "game"), [(PHONE, "snake"), (DESKTOP, "tictactoe")])
async def test_a_round_that_begins_takes_no_key_from_a_half_typed_line(server, visitors, device, game):
    tab = await visitors.open(device)
    host = await server.client("Heron")
    await host.send("create", game=game, ready=True, options=LOCKSTEP if game == "snake" else {"first": "O"})
    await tab.accept(link(server.url, f"r/{(await host.expect('room'))['code']}"), "Otter")
    await tab.press("I'm ready")
    box = tab.page.get_by_label("Message", exact=True)
    await box.fill("hello")
    await tab.press("Send")
    await host.expect("chat", text="hello")
    await tab.page.keyboard.type("give  minutes")
    for _ in " minutes":
        await tab.page.keyboard.press("ArrowLeft")
    await host.send("again")
    await tab.sees("Round 1")
    await tab.page.keyboard.type("us 5 spare\n")
    await host.expect("chat", text="give us 5 spare minutes")
    assert not sent(tab, "place", "pause", "turn")


@pytest.mark.parametrize("game", ["snake", "tictactoe"])
async def test_a_phones_chat_gives_way_to_the_round_once_the_line_is_sent(server, visitors, game):
    tab = await visitors.open(PHONE)
    host, code = await open_room(server, game, **(LOCKSTEP if game == "snake" else {"first": "O"}))
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.sees("Round 1")
    await tab.press("Chat")
    await tab.page.get_by_label("Message", exact=True).fill("good luck")
    control = tab.page.get_by_role("button", name="Up" if game == "snake" else ": free").first
    async with tab.without_looking():
        await tab.press("Send")
        await expect(tab.page.get_by_role("dialog")).to_have_count(0)
        if game == "tictactoe":
            # The second tap of a double tap on Send.
            await control.tap()
    await host.expect("chat", text="good luck")
    assert not sent(tab, "place", "turn")
    await control.tap()
    await tab.until(lambda: sent(tab, "place", "turn"))
    await tab.until(lambda: tab.latest("chat"))
    await tab.page.evaluate(NEXT_FRAME)
    assert not await tab.page.get_by_role("button", name="Chat: new messages").count()


async def test_the_keys_steer_while_the_chat_box_is_empty(server, visitors):
    tab = await visitors.open(DESKTOP)
    host, code = await open_room(server, "snake", **LOCKSTEP)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    box = tab.page.get_by_label("Message", exact=True)
    await tab.sees("Round 1")
    await box.click()
    await tab.page.keyboard.press("ArrowUp")
    await host.send("resign")
    await tab.press("Play it again")
    await box.click()
    await host.send("again")
    await tab.sees("Round 2")
    await tab.page.keyboard.press("s")
    await tab.until(lambda: sent(tab, "turn") == ["up", "down"])


async def test_a_second_tap_does_not_press_what_the_first_brought_up(server, visitors):
    tab = await visitors.open()
    await tab.page.goto(link(server.url))
    await tab.sees("Got a code?")
    async with tab.without_looking():
        await tab.press("Play the computer", within="Tic Tac Toe")
        await tab.choose("Difficulty", "Hard")
        await tab.page.touchscreen.tap(5, 5)
        await tab.page.keyboard.press("Enter")
    await expect(tab.page.get_by_role("radio", name="Easy")).to_be_checked()
    await tab.press("Close")
    assert not sent(tab, "create")

    code = await organise(server, tab, "Arena")
    for name in "Mei", "Noor":
        await enter(server, code, name)
    await tab.sees("2 players")
    await tab.page.get_by_role("button", name="Start").scroll_into_view_if_needed()
    async with tab.without_looking():
        await tab.press("Start")
        await tab.sees("Pause pairing")
        await tab.press("Lock entry")
    await tab.press("Pause pairing")
    await tab.sees("Pairing is paused")
    assert not tab.latest("tournament")["locked"]


async def test_a_tap_on_a_name_that_has_just_moved_opens_nothing_and_says_why(server, visitors):
    tab = await visitors.open()
    code = await organise(server, tab, "Arena")
    mei = await enter(server, code, "Mei")
    # Reload, so that the next tap is not taken for the second half of a double tap.
    await tab.page.reload()
    await tab.sees("Mei")
    async with tab.without_looking():
        await enter(server, code, "Noor")
        await tab.press("Noor")
        await tab.page.evaluate(NEXT_FRAME)
        assert not await tab.page.locator(".toast").count()
        async with tab.shows("That had just moved."):
            await tab.press("Mei")
    await expect(tab.page.get_by_role("dialog")).to_have_count(0)
    await tab.press("Mei")
    await tab.sees(f"Player #{mei.welcome['tag']}")
    assert not await tab.page.locator(".toast").count()


async def test_resume_never_pauses_a_round_that_has_gone_on_since_it_was_drawn(server, visitors):
    tab = await visitors.open()
    host, code = await open_room(server, "snake", **LOCKSTEP)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.press("Pause")
    resume = await tab.page.get_by_role("button", name="Resume").element_handle()
    await host.send("resume")
    await tab.misses("It goes on after a countdown.")
    await resume.evaluate("button => button.click()")
    await tab.until(lambda: len(sent(tab, "pause", "resume")) == 2)
    assert sent(tab, "pause", "resume") == ["pause", "resume"]


async def test_steering_is_never_held_up_and_presses_nothing_else(server, visitors):
    tab = await visitors.open()
    host = await server.client("Heron")
    await host.send("create", game="snake", ready=True, options=LOCKSTEP)
    await tab.accept(link(server.url, f"r/{(await host.expect('room'))['code']}"), "Otter")
    await host.send("hand_over", player=(await tab.until(lambda: tab.latest("room")))["players"][1]["player"])
    await tab.sees("Game, options")
    async with tab.without_looking():
        await tab.press("I'm ready")
        await tab.press("Ready")
        await host.send("again")
        await tab.press("Up")
        await tab.press("Left")
        await tab.page.get_by_role("button", name="Down").evaluate(FLICK_UP)
        lift = await tab.swipe(await middle_of(tab, "Right"))
        await tab.until(lambda: sent(tab, "turn") == ["up", "left", "up", "right"])
        await lift()
        await host.send("resign")
        await tab.press("Next game")
        await tab.press("Play it again")
    await tab.press("Next game")
    await tab.sees("Game and options")
    assert (len(sent(tab, "again")), len(sent(tab, "turn"))) == (1, 4)


async def test_quick_moves_count_and_questions_follow_the_round(server, visitors):
    tab = await visitors.open()
    host, _ = await in_a_game(server, tab)
    async with tab.without_looking():
        await host.send("place", row=0, col=1)
        await tab.sees("Your turn")
        await tab.place(7)
        await tab.marks("OX..X..O.")
    await tab.press("Resign")
    await expect(tab.page.get_by_role("dialog")).to_contain_text("Heron")
    await host.send("resign")
    await expect(tab.page.get_by_role("dialog")).to_have_count(0)
    await tab.press("Play it again")
    await tab.page.keyboard.press("Escape")
    await expect(tab.page.get_by_role("dialog")).to_have_text("Leave this room?StayLeave")
    async with tab.without_looking():
        await host.send("again")
        await tab.sees("the round counts as lost")
        await tab.press("Resign")
    await tab.press("Leave")
    await tab.sees("Got a code?")
    assert sent(tab, "resign", "leave") == ["leave"]


async def test_an_organiser_is_asked_first_and_loses_nothing_while_the_link_is_down(server, visitors):
    tab = await visitors.open()
    async with Proxy(port_of(server)) as proxy:
        code = await organise(proxy, tab, "Arena")
        for name in "Mei", "Noor":
            await enter(server, code, name)
        await tab.press("Mei")
        await tab.press("Remove for good")
        await tab.sees("Mei can't come back")
        await tab.press("Cancel")
        await tab.press("Play too")
        await tab.sees("Play in this tournament?")
        await tab.press("Cancel")
        await tab.press("Start")
        await tab.sees("Pause pairing")
        assert not sent(tab, "kick", "join")

        proxy.stall()
        proxy.cut()
        await tab.sees("Reconnecting")
        async with tab.shows("Not sent"):
            await tab.press("Pause pairing")
        await tab.press("Noor")
        await tab.page.get_by_label("New name").fill("Robin")
        await tab.press("Rename")
        await tab.sees("Not sent")
        await expect(tab.page.get_by_label("New name")).to_have_value("Robin")
        await tab.press("Close")
        await tab.press("Leave the tournament")
        await tab.press("Leave")
        await tab.press("Snake alone")
        await tab.press("Start")
        await tab.sees("Entering the room")
        await tab.press("Cancel")
        proxy.flow()
        await tab.until(lambda: tab.latest("left"))
        await tab.sees("online ·")
        assert (sent(tab, "create", "rename", "configure_tournament"), tab.page.url) == ([], link(proxy.url))


async def test_adding_a_computer_leaves_its_button_under_the_finger(server, visitors):
    tab = await visitors.open()
    host, code = await open_room(server, "snake", seats=8)
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await tab.until(lambda: tab.latest("room"))
    await host.send("leave")
    easy = tab.page.get_by_role("button", name="Add a computer: Easy")
    await easy.scroll_into_view_if_needed()
    async with tab.without_looking():
        for count in 2, 3, 4:
            await easy.click()
            await tab.until(lambda count=count: len(tab.latest("room")["players"]) == count)
            await tab.page.evaluate(NEXT_FRAME)
