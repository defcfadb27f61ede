"""Running one room: its timer, its saves, and telling those who are in it."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.commit_gate import CommitGate
from gridhall_server.hosting.connections import RoomConnections
from gridhall_server.hosting.directory import NO_ENTRY, entry_of
from gridhall_server.limits import AddressUsage
from gridhall_server.rooms.describe import describe
from gridhall_server.rooms.effects import Effects, collect_effects, ordinary_tick
from gridhall_server.rooms.journal import JournalPart, Keyframe
from gridhall_server.rooms.permissions import allowed
from gridhall_server.rooms.room import Room
from gridhall_server.scheduler import Job
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import DirectoryEntry
from gridhall_server.store.store import Unavailable
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest

if TYPE_CHECKING:
    from gridhall_server.hosting.registry import Registry

log = logging.getLogger(__name__)

# Ticks stop rather than run further than this ahead of the database.
MAX_UNSAVED_MS = 950
# A commit that takes longer than this is not counted against anybody's clock.
SLOW_COMMIT_MS = 250


class RoomRunner(Job):
    """Every change to a room goes through its runner, which saves the effects and then shows them."""

    __slots__ = (
        "_asker", "_context", "_held_at", "_last_address", "_pieces", "_presence_changed", "_registry",
        "_saving_since", "_stored_entry", "_unsaved_since", "_was_stopped", "connections", "entry", "gate",
        "room",
    )  # fmt: skip

    def __init__(self, room: Room, registry: "Registry") -> None:
        super().__init__()
        self.gate: CommitGate[Effects] = CommitGate()
        self.connections = RoomConnections(registry.context.scheduler, self.update_presence, self._allowed)
        # As last committed.
        self.entry = NO_ENTRY
        self._last_address: AddressUsage | None = None
        self._registry = registry
        self._context = registry.context
        self.restart(room)

    def restart(self, room: Room) -> None:
        """Run `room` from now on, forgetting all that was not saved."""
        self.room = room
        self.gate.reset("open")
        # The saved room may have other seats. The next announcement sets them again.
        for client in self.connections.members.values():
            client.seat = None
        self._asker: Client | None = None
        self._held_at = 0
        self._stored_entry: DirectoryEntry | None = None
        self._presence_changed = False
        # Whether a deadline or a chore was skipped, so that the next commit must schedule the room again.
        self._was_stopped = False
        self._pieces: list[JournalPart | Keyframe] = []
        # When the oldest unsaved tick was sent: of those that wait for a commit, and of those in one.
        self._unsaved_since: int | None = None
        self._saving_since: int | None = None

    async def ready(self) -> None:
        """Wait until the room may be changed. Raises Unavailable."""
        await self.gate.settled()
        if not self._is_open():
            raise Unavailable

    async def claim(self, client: Client) -> None:
        """Reserve this open room as the client's only one. It stays as it is meanwhile. Raises a Refusal."""
        self._check_not_closed()
        self._stored_entry = None
        await self.gate.keep_during(
            self._registry.directory.claim(self.room.code, client.person.id), self._go_on
        )

    def change(self, action: Callable[[int], object], asker: Client | None = None) -> None:
        """Call `action` with the time, and carry out its effects. Raises a Refusal.

        The gate must be settled. The asker is told if the change can't be saved.
        """
        if not (self.gate.state == "open" and self._registry.holds_lease()):
            raise Unavailable
        self._check_not_closed()
        self._run(action, self._context.scheduler.clock(), asker)

    def queue_move(self, client: Client, request: MoveRequest) -> bool:
        """Take the fast path for a move that has no effects before the next tick, and say if this was one."""
        round, seat = self.room.round, client.seat
        if seat is None or self.room.closed or not (round and round.only_queues(request) and self._is_open()):
            return False
        now = self._context.scheduler.clock()
        try:
            if late := round.move(seat, request, now):
                client.tell(late)
        except Refusal as refusal:
            client.refuse(refusal)
        except Exception:
            self._fail(now)
        return True

    def attach(self, client: Client) -> None:
        """Connect a player to the place that they have in the room."""
        client.room, self._last_address = self, client.address
        self.connections.add_member(client)
        client.channel.ping()

    def update_presence(self) -> None:
        """Tell the room who is connected, as soon as its gate is open."""
        self._presence_changed = True
        self._go_on()

    def wake(self, now: int) -> None:
        """Do what is due."""
        if not self._may_advance(now):
            return
        room = self.room
        try:
            snapshot = ordinary_tick(room, now)
        except Exception:
            self._fail(now)
            return
        if snapshot and room.round:
            self.connections.show_tick(snapshot)
            self._save_within_a_second(now)
            self._context.scheduler.wake_at(self, room.round.due)
        else:
            self._run(room.advance, now)

    def work(self, now: int) -> None:
        """Make an AI's move, or a tick that runs in spare time."""
        room = self.room
        if self._may_advance(now) and not room.closed and room.round and room.round.has_work(now):
            self._run(room.round.work, now)

    def take_save(self) -> Save:
        """Return the room for a commit."""
        room = self.room
        save = Save(room.code, None if room.closed else encode(room), self._pieces)
        if held := self.gate.begin_commit():
            save.finished = held.finished
            if held.room and not room.tournament and (entry := entry_of(room)) != self._stored_entry:
                save.entry = self._stored_entry = entry
        self._pieces, self._saving_since, self._unsaved_since = [], self._unsaved_since, None
        return save

    def saved(self) -> None:
        """Show what waited for the commit, and go on if the room had stopped for it."""
        self._saving_since = None
        if (self.gate.state == "open" and not self._was_stopped) or not self._registry.holds_lease():
            return
        if effects := self.gate.end_commit():
            self._asker = None
            if (waited := self._context.now() - self._held_at) > SLOW_COMMIT_MS:
                self.room.postpone(waited)
            if effects.room or self.room.closed:
                self._registry.index(self, entry_of(self.room))
            self.connections.show(effects)
            if self.room.closed:
                self.connections.close()
            if owner := self._registry.tournaments.get(self.room.tournament or ""):
                owner.games.committed(self, effects.finished)
        self._go_on()

    def suspend(self) -> None:
        """Stop, and say so: as an error to those whose move or ticks are lost, and as news to the rest."""
        loses_ticks = self.room.in_play and self.room.options.info.real_time
        self.connections.flush()
        self.gate.reset("suspended")
        self._context.scheduler.wake_at(self, None)
        refusal = Unavailable()
        for client in self.connections:
            is_player = client not in self.connections.watchers
            if client is self._asker or (is_player and loses_ticks):
                client.refuse(refusal)
            else:
                client.tell(events.Notice(refusal.code, refusal.message))
            if is_player and client.person.id not in self.entry.players:
                self.connections.remove(client)
        self.gate.wake_waiters()

    def _allowed(self, player: str) -> list[str]:
        return allowed(self.room, player)

    def _apply_presence(self, now: int) -> None:
        self.room.set_presence(
            {player: each.person for player, each in self.connections.members.items()}, now
        )
        if not self.room.changed:
            self.connections.refresh(lambda: describe(self.room, now))

    def _go_on(self) -> None:
        now = self._context.now()
        if not self._is_open():
            return
        self._was_stopped = False
        self.gate.wake_waiters()
        if self._presence_changed and not self.room.closed:
            self._presence_changed = False
            self._run(self._apply_presence, now)
        else:
            self._schedule(now)
        # A due tick goes before the waiting requests, or a stream of them could keep the gate shut.
        if self.wake_time is not None and self.wake_time <= now:
            self.wake(now)

    def _is_open(self) -> bool:
        return self.gate.state == "open" and self._registry.holds_lease()

    def _check_not_closed(self) -> None:
        # A crowd of watchers is sent away in spare time, and may ask for something until then.
        if self.room.closed:
            raise Refusal("no_such_room", "That room has closed.")

    def _may_advance(self, now: int) -> bool:
        """Say whether time may pass in the room. If not, the next commit sets its timer again."""
        oldest = self._unsaved_since if self._saving_since is None else self._saving_since
        is_saved_enough = oldest is None or now - oldest < MAX_UNSAVED_MS
        if is_saved_enough and self.gate.state == "open" and self._registry.holds_lease():
            return True
        self._was_stopped = True
        return False

    def _run(self, action: Callable[[int], object], now: int, asker: Client | None = None) -> None:
        try:
            action(now)
            effects = collect_effects(self.room, now)
        except Refusal:
            raise
        except Exception:
            self._fail(now)
            return
        if effects:
            if effects.pieces or effects.finished:
                self._pieces += effects.pieces
                self._count_storage(effects.stored_bytes, now)
            if effects.save:
                self._save_first(effects, asker, now)
                return
            self.connections.show(effects)
            self._save_within_a_second(now)
        self._schedule(now)

    def _fail(self, now: int) -> None:
        log.exception("Room %s failed, and was closed", self.room.id)
        self.room.closed = True
        if self.room.tournament:
            self.connections.remove_members()
        self._save_first(Effects(save=True), None, now)

    def _save_first(self, effects: Effects, asker: Client | None, now: int) -> None:
        self._asker, self._held_at = asker, now
        self.gate.hold(effects)
        self._registry.commits.save_now(self)

    def _save_within_a_second(self, now: int) -> None:
        if self._unsaved_since is None:
            self._unsaved_since = now
            self._registry.commits.save_later(self, now)

    def _count_storage(self, size: int, now: int) -> None:
        addresses = {client.address for client in self.connections.members.values()}
        for address in filter(None, addresses or [self._last_address]):
            address.stored_bytes.add(size, now)

    def _schedule(self, now: int) -> None:
        deadline, has_work = self.room.next_step(now)
        if deadline != self.wake_time:
            self._context.scheduler.wake_at(self, deadline)
        if has_work:
            self._context.scheduler.add_chore(self)
