"""A connection and the lobby."""

from msgspec import Struct

from gridhall_shared.events.base import BaseEvent, Colour, Number, Phase
from gridhall_shared.events.tournament import TournamentListing
from gridhall_shared.game_types import GameName


class Welcome(BaseEvent):
    """The answer to `hello`. `room` is the code of your seat; its `room` and `snapshot` follow.

    `tag` tells two players of one name apart. `alternates` are other nodes of the same lobby.
    `server` is the name that the host gave the server, if any. `tournament` is the code of one that you
    are in; its `tournament` follows, and then any `room`. `release` is the server's version.
    `public_address` is as in the event of that name.
    """

    protocol: int
    player: str
    name: str
    token: str
    room: str | None
    tag: str = ""
    chat: bool = True
    alternates: list[str] = []
    server: str = ""
    tournament: str | None = None
    release: str = ""
    public_address: str | None = None
    muted: list[str] = []
    owner: bool = False


class PublicAddress(BaseEvent, tag="public_address"):
    """Invitations should use `url`, where the host has opened the server to the internet. Null ends that."""

    url: str | None


class Pong(BaseEvent):
    """The answer to `ping`."""


class Profile(BaseEvent):
    """Your name and colour, after a change."""

    name: str
    colour: Colour | None


class Listing(Struct):
    """A public room. `players` and `seats` are counts, `host` is a name and `host_player` an id."""

    code: str
    game: GameName
    phase: Phase
    players: Number
    seats: Number
    host: str = ""
    locked: bool = False
    open_seats: bool = False
    play_now: bool = False
    host_player: str = ""

    @property
    def has_seat(self) -> bool:
        """Whether somebody could sit down in the room now."""
        return (
            self.players < self.seats
            and (self.open_seats or self.phase in ("waiting", "over"))
            and not self.locked
        )


class Rooms(BaseEvent):
    """A page of public rooms, those with a free seat first.

    `online` counts the connected players, and `live_rooms` all rooms, private ones too.
    `waiting` counts the people who want a quick match, by game.
    """

    rooms: list[Listing]
    offset: Number = 0
    total: Number = 0
    online: Number = 0
    live_rooms: Number = 0
    tournaments: list[TournamentListing] = []
    waiting: dict[str, Number] = {}


class Muted(BaseEvent):
    """The players whose chat you no longer get."""

    players: list[str]


class Moved(BaseEvent):
    """The room is on another node: connect to `url`, say `hello`, and repeat the request."""

    url: str


class Notice(BaseEvent):
    """News from the server itself. `kind` is restarting."""

    kind: str
    message: str


class Error(BaseEvent, omit_defaults=True):
    """A request was refused, and nothing changed. `ref` is that request's, if it had one.

    `instead` lists other ways in, after a refused `join`: watch, or wait (in line).
    """

    code: str
    message: str
    ref: Number | None = None
    instead: list[str] = []


class Done(BaseEvent):
    """The request with this `ref` has succeeded, and all that it caused for you has been sent."""

    ref: Number


class Renamed(BaseEvent):
    """A player has been renamed. Show the new name, in old chat too.

    An organiser's rename has the code of the `tournament`, and leaves the player's own name as it is.
    """

    player: str
    name: str
    tournament: str | None = None


class Removed(BaseEvent):
    """A player has been banned, or put out of your room or tournament. Stop showing their name and chat."""

    player: str
