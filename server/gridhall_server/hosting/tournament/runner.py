"""Running one tournament: its clock, its saves, and when it ends."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.commit_gate import CommitGate
from gridhall_server.hosting.directory import NO_ENTRY, tournament_entry
from gridhall_server.hosting.tournament.announcer import Announcer
from gridhall_server.hosting.tournament.games import Games
from gridhall_server.hosting.tournament.wall import Wall
from gridhall_server.scheduler import Job
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.store import Unavailable
from gridhall_server.tournaments.describe import describe
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.tournament import MAX_GAMES, Tournament
from gridhall_shared import events
from gridhall_shared.codec import encode

if TYPE_CHECKING:
    from gridhall_server.hosting.registry import Registry

STEP_MS = 100
# A crash gives an arena back at most this much of its time.
SAVE_CLOCK_MS = 2000
# A tournament that nobody has been connected to for this long ends.
ABANDONED_MS = 3_600_000


class TournamentRunner(Job):
    """Every change to a tournament goes through its runner, which saves it before anybody is told."""

    def __init__(self, tournament: Tournament, registry: "Registry") -> None:
        super().__init__()
        # What is held is called once the change has been committed.
        self.gate: CommitGate[Callable[[], None]] = CommitGate()
        self.entry = NO_ENTRY
        self.announcer = Announcer(registry.context.scheduler, self._describe)
        self._registry = registry
        self._context = registry.context
        self.restart(tournament, Scores())
        self.wall = Wall(self._context.scheduler, self)

    def restart(self, tournament: Tournament, scores: Scores) -> None:
        """Run `tournament` from now on. Its clock goes on from where it was saved."""
        self.tournament = tournament
        self.gate.reset("open")
        self.games = Games(self, self._registry, scores)
        self._renames: list[tuple[str, str, str]] = []
        # Whether a clock or an absence has changed, which need not be saved at once.
        self.has_unsaved_details = False
        self._clock_read = self._clock_saved = self._last_seen = self._context.now()
        if tournament.wait_ms is not None:
            tournament.wait_ms = max(tournament.wait_ms, self._registry.timing.grace_ms)
        self.announcer.note_change()
        self._context.scheduler.wake_at(self, self._clock_read)

    async def ready(self) -> None:
        """Wait until the tournament may be changed. Raises Unavailable."""
        await self.gate.settled()
        if not self._is_open():
            raise Unavailable

    async def change(self, action: Callable[[], object], then: Callable[[], None] = lambda: None) -> None:
        """Call `action` at once, save the tournament, and call `then`. Raises a Refusal.

        Wait for `ready` first.
        """
        if not self._is_open():
            raise Unavailable
        committed = False

        def finish() -> None:
            nonlocal committed
            committed = True
            then()

        self.change_soon(action, finish)
        await self.gate.passed()
        if not committed:
            raise Unavailable

    def change_soon(self, action: Callable[[], object], then: Callable[[], None] = lambda: None) -> None:
        """Do as `change` does, at an open gate, without waiting for the commit."""
        self._run_clock()
        action()
        self._save(then)

    def rename(self, player: str, name: str) -> None:
        """Give an entrant a new name, here and in the organiser's later tournaments. Call it in `change`."""
        self.tournament.rename(player, name, alias_too=self.tournament.generated_names)
        self._renames.append((self.tournament.organiser.id, player, name))

    def attach(self, client: Client) -> None:
        """Connect somebody to the tournament, and to their game if they are in one."""
        client.tournament = self
        self.announcer.add(client)
        self.games.update(client.person.id)
        self.announcer.tell(client, self.gate.state == "open")
        self.games.attach(client)

    def detach(self, client: Client) -> None:
        """Tell a client nothing more."""
        client.tournament = None
        self.announcer.remove(client)
        self.wall.remove(client)
        self.games.update(client.person.id)

    def wake(self, now: int) -> None:
        """Take the next step in spare time, so that no tournament delays a tick."""
        self._context.scheduler.wake_at(self, now + STEP_MS)
        self._context.scheduler.add_chore(self)

    def work(self, now: int) -> None:
        """Do what is due: close finished games, end, pair, save the clock and announce."""
        if not self._is_open():
            return
        self._run_clock()
        if self.games.tidy_up(now) | self._check_end(now):
            self._save(lambda: None)
            return
        if self.has_unsaved_details and now - self._clock_saved >= SAVE_CLOCK_MS:
            self._clock_saved = now
            self._registry.commits.save_now(self)
        self.announcer.announce_if_due(now)
        # Everybody hears that the tournament has begun before they are seated.
        if not self.announcer.is_behind and self.games.pair_some(now):
            self._context.scheduler.add_chore(self)
        self._update_wait()

    def take_save(self) -> Save:
        """Return the tournament for a commit."""
        tournament, is_change = self.tournament, self.gate.begin_commit() is not None
        save = Save(tournament.code, encode(tournament), renames=tuple(self._renames))
        self._renames, self.has_unsaved_details = [], False
        if tournament.phase == "over":
            save.checkpoint, save.final = None, save.checkpoint if self.games.scores.games else None
        elif is_change:
            save.entry = tournament_entry(tournament)
        return save

    def saved(self) -> None:
        """Show what waited for the commit, and go on."""
        if not (self._registry.holds_lease() and (then := self.gate.end_commit())):
            return
        self._registry.index_tournament(self, tournament_entry(self.tournament))
        self.games.update_all()
        self.announcer.note_change()
        then()
        self.gate.wake_waiters()
        if self.tournament.phase == "over":
            self.close()
        else:
            self._context.scheduler.add_chore(self)

    def suspend(self) -> None:
        """Stop until the tournament has been loaded again."""
        self.gate.reset("suspended")
        self._context.scheduler.wake_at(self, None)
        self.gate.wake_waiters()

    def close(self) -> None:
        """Stop for good. If it is over, everybody gets the final standings."""
        self.suspend()
        clients = self.announcer.clients()
        final = self.announcer.final() if self.tournament.phase == "over" else None
        for client in clients:
            client.tournament, client.saw_tournament_end = None, True
            self.wall.remove(client)

        def tell(client: Client) -> None:
            # This may come late, when the client has gone on to something else.
            if not (client.room or client.tournament):
                (final.send if final else _tell_closed)(client)

        self.announcer.broadcast.post(tell)

    def _describe(self) -> events.Tournament:
        self._run_clock()
        event = describe(self.tournament, self.games.scores, self.games.room_codes, self.announcer.connected)
        event.wait_ms = self.tournament.wait_ms if self._is_wait_running() else None
        return event

    def _is_open(self) -> bool:
        return self.gate.state == "open" and self._registry.holds_lease()

    def _save(self, then: Callable[[], None]) -> None:
        self.gate.hold(then)
        self._registry.commits.save_now(self)

    def _run_clock(self) -> None:
        tournament, now = self.tournament, self._context.now()
        passed, self._clock_read = now - self._clock_read, now
        if tournament.phase == "running" and tournament.left_ms:
            tournament.left_ms, self.has_unsaved_details = max(0, tournament.left_ms - passed), True
        if tournament.wait_ms and self._is_wait_running():
            tournament.wait_ms, self.has_unsaved_details = max(0, tournament.wait_ms - passed), True

    def _is_wait_running(self) -> bool:
        return bool(self.games.free) and not self.tournament.paused

    def _update_wait(self) -> None:
        """When a league can begin no game, those who are absent get a grace period to come back."""
        tournament, games = self.tournament, self.games
        if games.rooms:
            tournament.wait_ms = None
        elif tournament.rounds and tournament.wait_ms is None and not games.may_pair:
            tournament.wait_ms = self._registry.timing.grace_ms
            self.announcer.note_change()

    def _check_end(self, now: int) -> bool:
        """Move the tournament towards its end if that is due, and say whether it has changed."""
        tournament = self.tournament
        if self.announcer.connected:
            self._last_seen = now
        if tournament.ending:
            if not self.games.room_count:
                tournament.finish(self.games.scores)
            return tournament.phase == "over"
        is_abandoned = now - self._last_seen >= ABANDONED_MS
        tournament.ending = is_abandoned or (tournament.phase == "running" and self._is_played_out())
        return tournament.ending

    def _is_played_out(self) -> bool:
        tournament, games = self.tournament, self.games
        if games.scores.games >= MAX_GAMES:
            return True
        if not tournament.rounds:
            return not tournament.left_ms
        if games.rooms:
            return False
        if games.may_pair:
            return not any(games.scores.games_left(tournament.entered, tournament.rounds).values())
        return tournament.wait_ms == 0


def _tell_closed(client: Client) -> None:
    client.tell(events.Left("closed"))
