"""A room and its game."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from gridhall_shared.events.base import BaseEvent, Colour, Number, Phase, SeatNumber
from gridhall_shared.game_types import AnyState, GameName


class Player(Struct):
    """Who has a seat. `ai` is the strategy of the server's own AI, and `wins` the tally in this room.

    `again` is a wish for the next round. `grace_ms` is the time that a dropped player has left.
    After that they may keep the seat, without it, until somebody else needs it.
    """

    seat: SeatNumber
    player: str
    name: str
    bot: bool
    connected: bool
    tag: str = ""
    colour: Colour = "#e2e8f0"
    ai: str | None = None
    wins: Number = 0
    again: bool = False
    grace_ms: Number | None = None
    label: str = ""


class Watcher(Struct):
    """Somebody in a room without a seat. Those `in_line` are listed first, in their order."""

    player: str
    name: str
    tag: str = ""
    in_line: bool = False
    connected: bool = True
    wins: Number = 0
    label: str = ""


class News(Struct, omit_defaults=True):
    """A sentence about a change in a room. If it is about a `player`, they are told `own_text`, if any."""

    kind: str
    text: str
    player: str = ""
    label: str = ""
    own_text: str = ""


class Room(BaseEvent):
    """The room that you are in. `seat` is yours, or null for a watcher; `host` is a seat too.

    `clock_ms` is what is left, by now, of the `clock_ms` in the snapshot numbered `seq`.
    `host_player` is the host, who may have no seat. `ready` says that rounds wait for everybody's `again`.
    `watchers` names those in line and the first others, and `watcher_count` counts them all.
    `played` is who began the round, once it is over or one has left. `tournament` is the code of the
    tournament that this is a game of. `ranked` says that a round played alone counts for the leaderboard.
    A `friendly` game of an arena gives no points. `rounds` counts the rounds that have begun.
    Once a round is over, `rated` says whether it did change the ratings. `can` is what you may do now,
    `news` what has happened since the last `room`, and `status` what your next round is waiting for.
    `acting_host` has the host's powers, and is another person while the host is not connected.
    In `starts_ms` the round begins, whoever is ready. A `seeking` room has an `offer` while somebody else
    wants a quick match. A round with `open_seats` can be joined at any time. `play_now` made this room.
    Between such rounds, `points` has each player's total from all of them.
    """

    code: str
    game: GameName
    seat: SeatNumber | None
    host: SeatNumber
    options: dict[str, Any]
    players: list[Player]
    phase: Phase = "waiting"
    seats: Annotated[int, Meta(ge=1, le=32)] = 2
    public: bool = False
    locked: bool = False
    quick: bool = False
    rated: bool = False
    can_pause: bool = False
    draws: Number = 0
    seq: Number = 0
    clock_ms: Number | None = None
    ready: bool = False
    host_player: str | None = None
    watchers: list[Watcher] = []
    watcher_count: Number = 0
    played: list[Player] = []
    tournament: str | None = None
    ranked: bool = False
    friendly: bool = False
    rounds: Number = 0
    can: list[str] = []
    news: list[News] = []
    status: str = ""
    acting_host: str | None = None
    starts_ms: Number | None = None
    seeking: bool = False
    offer: bool = False
    open_seats: bool = False
    play_now: bool = False
    points: dict[str, Number] = {}


class Outcome(Struct, frozen=True):
    """How a round ended. `winner` is a seat, or null."""

    winner: SeatNumber | None
    reason: str

    @property
    def is_void(self) -> bool:
        """Whether the round was broken off, and so is neither a win nor a draw."""
        return self.winner is None and self.reason == "left"

    def result_of(self, seat: int, rank: int) -> Literal["won", "lost", "draw", "void"]:
        """Say how the round ended for a seat. Whoever was outlasted has lost, even if nobody won."""
        if self.winner == seat:
            return "won"
        if self.winner is not None or rank > 1:
            return "lost"
        return "void" if self.is_void else "draw"


class Snapshot(BaseEvent, omit_defaults=True, gc=False):
    """The whole game. `clock_ms` is the time left on the countdown or the turn clock.

    `paused_by` is a seat; a pause without it waits for dropped players. `awaits_step` says that the
    AI waits for `step`. `replay` is the id of the round, once it is over.
    """

    round: Number
    seq: Number
    phase: Phase
    state: AnyState
    outcome: Outcome | None
    clock_ms: Number | None = None
    paused_by: SeatNumber | None = None
    awaits_step: bool = False
    replay: str | None = None


class Chat(BaseEvent):
    """Something that a player or a watcher said."""

    player: str
    name: str
    text: str
    tag: str = ""
    label: str = ""


class RecentChat(BaseEvent, tag="recent_chat"):
    """On your return to a room or a tournament: its latest lines, in place of any that you have."""

    code: str
    lines: list[Chat]


class Left(BaseEvent, omit_defaults=True):
    """You are in no room now. `reason` is kicked or closed, unless you asked to leave."""

    reason: str | None = None


class Late(BaseEvent):
    """Your turn for `tick` came after the game had moved on, and was dropped."""

    tick: Number
