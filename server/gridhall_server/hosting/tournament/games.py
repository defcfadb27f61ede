"""A tournament's games: seating the free entrants, counting results, and closing the rooms."""

import itertools
import secrets
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.runner import RoomRunner
from gridhall_server.rooms.journal import FinishedRound
from gridhall_server.rooms.room import Room
from gridhall_server.tournaments.pairing import Pairing, arena_pairs, league_pairs
from gridhall_server.tournaments.scoring import Scores
from gridhall_shared.errors import Refusal
from gridhall_shared.events import BreakReason

if TYPE_CHECKING:
    from gridhall_server.hosting.registry import Registry
    from gridhall_server.hosting.tournament.runner import TournamentRunner

# How long a result stays on view. Two bots in a league need no time for it.
RESULT_MS = 3000
PAIRS_AT_ONCE = 2


class Games:
    """`free` has since when each entrant waits for a game, in order. `room_codes` has the others' rooms."""

    def __init__(self, owner: "TournamentRunner", registry: "Registry", scores: Scores) -> None:
        self.scores = scores
        self.free: dict[str, int] = {}
        self.room_codes: dict[str, str] = {}
        self.rooms: dict[str, RoomRunner] = {}
        # Whether anything has happened since the free entrants were last found to have no game.
        self.may_pair = True
        self._owner = owner
        self._registry = registry
        # When each room that shows a result is closed, and what waits for a room's gate to open.
        self._closing: dict[str, int] = {}
        self._pending: list[tuple[str, Callable[[Room, int], None]]] = []
        self._breaks_due: dict[str, BreakReason] = {}
        # Those who have left the tournament, and whose room has yet to commit that.
        self._leaving: set[str] = set()

    @property
    def room_count(self) -> int:
        """The number of games in play, or whose result is on view."""
        return len(self.rooms)

    def adopt(self, runner: RoomRunner) -> None:
        """Take charge of a game's room, new or restored."""
        room = runner.room
        self.rooms[room.code] = runner
        self.room_codes |= dict.fromkeys(room.players, room.code)
        for player in room.players:
            self.update(player)
            if not self._owner.tournament.is_entered(player):
                # The server stopped between the tournament's commit and the room's.
                self.take_out(player)
            elif client := self._owner.announcer.connected.get(player):
                self.attach(client, update=False)
        if room.phase == "over":
            self._closing[room.code] = self._registry.context.now() + RESULT_MS

    def room_of(self, player: str) -> RoomRunner | None:
        """Return an entrant's room, unless they are on their way out of it."""
        runner = self.rooms.get(self.room_codes.get(player, ""))
        return runner if runner and player in runner.room.players and player not in self._leaving else None

    def attach(self, client: Client, update: bool = True) -> None:
        """Connect an entrant to their game, if they are in one."""
        runner = self.room_of(client.person.id)
        if runner and not client.room and self._owner.tournament.is_entered(client.person.id):
            runner.attach(client)
            if update:
                runner.update_presence()

    def update(self, player: str) -> None:
        """Work out again whether an entrant is free."""
        tournament = self._owner.tournament
        entry, is_playing = tournament.entries.get(player), player in self.room_codes
        is_here = (
            entry and not (entry.withdrawn or entry.on_break) and player in self._owner.announcer.connected
        )
        if is_here and not is_playing:
            self.free.setdefault(player, self._registry.context.now())
        else:
            self.free.pop(player, None)
        self.may_pair = True
        # Whoever goes after the last game has begun has missed none.
        if entry and tournament.rounds and not tournament.ending:
            is_absent = entry.withdrawn or not (is_here or is_playing)
            if is_absent == (entry.absent_since is None):
                entry.absent_since = self.scores.games if is_absent else None
                self._owner.has_unsaved_details = True

    def update_all(self) -> None:
        """Work out again who is free and what they are called, after a change to the tournament."""
        tournament = self._owner.tournament
        for player in [*self.free, *tournament.entries]:
            self.update(player)
        for code, runner in self.rooms.items():
            people = runner.room.round.players if runner.room.round else []
            if any(each.name != tournament.shown(each.id).name for each in people):
                self._pending.append((code, self._update_names))

    def _update_names(self, room: Room, now: int) -> None:
        for each in room.round.players if room.round else []:
            room.rename(each.id, self._owner.tournament.shown(each.id).name)

    def _change_room(self, player: str, action: Callable[[Room, int], None]) -> None:
        """Do something to a player's room, if they have one, as soon as its gate is open."""
        if code := self.room_codes.get(player):
            self._pending.append((code, action))

    def take_out(self, player: str) -> None:
        """Take somebody who has left the tournament out of their room. They forfeit a game in play."""
        if player in self.room_codes:
            self._leaving.add(player)
            self._change_room(player, lambda room, now: room.remove([player], None, now))

    def break_off(self, code: str | None = None) -> None:
        """End one game, or all that are in play, with no result."""
        self._closing |= dict.fromkeys([code] if code else self.rooms, 0)

    def committed(self, runner: RoomRunner, finished: FinishedRound | None) -> None:
        """Take note of what a game's room has committed."""
        room, now = runner.room, self._registry.context.now()
        if finished:
            self._count(finished)
            is_for_bots = self._owner.tournament.rounds and all(each.bot for each in finished.players)
            self._closing.setdefault(room.code, now if is_for_bots else now + RESULT_MS)
        if room.closed:
            self.rooms.pop(room.code, None)
            self._closing.pop(room.code, None)
        for person in room.round.players if room.round else []:
            is_out = room.closed or person.id not in room.players
            if is_out and self.room_codes.get(person.id) == room.code:
                del self.room_codes[person.id]
                self._leaving.discard(person.id)
                self.update(person.id)
        self._owner.announcer.note_change()
        self._registry.context.scheduler.add_chore(self._owner)

    def tidy_up(self, now: int) -> bool:
        """Change and close the rooms for which that is due. Returns whether the tournament has changed."""
        pending, self._pending = self._pending, []
        for code, action in pending:
            if (runner := self.rooms.get(code)) and not _try_change(runner, action):
                self._pending.append((code, action))
        for runner in [self.rooms[code] for code, due in self._closing.items() if due <= now]:
            if runner.gate.state == "open":
                runner.connections.remove_members()
                runner.change(runner.room.close)
        due, self._breaks_due = self._breaks_due, {}
        for player, reason in due.items():
            self._owner.tournament.set_break(player, True, reason)
        return bool(due)

    def pair_some(self, now: int) -> bool:
        """Begin a few games, and say whether there may be more to begin."""
        tournament = self._owner.tournament
        if not self.may_pair or tournament.phase != "running" or tournament.paused or tournament.ending:
            return False
        if not self._registry.quotas.has_space:
            return False
        if tournament.rounds:
            possible = league_pairs(self.free, self.scores, tournament.rounds)
        else:
            possible = arena_pairs(self.free, self.room_codes, self.scores, now)
        pairs = list(itertools.islice(possible, PAIRS_AT_ONCE))
        for pair in pairs:
            self._begin(pair)
        has_more = len(pairs) == PAIRS_AT_ONCE
        # In an arena, time alone gives any two free entrants a game.
        self.may_pair = has_more or (not tournament.rounds and len(self.free) > 1)
        return has_more

    def _begin(self, pair: Pairing) -> None:
        tournament, registry = self._owner.tournament, self._registry
        options = replace(tournament.options, secret=secrets.token_hex(16))
        room = Room.open(
            secrets.token_hex(8), registry.free_code(tournament.code), options, [], registry.timing
        )
        room.tournament, room.public, room.friendly = tournament.code, tournament.public, pair.is_friendly
        runner = registry.open(room, opener=None)

        def seat_both(now: int) -> None:
            for player in pair.first, pair.second:
                room.join(tournament.shown(player), now)
            self.adopt(runner)

        runner.change(seat_both)
        self._owner.announcer.note_change()

    def _count(self, finished: FinishedRound) -> None:
        winner = finished.outcome.winner
        if not finished.outcome.is_void:
            first, second = finished.players
            self.scores.add_game(first.player, second.player, winner, finished.friendly)
        if finished.outcome.reason not in ("resigned", "left"):
            # Somebody who loses or draws without a move has walked away, and would do so in every game.
            for each in finished.players:
                is_idle = not each.bot and each.seat != winner and each.seat not in finished.moved
                if is_idle and each.player in self._owner.announcer.connected:
                    self._breaks_due[each.player] = "idle"
        for client in filter(
            None, (self._owner.announcer.connected.get(each.player) for each in finished.players)
        ):
            try:
                client.address.check_storage(self._registry.context.now())
            except Refusal as refusal:
                client.refuse(refusal)
                self._breaks_due[client.person.id] = "storage"


def _try_change(runner: RoomRunner, action: Callable[[Room, int], None]) -> bool:
    if is_open := runner.gate.state == "open":
        runner.change(lambda now: action(runner.room, now))
    return is_open
