"""What a client and the server that it has started say about inviting over the internet, and its owner.

Each message is a line of JSON on the server's standard input or output. None passes through its port.
"""

from typing import Literal

from msgspec import Struct

CAUTION = "Over the internet, the game passes through Cloudflare, and anybody with the link can come in."


class Order(Struct, frozen=True):
    """Start a new tunnel, use an `address` of the host's own, or stop. Each ends what was there before."""

    share: Literal["tunnel", "address", "stop"]
    address: str = ""


class MakeOwner(Struct, frozen=True):
    """Make the player with this id an owner of the lobby."""

    owner: str


class Status(Struct, frozen=True):
    """How sharing stands. `message` is for a person.

    `own_address` is the one that the host gave, and is empty for a tunnel. `link` is set while `on`,
    `progress` runs from 0 to 1 while `starting`, and `install` is a command while cloudflared is `missing`.
    """

    state: Literal["off", "starting", "on", "dropped", "failed", "missing"] = "off"
    message: str = ""
    own_address: str = ""
    link: str = ""
    progress: float = 0
    install: str = ""
