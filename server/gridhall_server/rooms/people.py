"""A person in a room, and what the room keeps for them."""

from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

TAG_LENGTH = 4


class Person(Struct, frozen=True, omit_defaults=True, gc=False):
    """A player as others see them. `ai` is the strategy of the server's own AI."""

    id: str
    name: str
    bot: bool = False
    colour: str | None = None
    ai: str | None = None

    @property
    def tag(self) -> str:
        """What tells two players of one name apart."""
        return tag_of(self.id)


class Edit(NamedTuple):
    """What the operator has made of a player."""

    player: str
    name: str
    is_name_fixed: bool
    is_banned: bool
    is_forgotten: bool


class Member(Struct, omit_defaults=True, gc=False):
    """Somebody with a place in a room, seated or not. `held_until` ends a dropped one's grace."""

    person: Person
    wins: int = 0
    again: bool = False
    held_until: int | None = None
    # Rises with each seating in the room, so the lowest has sat longest.
    seated_order: int = 0
    in_line: bool = False
    # Their grace is over, and they keep the place only because the room is private.
    is_away: bool = False
    # The rounds in a row that they were not ready for, and made no move in.
    missed: int = 0

    @property
    def is_connected(self) -> bool:
        """Whether they are connected."""
        return self.held_until is None and not self.is_away

    def update_person(self, person: Person) -> bool:
        """Take the player's present name and any new colour, and say whether that changed anything."""
        before, self.person = self.person, replace(person, colour=person.colour or self.person.colour)
        return self.person != before


def tag_of(player: str) -> str:
    """Return the short form of a player's id that is shown beside the name."""
    return player[-TAG_LENGTH:].upper()


def ai_person(id: str, strategy: str) -> Person:
    """Return the server's AI as a player."""
    return Person(id, f"Computer ({strategy})", bot=True, ai=strategy)
