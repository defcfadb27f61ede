"""Running one tournament: its clocks, its saves, and when it ends."""

from gridhall_server.hosting.directory import tournament_entry
from gridhall_server.hosting.listener import Listener
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.runner import Action, Host, Runner
from gridhall_server.hosting.tournament.announcer import Announcer
from gridhall_server.hosting.tournament.games import Games, OpenGame
from gridhall_server.hosting.tournament.wall import Wall
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import DirectoryEntry
from gridhall_server.tournaments.describe import describe
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.tournament import MAX_GAMES, Tournament
from gridhall_shared import events
from gridhall_shared.codec import encode

STEP_MS = 100
# A crash gives an arena back at most this much of its time.
SAVE_CLOCK_MS = 2000
# A tournament that nobody has been connected to for this long ends.
ABANDONED_MS = 3_600_000


class TournamentRunner(Runner):
    """A change that leaves the tournament as it was is not saved."""

    def __init__(self, tournament: Tournament, host: Host, open_game: OpenGame) -> None:
        super().__init__(tournament.code, host)
        self._context = host.context
        self._open_game = open_game
        self.announcer = Announcer(self._context.scheduler, self._describe)
        self.wall = Wall(self._context.scheduler, lambda: self.games.by_rank())
        self._reset(tournament, Scores())

    def restart(self, tournament: Tournament, scores: Scores, rooms: list[RoomRunner]) -> None:
        """Take `tournament` in place of all that was not saved. Nothing happens until `resume`."""
        self._restart()
        self._reset(tournament, scores)
        for runner in rooms:
            self.games.adopt(runner)

    def _reset(self, tournament: Tournament, scores: Scores) -> None:
        self.tournament = tournament
        self.games = Games(
            tournament, scores, self.announcer, self._context, self._open_game, self._step_soon
        )
        self._renames: list[tuple[str, str, str]] = []
        self._saved_members: set[str] = set()
        # The clocks and the absences as they were last saved. They need not be saved at once.
        self._saved_details: object = None
        self._clock_read = self._details_checked = self._last_seen = self._context.now()
        if tournament.wait_ms is not None:
            tournament.wait_ms = max(tournament.wait_ms, self._context.timing.grace_ms)
        self.announcer.note_change()
        self._context.scheduler.wake_at(self, self._clock_read)

    def resume(self) -> None:
        """Go on from what was loaded, with the clocks where they were saved."""
        for runner in list(self.games.rooms.values()):
            runner.resume()
        # An outage may have come between a commit and its announcement.
        for player in self.announcer.connected.keys() & self.tournament.barred:
            self.put_out(player)
        self.announcer.rename_speakers(self.tournament)
        self._save_first()

    def rename(self, player: str, name: str) -> None:
        """Give an entrant a new name, here and in the organiser's later tournaments. Call it in a change."""
        self.tournament.rename(player, name, alias_too=self.tournament.generated_names)
        self._renames.append((self.tournament.organiser.id, player, name))

    def as_committed(self) -> events.Tournament | None:
        """Return the tournament with all its standings."""
        edition = self.announcer.edition(self._is_saved())
        return edition.event if edition else None

    def has_never_played_and_gone(self, player: str) -> bool:
        """Say whether nothing would be lost with an entrant's line."""
        is_here = player in self.announcer.connected or player in self.games.playing
        return not (is_here or player == self.tournament.organiser.id or self.games.scores.has_played(player))

    def listeners(self) -> list[Listener]:
        """Return the entrants, the organiser and the watchers who are connected."""
        return list(self.announcer.connected.values())

    def attach(self, listener: Listener) -> None:
        """Connect somebody to the tournament, and to their game if they are in one."""
        listener.tournament = self
        self.announcer.add(listener)
        self.games.update(listener.person.id)
        self.tell(listener)
        self.games.attach(listener)

    def tell(self, listener: Listener) -> None:
        """Send somebody the tournament now."""
        if edition := self.announcer.edition(self._is_saved()):
            edition.send(listener)

    def detach(self, listener: Listener) -> None:
        """Tell somebody nothing more."""
        listener.tournament = None
        self.announcer.remove(listener)
        self.wall.remove(listener)
        self.games.update(listener.person.id)

    def send_away(self, player: str, reason: str | None) -> None:
        """Disconnect somebody who has no place here any more, and take them out of their game."""
        self.games.take_out(player)
        if listener := self.announcer.connected.get(player):
            self.detach(listener)
            listener.tell(events.Left(reason))

    def put_out(self, player: str) -> None:
        """Disconnect somebody whom the organiser has removed, and take their name off every screen."""
        self.send_away(player, "kicked")
        self.announcer.post([events.Removed(player)])

    def wake(self, now: int) -> None:
        """Take the next step in spare time, so that no tournament delays a tick."""
        self._context.scheduler.wake_at(self, now + STEP_MS)
        self._step_soon()

    def work(self, now: int) -> None:
        """Do what is due: close finished games, end, save the clocks, announce and pair."""
        if self._gate != "open" or not self._host.commits.holds_lease():
            return
        self._run_clocks()
        if self.games.tidy_up(now) | self._check_end(now):
            self._save_first()
            return
        if now - self._details_checked >= SAVE_CLOCK_MS:
            self._details_checked = now
            if self._details() != self._saved_details:
                self._host.commits.save_now(self)
        self.announcer.announce_if_due(now)
        # Everybody hears that the tournament has begun before they are seated.
        if not self.announcer.is_behind and self.games.pair_some(now):
            self._step_soon()
        self._update_wait()

    def close(self) -> None:
        """Stop for good. If it is over, everybody gets the final standings."""
        self.suspend()
        self.announcer.note_change()
        final = self.announcer.edition(is_saved=True) if self.tournament.phase == "over" else None
        for listener in self.listeners():
            listener.tournament, listener.saw_tournament_end = None, True
            self.wall.remove(listener)

        def tell(listener: Listener) -> None:
            # This may come late, when they have gone on to something else.
            if not (listener.room or listener.tournament):
                final.send(listener) if final else listener.tell(events.Left("closed"))

        self.announcer.broadcast.post(tell)

    def _perform(self, action: Action, now: int) -> None:
        self._run_clocks()
        before = encode(self.tournament)
        action(now)
        if self._renames or self._is_entry_stale or encode(self.tournament) != before:
            self._save_first()

    def _make_save(self) -> Save:
        save = Save(self.code, encode(self.tournament), renames=tuple(self._renames))
        self._renames, self._saved_details = [], self._details()
        if table := self.tournament.table:
            has_results = self.games.scores.games or any(line.forfeits_won for line in table.lines)
            save.checkpoint, save.final = None, save.checkpoint if has_results else None
            save.is_dropped = not has_results
        save.members = tuple({self.tournament.organiser.id, *self.tournament.entries} - self._saved_members)
        self._saved_members.update(save.members)
        return save

    def _make_entry(self) -> DirectoryEntry | None:
        return tournament_entry(self.tournament)

    def _show_saved(self) -> None:
        self.games.update_all()
        self.announcer.note_change()
        self._step_soon()

    def _do_own_work(self) -> None:
        if self.tournament.phase == "over" and not self._queue:
            self.close()

    def _step_soon(self) -> None:
        self._context.scheduler.add_chore(self)

    def _describe(self) -> events.Tournament:
        self._run_clocks()
        rooms = {player: runner.code for player, runner in self.games.playing.items()}
        event = describe(self.tournament, self.games.scores, rooms, self.announcer.connected)
        event.wait_ms = self.tournament.wait_ms if self._is_wait_running() else None
        event.notice = self.games.notice
        return event

    def _details(self) -> object:
        tournament = self.tournament
        return (
            tournament.left_ms,
            tournament.wait_ms,
            [each.absent_since for each in tournament.entries.values()],
        )

    def _run_clocks(self) -> None:
        tournament, now = self.tournament, self._context.now()
        passed, self._clock_read = now - self._clock_read, now
        if tournament.phase == "running":
            tournament.left_ms = max(0, tournament.left_ms - passed)
        if tournament.wait_ms and self._is_wait_running():
            tournament.wait_ms = max(0, tournament.wait_ms - passed)

    def _is_wait_running(self) -> bool:
        return bool(self.games.free) and not self.tournament.paused

    def _update_wait(self) -> None:
        """When a league can begin no game, those who are absent get a grace period to come back."""
        tournament, games = self.tournament, self.games
        if games.rooms or games.notice:
            tournament.wait_ms = None
        elif tournament.rounds and tournament.wait_ms is None and not games.may_pair:
            tournament.wait_ms = self._context.timing.grace_ms
            self.announcer.note_change()

    def _check_end(self, now: int) -> bool:
        """Move the tournament towards its end if that is due, and say whether it has changed."""
        tournament = self.tournament
        if self.announcer.connected:
            self._last_seen = now
        if tournament.ending:
            if not self.games.rooms:
                tournament.finish(self.games.scores)
            return tournament.phase == "over"
        # Somebody who has been handed a tournament counts as having left until they first come.
        is_empty = (
            tournament.organiser_left
            and not tournament.former_organisers
            and not (tournament.entries or self.announcer.connected)
        )
        is_abandoned = is_empty or now - self._last_seen >= ABANDONED_MS
        is_played_out = tournament.phase == "running" and self._is_played_out()
        if is_played_out and not is_abandoned and tournament.begin_final(self.games.scores):
            return True
        tournament.ending = is_abandoned or is_played_out
        return tournament.ending

    def _is_played_out(self) -> bool:
        tournament, games = self.tournament, self.games
        if games.scores.games >= MAX_GAMES and not tournament.has_final:
            return True
        if not tournament.rounds:
            return not tournament.left_ms
        if games.rooms:
            return False
        if games.may_pair:
            return not tournament.yet_to_play(games.scores)
        return tournament.wait_ms == 0
