"""The latest lines of a chat, for those who return. They are kept in memory only."""

from collections.abc import Container

from msgspec.structs import replace

from gridhall_shared import events
from gridhall_shared.labels import tagged

MAX_LINES = 50
MAX_READERS = 3000


class ChatLog:
    """A reader gets only what was said after they first came."""

    __slots__ = ("_came_at", "_count", "_lines")

    def __init__(self) -> None:
        self._lines: list[tuple[int, events.Chat]] = []
        self._count = 0
        # For each reader, how many lines had been said when they first came.
        self._came_at: dict[str, int] = {}

    def add(self, line: events.Chat) -> None:
        """Keep a line."""
        self._lines = [*self._lines[1 - MAX_LINES :], (self._count, line)]
        self._count += 1

    def add_reader(self, player: str) -> None:
        """Take note that somebody is here."""
        self._came_at[player] = self._came_at.pop(player, self._count)
        if len(self._came_at) > MAX_READERS:
            del self._came_at[next(iter(self._came_at))]

    def lines_for(self, player: str, muted: Container[str]) -> list[events.Chat]:
        """Return the lines that a reader has had, or has missed while away."""
        first = self._came_at.get(player, self._count)
        return [line for number, line in self._lines if number >= first and line.player not in muted]

    def follow(self, event: events.Event) -> None:
        """Do to the lines what an event tells clients to do to theirs."""
        if isinstance(event, events.Removed):
            self._lines = [(number, line) for number, line in self._lines if line.player != event.player]
        elif isinstance(event, events.Renamed):
            for index, (number, line) in enumerate(self._lines):
                if line.player == event.player:
                    self._lines[index] = (
                        number,
                        replace(line, name=event.name, label=tagged(event.name, line.tag)),
                    )
