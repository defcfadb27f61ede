"""What a room holds, and what follows from that."""

from msgspec import Struct, field

from gridhall_server.rooms.options import RoomOptions, ServerTiming
from gridhall_server.rooms.rounds import Round
from gridhall_server.rooms.seats import MAX_UNSEATED, Seating
from gridhall_shared import events
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import Options

# With a pause before each move, a person could think for as long as they liked.
MAX_RANKED_PAUSES = 10


class RoomState(Struct, omit_defaults=True):
    """The fields are the checkpoint. Nothing here changes them: `Room` does."""

    id: str
    code: str
    options: RoomOptions = field(name="setup")
    seating: Seating
    timing: ServerTiming = field(name="house")
    format: int = 1
    public: bool = False
    locked: bool = False
    # Whether every round, the first too, waits until each seated client has said `again`.
    asks_ready: bool = False
    # The code of the tournament that this is a game of.
    tournament: str | None = None
    # Whether this game of an arena gives no points.
    friendly: bool = False
    # Whether it is a game of a league's final.
    final: bool = False
    barred: list[str] = []
    # The watchers who may come back although the room is locked.
    admitted: list[str] = []
    # The options that the room had for its other games.
    other_options: dict[str, Options] = {}
    round: Round | None = None
    rounds: int = 0
    recorded: int = 0
    draws: int = 0
    # What each player has scored in all the rounds with open seats.
    points: dict[str, int] = {}
    seq: int = 0
    closed: bool = False
    # Whether its player is offered a quick match when somebody else wants one, and whether somebody does.
    seeking: bool = False
    offer: bool = False
    # Whether `play_now` made it. Then it has no host, and computers fill it up.
    play_now: bool = False
    # Whether its players have stored their share of rounds, so that no more begin by themselves.
    is_over_quota: bool = False
    # Whether a person is watching, who has no place.
    is_watched: bool = False
    # When it became dormant, by the wall clock.
    dormant_since: int | None = None
    # Who has come while the host was not connected.
    came_meanwhile: list[str] = []
    # When the next round begins although not everybody is ready, and how long that count is in all.
    starts_at: int | None = None
    count_ms: int | None = None
    # The earlier of that and the first end of a grace period.
    due: int | None = None
    # The line moves up in a step of its own, so that everybody sees the result from their old seat first.
    rotation_due: bool = False
    # What the next effects are made from.
    shown_phase: events.Phase = "waiting"
    changed: bool = False
    departures: list[tuple[str, str | None]] = []
    notes: list[events.News] = []

    @property
    def players(self) -> list[str]:
        """The ids of the clients who have a place in the room."""
        return [member.person.id for member in self.seating.members()]

    @property
    def phase(self) -> events.Phase:
        """The round's phase, or `waiting`."""
        return self.round.phase if self.round else "waiting"

    @property
    def in_play(self) -> bool:
        """Whether a round has begun and is not over."""
        return self.phase not in ("waiting", "over")

    @property
    def quick(self) -> bool:
        """Whether quick match made the room. Only such rooms are rated."""
        return self.options.defaults.quick

    @property
    def rated(self) -> bool:
        """Whether the round changes ratings. One that a side never played says nothing about skill."""
        if not (self.round and (outcome := self.round.game.outcome)):
            return self.quick
        return self.quick and not outcome.is_void and len(self.round.moved) == len(self.round.players)

    @property
    def ranked(self) -> bool:
        """Whether the round, or the next one, counts for the leaderboard of rounds played alone."""
        seated = self.seating.seats[0]
        # A round that ends because its player leaves is recorded when the seat is empty.
        person = seated.person if seated else self.round.players[0] if self.round else None
        if len(self.seating.seats) > 1 or not person or self.options.chosen_seed is not None:
            return False
        options = self.options.resolved()
        is_unhurried = self.round is not None and self.round.pauses > MAX_RANKED_PAUSES
        return options.standard_board and (person.bot or (options.standard_pace and not is_unhurried))

    @property
    def has_host(self) -> bool:
        """Whether a player runs the room. Otherwise the server chooses its options and its players."""
        return not (self.quick or self.tournament or self.play_now)

    @property
    def is_for_strangers(self) -> bool:
        """Whether the players may not know each other."""
        return self.public or not self.has_host

    @property
    def can_pause(self) -> bool:
        """Whether the game has ticks to pause, and no stranger would be kept waiting."""
        is_alone = len(list(self.seating.clients())) <= 1
        return self.options.info.real_time and (is_alone or not (self.is_for_strangers or self.is_open))

    @property
    def is_open(self) -> bool:
        """Whether its rounds begin with seats empty, and can be joined at any time."""
        return hasattr(self.options.rules, "chosen_by")

    @property
    def has_free_seat(self) -> bool:
        """Whether somebody could sit down now."""
        if self.in_play:
            return self.is_open and None in self.seating.seats
        return not self.seating.is_full or self._with_another_seat() is not None

    @property
    def is_dormant(self) -> bool:
        """Whether everybody who has a place is away."""
        return not (self.closed or self.is_watched) and all(each.is_away for each in self.seating.members())

    @property
    def needs_a_watcher(self) -> bool:
        """Whether a watcher should get a place, as the only person who could act as its host."""
        host = self.seating.find(self.seating.host_id)
        is_hostless = self.has_host and not self.closed and (not host or host.is_away)
        return is_hostless and self.is_watched and not self.seating.people()

    def is_playing(self, player: str) -> bool:
        """Say whether somebody is still in the round."""
        seat = self.seating.seat_of(player)
        return self.round is not None and seat is not None and self.round.game.is_in(seat)

    def check_entry(self, player: str) -> None:
        """Refuse somebody who may not come in, to play or to watch. A lock keeps out only newcomers."""
        if player in self.barred:
            raise Refusal("not_allowed", "The host has put you out of this room.")
        if self.locked and player not in self.admitted and player not in self.seating.past_wins:
            raise Refusal("not_allowed", "The host has locked this room.")

    def check_free_seat(self) -> None:
        """Refuse unless somebody could sit down now."""
        if not self.has_free_seat:
            has_line = (self.has_host or self.play_now) and not self.seating.is_line_full
            instead = ("watch", "wait") if has_line else ("watch",)
            raise Refusal("room_full", "That room has no free seat, but you can watch.", instead)

    def check_line(self) -> None:
        """Refuse unless one more member could be without a seat."""
        if not (self.has_host or self.play_now):
            raise Refusal("not_allowed", "Only the server fills this room, so it has no line.", ("watch",))
        if self.seating.is_line_full:
            reason = f"{MAX_UNSEATED} people are in this room's line already, but you can watch."
            raise Refusal("not_allowed", reason, ("watch",))

    def _with_another_seat(self) -> RoomOptions | None:
        if (seats := len(self.seating.seats)) >= self.seating.most_seats:
            return None
        options = self.options.changed({"seats": seats + 1})
        try:
            options.resolved()
        except Refusal:
            return None
        return options
