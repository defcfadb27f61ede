"""A bot as a match or an arena sees it: something to await a move from."""

from gridhall_client.bots.errors import Crash
from gridhall_client.bots.games.base import View
from gridhall_shared.games.base import Move

# The time that a bot has to load, and for its `start` and `end`.
SETUP_SECONDS = 20.0


class Driver:
    """It is loaded, and for each round told of the beginning, asked for moves, and told of the end.

    Each of those raises Crash. `missed` is the round's first failure that the driver played on from.
    """

    missed: Crash | None = None

    async def load(self) -> None:
        """Make sure that the bot is there to be called."""

    async def begin(self, view: View, seed: str | None) -> None:
        """Get ready for a round. With a seed, the moves should be repeatable."""

    async def choose(self, view: View) -> Move:
        """Return a move."""
        raise NotImplementedError

    async def end(self, view: View) -> None:
        """Take note of how the round ended."""

    async def close(self) -> None:
        """Release its process or connection."""
