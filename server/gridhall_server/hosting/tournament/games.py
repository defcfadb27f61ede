"""A tournament's games: seating the free entrants, counting results, and closing the rooms."""

import itertools
import secrets
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from gridhall_server.hosting.context import Context
from gridhall_server.hosting.listener import Listener
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.tournament.announcer import Announcer
from gridhall_server.limits import AddressUsage
from gridhall_server.rooms.journal import FinishedRound
from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.people import Person
from gridhall_server.tournaments.pairing import Pairing, arena_pairs, league_pairs
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.tournaments import FINAL_GAMES

# How long a result stays on view. Two bots in a league need no time for it, unless it is paced.
RESULT_MS = 3000
PAIRS_AT_ONCE = 2
# How long the games of an address wait when no more of them can be stored, before that is tried again.
STORAGE_WAIT_MS = 60_000
STORAGE_NOTICE = (
    "{} paused: the server's limit on stored games has been reached. "
    "Play goes on by itself as the limit is earned back."
)

# Opens a room for the tournament with this code, unless the server is full.
OpenGame = Callable[[str, RoomOptions], RoomRunner | None]


class Games:
    """`free` has since when each entrant waits for a game, in order. `playing` has the others' rooms."""

    def __init__(
        self,
        tournament: Tournament,
        scores: Scores,
        announcer: Announcer,
        context: Context,
        open_game: OpenGame,
        on_change: Callable[[], None],
    ) -> None:
        self.scores = scores
        self.free: dict[str, int] = {}
        self.playing: dict[str, RoomRunner] = {}
        # The games in play, and those whose result is on view.
        self.rooms: dict[str, RoomRunner] = {}
        # False once the free entrants have been found to have no game, until something happens.
        self.may_pair = True
        # Why games wait that could begin, as a sentence.
        self.notice: str | None = None
        self._tournament = tournament
        self._announcer = announcer
        self._now = context.now
        self._open_game = open_game
        self._on_change = on_change
        # When each room that shows a result is closed.
        self._closing: dict[RoomRunner, int] = {}
        self._idlers: set[str] = set()
        self._out_of_storage: dict[AddressUsage, int] = {}
        # Those who have left the tournament, and whose room has yet to commit that.
        self._leaving: set[str] = set()

    def adopt(self, runner: RoomRunner) -> None:
        """Take charge of a game's room, new or restored."""
        self.rooms[runner.code], runner.on_commit = runner, self._committed
        self.playing |= dict.fromkeys(runner.room.players, runner)
        for player in runner.room.players:
            self.update(player)
            if not self._tournament.is_entered(player):
                # The server stopped between the tournament's commit and the room's.
                self.take_out(player)
            elif listener := self._announcer.connected.get(player):
                self.attach(listener)
        if runner.room.phase == "over":
            self._closing[runner] = self._now() + RESULT_MS

    def room_of(self, player: str) -> RoomRunner | None:
        """Return an entrant's room, unless they are on their way out of it."""
        runner = self.playing.get(player)
        return runner if runner and player in runner.room.players and player not in self._leaving else None

    def by_rank(self) -> list[RoomRunner]:
        """Return the rooms, that of the best-ranked player first."""
        ranked = (self.playing.get(line.player) for line in self._announcer.standings)
        return list(dict.fromkeys([*filter(None, ranked), *self.rooms.values()]))

    def attach(self, listener: Listener) -> None:
        """Connect an entrant to their game, if they are in one."""
        runner = self.room_of(listener.person.id)
        if runner and not listener.room and self._tournament.is_entered(listener.person.id):
            runner.attach(listener)

    def update(self, player: str) -> None:
        """Work out again whether an entrant is free, or absent."""
        tournament = self._tournament
        entry, is_playing = tournament.entries.get(player), player in self.playing
        is_here = entry and not (entry.withdrawn or entry.on_break) and player in self._announcer.connected
        if is_here and not is_playing:
            self.free.setdefault(player, self._now())
        else:
            self.free.pop(player, None)
        self.may_pair = True
        # Whoever goes after the last game has begun has missed none.
        if entry and tournament.rounds and not tournament.ending:
            is_absent = entry.withdrawn or not (is_here or is_playing)
            if is_absent == (entry.absent_since is None):
                entry.absent_since = self.scores.games if is_absent else None

    def update_all(self) -> None:
        """Work out again who is free and what they are called, after a change to the tournament."""
        for player in [*self.free, *self._tournament.entries]:
            self.update(player)
        for runner in self.rooms.values():
            for each in _players_of(runner):
                if (name := self._tournament.shown(each.id).name) != each.name:
                    runner.submit(partial(_rename, runner, each.id, name))

    def take_out(self, player: str) -> None:
        """Take somebody who has left the tournament out of their room. They forfeit a game in play."""
        if runner := self.playing.get(player):
            self._leaving.add(player)
            if listener := runner.connections.members.get(player):
                runner.connections.remove(listener)
            runner.submit(lambda now: runner.room.remove([player], None, now))

    def break_off(self, runner: RoomRunner | None = None) -> None:
        """End one game, or all that are in play, with no result."""
        self._closing |= dict.fromkeys([runner] if runner else self.rooms.values(), 0)
        self._on_change()

    def tidy_up(self, now: int) -> bool:
        """Close the rooms and begin the breaks that are due. Returns whether the tournament has changed."""
        for runner in [runner for runner, due in self._closing.items() if due <= now]:
            del self._closing[runner]
            runner.submit(partial(_close, runner))
        idlers, self._idlers = self._idlers, set()
        for player in idlers:
            self._tournament.set_break(player, True, "idle")
        return bool(idlers)

    def pair_some(self, now: int) -> bool:
        """Begin a few games, and say whether there may be more to begin."""
        tournament = self._tournament
        if tournament.phase != "running" or tournament.paused or tournament.ending:
            self._set_notice(None)
            return False
        if not self.may_pair:
            return False
        free = self._with_storage(now)
        if final := tournament.final:
            finalists = [player for player in tournament.yet_to_play(self.scores) if player in free]
            possible = league_pairs(finalists, self.scores, final.before.games + FINAL_GAMES)
        elif tournament.rounds:
            possible = league_pairs(free, self.scores, tournament.rounds)
        else:
            possible = arena_pairs(free, self.playing, self.scores, now)
        pairs = list(itertools.islice(possible, PAIRS_AT_ONCE))
        if not all(map(self._begin, pairs)):
            return False
        has_more = len(pairs) == PAIRS_AT_ONCE
        # In an arena, time alone gives any two free entrants a game.
        self.may_pair = has_more or bool(self.notice) or (not tournament.rounds and len(self.free) > 1)
        return has_more

    def _with_storage(self, now: int) -> dict[str, int]:
        """Return the free entrants whose games can be stored, and tell everybody if some can't."""
        tournament, connected = self._tournament, self._announcer.connected
        addresses = {player: connected[player].address for player in self.free}
        waiting = {address: until for address, until in self._out_of_storage.items() if until > now}
        for address in set(addresses.values()) - waiting.keys():
            if refusal := address.stored_bytes.refusal(tournament.code):
                address.report(refusal.limit, f"tournament {tournament.name!r}")
                waiting[address] = now + STORAGE_WAIT_MS
        self._out_of_storage = waiting
        free = {player: since for player, since in self.free.items() if addresses[player] not in waiting}
        what = "Some entrants' games are" if free or self._is_anybody_else_playing() else "The games are"
        self._set_notice(STORAGE_NOTICE.format(what) if len(free) < len(self.free) else None)
        return free

    def _is_anybody_else_playing(self) -> bool:
        listeners = filter(None, map(self._announcer.connected.get, self.playing))
        return any(each.address not in self._out_of_storage for each in listeners)

    def _set_notice(self, notice: str | None) -> None:
        if notice != self.notice:
            self.notice = notice
            self._announcer.note_change()

    def _begin(self, pair: Pairing) -> bool:
        tournament = self._tournament
        options = replace(tournament.options, secret=secrets.token_hex(16))
        if not (runner := self._open_game(tournament.code, options)):
            return False
        room = runner.room
        room.tournament, room.public, room.friendly = tournament.code, tournament.public, pair.is_friendly
        room.final = tournament.final is not None

        def seat_both(now: int) -> None:
            for player in pair.first, pair.second:
                room.join(tournament.shown(player), now)
            self.adopt(runner)

        runner.submit(seat_both)
        self._announcer.note_change()
        return True

    def _committed(self, runner: RoomRunner, finished: FinishedRound | None) -> None:
        room, now = runner.room, self._now()
        if finished:
            self._count(finished)
            is_watched = self._tournament.for_bots or room.final or not self._tournament.rounds
            is_hurried = not is_watched and all(each.bot for each in finished.players)
            self._closing.setdefault(runner, now if is_hurried else now + RESULT_MS)
        if room.closed:
            self.rooms.pop(room.code, None)
            self._closing.pop(runner, None)
        for person in _players_of(runner):
            if (room.closed or person.id not in room.players) and self.playing.get(person.id) is runner:
                del self.playing[person.id]
                self._leaving.discard(person.id)
                self.update(person.id)
        self._announcer.note_change()
        self._on_change()

    def _count(self, finished: FinishedRound) -> None:
        outcome, (first, second) = finished.outcome, finished.players
        if not outcome.is_void:
            self.scores.add_game(first.player, second.player, outcome.winner, finished.friendly)
        for each in finished.players:
            if each.player not in self._announcer.connected:
                continue
            # Somebody who loses or draws without a move has walked away, and would do so in every game.
            is_idle = not each.bot and each.seat != outcome.winner and each.seat not in finished.moved
            if is_idle and outcome.reason not in ("resigned", "left"):
                self._idlers.add(each.player)


def _players_of(runner: RoomRunner) -> list[Person]:
    return runner.room.round.players if runner.room.round else []


def _rename(runner: RoomRunner, player: str, name: str, now: int) -> None:
    runner.room.rename(player, name)


def _close(runner: RoomRunner, now: int) -> None:
    runner.connections.remove_members()
    runner.room.close(now)
