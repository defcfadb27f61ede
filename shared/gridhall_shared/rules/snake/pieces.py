"""What lies on a Snake board."""

from collections.abc import Set
from typing import Self

from msgspec import Struct

from gridhall_shared.dice import Dice
from gridhall_shared.games.snake import OPPOSITE, PATH_STEPS, STEPS, Cell, Direction, trace

START_LENGTH = 3
MAX_QUEUED_TURNS = 2
# The letter of a path that leads back from a head which has moved in this direction.
BEHIND: dict[Direction, str] = {"up": "D", "down": "U", "left": "R", "right": "L"}


class Snake(Struct, omit_defaults=True, gc=False):
    """One snake. It keeps its two ends and the path between them, so a move never walks the body."""

    head: Cell
    heading: Direction
    path: str
    tail: Cell
    turns: tuple[Direction, ...] = ()
    score: int = 0
    # Ticks since its last bean.
    fasted: int = 0
    # Why it died; None while it lives.
    cause: str | None = None
    # The seat of the rival that it died on.
    hit: int | None = None
    # No late turn takes back its steps up to this tick: the last of them turned, or killed a rival.
    fixed_until: int = 0
    # The tick at which a late turn last swung it.
    swung_at: int | None = None

    @classmethod
    def lying(cls, head: Cell, heading: Direction, path: str) -> Self:
        """Make a snake that lies along `path`."""
        return cls(head, heading, path, trace(head, path)[-1])

    @property
    def length(self) -> int:
        """The number of segments, doubled ones included."""
        return len(self.path) + 1

    @property
    def fatal_move(self) -> Direction | None:
        """The move that killed it, if one did. It never made that move, so the turn is still queued."""
        if self.cause in (None, "resigned", "left", "timeout"):
            return None
        return self.turns[0] if self.turns else self.heading

    def cells(self) -> list[Cell]:
        """Return the segments from head to tail."""
        return trace(self.head, self.path)

    def steer(self, direction: Direction) -> bool:
        """Queue a turn, unless it repeats or reverses the one before it, or the queue is full."""
        before = self.turns[-1] if self.turns else self.heading
        if direction in (before, OPPOSITE[before]) or len(self.turns) == MAX_QUEUED_TURNS:
            return False
        self.turns += (direction,)
        return True

    def next_head(self) -> Cell:
        """Return the cell that the next tick takes the head to."""
        dx, dy = STEPS[self.turns[0] if self.turns else self.heading]
        x, y = self.head
        return x + dx, y + dy

    def advance(self, head: Cell, eats: bool, tick: int) -> None:
        """Take one queued turn, add a head and drop the last segment. After a bean, double the last one."""
        if self.turns:
            self.heading, self.turns = self.turns[0], self.turns[1:]
            self.fixed_until = tick
        (x, y), (dx, dy) = self.tail, PATH_STEPS[self.path[-1]]
        self.head, self.tail = head, (x - dx, y - dy)
        self.path = BEHIND[self.heading] + self.path[:-1]
        self.fasted += 1
        self.score += 1
        if eats:
            self.path, self.fasted = self.path + ".", 0


class Food(Struct):
    """The beans on the board, and the dice that place them."""

    dice: Dice
    wanted: int
    beans: list[Cell] = []

    def replenish(self, width: int, height: int, taken: Set[Cell]) -> None:
        """Put each missing bean on a free cell, chosen uniformly, while there is one."""
        while len(self.beans) < self.wanted and len(taken) + len(self.beans) < width * height:
            self.beans.append(self._free_cell(width, height, taken))

    def _free_cell(self, width: int, height: int, taken: Set[Cell]) -> Cell:
        # Guessing is as uniform as listing the free cells, and far quicker on a board with room.
        for _ in range(16):
            y, x = divmod(self.dice.below(width * height), width)
            if (x, y) not in taken and (x, y) not in self.beans:
                return x, y
        cells = ((x, y) for y in range(height) for x in range(width))
        return self.dice.pick([cell for cell in cells if cell not in taken and cell not in self.beans])


def starting_snakes(width: int, height: int, seats: int) -> list[Snake]:
    """Lay snakes in rows of their own, from the left and the right in turn. Needs two rows a seat.

    All have the same run to the wall. Heads share a checkerboard colour, so any two can meet.
    """
    margin = max(START_LENGTH - 1, width // 5)
    snakes: list[Snake] = []
    for place in range(seats):
        heading: Direction = "left" if place % 2 else "right"
        x = width - 1 - margin if place % 2 else margin
        y = ((2 * place + 1) * height - 1) // (2 * seats)
        if snakes:
            y += (x + y - sum(snakes[0].head)) % 2
        snakes.append(Snake.lying((x, y), heading, BEHIND[heading] * (START_LENGTH - 1)))
    return snakes
