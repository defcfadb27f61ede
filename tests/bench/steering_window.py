"""The steering benchmark's window: the real command on a virtual screen, with real key presses.

A turn is judged by the window's own picture. At each flip, the window's process writes the cell that the
head is on or gliding into to a shared file, which is read at the moment that the key goes down.
"""

import asyncio
import ctypes
import ctypes.util
import math
import mmap
import struct
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from unittest import mock

from gridhall_client.session.address import parse_address
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.session.storage.settings import Settings, save_settings
from gridhall_shared.games.snake import STEPS
from tests.client.window.desktop import Desktop, running

CELL = struct.Struct("bb")
KEYSYMS = {"left": 0xFF51, "up": 0xFF52, "right": 0xFF53, "down": 0xFF54, "enter": 0xFF0D}


class Player:
    """Presses keys through XTEST. Starting xdotool for each would blur the moment by many milliseconds."""

    def __init__(self, display, on_screen):
        self._x11, self._xtest = (ctypes.CDLL(ctypes.util.find_library(name)) for name in ("X11", "Xtst"))
        self._x11.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x11.XOpenDisplay(display.encode()))
        self._codes = {key: self._x11.XKeysymToKeycode(self._display, sym) for key, sym in KEYSYMS.items()}
        self._on_screen = on_screen

    async def press(self, key):
        for is_down in (True, False):
            self._xtest.XTestFakeKeyEvent(self._display, self._codes[key] & 0xFF, is_down, 0)
        cell = CELL.unpack_from(self._on_screen)
        self._x11.XFlush(self._display)
        return cell

    async def again(self):
        await self.press("enter")

    def close(self):
        self._x11.XCloseDisplay(self._display)


@asynccontextmanager
async def playing(url, token):
    with Desktop() as desktop:
        path = desktop.folder / "cell"
        path.write_bytes(CELL.pack(-1, -1))
        command = [sys.executable, "-m", __name__, url, token, path]
        with running(command, env=desktop.environment), path.open("r+b") as file:
            player = Player(desktop.environment["DISPLAY"], on_screen := mmap.mmap(file.fileno(), 0))
            async with asyncio.timeout(50):
                while CELL.unpack_from(on_screen) == (-1, -1):
                    await asyncio.sleep(0.01)
            try:
                yield player
            finally:
                player.close()


def run_window(url, token, path):
    import pygame

    from gridhall_client.window.games.snake.board import SnakeBoard
    from gridhall_client.window.launch import launch

    save_settings(Settings(name_asked=True))
    identity = claim_identity(parse_address(url))
    identity.update(token, seated=True)
    identity.release()
    draw, flip, drawn = SnakeBoard.draw, pygame.display.update, [-1, -1]

    def noting_draw(board, canvas, box, glide, skins):
        draw(board, canvas, box, glide, skins)
        ahead = STEPS[glide.move(0).snake.heading]
        drawn[:] = [
            (math.ceil if d > 0 else math.floor)(at) for at, d in zip(glide.head(0), ahead, strict=True)
        ]

    def noting_flip(part):
        flip(part)
        CELL.pack_into(on_screen, 0, *drawn)

    with Path(path).open("r+b") as file, mmap.mmap(file.fileno(), 0) as on_screen:  # noqa: SIM117
        with (
            mock.patch.object(SnakeBoard, "draw", noting_draw),
            mock.patch("pygame.display.update", noting_flip),
        ):
            launch(url, password=None)


if __name__ == "__main__":
    run_window(*sys.argv[1:])
