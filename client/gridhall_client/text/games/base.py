"""What a game provides, so that the terminal can play it."""

from gridhall_client.text.client import Client, Position
from gridhall_client.text.console import Console
from gridhall_client.text.plan import Plan
from gridhall_shared.games.base import Options

NEEDS_SCREEN = "needs the window, or a terminal that can draw it."


class Adapter:
    """One game in one room. The base class stands in for a game that the terminal cannot show."""

    needs_screen = False
    # How long `play` goes on after its round has ended.
    linger_seconds = 0.0

    def __init__(self, console: Console, client: Client) -> None:
        self.console = console
        self.client = client

    @classmethod
    async def complete(cls, plan: Plan, console: Console) -> Plan:
        """Ask whatever else a game against the computer needs."""
        return plan

    @classmethod
    def options(cls, plan: Plan) -> Options:
        """Return the options for a new room."""
        return {}

    def news(self) -> list[str]:
        """Return lines for what has happened in the game since the last call."""
        return []

    def describe(self) -> list[str]:
        """Return the board in words."""
        return []

    async def play(self, position: Position) -> None:
        """Play or watch a running round. This is cancelled when the position changes."""
        self.console.say(f"This game {NEEDS_SCREEN}")
        await self.console.idle(needs_input=False)
