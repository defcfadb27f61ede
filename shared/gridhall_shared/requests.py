"""What a client sends. The docstrings are published in the JSON Schema."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from gridhall_shared.games import GameName, Move
from gridhall_shared.snake import Direction

PROTOCOL = 1
MAX_REQUEST_BYTES = 4096

Board = Literal["people", "bots", "solo", "solo_bots"]
Offset = Annotated[int, Meta(ge=0, le=10_000)]
Id = Annotated[str, Meta(pattern=r"^[\x20-\x7e]*$(?!\n)", max_length=100)]


class _Request(Struct, tag=str.lower, omit_defaults=True):
    pass


class Hello(_Request):
    """Always first. Without a token, the server issues a new identity."""

    protocol: int
    name: str
    token: str | None = None
    bot: bool = False
    password: str | None = None
    colour: str | None = None


class Profile(_Request):
    """Change your name or colour. Answered with `profile`."""

    name: str | None = None
    colour: str | None = None


class Create(_Request):
    """Open a room and take seat 0. `ai` lists a strategy for each of the next seats."""

    game: GameName
    options: dict[str, Any] | None = None
    ai: list[str] | None = None
    public: bool = False


class Join(_Request):
    """Take a free seat in a room."""

    code: str


class Watch(_Request):
    """Enter a room without a seat."""

    code: str


class Quick(_Request):
    """Be matched with whoever has waited longest."""

    game: GameName


class List(_Request):
    """Ask for a page of public rooms. With `follow`, it comes again whenever it changes."""

    offset: Offset = 0
    follow: bool = False


class Leave(_Request):
    """Leave the room, giving up the seat and any round in play."""


class Start(_Request):
    """Host: begin a Snake round without the empty seats."""


class Configure(_Request):
    """Host: change options (between rounds), list the room in public, or lock it."""

    options: dict[str, Any] | None = None
    public: bool | None = None
    locked: bool | None = None


class AddAi(_Request, tag="add_ai"):
    """Host: give a free seat to the server's AI."""

    strategy: str


class Kick(_Request):
    """Host: put a player, an AI or a watcher out of the room for good."""

    player: Id


class Place(_Request):
    """Tic Tac Toe: place your mark. `row` and `col` are 0 to 2."""

    row: int
    col: int

    @property
    def move(self) -> Move:
        """The move, as the rules and journals write it."""
        return self.row, self.col


class Turn(_Request):
    """Snake: steer. A bot names the `tick` that it answers, so that a late turn is dropped."""

    direction: Direction
    tick: Annotated[int, Meta(ge=0, le=2**53)] | None = None

    @property
    def move(self) -> Move:
        """The move, as the rules and journals write it."""
        return self.direction


class Pause(_Request):
    """Snake: pause the round."""


class Resume(_Request):
    """Snake: count down and play on."""


class Step(_Request):
    """Tic Tac Toe in step mode: let the AI move."""


class Resign(_Request):
    """Give up the round, and keep the seat."""


class Again(_Request):
    """Ask for the next round."""


class Chat(_Request):
    """Say something to the room."""

    text: str


class Mute(_Request):
    """Stop or resume hearing a player's chat, for this connection. Answered with `muted`."""

    player: Id
    muted: bool = True


class Leaderboard(_Request):
    """Ask for a page of a leaderboard. The solo boards rank Snake played alone, by length."""

    game: GameName
    board: Board = "people"
    offset: Offset = 0


class Stats(_Request):
    """Ask for a player's ratings and bests; by default your own."""

    player: Id | None = None


class History(_Request):
    """Ask for a player's finished rounds, newest first. `before` is the `next` of the last page."""

    player: Id | None = None
    before: Id | None = None


class Replay(_Request):
    """Ask for up to `count` snapshots of a finished round, from frame `start`."""

    id: Id
    start: Annotated[int, Meta(ge=0, le=1_000_000)] = 0
    count: Annotated[int, Meta(ge=1, le=500)] = 200


MoveRequest = Place | Turn
RoomRequest = MoveRequest | Start | Configure | AddAi | Kick | Pause | Resume | Step | Resign | Again
RecordRequest = Leaderboard | Stats | History | Replay
EntryRequest = Create | Join | Watch | Quick
LobbyRequest = Hello | Profile | EntryRequest | List | Leave | Chat | Mute
Request = LobbyRequest | RoomRequest | RecordRequest
