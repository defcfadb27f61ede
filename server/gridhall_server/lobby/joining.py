"""Entering a room or a tournament, by creating it or by its code."""

import contextlib
import secrets
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from gridhall_server.allowances import OverLimit
from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.lobby import chat, in_room, in_tournament
from gridhall_server.lobby.finding import Elsewhere, find
from gridhall_server.rooms.describe import describe
from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.room import Room
from gridhall_server.store.directory import AlreadySeated
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import Options
from gridhall_shared.rules.base import OptionDefaults
from gridhall_shared.text import clean_code


class Joining:
    """Answers `create`, `create_tournament`, `join` and `watch`. Its methods raise Refusals."""

    def __init__(self, registry: Registry, on_entered: Callable[[Client], None]) -> None:
        self._registry = registry
        self._context = registry.context
        self._directory = registry.directory
        self._on_entered = on_entered

    @contextlib.contextmanager
    def entering(self, client: Client, for_a_match: bool = False) -> Iterator[None]:
        """Surround a way into a room, which calls `give_up_place` once it has found nothing to refuse."""
        player, registry = client.person.id, self._registry
        has_place = (
            client.room or client.tournament or player in registry.places or player in registry.promised
        )
        if has_place and not _may_give_up(client, for_a_match):
            raise AlreadySeated
        registry.check_service()
        yield
        if client.room or client.tournament:
            client.saw_tournament_end = client.was_returned = False
            self._on_entered(client)
            chat.send_recent(client)

    async def give_up_place(self, client: Client) -> None:
        """Take the client out of any room that they are in."""
        if client.room and (leaving := in_room.request(client, requests.Leave())):
            await leaving

    async def _find(self, client: Client, code: str) -> RoomRunner | TournamentRunner | events.Tournament:
        if client.room and client.room.code == code:
            raise AlreadySeated
        try:
            found = await find(self._registry, client, code)
        except Elsewhere:
            await self.give_up_place(client)
            raise
        if isinstance(found, TournamentRunner):
            found.tournament.check_barred(client.person.id)
        if not isinstance(found, RoomRunner):
            await self.give_up_place(client)
        return found

    async def create(self, client: Client, request: requests.Create) -> None:
        """Open a room with the client as its host."""
        with self.entering(
            client, for_a_match=request.seeking and bool(client.room and client.room.room.quick)
        ):
            ais = request.ai or []
            room = self.new_room(request.game, request.options or {}, ais)
            room.public, room.asks_ready, room.seeking = request.public, request.ready, request.seeking
            if room.public:
                room.options = room.options.made_public(request.options)
            elif request.ready and not ais and "seats" not in (request.options or {}):
                # Nobody has said how many friends will come.
                room.seating.most_seats = room.options.info.seats[-1]
            self._registry.quotas.check_room(client)
            self._registry.quotas.check_ais(client, len(ais))
            await self.give_up_place(client)
            await self.reserve_and_open(client, room)

    async def create_tournament(self, client: Client, request: requests.CreateTournament) -> None:
        """Open a tournament with the client as its organiser."""
        with self.entering(client):
            tournament = in_tournament.new_tournament(self._registry, client, request)
            await self.give_up_place(client)
            await in_tournament.create(self._registry, client, tournament)

    async def join(self, client: Client, request: requests.Join) -> None:
        """Give the client a seat, a place in line if they will wait, or an entry in a tournament."""
        code = clean_code(request.code)
        if client.tournament and client.tournament.tournament.code == code:
            await in_tournament.enter(self._registry, client, client.tournament)
        elif request.wait and client.room and client.room.room.code == code:
            await in_room.wait(self._registry, client, request)
        else:
            with self.entering(client):
                match await self._find(client, code):
                    case RoomRunner() as runner:
                        await self._join_room(client, runner, request.wait)
                    case TournamentRunner() as runner:
                        await in_tournament.enter(self._registry, client, runner)
                    case final:
                        _show_final(client, final)

    async def watch(self, client: Client, request: requests.Watch) -> None:
        """Let the client in without a seat, or let them follow a tournament."""
        with self.entering(client):
            match await self._find(client, clean_code(request.code)):
                case RoomRunner() as runner:
                    runner.room.check_entry(client.person.id)
                    await self.give_up_place(client)
                    await runner.submit(partial(self._watch_room, client, runner), client)
                case TournamentRunner() as runner:
                    await in_tournament.watch(self._registry, client, runner)
                case final:
                    _show_final(client, final)

    async def _join_room(self, client: Client, runner: RoomRunner, will_wait: bool) -> None:
        def check(room: Room) -> None:
            room.check_entry(client.person.id)
            if will_wait and not room.has_free_seat:
                room.check_line()
            else:
                room.check_free_seat()
            if room.quick or room.tournament:
                # Otherwise two friends could arrange rated games.
                raise Refusal(
                    "not_allowed", "Only the server fills that room, but you can watch.", ("watch",)
                )

        if client.room:
            check(runner.room)
            await self.give_up_place(client)
        await self.take_place(client, runner, check)

    def _watch_room(self, client: Client, runner: RoomRunner, now: int) -> None:
        runner.room.check_entry(client.person.id)
        if owner := self._registry.tournaments.get(runner.room.tournament or ""):
            owner.tournament.check_barred(client.person.id)
        if len(runner.connections.watchers) >= self._context.limits.max_watchers:
            raise OverLimit("--max-watchers", "That room has all the watchers that it can take.", "room_full")
        client.room = runner
        runner.connections.add_watcher(client, describe(runner.room, now))
        runner.update_presence()

    def new_room(self, game: str, asked: Options, ais: Sequence[str], quick: bool = False) -> Room:
        """Return a room that is not yet open, with a code that is free on this node."""
        defaults = OptionDefaults(self._context.settings.tick_rate, len(ais), quick)
        options = RoomOptions(game, {}, defaults, secrets.token_hex(16)).changed(asked)
        return Room.open(secrets.token_hex(8), self._registry.free_code(), options, ais, self._context.timing)

    async def reserve_and_open(self, client: Client, room: Room) -> None:
        """Open a room under a code that is free in the whole cluster."""
        while not await self._directory.reserve(room.code, client.person.id):
            room.code = self._registry.free_code()
        try:
            # Others may have been opened during the wait.
            self._registry.quotas.check_room(client)
            self._registry.quotas.check_ais(client, len(room.seating.taken()))
        except Refusal:
            await self._registry.release_code(room.code)
            raise
        await self.open(client, room)

    async def open(self, client: Client, room: Room) -> None:
        """Open a room whose code is reserved, and seat the client in it."""
        self._registry.check_service()
        await self._registry.open(room, client).submit(partial(room.join, client.person), client)

    async def take_place(self, client: Client, runner: RoomRunner, check: Callable[[Room], None]) -> None:
        """Give the client a seat if one is free and else a place in line, unless `check` refuses."""

        async def prepare() -> None:
            check(runner.room)
            await self._directory.claim(runner.code, client.person.id)

        def enter(now: int) -> None:
            room = runner.room
            (room.join if room.has_free_seat else room.get_in_line)(client.person, now)

        if not client.gone:
            await runner.submit(enter, client, prepare=prepare)


def _may_give_up(client: Client, for_a_match: bool) -> bool:
    """Say whether the client's place is an old one that they were returned to, or one in a queue."""
    if not client.room or client.tournament:
        return False
    room = client.room.room
    if for_a_match and (room.seeking or room.phase == "waiting"):
        return True
    return client.was_returned and not room.is_playing(client.person.id)


def _show_final(client: Client, final: events.Tournament) -> None:
    client.saw_tournament_end = True
    client.tell(final)
