"""A player's devices, and what an owner of the lobby is told."""

from msgspec import Struct

from gridhall_shared.events.base import BaseEvent, Number


class LinkDevice(BaseEvent, tag="link_device"):
    """A secret that makes another device this `player`. It works once, for `expires_ms`."""

    secret: str
    player: str
    expires_ms: Number


class Owner(BaseEvent):
    """You have become an owner of this lobby, or are one no longer."""

    owner: bool


class KnownPlayer(Struct):
    """A player as an owner sees them. `renamed` says that they can't change their name."""

    player: str
    name: str
    tag: str
    label: str
    connected: bool
    bot: bool
    banned: bool
    renamed: bool
    owner: bool


class LiveRoom(Struct):
    """A room or a tournament. `kind` is private, public, quick, game, tournament or unreadable."""

    code: str
    game: str
    kind: str
    phase: str
    # Who is in it, or a tournament's name and size.
    summary: str


class Overview(BaseEvent):
    """A page of the players and of the live rooms. `more` says that either has another."""

    admission_open: bool
    offset: Number
    players: list[KnownPlayer]
    rooms: list[LiveRoom]
    more: bool
