"""This server's rooms, tournaments and players, and how they come through an outage."""

import secrets
from typing import TypeVar

from msgspec.structs import replace

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.hosting.directory import NO_ENTRY, Directory, entry_of, tournament_entry
from gridhall_server.hosting.group_commit import GroupCommit
from gridhall_server.hosting.quotas import Quotas
from gridhall_server.hosting.runner import RoomRunner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.limits import AddressUsage
from gridhall_server.rooms.options import ServerTiming
from gridhall_server.rooms.room import Room
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import DirectoryEntry, Location
from gridhall_server.store.recovery import Recovered
from gridhall_server.store.store import Unavailable
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.text import CODE_ALPHABET, CODE_LENGTH

# The letters that follow a tournament's code in the code of one of its rooms.
GAME_CODE_LENGTH = 4

Runner = TypeVar("Runner", RoomRunner, TournamentRunner)


class Registry:
    """The running rooms and tournaments by code, where each player has a place, and who is connected."""

    def __init__(self, context: Context, directory: Directory) -> None:
        self.context = context
        self.directory = directory
        self._is_node = not context.store.database.path
        self.commits = GroupCommit(context, on_failure=self.suspend)
        self.quotas = Quotas(context.limits)
        self.timing = ServerTiming(
            grace_ms=round(context.settings.grace_seconds * 1000),
            min_tick_ms=1000 // context.limits.max_lockstep_rate,
        )
        self.rooms: dict[str, RoomRunner] = {}
        self.seats: dict[str, RoomRunner] = {}
        self.tournaments: dict[str, TournamentRunner] = {}
        self.entered: dict[str, TournamentRunner] = {}
        self.cluster_totals: tuple[int, int] | None = None
        self.online: dict[str, Client] = {}
        # Until the rooms have been loaded.
        self.suspended = True

    @property
    def can_serve(self) -> bool:
        """Whether rooms are running, and can be saved."""
        return self.context.store.healthy and not self.suspended

    def check_service(self) -> None:
        """Refuse while nothing can be saved."""
        if not self.can_serve:
            raise Unavailable

    def holds_lease(self) -> bool:
        """Say whether this node's lease still runs. If not, its rooms may be another's, and are stopped."""
        if not self._is_node or self.context.store.holds_lease():
            return True
        self.suspend()
        return False

    def free_code(self, tournament: str = "") -> str:
        """Return a new code that this node doesn't know. A tournament's rooms have its code, and more."""
        length = GAME_CODE_LENGTH if tournament else CODE_LENGTH
        while True:
            code = tournament + "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))
            if not (code in self.rooms or code in self.tournaments or code in self.context.store.unreadable):
                return code

    def has_place(self, player: str) -> bool:
        """Say whether a player has a place in one of this node's rooms or tournaments."""
        return player in self.seats or player in self.entered

    def totals(self) -> tuple[int, int]:
        """Count the connected players and the rooms: the cluster's, or else this server's."""
        return self.cluster_totals or (len(self.online), len(self.rooms))

    async def release_code(self, code: str) -> None:
        """Free a code that was reserved and not used. Raises Unavailable."""
        await self.context.store.save([Save(code, None)])

    def open(self, room: Room, opener: AddressUsage | None) -> RoomRunner:
        """Add a new room."""
        runner = self.rooms[room.code] = RoomRunner(room, self)
        self.quotas.count(room, opener)
        return runner

    def open_tournament(self, tournament: Tournament, organiser: AddressUsage | None) -> TournamentRunner:
        """Add a new tournament."""
        runner = self.tournaments[tournament.code] = TournamentRunner(tournament, self)
        self.quotas.count_tournament(tournament.code, organiser)
        return runner

    def adopt(self, location: Location) -> None:
        """Run whatever this node took over when the directory looked for it. Raises Unavailable."""
        if not self.suspended:
            for recovered in location.adopted:
                self.load(recovered)
        self.check_service()

    def load(self, recovered: Recovered) -> None:
        """Run a room or a tournament that has been read from the database."""
        head, gone = recovered.head, []
        if recovered.was_set_aside:
            gone = [each for each in head.players if each in recovered.gone_elsewhere or self.has_place(each)]
        if isinstance(head, Tournament):
            self._load_tournament(head, recovered, gone)
            return
        banned = [each.id for each in recovered.edited if each.banned]
        runner = self._restart(head, gone + banned)

        def catch_up(now: int) -> None:
            for each in recovered.edited:
                if each.name_fixed:
                    head.rename(each.id, each.name)
            for players, reason in (gone, None), (banned, "kicked"):
                if players:
                    head.remove(players, reason, now)

        if gone or recovered.edited:
            runner.change(catch_up)
        runner.update_presence()

    def _load_tournament(self, tournament: Tournament, recovered: Recovered, gone: list[str]) -> None:
        for player in gone:
            tournament.leave(player)
        runner = self.tournaments.get(tournament.code) or self.open_tournament(tournament, None)
        runner.restart(tournament, recovered.scores)
        self.index_tournament(runner, tournament_entry(tournament))
        games = [self._restart(room, []) for room in recovered.games]
        for game in games:
            runner.games.adopt(game)
        for client in self._left_out(runner.entry):
            runner.attach(client)
        for game in games:
            game.update_presence()
        runner.change_soon(lambda: None)

    def _restart(self, room: Room, gone: list[str]) -> RoomRunner:
        room.recover(self.timing, self.context.now())
        runner = self.rooms[room.code] = self.rooms.get(room.code) or RoomRunner(room, self)
        runner.restart(room)
        entry = entry_of(room)
        self.index(runner, replace(entry, players=tuple(each for each in entry.players if each not in gone)))
        return runner

    def _left_out(self, entry: DirectoryEntry) -> list[Client]:
        """Return those who have a place and don't know it: its commit seemed to fail, or they reconnected."""
        clients = filter(None, map(self.online.get, entry.players))
        return [each for each in clients if each.welcomed and not (each.room or each.tournament)]

    def index_tournament(self, runner: TournamentRunner, entry: DirectoryEntry) -> None:
        """Take note of what a tournament has committed."""
        code = runner.tournament.code
        _reindex(self.entered, runner, entry)
        self.directory.update(code, runner.entry, entry)
        runner.entry = entry
        if entry is NO_ENTRY:
            del self.tournaments[code]
            self.quotas.release(code)

    def index(self, runner: RoomRunner, entry: DirectoryEntry) -> None:
        """Take note of what a room has committed."""
        code = runner.room.code
        _reindex(self.seats, runner, entry)
        for player in entry.players:
            # A watcher who has got a place is a member from now on.
            if (client := self.online.get(player)) and client in runner.connections.watchers:
                runner.attach(client)
        for client in self._left_out(entry):
            runner.attach(client)
        self.directory.update(code, runner.entry, entry)
        runner.entry = entry
        if entry is NO_ENTRY:
            del self.rooms[code]
            self.quotas.release(code)
        else:
            self.quotas.count(runner.room)

    def suspend(self) -> None:
        """Stop every room until it has been loaded again."""
        if self.suspended:
            return
        self.suspended = True
        self.commits.forget()
        for runner in self.rooms.values():
            runner.suspend()
        for owner in self.tournaments.values():
            owner.suspend()

    def reload(self, stored: list[Recovered]) -> None:
        """Go on from what the database holds, after a start or an outage."""
        self.suspend()
        self.suspended = False
        codes = {part.code for each in stored for part in (each.head, *each.games)}
        for runner in [runner for code, runner in self.rooms.items() if code not in codes]:
            runner.room.closed = True
            runner.connections.close()
            self.index(runner, NO_ENTRY)
        for owner in [owner for code, owner in self.tournaments.items() if code not in codes]:
            self._drop_tournament(owner)
        for recovered in stored:
            self.load(recovered)

    def abandon(self) -> None:
        """Let go of rooms that are another node's now. Their clients reconnect, and are sent there."""
        self.suspend()
        for runner in list(self.rooms.values()):
            self.let_go(runner)
        for owner in list(self.tournaments.values()):
            for client in owner.announcer.clients():
                client.dismiss()
            self._drop_tournament(owner)

    def let_go(self, runner: RoomRunner) -> None:
        """Stop running a room without closing it. Its clients reconnect, and are sent to its next node."""
        for client in runner.connections:
            client.dismiss()
            runner.connections.remove(client)
        runner.suspend()
        self.index(runner, NO_ENTRY)

    def _drop_tournament(self, runner: TournamentRunner) -> None:
        runner.close()
        self.index_tournament(runner, NO_ENTRY)


def _reindex(places: dict[str, Runner], runner: Runner, entry: DirectoryEntry) -> None:
    for player in runner.entry.players:
        if places.get(player) is runner:
            del places[player]
    places.update(dict.fromkeys(entry.players, runner))
