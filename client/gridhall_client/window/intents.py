"""What a scene can ask for. Scenes only return these; the App carries them out."""

from dataclasses import dataclass
from typing import Any, Literal

from gridhall_client.session.address import Address
from gridhall_shared import events
from gridhall_shared.requests import Request
from gridhall_shared.sharing import Order

# A server elsewhere, or one that the window runs: for itself alone, or open to friends.
Server = Address | Literal["private", "hosting"]


class Intent:
    """The base of those below, and of `Go`, which is defined beside `Scene`."""


@dataclass(frozen=True)
class Back(Intent):
    """Return to the scene before."""


@dataclass(frozen=True)
class Quit(Intent):
    """Close the window."""


@dataclass(frozen=True)
class Connect(Intent):
    """Go to a server and make a request there. A `guest`, given by colour, takes a second seat."""

    server: Server
    request: Request | None = None
    password: str | None = None
    guest: str | None = None


@dataclass(frozen=True)
class Disconnect(Intent):
    """Leave the server, and stop it if we host it."""


@dataclass(frozen=True)
class Share(Intent):
    """Have the server that we host invite over the internet, or stop that."""

    order: Order


@dataclass(frozen=True)
class ShowSharing(Intent):
    """Show the screen for that, which every other screen can lead to."""


@dataclass(frozen=True)
class Send(Intent):
    """Send a request. If `seat` is the guest's, it goes over the guest's connection."""

    request: Request
    seat: int | None = None


@dataclass(frozen=True)
class Leave(Intent):
    """Leave the room or tournament, whether or not the server can be told. A tournament asks first."""

    confirmed: bool = False


@dataclass(frozen=True)
class Remember(Intent):
    """Change settings, and save them."""

    changes: dict[str, Any]


@dataclass(frozen=True)
class Notify(Intent):
    """Show a sentence for a few seconds, or with `until_move` at most until the board changes."""

    text: str
    bad: bool = False
    until_move: bool = False


@dataclass(frozen=True)
class Sound(Intent):
    """Play a tune, unless sound is off."""

    tune: str


@dataclass(frozen=True)
class Copy(Intent):
    """Put text on the clipboard."""

    text: str


@dataclass(frozen=True)
class OpenPage(Intent):
    """Open a link in the player's browser."""

    link: str


@dataclass(frozen=True)
class Paste(Intent):
    """Type the clipboard's text into the field that has the focus."""


@dataclass(frozen=True)
class SaveReplay(Intent):
    """Write a replay to a file."""

    replay: events.Replay


@dataclass(frozen=True)
class SaveCsv(Intent):
    """Write a table to a file called `name`.csv."""

    name: str
    text: str
