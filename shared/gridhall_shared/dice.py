"""Seeded randomness whose sequence never changes with the Python version."""

from collections.abc import Sequence
from hashlib import blake2b
from typing import TypeVar

from msgspec import Struct

T = TypeVar("T")


class Dice(Struct):
    """Each roll hashes the key and a counter, so seeing rolls tells nothing about later ones."""

    key: str
    rolls: int = 0

    def below(self, bound: int) -> int:
        """Roll a whole number from 0 to `bound` - 1."""
        self.rolls += 1
        digest = blake2b(f"{self.key}/{self.rolls}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % bound

    def pick(self, choices: Sequence[T]) -> T:
        """Roll one of `choices`."""
        return choices[self.below(len(choices))]
