"""A bot in a process of its own, which is replaced when it hangs or dies."""

import asyncio
import os
import sys
import time
from asyncio.subprocess import PIPE, Process
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from gridhall_client.bots.drivers.base import SETUP_SECONDS, Driver
from gridhall_client.bots.drivers.worker import EXIT_SECONDS, WHERE, Answer, Call
from gridhall_client.bots.errors import Crash
from gridhall_client.bots.games import ADAPTERS, ViewData
from gridhall_client.bots.games.base import View, state_of
from gridhall_client.bots.strategy import Source
from gridhall_shared.codec import UNREADABLE, encode
from gridhall_shared.games.base import Move

# Without `move_ms`, a move may take this long, or as long as its room waits.
MOVE_SECONDS = 60.0
LEAST_HANG_SECONDS = 1.0
WHERE_SECONDS = 0.5
_STANDARD_OUTPUT = 1
# The hash seed keeps the order of a set of directions the same in every run.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"}
_decode_answer = msgspec.json.Decoder(Answer).decode


@dataclass
class _Question:
    """A call that the process has not answered. Loading has no `view`. `failure` follows "The bot"."""

    view: View | None
    failure: str
    # The time allowed, once the caller has stopped waiting.
    seconds: float = SETUP_SECONDS
    asked_at: float = field(default_factory=time.monotonic)


class ProcessDriver(Driver):
    """Has `move_ms` for each move. Whatever the bot prints is added to `log`, or else to our own output.

    A call may be cancelled. The next one then waits for the bot to finish, and stops it if it hangs.
    """

    def __init__(
        self, source: Source, game: str | None, move_ms: int | None = None, log: Path | None = None
    ) -> None:
        self.has_memory = False
        worker = "gridhall_client.bots.drivers.worker"
        self._command = [sys.executable, "-P", "-m", worker, source.text, game or ""]
        self._move_ms = move_ms
        self._log = log
        self._process: Process | None = None
        self._question: _Question | None = None
        self._slowest = 0.0
        # A call that was cancelled a moment ago may still be reading.
        self._reading = asyncio.Lock()

    async def load(self) -> None:
        # The failure of a round that the bot has left must not cost it the next one.
        with suppress(Crash):
            await self._finish()
        if self._process is None:
            with self._log.open("ab") if self._log else nullcontext(_STANDARD_OUTPUT) as log:
                self._process = await asyncio.create_subprocess_exec(
                    *self._command, stdin=PIPE, stdout=PIPE, stderr=log, env=os.environ | _ENVIRONMENT
                )
            self._question = _Question(None, "did not load")
            await self._finish()

    async def begin(self, view: View, seed: str | None) -> None:
        await self.load()
        question = _Question(view, "did not return from start", self._hang_seconds(view))
        self._ask(Call("begin", ViewData.of(view), seed), question)
        await self._answer(question, SETUP_SECONDS)

    async def choose(self, view: View) -> Move:
        question = _Question(view, "gave no move", self._hang_seconds(view))
        self._ask(Call("choose", ViewData.of(view)), question)
        seconds = self._move_ms / 1000 if self._move_ms else max(MOVE_SECONDS, question.seconds)
        move = (await self._answer(question, seconds)).move
        self._slowest = max(self._slowest, time.monotonic() - question.asked_at)
        if move is None:
            raise Crash("The bot gave no move.", view)
        return move

    async def end(self, view: View) -> None:
        await self._finish()
        if self._process and self.has_memory:
            self._ask(Call("end", ViewData.of(view)), _Question(view, "did not return from end"))
            await self._finish()

    async def close(self) -> None:
        """Let the process exit by itself, so that the bot can save."""
        try:
            if self._process and self._process.stdin:
                self._process.stdin.close()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._process.wait(), EXIT_SECONDS)
        finally:
            await self._kill()

    async def _kill(self) -> None:
        process, self._process, self._question = self._process, None, None
        if process:
            # On Windows the wait includes any child that holds the process's pipes, so it has a limit.
            with suppress(ProcessLookupError, TimeoutError):
                process.kill()
                await asyncio.wait_for(process.wait(), 2)

    def _hang_seconds(self, view: View) -> float:
        """Return the time after which a call that has outlasted its round is taken for a hang."""
        waits = ADAPTERS[state_of(view).game].wait_ms(view) / 1000 or MOVE_SECONDS
        return max(LEAST_HANG_SECONDS, waits, 2 * self._slowest)

    def _ask(self, call: Call, question: _Question) -> None:
        self._question = question
        self._write(encode(call) + b"\n")

    async def _finish(self) -> None:
        if self._question:
            await self._answer(self._question, self._question.seconds)

    async def _answer(self, question: _Question, seconds: float) -> Answer:
        """Return the answer, if it comes within `seconds` of the question. Raises Crash."""
        try:
            answer = await self._read(question.asked_at + seconds - time.monotonic())
        except TimeoutError:
            crash = Crash(f"The bot {question.failure} within {seconds * 1000:,.0f} ms.", question.view)
            raise await self._stop_hang(crash) from None
        except (ValueError, *UNREADABLE):
            await self._kill()
            raise Crash("The bot's process ended.", question.view) from None
        self._question = None
        if question.view is None:
            self.has_memory = answer.has_memory
            if answer.crash is not None:
                await self._kill()
        if answer.crash is not None:
            raise Crash(answer.crash, question.view)
        return answer

    async def _stop_hang(self, crash: Crash) -> Crash:
        """End the process, and add the line that it was at to the report."""
        try:
            self._write(WHERE)
            with suppress(TimeoutError, ValueError, *UNREADABLE):
                if stack := (await self._read(WHERE_SECONDS)).stack:
                    return Crash(f"{crash} It was here:\n{stack}", crash.view)
            return crash
        finally:
            await self._kill()

    def _write(self, line: bytes) -> None:
        assert self._process and self._process.stdin
        if not self._process.stdin.is_closing():
            self._process.stdin.write(line)

    async def _read(self, seconds: float) -> Answer:
        assert self._process and self._process.stdout
        async with self._reading, asyncio.timeout(seconds):
            return _decode_answer(await self._process.stdout.readline())
