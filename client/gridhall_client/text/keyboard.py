"""A terminal's keyboard: whole lines as a rule, and single keys during a real-time game."""

import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue

# An escape sequence, a special key as the Windows console reports it, or one character.
_KEY = re.compile(r"\x1b[\[O][\d;]*[@-~]|[\x00\xe0].|.", re.DOTALL)
_ANSI_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_WINDOWS_ARROWS = {"H": "up", "P": "down", "M": "right", "K": "left"}


def split_keys(text: str) -> list[str]:
    """Return the keys in what a terminal sent: up, down, left, right, or a lower-case character."""
    keys = []
    for key in _KEY.findall(text):
        arrows = _ANSI_ARROWS if key[0] == "\x1b" else _WINDOWS_ARROWS
        keys.append(key.lower() if len(key) == 1 else arrows.get(key[-1], ""))
    return list(filter(None, keys))


class Keyboard:
    """Reads a terminal on a thread of its own."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._on_key: Callable[[str], object] | None = None
        threading.Thread(target=self._run, name="keyboard", daemon=True).start()

    def lines(self) -> Iterator[str]:
        """Yield the lines that are typed, until the input ends."""
        return iter(self._lines.get, None)

    @contextmanager
    def keys(self, on_key: Callable[[str], object]) -> Iterator[None]:
        """Pass on each key as it is pressed, with no echo. `on_key` is called on the keyboard's thread."""
        self._on_key = on_key
        try:
            with _unbuffered(self._descriptor):
                yield
        finally:
            self._on_key = None

    def _run(self) -> None:
        with suppress(OSError):
            while text := self._read():
                if on_key := self._on_key:
                    for key in split_keys(text):
                        on_key(key)
                else:
                    for line in text.splitlines():
                        self._lines.put(line)
        self._lines.put(None)

    def _read(self) -> str:
        if sys.platform == "win32":
            import msvcrt

            # A read of a line can't be interrupted there, so none begins before a key is pressed.
            while not msvcrt.kbhit():
                time.sleep(0.01)
            if self._on_key:
                key = msvcrt.getwch()
                return key + msvcrt.getwch() if key in "\x00\xe0" else key
        with open(self._descriptor, "rb", buffering=0, closefd=False) as terminal:
            return terminal.read(4096).decode(sys.stdin.encoding, errors="replace")


@contextmanager
def _unbuffered(descriptor: int) -> Iterator[None]:
    if sys.platform == "win32":
        yield
    else:
        import termios
        import tty

        before = termios.tcgetattr(descriptor)
        tty.setcbreak(descriptor)
        try:
            yield
        finally:
            # A terminal that was closed has nothing to restore.
            with suppress(termios.error):
                termios.tcsetattr(descriptor, termios.TCSAFLUSH, before)
