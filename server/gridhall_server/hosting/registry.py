"""This server's rooms, tournaments and players, and how they come through an outage."""

import asyncio
import secrets
from collections.abc import Callable
from functools import partial

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.hosting.directory import EMPTY_ENTRY, Directory, entry_of, tournament_entry
from gridhall_server.hosting.dormant import DormantRooms
from gridhall_server.hosting.group_commit import GroupCommit
from gridhall_server.hosting.listener import Listener
from gridhall_server.hosting.quotas import Quotas
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.runner import Action, Host, Runner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.room import Room
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import AlreadySeated, DirectoryEntry, Location
from gridhall_server.store.recovery import Recovered
from gridhall_server.store.store import Unavailable
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.text import CODE_ALPHABET, CODE_LENGTH

# The letters that follow a tournament's code in the code of one of its rooms.
GAME_CODE_LENGTH = 4


class Registry:
    """The running rooms and tournaments by code, where each player has a place, and who is connected."""

    def __init__(self, context: Context, directory: Directory) -> None:
        self.context = context
        self.directory = directory
        self.commits = GroupCommit(context, on_failure=self.suspend)
        self.quotas = Quotas(context.limits, self._give_way)
        self.dormant = DormantRooms(context)
        self.rooms: dict[str, RoomRunner] = {}
        self.tournaments: dict[str, TournamentRunner] = {}
        # Each player's one place, as committed. An entrant's is the tournament, also during a game.
        self.places: dict[str, Runner] = {}
        # Watchers who are being given a place at somebody else's request, so their own requests don't wait.
        self.promised: set[str] = set()
        self.online: dict[str, Client] = {}
        self.cluster_totals: tuple[int, int] | None = None
        # Until the rooms have been loaded.
        self.suspended = True
        self._host = Host(context, self.commits, self._index)

    @property
    def can_serve(self) -> bool:
        """Whether rooms are running, and can be saved."""
        return self.context.store.healthy and not self.suspended

    def check_service(self) -> None:
        """Refuse while nothing can be saved."""
        if not self.can_serve:
            raise Unavailable

    def find(self, code: str) -> RoomRunner | TournamentRunner | None:
        """Return the room or the tournament with this code, if it runs here."""
        return self.rooms.get(code) or self.tournaments.get(code)

    def free_code(self, tournament: str = "") -> str:
        """Return a new code that this node doesn't know. A tournament's rooms have its code, and more."""
        length = GAME_CODE_LENGTH if tournament else CODE_LENGTH
        while True:
            code = tournament + "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))
            if not (self.find(code) or code in self.context.store.unreadable):
                return code

    def totals(self) -> tuple[int, int]:
        """Count the connected players and the rooms: the cluster's, or else this server's."""
        return self.cluster_totals or (len(self.online), len(self.rooms) - len(self.dormant))

    async def release_code(self, code: str) -> None:
        """Free a code that was reserved and not used. Raises Unavailable."""
        await self.context.store.save([Save(code, None)])

    def open(self, room: Room, opener: Client | None) -> RoomRunner:
        """Add a new room."""
        runner = self.rooms[room.code] = RoomRunner(room, self._host)
        self.quotas.count(room, opener)
        return runner

    def open_tournament(self, tournament: Tournament, organiser: Client | None) -> TournamentRunner:
        """Add a new tournament."""
        runner = self.tournaments[tournament.code] = TournamentRunner(tournament, self._host, self._open_game)
        self.quotas.count_tournament(tournament.code, organiser)
        return runner

    def _give_way(self, code: str) -> bool:
        """Close what nobody is connected to, unless two have met there or results would be lost."""
        runner = self.find(code)
        # One that is still being opened has committed no entry.
        if not runner or runner.entry is EMPTY_ENTRY or runner.listeners() or not self.can_serve:
            return False
        if any(player in self.online for player in runner.entry.players):
            return False
        if isinstance(runner, TournamentRunner):
            have_met = len(runner.tournament.entries) > 1
            if is_unused := not (have_met or runner.games.scores.games or runner.games.rooms):
                runner.submit(lambda now: runner.tournament.end(break_off=True))
            return is_unused
        if is_alone := len(runner.entry.players) == 1:
            runner.submit(runner.room.close)
        return is_alone

    def _open_game(self, tournament: str, options: RoomOptions) -> RoomRunner | None:
        if not self.quotas.has_space:
            return None
        code = self.free_code(tournament)
        return self.open(Room.open(secrets.token_hex(8), code, options, [], self.context.timing), None)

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
            gone = [each for each in head.players if each in recovered.gone_elsewhere or each in self.places]
        if isinstance(head, Tournament):
            for player in gone:
                head.leave(player)
            owner = self.tournaments.get(head.code) or self.open_tournament(head, None)
            owner.restart(head, recovered.scores, [self._restart(room) for room in recovered.games])
            self._index(owner, tournament_entry(head))
            owner.resume()
            return
        runner = self._restart(head)
        if gone:
            head.remove(gone, None, self.context.now())
        for edit in recovered.edits:
            head.apply_edit(edit, self.context.now())
        self._index(runner, entry_of(head) or EMPTY_ENTRY)
        runner.resume()

    def _restart(self, room: Room) -> RoomRunner:
        room.recover(self.context.timing, self.context.now())
        runner = self.rooms.get(room.code) or self.open(room, None)
        runner.restart(room)
        return runner

    def _index(self, runner: Runner, entry: DirectoryEntry | None) -> None:
        """Take note of what a runner has committed, and connect those who have got a place in it."""
        for player in runner.entry.players:
            if self.places.get(player) is runner:
                del self.places[player]
        self.directory.update(runner.code, runner.entry, entry or EMPTY_ENTRY)
        runner.entry = entry or EMPTY_ENTRY
        if isinstance(runner, RoomRunner):
            self._count(runner, is_open=entry is not None)
        if not entry:
            self.quotas.release(runner.code)
            self.rooms.pop(runner.code, None)
            self.tournaments.pop(runner.code, None)
            return
        self.places.update(dict.fromkeys(entry.players, runner))
        for client in filter(None, map(self.online.get, entry.players)):
            was_watching = (
                client.room is runner and client.room and client in client.room.connections.watchers
            )
            if client.welcomed and (was_watching or not (client.room or client.tournament)):
                runner.attach(client)

    def _count(self, runner: RoomRunner, is_open: bool) -> None:
        room = runner.room
        if is_open and room.dormant_since:
            self.quotas.release(room.code)
            self.dormant.add(runner, room.dormant_since)
            return
        self.dormant.discard(runner)
        if is_open:
            self.quotas.count(room)
        if is_open and room.needs_a_watcher:
            self.admit_watcher(runner, partial(_watcher_needed_by, runner), lambda now: None)

    def admit_watcher(
        self,
        runner: RoomRunner,
        choose: Callable[[], Listener | None],
        then: Action,
        asker: Client | None = None,
    ) -> asyncio.Future[None]:
        """Give any watcher that `choose` returns a place in the room, and call `then`, in one change."""
        watcher: Listener | None = None

        async def prepare() -> None:
            nonlocal watcher
            if watcher := choose():
                self.promised.add(watcher.person.id)
                await self.directory.claim(runner.code, watcher.person.id)

        def act(now: int) -> None:
            if watcher:
                runner.room.admit(watcher.person)
            then(now)

        def finish(result: asyncio.Future[None]) -> None:
            if watcher:
                self.promised.discard(watcher.person.id)
                if not (asker or result.cancelled()) and isinstance(result.exception(), AlreadySeated):
                    # They have a place on another node, and can't keep this room open.
                    runner.connections.send_away(watcher, "closed")

        result = runner.submit(act, asker, prepare=prepare)
        result.add_done_callback(finish)
        return result

    def suspend(self) -> None:
        """Stop every room until it has been loaded again."""
        if not self.suspended:
            self.suspended = True
            self.commits.forget()
            for runner in *self.rooms.values(), *self.tournaments.values():
                runner.suspend()

    def reload(self, stored: list[Recovered]) -> None:
        """Go on from what the database holds, after a start or an outage."""
        self.suspend()
        self.suspended = False
        codes = {part.code for each in stored for part in (each.head, *each.games)}
        for runner in *self.rooms.values(), *self.tournaments.values():
            if runner.code not in codes:
                runner.close()
                self._index(runner, None)
        for recovered in stored:
            self.load(recovered)

    def abandon(self) -> None:
        """Let go of rooms that are another node's now."""
        self.suspend()
        for runner in *self.rooms.values(), *self.tournaments.values():
            self.let_go(runner)

    def let_go(self, runner: Runner) -> None:
        """Stop running something that is not over. Its clients reconnect, and are sent to its next node."""
        for listener in runner.listeners():
            listener.dismiss()
        runner.has_moved = True
        runner.close()
        self._index(runner, None)


def _watcher_needed_by(runner: RoomRunner) -> Listener | None:
    return runner.connections.first_person_watching() if runner.room.needs_a_watcher else None
