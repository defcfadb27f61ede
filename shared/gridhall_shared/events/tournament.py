"""Tournaments."""

from typing import Any, Literal

from msgspec import Struct

from gridhall_shared.events.base import BaseEvent, Number
from gridhall_shared.events.records import Round
from gridhall_shared.events.room import Player, Snapshot
from gridhall_shared.game_types import GameName
from gridhall_shared.requests import ExportTable, TournamentFormat

TournamentPhase = Literal["waiting", "running", "over"]
EntrantStatus = Literal["waiting", "playing", "break", "away", "left"]
# "storage" is never sent. It is in what earlier releases stored.
BreakReason = Literal["idle", "storage"]


class Standing(Struct):
    """An entrant's line. Equal results share a `rank`. `room` is the code of their game, while `playing`.

    `forfeits_won` and `forfeits_lost` are those of the `wins` and `losses` that a league awarded at its end.
    `break_reason` is set if the server began the break, after a game without a move.
    """

    rank: Number
    player: str
    name: str
    points: Number
    wins: Number
    draws: Number
    losses: Number
    tag: str = ""
    bot: bool = False
    status: EntrantStatus = "waiting"
    room: str | None = None
    forfeits_won: Number = 0
    forfeits_lost: Number = 0
    break_reason: BreakReason | None = None
    label: str = ""


class Finalist(Struct):
    """One of the two in a final, and the games of it that they have won."""

    player: str
    label: str
    wins: Number


class Final(Struct):
    """A league's final. The league's leader is first in `players`. `summary` is a sentence to show."""

    players: list[Finalist]
    draws: Number
    winner: str | None
    summary: str


class Tournament(BaseEvent):
    """The tournament that you are in. `you` is your own line, if you have entered.

    Until it is over, all but the organiser get only the first 50 `standings`; `entrants` counts them all.
    An arena has `minutes` and `left_ms`, and a league `rounds` and `games_total`. While it is `ending`, the
    last games are being finished.

    When a league has only the games of absent entrants left, `waiting_for` has the first 10 of them, and
    `waiting_for_count` counts them all. It ends in `wait_ms`, which is null while that clock stands still.

    `notice` is a sentence to show while the server itself holds games back. A league that `has_final`
    has `final` from when that begins.
    """

    code: str
    phase: TournamentPhase
    standings: list[Standing]
    name: str
    game: GameName
    format: TournamentFormat
    options: dict[str, Any]
    organiser: str
    organiser_name: str
    you: Standing | None = None
    minutes: Number | None = None
    rounds: Number | None = None
    left_ms: Number | None = None
    ending: bool = False
    entrants: Number = 0
    games_played: Number = 0
    games_total: Number | None = None
    public: bool = False
    locked: bool = False
    paused: bool = False
    chat: bool = False
    generated_names: bool = False
    waiting_for: list[Standing] = []
    waiting_for_count: Number = 0
    wait_ms: Number | None = None
    notice: str | None = None
    for_bots: bool = False
    has_final: bool = False
    final: Final | None = None


class _Listed(Struct):
    code: str
    game: GameName
    name: str
    format: TournamentFormat
    phase: TournamentPhase
    entrants: Number


class TournamentListing(_Listed):
    """A public tournament that is not over."""

    locked: bool = False


class OwnTournament(_Listed):
    """A tournament that you `organised` or played in. `date` is when you came, in milliseconds since 1970."""

    date: Number
    organised: bool


class Tournaments(BaseEvent):
    """A page of your tournaments, newest first. `next` is the offset of the page after it."""

    offset: Number
    tournaments: list[OwnTournament]
    next: Number | None


class WallBoard(Struct):
    """A live game of a tournament."""

    room: str
    players: list[Player]
    snapshot: Snapshot


class Wall(BaseEvent):
    """Up to 12 live games of your tournament."""

    boards: list[WallBoard]


class Forfeit(Struct):
    """The `games` of a league that an entrant never played against the opponent with this `label`."""

    label: str
    games: Number
    won: bool


class TournamentGames(BaseEvent, tag="tournament_games"):
    """A page of a tournament's finished games, oldest first. `next` is the offset of the page after it.

    The last page of one `player`'s games has their `forfeits`.
    """

    code: str
    offset: Number
    rounds: list[Round]
    next: Number | None
    player: str | None = None
    forfeits: list[Forfeit] = []


class Export(BaseEvent):
    """A piece of a CSV file. Join the pieces and save them as UTF-8. `next` is the next piece's offset."""

    code: str
    table: ExportTable
    offset: Number
    csv: str
    next: Number | None
