"""The README's picture, from rounds that are really played: python -m tests.web.readme_picture FILE"""

import asyncio
import base64
import sys
from pathlib import Path

import font_source_sans_pro
import msgspec

from gridhall_client.testing import serve
from gridhall_shared.dice import Dice
from gridhall_shared.games.snake import SnakeState
from gridhall_shared.strategies import STRATEGIES
from tests.support.browser import Visitors, chromium, link
from tests.web.helpers import open_room

LENGTH = 13
FRAME = "border: 2px solid #344064; border-radius: 24px; margin: 22px 0 0 20px; float: left"
FONTS = Path(font_source_sans_pro.__file__).with_name("files")
WEIGHTS = {"400": "Regular", "600": "Semibold", "700": "Bold", "900": "Black"}
ADD_FONT = """async ([weight, data]) => {
  const bytes = Uint8Array.from(atob(data), letter => letter.charCodeAt(0));
  document.fonts.add(await new FontFace("Source Sans Pro", bytes, { weight }).load());
}"""


async def use_the_windows_font(tab):
    """The page prefers it where it is installed. With it, the picture is the same on any system."""
    for weight, name in WEIGHTS.items():
        data = (FONTS / f"SourceSansPro-{name}.ttf").read_bytes()
        await tab.page.evaluate(ADD_FONT, [weight, base64.b64encode(data).decode()])


async def invitation(server, tab):
    _, code = await open_room(server, "snake", "Blue")
    await tab.page.goto(link(server.url, f"r/{code}"))
    await use_the_windows_font(tab)
    await tab.page.get_by_label("Your name").fill("Green")
    picture = await tab.page.screenshot()
    await tab.press("Join")
    await tab.press("Leave the room")
    await tab.press("Leave")
    return picture


async def snake(_, tab):
    """A built-in strategy presses the keys, until its snake and the computers' have grown."""
    await tab.press("Play the computer", within="Snake")
    for row, label in ("Difficulty", "Normal"), ("Opponents", "2"), ("Speed", "Slow"), ("Pace", "Steady"):
        await tab.choose(row, label)
    seen, dice = tab.latest("snapshot"), Dice("1")
    await tab.press("Start")
    while True:
        seen = await tab.until(
            lambda last=seen: tab.latest("snapshot") is not last and tab.latest("snapshot")
        )
        state = msgspec.convert(seen["state"], SnakeState)
        assert state.snakes[0].alive, "Our snake has died. Run this again."
        if len(state.snakes[0].path) >= LENGTH:
            return await tab.page.screenshot()
        direction = STRATEGIES["snake"]["normal"](state, 0, dice)
        if direction != state.snakes[0].heading:
            await tab.page.keyboard.press(f"Arrow{direction.title()}")


async def tic_tac_toe(_, tab):
    """Take the first free place of a list, round after round, until that beats the easy computer."""
    await tab.press("Leave the room")
    await tab.press("Leave")
    await tab.press("Play the computer", within="Tic Tac Toe")
    await tab.choose("Difficulty", "Easy")
    seen = tab.latest("snapshot")
    await tab.press("Start")
    while True:
        seen = await tab.until(
            lambda last=seen: tab.latest("snapshot") is not last and tab.latest("snapshot")
        )
        if seen["outcome"] and seen["outcome"]["winner"] == 0:
            await tab.sees("You win!")
            return await tab.page.screenshot(animations="disabled")
        if seen["outcome"]:
            await tab.press("Play it again")
        elif seen["state"].get("turn") == 0:
            await tab.place(
                next(at for at in (4, 2, 6, 0, 8, 1, 7, 3, 5) if seen["state"]["board"][at] == ".")
            )


async def main(path):
    async with chromium() as browser, Visitors(browser) as visitors, serve() as server:
        tab = await visitors.open()
        pictures = [await part(server, tab) for part in (invitation, snake, tic_tac_toe)]
        sheet = await visitors.open({"viewport": {"width": 1262, "height": 798}})
        images = "".join(
            f'<img style="{FRAME}" src="data:image/png;base64,{base64.b64encode(each).decode()}">'
            for each in pictures
        )
        await sheet.page.set_content(f'<body style="margin: 0; background: #070a14">{images}')
        await sheet.page.screenshot(path=path)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
