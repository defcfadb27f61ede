"""What every round has: phases, a journal and the AI's moves."""

from collections.abc import Collection
from typing import Any, ClassVar, Self

from msgspec import Struct, field

from gridhall_server.rooms.journal import ARRIVED, DISQUALIFIED, JournalEntry, SeatChange
from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.people import Person
from gridhall_shared.dice import Dice
from gridhall_shared.events import Late, Phase, Snapshot
from gridhall_shared.games.base import Move, MoveRequest
from gridhall_shared.rules.base import ResolvedOptions
from gridhall_shared.strategies import STRATEGIES

# How long a round that somebody waits for may stand still.
PATIENCE_MS = 120_000


class Round(Struct, omit_defaults=True):
    """A round. A subclass says how time passes. `changed` is set whenever the snapshot would differ."""

    # Whether a frame must be saved before it is shown.
    saves_each_frame: ClassVar[bool] = True

    id: str
    number: int
    game_name: str = field(name="name")
    # A `Game`. Its class depends on the name and the version, so a checkpoint decodes it afterwards.
    game: Any
    options: ResolvedOptions = field(name="terms")
    players: list[Person]
    ai_dice: dict[int, Dice]
    min_tick_ms: int = field(name="pace_ms")
    version: int = 1
    phase: Phase = "countdown"
    changed: bool = False
    # The end of the countdown, the next tick, or the end of the turn clock.
    due: int | None = None
    # The AI seats that have yet to move.
    thinking: list[int] = []
    # The seats whose clients have sent a move.
    moved: list[int] = []
    paused_by: int | None = None
    frames: int = 1
    journal: list[JournalEntry] = []
    journal_parts: int = 0
    last_keyframe: int = 0
    pauses: int = 0
    # Whether the next tick waits for the server's spare time.
    in_spare_time: bool = False
    # The seats of people who had not said that they were ready.
    unready: list[int] = []
    # Whether somebody waits in line for it to end.
    is_awaited: bool = False
    starters: SeatChange | None = None

    @classmethod
    def begin(
        cls, id: str, number: int, options: RoomOptions, players: list[Person], min_tick_ms: int, now: int
    ) -> Self:
        """Set the game up and count down."""
        resolved, seed = options.resolved(), options.seed
        game = options.rules.begin(resolved.options, seed, number)
        dice = {seat: Dice(f"{seed}/{number}/ai{seat}") for seat, each in enumerate(players) if each.ai}
        begun = cls(id, number, options.game, game, resolved, players, dice, min_tick_ms, game.version)
        if resolved.has_open_seats:
            people = tuple(seat for seat, each in enumerate(players) if not each.bot)
            begun.starters = SeatChange(list(range(len(players))), ARRIVED, people)
            begun.starters.apply_to(game)
        begun._list_thinkers()
        begun.resume(now)
        return begun

    def snapshot(self, seq: int, now: int) -> Snapshot:
        """Return the round as everybody sees it."""
        game, phase = self.game, self.phase
        snapshot = Snapshot(self.number, seq, phase, game.view(), game.outcome)
        # A real-time round in play, which is nearly every snapshot, has none of the rest.
        if phase != "playing" or self.saves_each_frame:
            snapshot.clock_ms, snapshot.paused_by = self.clock_ms(now), self.paused_by
            snapshot.awaits_step = self.options.step and bool(self.thinking)
            snapshot.replay = self.id if game.outcome else None
        return snapshot

    def clock_ms(self, now: int) -> int | None:
        """Return the time left on the countdown or the turn clock."""
        return None if self.due is None else max(0, self.due - now)

    def has_work(self, now: int) -> bool:
        """Say whether `work` should be called in the server's spare time. Until then, `due` waits."""
        if self.phase != "playing":
            return False
        if self.thinking:
            return not self.options.step
        return self.in_spare_time and self.due is not None and self.due <= now

    def work(self, now: int) -> None:
        """Make one AI's move, or else do what is due."""
        if self.thinking:
            self.think(now)
        else:
            self.advance(now)

    def advance(self, now: int) -> None:
        """End the countdown, or do what the time calls for. Call it once `due` has come."""
        if self.phase == "playing":
            self._time_is_up(now)
        elif self.phase == "countdown":
            self._play_on(now)
        else:
            self.resume(now)

    def set_awaited(self, is_awaited: bool, now: int) -> None:
        """Take note of whether anybody waits in line. Nobody can then stop the round for long."""
        self.is_awaited = is_awaited
        if self.paused_by is not None:
            self.due = (self.due or now + PATIENCE_MS) if is_awaited else None

    def seat_for(self, player: str, request: MoveRequest) -> int | None:
        """Return the player's seat, if this move only has to wait for a tick."""
        return None

    def think(self, now: int) -> None:
        """Make the next AI's move."""
        seat = self.thinking.pop(0)
        strategy = STRATEGIES[self.game_name][self.players[seat].ai or ""]
        self._play(seat, strategy(self.game.view(), seat, self.ai_dice[seat]), now)

    def set_round_trip(self, seat: int, ms: int) -> None:
        """Take a player's measured round trip, where it matters."""

    def move(self, seat: int, request: MoveRequest, now: int) -> Late | None:
        """Make a client's move, and return any reply that is for them alone. Raises a Refusal."""
        self._play(seat, request.move, now)
        if seat not in self.moved:
            self.moved.append(seat)
        return None

    def forfeit(self, seats: Collection[int], reason: str) -> None:
        """Take those of `seats` that are still in out of the round."""
        if not (leaving := [seat for seat in seats if self.game.is_in(seat)]):
            return
        self._change_seats(SeatChange(leaving, reason))
        self.thinking = [seat for seat in self.thinking if seat not in leaving]
        if self.game.outcome:
            self._enter("over")

    def disqualify(self, players: Collection[str]) -> None:
        """Keep players from winning a round with open seats, where points outlast leaving."""
        seats = [seat for seat, each in enumerate(self.players) if each.id in players]
        if seats and self.options.has_open_seats and not self.game.outcome:
            self._change_seats(SeatChange(seats, DISQUALIFIED))

    def arrive(self, seat: int, person: Person, seed: str) -> None:
        """Bring somebody into a round with open seats: in a seat that is free, or the next one."""
        is_returning = seat < len(self.players) and self.players[seat].id == person.id
        self.players[seat : seat + 1] = [person]
        self.ai_dice.pop(seat, None)
        if person.ai:
            self.ai_dice[seat] = Dice(f"{seed}/{self.number}/{person.id}")
        if not is_returning:
            self.moved = [each for each in self.moved if each != seat]
            self.unready = [each for each in self.unready if each != seat]
        people, returning = (() if person.bot else (seat,)), ((seat,) if is_returning else ())
        self._change_seats(SeatChange([seat], ARRIVED, people, returning))

    def pause(self, by: int | None) -> None:
        """Stop the round. With no seat named, the pause lasts until the dropped players are back."""
        if self.phase in ("countdown", "playing"):
            self._enter("paused")
            self.paused_by = by
            self.pauses += 1

    def resume(self, now: int) -> None:
        """Count down, and play."""
        if self.options.countdown_ms:
            self._enter("countdown")
            self.due = now + self.options.countdown_ms
        else:
            self._play_on(now)

    def stop_clocks(self) -> None:
        """Let no time pass until `restart_clocks`, since the players are away through no fault of theirs."""
        self.pause(by=None)

    def restart_clocks(self, now: int) -> None:
        """Go on, now that all who are in the round are connected."""
        if self.phase == "paused" and self.paused_by is None:
            self.resume(now)

    def _change_seats(self, change: SeatChange) -> None:
        change.apply_to(self.game)
        self.journal.append(JournalEntry(self.game.ticks, None, change))
        self.frames += 1
        self.changed = True

    def _play(self, seat: int, move: Move, now: int) -> None:
        if self.game.play(seat, move):
            self.journal.append(JournalEntry(self.game.ticks, seat, move))

    def _time_is_up(self, now: int) -> None:
        raise NotImplementedError

    def _set_due(self, since: int, now: int) -> None:
        """Set the deadline that follows a frame, which was due at `since`."""
        raise NotImplementedError

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self.changed = True
        self.due = self.paused_by = None
        if phase == "over":
            self.thinking = []

    def _play_on(self, now: int) -> None:
        self._enter("playing")
        self._set_due(now, now)

    def _next_frame(self, since: int, now: int) -> None:
        self.frames += 1
        self.changed = True
        if self.game.outcome:
            self._enter("over")
            return
        if self.ai_dice:
            self._list_thinkers()
        self._set_due(since, now)

    def _list_thinkers(self) -> None:
        self.thinking = [seat for seat in self.game.movers() if seat in self.ai_dice]
