"""Quick match: pairing each player with whoever has waited longest."""

import asyncio
import contextlib
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.directory import SEEKING, queue_for, wanting_a_match
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.lobby.finding import load_here
from gridhall_server.lobby.joining import Joining
from gridhall_server.store.store import Unavailable
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal


class Regroup(NamedTuple):
    """The lobby's own request, on a client's behalf: to move from one waiting room to another."""

    source: RoomRunner
    target: RoomRunner
    ref: None = None


class Matchmaking:
    """Answers `quick`. A player who waits sits in a room, and the queue is a list of such rooms."""

    def __init__(self, registry: Registry, joining: Joining) -> None:
        self._registry = registry
        self._directory = registry.directory
        self._joining = joining
        # Without these, two who come at once would each open a room and wait.
        self._queue_locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._waiting: list[RoomRunner] = []
        self._alone: list[RoomRunner] = []

    async def quick(self, client: Client, request: requests.Quick) -> None:
        """Seat the client opposite a waiting player, or in a new room. Raises a Refusal."""
        queue = queue_for(request.game, client.person.bot)
        with self._joining.entering(client, for_a_match=bool(client.room and client.room.room.seeking)):
            await self._joining.give_up_place(client)
            async with self._queue_locks[queue]:
                while not (client.gone or await self._try_queue(client, request.game, queue)):
                    pass

    async def make_offers(self) -> None:
        """Tell those who play the computer meanwhile whether anybody else wants a match. Raises a Refusal."""
        seeking = [runner for runner in self._registry.rooms.values() if runner.room.seeking]
        if not seeking:
            return
        listings = await self._directory.listings()
        for runner in seeking:
            queue = (runner.entry.queue or "").removesuffix(SEEKING)
            if (offer := wanting_a_match(listings, queue) > 1) != runner.room.offer:
                runner.submit(partial(runner.room.set_offer, offer))

    def stranded(self) -> list[tuple[Client, Regroup]]:
        """Find players who wait in separate rooms, as they did at the last call.

        That happens when a room returns to its queue, after a drop or when an opponent has left.
        """
        before, online = set(self._waiting), self._registry.online
        self._waiting = [
            runner for runner in self._registry.rooms.values() if runner.entry.queue and runner.room.quick
        ]
        firsts: dict[str | None, RoomRunner] = {}
        moves = []
        for runner in (each for each in self._waiting if each in before):
            if (first := firsts.pop(runner.entry.queue, None)) is None:
                firsts[runner.entry.queue] = runner
            else:
                moves += [
                    (each, Regroup(runner, first))
                    for each in filter(None, map(online.get, runner.entry.players))
                ]
        self._alone = list(firsts.values())
        return moves

    async def gather_on_one_node(self) -> None:
        """Hand a room that `stranded` found no partner for to the node of an older one. Raises a Refusal."""
        for runner in self._alone:
            if (queue := runner.entry.queue) and (url := await self._directory.older_vacancy(runner.code)):
                with contextlib.suppress(Refusal):
                    # Somebody may just have been promised its seat.
                    async with self._queue_locks[queue]:
                        await self._hand_over(runner, url)

    async def _hand_over(self, runner: RoomRunner, url: str) -> None:
        async def give_up() -> None:
            _check_waiting(runner, runner.entry.queue)
            await self._directory.give_up(runner.code)

        def send_there() -> None:
            # The player's `hello` makes that node adopt the room, and then the two are side by side.
            for client in runner.connections.members.values():
                client.tell(events.Moved(url))
            self._registry.let_go(runner)

        await runner.submit(lambda now: None, prepare=give_up, then=send_there)

    async def regroup(self, client: Client, request: Regroup) -> None:
        """Move a waiting player, who learns of it from `room`. Raises a Refusal."""
        source, target, queue = request.source, request.target, request.source.entry.queue

        def leave(now: int) -> None:
            for runner in source, target:
                _check_waiting(runner, queue)
            source.connections.remove(client)
            source.room.remove([client.person.id], None, now)

        if not queue or client.room is not source:
            return
        async with self._queue_locks[queue]:
            try:
                await source.submit(leave)
                if not await self._take_seat(client, target, queue):
                    room = self._joining.new_room(source.room.options.game, {}, [], quick=True)
                    await self._joining.reserve_and_open(client, room)
            except Unavailable:
                if client.room is not source:
                    # Nobody knows yet which commits worked. Their next `welcome` says where they are.
                    client.dismiss()
            except Refusal:
                if client.room is not source:
                    client.tell(events.Left("closed"))
                    raise

    async def _try_queue(self, client: Client, game: str, queue: str) -> bool:
        """Say whether the client has got a seat."""
        spare = self._joining.new_room(game, {}, [], quick=True)
        if not (location := await self._directory.match(queue, client.person.id, spare.code)):
            return False
        if location.code == spare.code:
            try:
                self._registry.quotas.check_room(client)
            except Refusal:
                await self._registry.release_code(spare.code)
                raise
            await self._joining.open(client, spare)
            return True
        load_here(self._registry, location)
        if (runner := self._registry.rooms.get(location.code)) and await self._take_seat(
            client, runner, queue
        ):
            return True
        await self._directory.withdraw(queue, location.code)
        return False

    async def _take_seat(self, client: Client, runner: RoomRunner, queue: str) -> bool:
        try:
            await self._joining.take_place(client, runner, lambda room: _check_waiting(runner, queue))
        except Refusal as refusal:
            if refusal.code != "no_such_room":
                raise
            return False
        return True


def _check_waiting(runner: RoomRunner, queue: str | None) -> None:
    if not queue or runner.entry.queue != queue:
        raise Refusal("no_such_room", "Nobody waits in that room any more.")
