"""Who sits where, who waits in line, and who is host."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct, field

from gridhall_server.rooms.people import Member, Person, ai_person
from gridhall_shared.labels import AI_PREFIX

MAX_UNSEATED = 64
MAX_PAST_TALLIES = 100


class Seating(Struct, omit_defaults=True):
    """A room's members. `unseated` is the line in its order, with those who only stepped out to watch."""

    seats: list[Member | None]
    unseated: list[Member] = []
    host_id: str = ""
    # Checkpoints of format 1 name the host by seat.
    stored_host_seat: int = field(default=0, name="host")
    ais_made: int = 0
    seatings: int = 0
    # The players of the last round, in the order in which they give up their seats to the line.
    next_out: list[str] = []
    # The wins of those who have left: the last result shows them, and people may return.
    past_wins: dict[str, int] = {}

    def __post_init__(self) -> None:
        if not self.host_id and (host := self.seats[self.stored_host_seat]):
            self.host_id, self.stored_host_seat = host.person.id, 0

    def taken(self) -> list[tuple[int, Member]]:
        """Return the taken seats with their numbers."""
        return [(seat, member) for seat, member in enumerate(self.seats) if member]

    def clients(self) -> Iterator[tuple[int, Member]]:
        """Yield the seats of everybody but the server's own AI."""
        return ((seat, member) for seat, member in self.taken() if not member.person.ai)

    def members(self) -> list[Member]:
        """Return everybody but the server's own AI, the seated first."""
        return [*(member for _, member in self.clients()), *self.unseated]

    @property
    def is_full(self) -> bool:
        """Whether every seat is taken."""
        return all(self.seats)

    @property
    def host_seat(self) -> int:
        """The host's seat. While they have none, that of the first client."""
        seat = self.seat_of(self.host_id)
        return next((other for other, _ in self.clients()), 0) if seat is None else seat

    def seat_of(self, player: str) -> int | None:
        """Return the number of the player's seat."""
        for seat, member in enumerate(self.seats):
            if member and member.person.id == player:
                return seat
        return None

    def find(self, player: str) -> Member | None:
        """Return a member, or one of the server's AIs."""
        return next(
            (each for each in (*self.seats, *self.unseated) if each and each.person.id == player), None
        )

    def admit(self, person: Person) -> Member:
        """Give somebody a place without a seat, and any wins that they had here. The first is host."""
        self.unseated.append(member := Member(person, self.past_wins.pop(person.id, 0)))
        self.host_id = self.host_id or person.id
        return member

    def sit(self, member: Member, ready: bool) -> None:
        """Give a member the first free seat."""
        self.unseated = [each for each in self.unseated if each is not member]
        self.seatings += 1
        member.again, member.in_line, member.seated_order = ready, False, self.seatings
        self.seats[self.seats.index(None)] = member

    def add_ai(self, strategy: str, first_seat: int = 0) -> None:
        """Give a free seat to the server's AI."""
        self.ais_made += 1
        self.seatings += 1
        person = ai_person(f"{AI_PREFIX}{self.ais_made:04}", strategy)
        self.seats[self.seats.index(None, first_seat)] = Member(
            person, again=True, seated_order=self.seatings
        )

    def unseat(self, member: Member, in_line: bool) -> None:
        """Put a member at the end of the line, or among those who watch. An AI is removed instead."""
        if member.person.ai:
            self.remove(member)
            return
        self._take_out(member)
        member.again, member.in_line = False, in_line
        self.unseated.append(member)

    def remove(self, member: Member) -> None:
        """Take a member's place away. If they were host, the next member is."""
        self._take_out(member)
        kept = list(self.past_wins.items())[1 - MAX_PAST_TALLIES :]
        self.past_wins = dict([*kept, (member.person.id, member.wins)])
        if member.person.id == self.host_id:
            self.host_id = next((each.person.id for each in self.members()), "")

    def resize(self, count: int) -> None:
        """Have `count` seats, without gaps. Of those who don't fit, AIs go and clients head the line."""
        taken = [member for _, member in self.taken()]
        by_claim = sorted(
            taken, key=lambda each: (bool(each.person.ai), each.person.id != self.host_id, each.seated_order)
        )
        extra = [member for member in by_claim[count:] if not member.person.ai]
        for member in extra:
            member.again, member.in_line = False, True
        self.unseated[:0] = extra
        kept = [member for member in taken if any(member is each for each in by_claim[:count])]
        self.seats = [*kept, *[None] * (count - len(kept))]

    def plan_rotation(self, ranks: Sequence[int], winner: int | None) -> None:
        """Note who gives up their seat first: the worst ranked, and of equals whoever has sat longest."""
        others = [(seat, member) for seat, member in self.taken() if seat != winner]
        others.sort(key=lambda each: (-ranks[each[0]], each[1].seated_order))
        # Somebody always stays on, unless the room is for one.
        self.next_out = [member.person.id for _, member in others[: max(1, len(self.seats) - 1)]]

    def seat_the_line(self, just_played: Collection[str], ready: bool) -> bool:
        """Give free seats, and then the losers' seats, to the line. Returns whether anybody moved."""
        moved = False
        for member in [each for each in self.unseated if each.in_line and each.held_until is None]:
            if self.is_full and member.person.id not in just_played and (loser := self._next_to_go()):
                self.unseat(loser, in_line=True)
            if not self.is_full:
                self.sit(member, ready)
                moved = True
        return moved

    def _next_to_go(self) -> Member | None:
        if self.next_out:
            return self.find(self.next_out[0])
        # AIs alone play no round, so the line would wait for ever.
        return None if any(self.clients()) else self.seats[-1]

    def _take_out(self, member: Member) -> None:
        self.seats = [None if each is member else each for each in self.seats]
        self.unseated = [each for each in self.unseated if each is not member]
        self.next_out = [player for player in self.next_out if player != member.person.id]
