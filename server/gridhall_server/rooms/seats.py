"""Who sits where, who waits in line, and who is host."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct, field

from gridhall_server.rooms.people import Member, Person, ai_person
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.labels import AI_PREFIX

MAX_UNSEATED = 64
MAX_PAST_MEMBERS = 100


class Seating(Struct, omit_defaults=True):
    """A room's members. `unseated` is the line in its order, with those who only stepped out to watch.

    The seat of somebody who is away counts as free, and is theirs until another needs it.
    """

    seats: list[Member | None]
    unseated: list[Member] = []
    # Empty after the host has left, until a person is connected.
    host_id: str = ""
    # Checkpoints of format 1 name the host by seat.
    stored_host_seat: int = field(default=0, name="host")
    ais_made: int = 0
    seatings: int = 0
    # Seats are added for newcomers, up to this many.
    most_seats: int = 0
    # The players of the last round, in the order in which they give up their seats to the line.
    next_out: list[str] = []
    # The wins of those who have left, in case they return.
    past_wins: dict[str, int] = {}
    # The colour of everybody who has had a seat.
    colours: dict[str, str] = {}

    def taken(self) -> list[tuple[int, Member]]:
        """Return the taken seats with their numbers."""
        return [(seat, member) for seat, member in enumerate(self.seats) if member]

    def present(self) -> list[Member]:
        """Return who would play if a round began now."""
        return [member for member in self.seats if member and not member.is_away]

    def clients(self) -> Iterator[tuple[int, Member]]:
        """Yield the seats of everybody but the server's own AI."""
        return ((seat, member) for seat, member in self.taken() if not member.person.ai)

    def members(self) -> list[Member]:
        """Return everybody but the server's own AI, the seated first."""
        return [*(member for _, member in self.clients()), *self.unseated]

    def people(self) -> list[Member]:
        """Return the members who are connected and are not bots, the seated first."""
        return [member for member in self.members() if member.is_connected and not member.person.bot]

    @property
    def has_players(self) -> bool:
        """Whether a client would play if a round began now."""
        return any(not member.person.ai for member in self.present())

    @property
    def is_full(self) -> bool:
        """Whether no seat is free."""
        return len(self.present()) == len(self.seats)

    @property
    def is_line_full(self) -> bool:
        """Whether no more members can be without a seat."""
        return sum(not member.is_away for member in self.unseated) >= MAX_UNSEATED

    @property
    def acting_host(self) -> str:
        """Who has the host's powers now: the host if connected, or else a person who is."""
        if (host := self.find(self.host_id)) and host.is_connected:
            return self.host_id
        if people := self.people():
            return people[0].person.id
        others = sorted(self.members(), key=lambda member: not member.is_connected)
        return self.host_id or next((member.person.id for member in others), "")

    @property
    def host(self) -> Member | None:
        """The host as everybody is shown."""
        return self.find(self.host_id or self.acting_host)

    @property
    def host_seat(self) -> int:
        """The host's seat. While they have none, that of the first client."""
        seat = self.seat_of(self.host_id)
        return next((other for other, _ in self.clients()), 0) if seat is None else seat

    def choose_host(self) -> None:
        """If there is no host, make a connected person the host."""
        self.host_id = self.host_id or next((member.person.id for member in self.people()), "")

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
        if not self.members():
            self.host_id = person.id
        away = [member for member in self.unseated if member.is_away and member.person.id != self.host_id]
        if away and len(self.unseated) >= MAX_UNSEATED:
            self.remove(away[0])
        self.unseated.append(member := Member(person, self.past_wins.pop(person.id, 0)))
        return member

    def sit(self, member: Member, ready: bool, seat: int | None = None) -> None:
        """Give a member a free seat, by default the first."""
        self.unseated = [each for each in self.unseated if each is not member]
        self.seatings += 1
        member.again, member.in_line, member.seated_order = ready, False, self.seatings
        seat = self._free_seat() if seat is None else seat
        self.seats[seat] = member

    def new_ai(self, strategy: str) -> Member:
        """Return one more of the server's AIs, which has no seat yet."""
        self.ais_made += 1
        return Member(ai_person(f"{AI_PREFIX}{self.ais_made:04}", strategy))

    def unseat(self, member: Member, in_line: bool) -> None:
        """Put a member at the end of the line, or among those who watch. An AI is removed instead."""
        if member.person.ai:
            self.remove(member)
            return
        self._take_out(member)
        member.again, member.in_line = False, in_line
        self.unseated.append(member)

    def remove(self, member: Member) -> None:
        """Take a member's place away, and the host's role with it."""
        self._take_out(member)
        kept = list(self.past_wins.items())[1 - MAX_PAST_MEMBERS :]
        self.past_wins = dict([*kept, (member.person.id, member.wins)])
        self.colours = {
            key: each for key, each in self.colours.items() if key in self.past_wins or self.find(key)
        }
        if member.person.id == self.host_id:
            self.host_id = ""

    def resize(self, count: int) -> None:
        """Have `count` seats, without gaps. Of those who don't fit, AIs go and clients head the line."""
        taken = [member for _, member in self.taken()]

        def claim(each: Member) -> tuple[bool, bool, bool, int]:
            return each.is_away, bool(each.person.ai), each.person.id != self.host_id, each.seated_order

        by_claim = sorted(taken, key=claim)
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

    def line(self) -> list[Member]:
        """Return those in line who are connected."""
        return [each for each in self.unseated if each.in_line and each.is_connected]

    def seat_the_line(self, just_played: Collection[str]) -> bool:
        """Give free seats, and then the losers' seats, to the line. Returns whether anybody moved."""
        moved = False
        for member in self.line():
            if self.is_full and member.person.id not in just_played and (loser := self._next_to_go()):
                self.unseat(loser, in_line=True)
            if not self.is_full:
                self.sit(member, ready=False)
                moved = True
        return moved

    def seat_colours(self) -> dict[int, str]:
        """Give each seat a colour of its own. A player keeps the one that they first got."""
        seated = sorted(self.taken(), key=lambda each: each[1].seated_order)
        of_members = {colour for player, colour in self.colours.items() if self.find(player)}
        choices = [(seat, self.colours.get(member.person.id), set[str]()) for seat, member in seated]
        choices += [(seat, member.person.colour, of_members) for seat, member in seated]
        colours: dict[int, str] = {}
        for seat, colour, avoided in choices:
            if colour and seat not in colours and colour not in avoided and colour not in colours.values():
                colours[seat] = colour
        for seat, member in seated:
            if seat not in colours:
                free = [each for each in (SEAT_COLOURS[seat], *SEAT_COLOURS) if each not in colours.values()]
                colours[seat] = min(
                    free, key=lambda each: (each in of_members, each in self.colours.values())
                )
            self.colours.setdefault(member.person.id, colours[seat])
        return colours

    def _free_seat(self) -> int:
        if None not in self.seats:
            away = [member for _, member in self.taken() if member.is_away]
            # The host gives way last, and whoever does is first in line on their return.
            member = min(away, key=lambda each: each.person.id == self.host_id)
            self.unseat(member, in_line=True)
            self.unseated.insert(0, self.unseated.pop())
        return self.seats.index(None)

    def _next_to_go(self) -> Member | None:
        if self.next_out:
            return self.find(self.next_out[0])
        # AIs alone play no round, so the line would wait for ever.
        return None if any(self.clients()) else self.seats[-1]

    def _take_out(self, member: Member) -> None:
        self.seats = [None if each is member else each for each in self.seats]
        self.unseated = [each for each in self.unseated if each is not member]
        self.next_out = [player for player in self.next_out if player != member.person.id]
