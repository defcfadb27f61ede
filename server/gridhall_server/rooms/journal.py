"""A round's inputs, which with its options and seed are its replay."""

from typing import Any

from msgspec import Struct

from gridhall_shared.events import Entrant, Outcome
from gridhall_shared.games.base import Move, Options
from gridhall_shared.labels import AI_PREFIX

KEYFRAME_EVERY = 500
ARRIVED, DISQUALIFIED = "arrived", "disqualified"


class SeatChange(Struct, frozen=True, omit_defaults=True):
    """Seats that went out of a round together, unless the reason is ARRIVED or DISQUALIFIED."""

    seats: list[int]
    reason: str
    # Of those that arrived: the seats of people, and of those who had that seat before.
    people: tuple[int, ...] = ()
    returning: tuple[int, ...] = ()

    def apply_to(self, game: Any) -> None:
        """Make the change."""
        if self.reason == ARRIVED:
            for seat in self.seats:
                game.arrive(seat, seat in self.people, seat in self.returning)
        elif self.reason == DISQUALIFIED:
            game.disqualify(self.seats)
        else:
            game.forfeit(self.seats, self.reason)


class JournalEntry(Struct, array_like=True, omit_defaults=True, gc=False):
    """One input, made after `tick` ticks. A move that counted from `late` ticks before says so."""

    tick: int
    seat: int | None
    input: Move | SeatChange
    late: int = 0


class JournalPart(Struct):
    """Entries that a checkpoint no longer carries, so that a long round costs no more to save."""

    round: str
    number: int
    entries: list[JournalEntry]


class Keyframe(Struct):
    """The game at a frame, and where in the journal it goes on. The round's start needs no `game`."""

    round: str
    frame: int = 0
    part: int = 0
    entry: int = 0
    game: bytes = b""


class Journal(Struct, omit_defaults=True):
    """All that it takes to play a round again. `entries` follow the round's stored parts."""

    version: int
    options: Options
    seed: str
    number: int
    entries: list[JournalEntry]
    # Where seats are open: who was there at the start.
    starters: SeatChange | None = None


class FinishedRound(Struct):
    """A round for the record."""

    id: str
    game: str
    rated: bool
    # Whether it counts for the leaderboard of rounds played alone.
    ranked: bool
    outcome: Outcome
    frames: int
    players: list[Entrant]
    journal: Journal
    # The seats of the clients who sent a move.
    moved: list[int] = []
    tournament: str | None = None
    friendly: bool = False
    final: bool = False
    # Whether strangers may find it in its players' histories.
    public: bool = False

    @property
    def has_open_seats(self) -> bool:
        """Whether it could be joined at any time."""
        return self.journal.starters is not None

    @property
    def clients(self) -> list[Entrant]:
        """The players who are not the server's own AI."""
        return [entrant for entrant in self.players if not entrant.player.startswith(AI_PREFIX)]
