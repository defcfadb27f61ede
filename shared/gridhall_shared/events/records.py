"""Leaderboards, totals, finished rounds, replays and reviews."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from gridhall_shared.events.base import BaseEvent, Colour, Number, SeatNumber
from gridhall_shared.events.room import Outcome, Snapshot
from gridhall_shared.game_types import GameName
from gridhall_shared.games.base import Board

Verdict = Literal["win", "draw", "loss"]
Line = Annotated[int, Meta(ge=0, le=2)]


class Rank(Struct):
    """A line of a leaderboard. `value` is a rating, beside rated rounds and wins.

    On the solo boards it is a length, beside all the player's rounds and wins of Snake.
    """

    rank: Number
    player: str
    name: str
    tag: str
    value: Number
    rounds: Number
    wins: Number
    label: str = ""


class Leaderboard(BaseEvent):
    """A page of a leaderboard. `more` says that another follows."""

    game: GameName
    board: Board
    offset: Number
    ranks: list[Rank]
    more: bool


class GameStats(Struct):
    """A player's record in one game. `rating` is null before the first rated round."""

    game: GameName
    rating: Number | None
    rounds: Number
    wins: Number
    best_score: Number
    best_length: Number


class Stats(BaseEvent):
    """A player's record in each game that they have played."""

    player: str
    name: str
    tag: str
    games: list[GameStats]
    label: str = ""


class Entrant(Struct, omit_defaults=True):
    """Who played a finished round, and how it went. Equal results share a `rank`, from 1."""

    seat: SeatNumber
    player: str
    name: str
    tag: str
    bot: bool
    colour: Colour
    rank: Number
    score: Number
    length: Number
    label: str = ""


class Round(Struct):
    """A finished round. `ended` is in milliseconds since 1970; `frames` is the length of its replay.

    `tournament` is a code. A private tournament's is only in its own list of games, and in the history of
    those who played. A `friendly` game of an arena gave no points. `open_seats` marks a free-for-all.
    """

    id: str
    game: GameName
    ended: Number
    rated: bool
    outcome: Outcome
    frames: Number
    players: list[Entrant]
    tournament: str | None = None
    friendly: bool = False
    open_seats: bool = False
    final: bool = False


class History(BaseEvent):
    """A page of a player's rounds. `next` asks for the page after it."""

    player: str
    rounds: list[Round]
    next: str | None


class Replay(BaseEvent):
    """Snapshots of a finished round, from frame `start`. There may be fewer than were asked for."""

    round: Round
    options: dict[str, Any]
    start: Number
    snapshots: Sequence[Snapshot]


class ReviewedMove(Struct):
    """A move, with its mover's result under perfect play `before` and `after` it.

    `best` lists the places that keep `before`. `why` has a word for each: win, block, fork, block_fork,
    threat or quiet.
    """

    seat: SeatNumber
    row: Line
    col: Line
    before: Verdict
    after: Verdict
    best: list[tuple[Line, Line]]
    why: list[str] = []


class Review(BaseEvent):
    """The verdict on each move of the round `id`."""

    id: str
    moves: list[ReviewedMove]
