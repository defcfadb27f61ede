"""Running one room: its timer, its effects, and its ticks, which alone are shown before they are saved."""

import logging
from collections import Counter
from collections.abc import Callable
from functools import partial

from gridhall_server.hosting.connections import RoomConnections
from gridhall_server.hosting.directory import entry_of
from gridhall_server.hosting.listener import Listener
from gridhall_server.hosting.runner import Action, Host, Runner, charged_to
from gridhall_server.rooms.describe import describe
from gridhall_server.rooms.effects import Effects, collect_effects
from gridhall_server.rooms.journal import FinishedRound, JournalPart, Keyframe
from gridhall_server.rooms.permissions import allowed
from gridhall_server.rooms.presence import set_presence
from gridhall_server.rooms.room import Room
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import DirectoryEntry
from gridhall_server.store.store import Unavailable
from gridhall_server.store.tables import wall_ms
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest

log = logging.getLogger(__name__)

# Ticks stop rather than run further than this ahead of the database.
MAX_UNSAVED_MS = 950
# A commit that takes longer than this is not counted against anybody's clock.
SLOW_COMMIT_MS = 250


class RoomRunner(Runner):
    """`on_commit` is for the tournament that the room is a game of."""

    __slots__ = (
        "_held", "_held_at", "_is_node", "_last_member", "_pieces", "_presence_cause", "_presence_changed",
        "_saving_since", "_scheduler", "_unsaved_since", "connections", "on_commit", "room",
    )  # fmt: skip

    def __init__(self, room: Room, host: Host) -> None:
        super().__init__(room.code, host)
        self._scheduler, self._is_node = host.context.scheduler, host.context.store.is_node
        self.connections = RoomConnections(
            self._scheduler, self.update_presence, lambda players: allowed(self.room, players)
        )
        self.on_commit: Callable[[RoomRunner, FinishedRound | None], None] | None = None
        self._last_member: Listener | None = None
        self._presence_cause: Listener | None = None
        self._reset(room)

    def restart(self, room: Room) -> None:
        """Take `room` in place of all that was not saved. Nothing happens until `resume`."""
        self._restart()
        self._reset(room)
        self._presence_changed = True

    def _reset(self, room: Room) -> None:
        self.room = room
        # The effects that wait for a commit, and since when.
        self._held: Effects | None = None
        self._held_at = 0
        self._presence_changed = False
        self._pieces: list[JournalPart | Keyframe] = []
        # When the oldest unsaved tick was sent: of those that wait for a commit, and of those in one.
        self._unsaved_since: int | None = None
        self._saving_since: int | None = None

    def queue_move(self, listener: Listener, request: MoveRequest) -> bool:
        """Give a real-time round a move of one of its players, and say whether this was one.

        Such a move is no change: it waits for the next tick, and is shown and saved with that.
        """
        round = self.room.round
        if not round or (seat := round.seat_for(listener.person.id, request)) is None:
            return False
        # In an outage the player has been told once, and is not told again for each key.
        if self._gate != "suspended":
            now, due = self._scheduler.clock(), round.due
            try:
                if late := round.move(seat, request, now):
                    listener.tell(late)
            except Exception as error:
                # As a change, the bug closes the room.
                self.submit(partial(_raise, error))
            if round.due != due:
                self._drain_queue()
        return True

    def listeners(self) -> list[Listener]:
        """Return the members who are connected, and the watchers."""
        return [*self.connections.members.values(), *self.connections.watchers]

    def attach(self, listener: Listener) -> None:
        """Connect a player to the place that they have in the room."""
        listener.room, self._last_member = self, listener
        self.connections.add_member(listener)
        listener.channel.ping()
        self.update_presence(listener)

    def update_presence(self, cause: Listener | None = None) -> None:
        """Tell the room who is connected, before its next change. `cause` came, went or was renamed."""
        self._presence_changed, self._presence_cause = True, self._presence_cause or cause
        self._drain_queue()

    def wake(self, now: int) -> None:
        """Do what is due."""
        if self._may_advance(now):
            self._run(self.room.advance, now)

    def work(self, now: int) -> None:
        """Make an AI's move, or a tick that runs in spare time."""
        room = self.room
        if self._may_advance(now) and not room.closed and room.round and room.round.has_work(now):
            self._run(room.round.work, now)

    def saved(self) -> None:
        """Go on, also if the ticks had stopped for this commit."""
        self._saving_since = None
        if self._gate != "open" or self.wake_time is None:
            super().saved()

    def suspend(self) -> None:
        """Stop, and say so: as an error to those whose request or ticks are lost, and as news to the rest."""
        loses_ticks = self.room.in_play and self.room.options.info.real_time
        askers, refusal = {change.asker for change in self._changes()}, Unavailable()
        super().suspend()
        for listener in (each for each in self.listeners() if each not in askers):
            if loses_ticks and listener not in self.connections.watchers:
                listener.refuse(refusal)
            else:
                listener.tell(events.Notice(refusal.code, refusal.message))
        if self.room.tournament:
            # The tournament seats them again, if this game was saved.
            self.connections.remove_members()

    def close(self) -> None:
        """Stop for good, and send everybody away."""
        super().suspend()
        self.connections.close()

    def _perform(self, action: Action, now: int) -> None:
        if not self._run(action, now):
            raise Refusal("unavailable", "The server could not do that, and has closed the room.")

    def _make_save(self) -> Save:
        if self._held and self._held.room:
            self.room.dormant_since = (self.room.dormant_since or wall_ms()) if self.room.is_dormant else None
        # Saving only the round would gain about 1%, and need a second stored format.
        save = Save(self.code, None if self.room.closed else encode(self.room), self._pieces)
        save.finished = self._held.finished if self._held else None
        self._pieces, self._saving_since, self._unsaved_since = [], self._unsaved_since, None
        return save

    def _make_entry(self) -> DirectoryEntry | None:
        is_same = self._held and not (self._held.room or self.room.closed)
        return self.entry if is_same else entry_of(self.room)

    def _show_saved(self) -> None:
        effects, self._held = self._held or Effects(), None
        if (waited := self._scheduler.clock() - self._held_at) > SLOW_COMMIT_MS:
            self.room.postpone(waited)
        self.connections.show(effects)
        if self.room.closed:
            self.connections.close()
        elif effects.room:
            # A round may have begun.
            for player, each in self.connections.members.items():
                self.room.set_round_trip(player, each.round_trip_ms)
        if self.on_commit:
            self.on_commit(self, effects.finished)

    def _do_own_work(self) -> None:
        now = self._scheduler.clock()
        if self._presence_changed:
            cause, self._presence_cause, self._presence_changed = self._presence_cause, None, False
            with charged_to(cause):
                self._run(self._apply_presence, now)
            self._payer = None if self._is_saved() else cause
        else:
            self._schedule(now)
        # A due tick goes first, or a stream of requests could hold it up for ever.
        if self.wake_time is not None and self.wake_time <= now:
            self.wake(now)

    def _apply_presence(self, now: int) -> None:
        if self.room.closed:
            return
        present = {player: each.person for player, each in self.connections.members.items()}
        set_presence(self.room, present, self.connections.first_person_watching() is not None, now)
        if not self.room.changed:
            self.connections.refresh(lambda: describe(self.room, now))

    def _may_advance(self, now: int) -> bool:
        """Say whether time may pass in the room. If not, the next commit sets its timer again."""
        oldest = self._unsaved_since if self._saving_since is None else self._saving_since
        if self._gate == "open" and (oldest is None or now - oldest < MAX_UNSAVED_MS):
            return not self._is_node or self._host.commits.holds_lease()
        self._scheduler.wake_at(self, None)
        return False

    def _run(self, action: Action, now: int) -> bool:
        """Call the action and carry out its effects. Returns False if a bug has closed the room."""
        try:
            action(now)
            effects = collect_effects(self.room, now)
        except Refusal:
            raise
        except Exception:
            log.exception("Room %s failed, and was closed", self.room.id)
            self.room.closed = True
            if self.room.tournament:
                self.connections.remove_members()
            self._hold(Effects(save=True), now)
            return False
        if effects:
            if effects.pieces or effects.finished:
                self._keep_pieces(effects)
            if effects.save:
                self._hold(effects, now)
                return True
            self.connections.show(effects)
            if self._unsaved_since is None:
                self._unsaved_since = now
                self._host.commits.save_later(self, now)
        self._schedule(now)
        return True

    def _hold(self, effects: Effects, now: int) -> None:
        self._held, self._held_at = effects, now
        self._save_first()

    def _keep_pieces(self, effects: Effects) -> None:
        self._pieces += effects.pieces
        room, members = self.room, list(self.connections.members.values())
        payers = members or list(filter(None, [self._last_member]))
        neighbours = Counter(each.address for each in payers)
        for each in payers:
            part = effects.stored_bytes / neighbours[each.address]
            each.address.stored_bytes.add(room.tournament or each.user, part)
        room.is_over_quota = bool(members) and all(m.address.stored_bytes.refusal(m.user) for m in members)

    def _schedule(self, now: int) -> None:
        deadline, has_work = self.room.next_step(now)
        self._scheduler.wake_at(self, deadline)
        if has_work:
            self._scheduler.add_chore(self)


def _raise(error: Exception, now: int) -> None:
    raise error
