"""Questions and answers, a line at a time, with no colour or cursor movement."""

import asyncio
import unicodedata
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TextIO, TypeVar

from gridhall_client.session.threads import in_daemon_thread
from gridhall_shared.text import clean

if TYPE_CHECKING:
    from gridhall_client.text.screen import Screen

Answer = TypeVar("Answer")

QUIT_WORDS = ("q", "quit", "exit", "stop")
# A question that news has interrupted is repeated after this delay, unless it was withdrawn meanwhile.
REPEAT_SECONDS = 0.05
# A script that has made its last move gets this long to see the reply.
LINGER_SECONDS = 3.0
HELD_LINES = 200


class Stop(Exception):
    """The player wants to stop, or their input has ended."""


class BadAnswer(ValueError):
    """An answer that does not fit its question. The message says what would."""


class Console:
    """The player's keyboard and screen. `typed` says that a person is at both, rather than a pipe.

    `command` is offered each line first, and returns whether it has dealt with it. There is a `screen`
    if the terminal can draw a game.
    """

    def __init__(
        self, lines: Iterator[str], output: TextIO, *, typed: bool = False, screen: "Screen | None" = None
    ) -> None:
        self.screen = screen
        self.typed = typed
        self.command: Callable[[str], bool] = lambda line: False
        self.on_input: Callable[[], object] = lambda: None
        self._lines = lines
        self._output = output
        self._reading: asyncio.Future[str | None] | None = None
        self._question: str | None = None
        self._mid_line = False
        self._held: deque[str] | None = None

    @property
    def last_held(self) -> str:
        """The latest line that `holding_lines` has kept back."""
        return self._held[-1] if self._held else ""

    @contextmanager
    def holding_lines(self) -> Iterator[None]:
        """Keep back what is said while a game has the screen, and print it afterwards."""
        held: deque[str] = deque(maxlen=HELD_LINES)
        self._held = held
        try:
            yield
        finally:
            self._held = None
            self.say(*held)

    def say(self, *lines: str) -> None:
        """Print lines. A question that they interrupt is asked again below them."""
        if not lines:
            return
        if self._held is not None:
            self._held.extend(lines)
            return
        if self._mid_line:
            self._write("\n")
            asyncio.get_running_loop().call_later(REPEAT_SECONDS, self._prompt)
        self._write("".join(f"{line}\n" for line in lines))

    def ring(self) -> None:
        """Sound the terminal's bell, if a person is there to hear it."""
        if self.typed:
            self._output.write("\a")
            self._output.flush()

    async def ask(self, question: str, read: Callable[[str], Answer]) -> Answer:
        """Ask until `read` raises no BadAnswer. Raises Stop. Cancelling it loses no input."""
        self._question = question
        try:
            while True:
                self._prompt()
                if (line := await self._answer()) is not None:
                    try:
                        return read(line)
                    except BadAnswer as error:
                        self.say(str(error))
        finally:
            self._question = None
            if self._mid_line:
                self._write("\n")

    async def idle(self, *, needs_input: bool = True) -> None:
        """Take commands until cancelled. Piped lines are left for the questions to come.

        A pipe that has run out raises Stop, unless the wait leads to no question.
        """
        while self.typed:
            line = await self._answer()
            if line == "-1":
                raise Stop
            if line:
                self.say("There is nothing to answer just now. Type help for what you can do.")
        if needs_input and await self._peek() is None:
            await asyncio.sleep(LINGER_SECONDS)
            raise Stop
        await asyncio.Future()

    def _prompt(self) -> None:
        if self._question and not self._mid_line:
            self._write(self._question + (" " if self.typed else "\n"))

    def _write(self, text: str) -> None:
        self._output.write(text)
        self._output.flush()
        self._mid_line = not text.endswith("\n")

    async def _answer(self) -> str | None:
        """Return the next line, or None if it was a command."""
        if (raw := await self._peek()) is None:
            raise Stop
        self._reading, self._mid_line = None, False
        self.on_input()
        line = clean(raw)
        if self.command(line):
            return None
        # Full-width keyboards and word processors have their own digits and minus signs.
        line = unicodedata.normalize("NFKC", line).replace("−", "-").replace("–", "-")
        if line.lower().removeprefix("/") in QUIT_WORDS:
            raise Stop
        return line

    async def _peek(self) -> str | None:
        self._reading = self._reading or asyncio.wrap_future(
            in_daemon_thread(lambda: next(self._lines, None))
        )
        return await asyncio.shield(self._reading)
