"""A visit to every screen, on a real server. To look at them: python -m tests.web.screens FOLDER"""

import asyncio
import sys
from pathlib import Path

from gridhall_client.testing import serve
from tests.support.browser import DESKTOP, NEXT_FRAME, PHONE, Visitors, chromium, link
from tests.web.helpers import open_room
from tests.web.lesson import NAMES, Pupils

LONG_NAME = "Wilhelmina Wolkenkratzer"
SIZES = {
    "small": (320, 568),
    "phone": (390, 750),
    "short": (390, 720),
    "sideways": (667, 320),
    "zoomed": (640, 360),  # 1280 by 720, at 200%.
    "low": (1280, 560),
    "desktop": (1280, 720),
    "4k": (3840, 2160),
}


async def tic_tac_toe(server, tab):
    host, code = await open_room(server, name=LONG_NAME, turn_seconds=600)
    await tab.page.goto(link(server.url, "r/CFG347"))
    yield "no-such-room"
    await tab.page.goto(link(server.url, f"r/{code}"))
    yield "invitation"
    await tab.accept(link(server.url, f"r/{code}"), "Otter")
    await host.expect("snapshot")
    await host.send("place", row=1, col=1)
    await host.send("chat", text="Watch out for the corners this time!")
    await tab.sees("Your turn")
    yield "tictactoe"
    for own, (row, col) in (1, (0, 0)), (3, (2, 2)):
        await tab.place(own)
        await host.expect("snapshot", state={"turn": 0})
        await host.send("place", row=row, col=col)
        await host.expect("snapshot")
    late = await server.client("Lynx")
    await late.send("join", code=code, wait=True)
    await tab.sees("in line")
    yield "tictactoe-over"
    await tab.press("Review")
    await tab.sees("This turned a draw into a loss.")
    yield "review"
    await tab.press("Back")
    await tab.press("Replay")
    await tab.press("One move on")
    yield "replay"
    await tab.press("Back")
    await tab.press(f"Room {code}")
    yield "room-dialog"
    await tab.press("Close")
    await tab.press("Leave the room")


async def lobby(server, tab):
    for game, name in ("snake", LONG_NAME), ("tictactoe", "Lynx"):
        await open_room(server, game, name, public=True)
    await tab.sees("with Lynx")
    yield "lobby"
    await tab.press("Otter")
    await tab.press("Use on another device")
    await tab.sees("Whoever opens it is you")
    yield "another-device"
    await tab.press("Close")
    await tab.press("Quick match", within="Tic Tac Toe")
    await tab.sees("Looking for an opponent")
    yield "queue"
    rival = await server.client(LONG_NAME)
    await rival.send("quick", game="tictactoe")
    seat = (await rival.expect("room"))["seat"]
    for place in 0, 1:
        if (await rival.expect("snapshot"))["state"]["turn"] == seat:
            await rival.send("place", row=0, col=place)
        else:
            await tab.sees("Your turn")
            await tab.place(place)
    await rival.expect("snapshot")
    await rival.send("resign")
    await tab.sees("You win!")
    await tab.press("Leave the room")
    await tab.press("Leaderboards")
    await tab.choose("Game", "Tic Tac Toe")
    await tab.sees("1 win in 1 round")
    yield "leaderboards"
    await tab.press("Back to the lobby")
    await tab.press("Your record")
    await tab.sees("against")
    yield "record"
    await tab.press("Back to the lobby")


async def snake(server, tab):
    await tab.press("New room", within="Snake")
    await tab.choose("Players", "8")
    await tab.choose("Speed", "Gentle")
    yield "setup"
    await tab.press("Open the room")
    await tab.press("Add a computer: Hard")
    guest = await server.client(LONG_NAME)
    await guest.send("join", code=tab.latest("room")["code"])
    await guest.send("chat", text="Ready when you are")
    await tab.sees(LONG_NAME)
    yield "waiting"
    for _ in range(5):
        await tab.press("Add a computer: Easy")
    await guest.send("again")
    await tab.press("I'm ready")
    await tab.press("Pause")
    await tab.sees("Paused")
    yield "snake-paused"
    await tab.press("Leave the room")
    yield "leaving"
    await tab.press("Leave")
    host, code = await open_room(server, "snake", lockstep=True, turn_ms=60_000, countdown=0)
    await tab.page.get_by_label("Room code").fill(code)
    await tab.page.keyboard.press("Enter")
    await host.expect("snapshot", phase="playing")
    await tab.sees("Heron")
    yield "snake"
    await host.send("resign")
    await tab.sees("You win!")
    await host.send("hand_over", player=tab.latest("welcome")["player"])
    await tab.sees("Next game")
    yield "snake-over"
    await tab.press("Next game")
    yield "options"


async def tournament(server, tab):
    await tab.press("Done")
    await tab.press("Leave the room")
    await tab.press("New tournament")
    await tab.choose("Game", "Tic Tac Toe")
    await tab.choose("Clock", "60 s")
    yield "tournament-setup"
    await tab.press("Open the tournament")
    async with Pupils(server) as pupils:
        await pupils.enter(await tab.page.locator(".code").inner_text(), [*NAMES, *NAMES, *NAMES[:4]])
        await tab.sees("24 players")
        yield "projector-before"
        await tab.press("Start")
        await tab.page.locator(".live").nth(11).wait_for()
        await tab.press("Pause pairing")
        yield "projector"
        pupils.go.set()
        await tab.press("End")
        await tab.press("End it")
        await tab.sees(" beat ")
    yield "podium"
    organiser = await server.client("Teacher")
    await organiser.send("create_tournament", game="snake", format="arena")
    code = (await organiser.expect("tournament"))["code"]
    await tab.accept(link(server.url, f"r/{code}"), "Otter", "Enter")
    await organiser.expect("tournament", entrants=1)
    await organiser.send("configure_tournament", paused=True)
    await organiser.send("join", code=code)
    await organiser.send("start_tournament")
    await tab.sees("has paused pairing")
    yield "entrant"


async def every_screen(server, tab):
    for part in tic_tac_toe, lobby, snake, tournament:
        async for name in part(server, tab):
            yield name


async def resize(tab, size):
    width, height = SIZES[size]
    await tab.page.set_viewport_size({"width": width, "height": height})
    await tab.page.evaluate(NEXT_FRAME)


async def main(folder):
    async with chromium() as browser, Visitors(browser) as visitors:
        for device, sizes in (PHONE, ["small", "sideways", "phone"]), (DESKTOP, ["desktop"]):
            tab = await visitors.open(device, reduced_motion="reduce")
            async with serve("--name", "Club night") as server:
                async for name in every_screen(server, tab):
                    for size in sizes:
                        await resize(tab, size)
                        await tab.page.screenshot(path=folder / f"{size}-{name}.png", scale="css")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
