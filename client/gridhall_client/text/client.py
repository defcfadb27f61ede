"""One player's session, with the waits that asking questions needs."""

import asyncio
import itertools
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.model import Model
from gridhall_client.session.pending import DISCONNECTED
from gridhall_client.session.session import Session
from gridhall_client.session.updates import TRY_AGAIN, LinkStatus, Refused, Succeeded, Update
from gridhall_client.text.lists import leaderboard_lines, room_lines
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import State

Result = TypeVar("Result")

RoomOrTournament = events.Room | events.Tournament

RETRY_SECONDS = 1.0


class Position(NamedTuple):
    """Where a game stands: waiting, playing or over. A real-time round is one position until it is over."""

    round: int = 0
    phase: events.Phase = "waiting"
    state: State | None = None


class Client:
    """Applies a session's updates to `model` while `receive` runs.

    `say` gets the lines for news of the link, notices, chat, lists, and refusals that nobody waits for.
    `on_change` is called after every update, and `on_new_address` when invitations have changed.
    """

    def __init__(self, session: Session, say: Callable[..., object]) -> None:
        self.session = session
        self.model = Model()
        self.on_change: Callable[[], object] = lambda: None
        self.on_new_address: Callable[[], object] = lambda: None
        # The request that is taking us from one room to another.
        self.moving: requests.Request | None = None
        self._say = say
        self._changed = asyncio.Condition()
        self._refs = itertools.count()
        # For each `ask` in progress, by its `ref`.
        self._answers: dict[int | None, asyncio.Future[Refused | None]] = {}

    @property
    def position(self) -> Position | None:
        """Where the game stands. There is none outside a room, or until its board has arrived."""
        room, snapshot = self.model.room, self.model.snapshot
        if room and snapshot and snapshot.outcome:
            # The room tells of the next round just before its first snapshot comes.
            is_current = room.phase == "over" or room.seq <= snapshot.seq
            return Position(snapshot.round, "over", snapshot.state) if is_current else None
        if room and snapshot:
            return Position(snapshot.round, "playing", None if GAMES[room.game].real_time else snapshot.state)
        return Position() if room and room.phase == "waiting" else None

    @property
    def is_in_tournament(self) -> bool:
        """Whether we are in a tournament that is not over."""
        return self.model.tournament is not None and self.model.tournament.phase != "over"

    @property
    def clock_seconds(self) -> int | None:
        """The time left on the turn clock, if there is one."""
        left = self.model.clock_left(now_ms())
        return None if left is None else round(left / 1000)

    async def receive(self) -> None:
        """Run until the session ends. Raises ConnectionFailed."""
        async for update in self.session:
            self._say(*self._news(update))
            address = self.model.public_address
            self.model.apply(update, now_ms())
            if self.model.public_address != address:
                self.on_new_address()
            self.on_change()
            if isinstance(update, Succeeded | Refused) and update.request is self.moving:
                self.moving = None
            if isinstance(update, Succeeded | Refused) and (
                answer := self._answers.pop(update.request.ref, None)
            ):
                answer.set_result(update if isinstance(update, Refused) else None)
            async with self._changed:
                self._changed.notify_all()

    async def ask(self, request: requests.Request) -> Refused | None:
        """Send a request, and return its refusal, or None once it has worked."""
        ref = next(self._refs)
        self._answers[ref] = asyncio.get_running_loop().create_future()
        self.session.send(replace(request, ref=ref))
        return await asyncio.shield(self._answers[ref])

    def move(self, request: requests.Request) -> None:
        """Ask for another room. The server takes us out of this one first."""
        self.moving = request
        self.session.send(request)

    async def until(self, condition: Callable[[], object]) -> None:
        """Wait for a condition on the model."""
        async with self._changed:
            await self._changed.wait_for(condition)

    async def next_update(self, seconds: float) -> None:
        """Wait for the next update, but no longer than `seconds`."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds), self._changed:
                await self._changed.wait()

    async def connect(self) -> RoomOrTournament | None:
        """Wait to be welcomed, and return the room or tournament in which a place was kept for us."""
        model = self.model
        await self.until(
            lambda: (
                model.me and (model.tournament or model.room or not (model.me.room or model.me.tournament))
            )
        )
        return model.tournament or model.room

    async def enter(self, request: requests.Request) -> RoomOrTournament:
        """Ask for a room or a tournament, and return it. Raises ConnectionFailed if refused."""
        model = self.model
        model.left = None
        await self.demand(request)
        await self.until(lambda: model.tournament or model.room or model.left)
        if place := model.tournament or model.room:
            return place
        raise ConnectionFailed("The room has closed.", "no_such_room")

    async def demand(self, request: requests.Request) -> None:
        """Send a request, and wait until it has worked. Raises ConnectionFailed if it is refused."""
        if error := await self.ask(request):
            raise ConnectionFailed(error.message, error.code)

    async def send_until_refused(self, request: requests.Request, position: Position) -> events.Error:
        """Make a request in `position`, again if a broken link lost it. Returns only if it is refused."""
        told = False
        while True:
            await self.until(lambda: self.model.live and self.position == position)
            if (error := await self.ask(request)) is None:
                # The caller cancels this when the position changes.
                await asyncio.Future()
            elif error.code in TRY_AGAIN:
                if not told:
                    self._say(f"{error.message} Trying again.")
                told = True
                await asyncio.sleep(RETRY_SECONDS)
            elif error.code != DISCONNECTED:
                return error

    async def require(self, request: requests.Request, position: Position) -> None:
        """Make a request without which the game can't go on. Raises ConnectionFailed if it is refused."""
        error = await self.send_until_refused(request, position)
        raise ConnectionFailed(error.message, error.code)

    def _news(self, update: Update) -> list[str]:
        was = self.model.link.state
        match update:
            case LinkStatus(state="reconnecting") if was != "reconnecting":
                return [f"{update.message} Reconnecting..."]
            case LinkStatus(state="connecting") if update.message and not self.model.link.message:
                return [f"{update.message} Trying again."]
            case LinkStatus(state="online") if was == "reconnecting":
                return ["Connected again."]
            case events.Notice() | events.Error(ref=None):
                return [update.message]
            case events.PublicAddress(url=url):
                return [
                    f"The server's public address is now {url}" if url else "The internet link has ended."
                ]
            case events.Chat():
                return [f"{update.label} says: {update.text}"]
            case events.RecentChat():
                heard = self.model.chat
                return [f"{line.label} said: {line.text}" for line in update.lines if line not in heard]
            case events.Profile():
                return [f"You are {update.name}."]
            case events.Renamed() if self.model.is_me(update.player):
                scope = " That holds only in this organiser's tournaments." if update.tournament else ""
                return [f"You are now called {update.name}.{scope}"]
            case events.Rooms():
                return room_lines(update)
            case events.Leaderboard():
                return leaderboard_lines(update)
        return []


def now_ms() -> float:
    """Return the time on the model's clock."""
    return asyncio.get_running_loop().time() * 1000


async def first_of(*coroutines: Coroutine[Any, Any, Result]) -> Result:
    """Return or raise what the first coroutine to finish does, and cancel the others."""
    tasks = [asyncio.create_task(each) for each in coroutines]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    return min(done, key=lambda task: task.exception() is None).result()
