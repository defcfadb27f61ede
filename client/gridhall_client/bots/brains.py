"""A bot as the network side sees it: something to await a move from."""

import asyncio
import threading
from concurrent.futures import Future
from queue import SimpleQueue

from gridhall_client.bots.failure import Crash
from gridhall_client.bots.strategy import Chooser
from gridhall_shared import events
from gridhall_shared.games import Move, State


class Brain:
    """For each round it is told of the beginning, asked for moves, and told of the end."""

    async def begin(self, room: events.Room, state: State, seed: str | None) -> None:
        """Get ready for a round in `room.seat`. With a seed, the moves should be repeatable."""

    async def choose(self, state: State, seat: int) -> Move:
        """Return a move. Raises Crash."""
        raise NotImplementedError

    async def end(self, state: State) -> None:
        """Take note of how the round ended."""

    async def close(self) -> None:
        """Let go of whatever it holds."""


class ThreadBrain(Brain):
    """Thinks on a thread, so the socket stays alive. It is a daemon, so a hung bot can't block the exit."""

    def __init__(self, chooser: Chooser) -> None:
        self._chooser = chooser
        self._questions: SimpleQueue[tuple[Future[Move], State, int] | None] = SimpleQueue()
        threading.Thread(target=self._work, name="bot", daemon=True).start()

    async def begin(self, room: events.Room, state: State, seed: str | None) -> None:
        if seed is not None:
            self._chooser.seed(seed)

    async def choose(self, state: State, seat: int) -> Move:
        answer: Future[Move] = Future()
        self._questions.put((answer, state, seat))
        return await asyncio.wrap_future(answer)

    async def close(self) -> None:
        self._questions.put(None)

    def _work(self) -> None:
        while question := self._questions.get():
            answer, state, seat = question
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(self._chooser.choose(state, seat))
                except Crash as crash:
                    answer.set_exception(crash)
