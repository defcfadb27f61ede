"""The `gridhall` command itself."""

import asyncio
import os
import subprocess
import sys

import pytest

from gridhall_client.testing import serve
from gridhall_client.window.drawing import theme
from gridhall_client.window.games.tictactoe import board
from tests.client.window import desktop, screens
from tests.client.window.stage import Stage


@pytest.mark.skipif(not desktop.AVAILABLE, reason="Xvfb and xdotool are not installed")
async def test_a_real_window_plays_a_real_server_by_clicks_and_keys(stage):
    with Stage() as other:
        screens.ask_name(other)
        go_on = other.app.view.units.rect(other.controls["Continue"].box.inset(12)).topleft
    screens.tictactoe(stage)
    places = [box.centre for box in board.places(stage.controls["Board"].box)]
    places = [(round(x), round(y)) for x, y in places]
    chat = stage.app.view.units.rect(stage.controls["Chat"].box)
    async with serve() as server:
        host = await server.client("Heron")
        await host.send("create", game="tictactoe", options={"mark": "O"})
        code = (await host.expect("room"))["code"]
        with desktop.Desktop() as screen, screen.gridhall(f"{server.url}/r/{code}") as window:
            await asyncio.to_thread(screen.wait_for, go_on, theme.MINT)
            screen.xdotool("type", "Otter")
            screen.xdotool("key", "Return")
            assert [each["name"] for each in (await host.expect("room"))["players"]] == ["Heron", "Otter"]
            await asyncio.to_thread(screen.wait_for, (places[0][0], places[0][1] - 50), theme.PAPER)
            # A board ignores clicks for its first moment.
            placed = asyncio.ensure_future(host.expect("snapshot", state={"board": "X........"}))
            while not placed.done():
                screen.click(places[0])
                await asyncio.wait([placed], timeout=0.3)
            await placed
            await host.send("place", row=1, col=0)
            await host.expect("snapshot", state={"turn": 1})
            screen.xdotool("key", "8")
            await host.expect("snapshot", state={"board": "XX.O....."})
            await host.send("place", row=1, col=1)
            await host.expect("snapshot", state={"turn": 1})
            screen.xdotool("key", "Right", "Return")
            await host.expect("snapshot", outcome={"winner": 1, "reason": "line"})
            await asyncio.to_thread(screen.wait_for, (places[1][0] + 60, places[1][1]), theme.HIGHLIGHT)
            screen.xdotool("key", "t")
            await asyncio.to_thread(screen.wait_for, (chat.centerx, chat.top), theme.MINT)
            screen.xdotool("type", "well played")
            screen.xdotool("key", "Return")
            await host.expect("chat", text="well played")
        assert window.returncode == 0
        assert len((await host.expect("room"))["players"]) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_window_says_so():
    hidden = {
        k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    }
    command = [sys.executable, "-m", "gridhall_client"]
    done = subprocess.run(command, env=hidden, input="", capture_output=True, text=True, timeout=60)
    assert "no display" in done.stdout
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(not desktop.AVAILABLE, reason="Xvfb and xdotool are not installed")
def test_a_real_window_opens_at_the_size_that_it_was_given_last_time():
    with desktop.Desktop() as screen:
        with screen.gridhall():
            screen.wait_for((170, 370), theme.MINT)
            under_mouse = screen.xdotool("getmouselocation").rpartition("window:")[2].strip()
            screen.xdotool("windowsize", "--sync", under_mouse, 640, 360)
            screen.wait_for((85, 185), theme.MINT)
        screen.wait_for((85, 185), (0, 0, 0))
        with screen.gridhall():
            screen.wait_for((85, 185), theme.MINT)
            assert screen.colour_at((700, 100)) == (0, 0, 0)
