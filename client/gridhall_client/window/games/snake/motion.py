"""Where each snake is drawn between snapshots.

Nothing here predicts: a snake is only ever drawn where the server has said that it was. Its position is
a tick with a fraction, which moves towards the latest tick so as to get there in one tick's time.
"""

import math
from dataclasses import dataclass

from msgspec.structs import replace

from gridhall_client.window.games.snake.board import Glide, Move
from gridhall_shared.games.snake import OPPOSITE, Cell, Direction, SnakeBody, SnakeState, trace

# How many ticks a snake may be drawn behind the latest. The server swings four steps at most.
MAX_LAG = 8
# A frame is seen about this long after it is drawn. Drawing ahead by it, the very first frame of a tick
# shows the head on its way, and a key pressed then counts for that tick.
DISPLAY_MS = 8
Bodies = dict[int, SnakeBody]
# The heading of a snake, by the letter that leads from its head to its neck.
_HEADINGS: dict[str, Direction] = {"U": "down", "D": "up", "L": "right", "R": "left"}


@dataclass
class _SentTurn:
    """A turn that no snapshot has shown yet. It should happen at the head's cell of tick `corner`."""

    direction: Direction
    corner: int
    expires: float


class _Snake:
    """One snake's recent bodies by tick, and its way from `_start` to `_goal`.

    If the server has taken steps back, the way first leads back along the `_old` bodies to `_fork`.
    A turn that is sent on the way makes it `_stop` early.
    """

    def __init__(self, tick: int, body: SnakeBody) -> None:
        self.tick, self.turns = tick, list[_SentTurn]()
        self.bodies = self._old = {tick: body}
        self._start = self._fork = self._goal = self._stop = float(tick)
        self._began, self._ms = 0.0, 1.0

    def drawn(self, now: float) -> tuple[float, Bodies]:
        """Return the `position` in a frame. One from before the latest snapshot showed none of its way."""
        return self.position(now + DISPLAY_MS if now >= self._began else self._began)

    def position(self, now: float) -> tuple[float, Bodies]:
        """Return the position at a time, and the bodies that it refers to."""
        back = self._start - self._fork
        travelled = (back + self._goal - self._fork) * min(1, max(0, now - self._began) / self._ms)
        if travelled < back:
            return self._start - travelled, self._old
        return min(self._stop, self._fork + travelled - back), self.bodies

    def is_moving(self, now: float) -> bool:
        return now < self._began + self._ms

    def move(self, now: float) -> Move:
        position, bodies = self.drawn(now)
        tick = math.ceil(position)
        return Move(bodies[tick], bodies.get(tick - 1), 1 - (tick - position))

    def advance(self, tick: int, body: SnakeBody, now: float, ms: float) -> bool:
        """Take in a later body. Returns False if no recent body leads to it."""
        start, old = self.position(now)
        if not (steps := _steps_since_fork(self.bodies, tick, body)):
            return False
        fork, oldest = min(steps) - 1, tick - MAX_LAG
        kept = {at: each for at, each in self.bodies.items() if oldest <= at <= fork}
        # A retreat that is not finished goes on to its own fork, if that is the earlier one.
        self._fork = max(oldest, min(start, fork, start if old is self.bodies else self._fork))
        self._start = max(start, self._fork)
        self._old, self.bodies, self.tick = old, kept | steps, tick
        self._drop_shown_turns(now)
        self._goal = self._stop = max(self._fork, min([tick, *(turn.corner for turn in self.turns)]))
        self._began, self._ms = now, ms
        return True

    def steer(self, direction: Direction, shown_at: float, expires: float | None) -> int:
        """Return the tick that the player saw. Until `expires`, the head waits there for a real turn."""
        position, bodies = self.drawn(shown_at)
        seen = math.ceil(position if bodies is self.bodies else self._fork)
        heading = self.bodies[self.tick].heading
        # No turn can come before the last one that the server has made.
        seen = max([seen, *(at + 1 for at, each in self.bodies.items() if each.heading != heading)])
        last = self.turns[-1] if self.turns else _SentTurn(heading, seen - 1, 0)
        if expires and direction not in (last.direction, OPPOSITE[last.direction]):
            self.turns.append(_SentTurn(direction, max(seen, last.corner + 1), expires))
            self._stop = min(self._stop, self.turns[0].corner)
        return seen

    def _drop_shown_turns(self, now: float) -> None:
        while self.turns:
            turn = self.turns[0]
            shown = [
                at for at, each in self.bodies.items() if at > turn.corner and each.heading == turn.direction
            ]
            if not shown and now < turn.expires:
                return
            del self.turns[0]
            for later, following in enumerate(self.turns if shown else ()):
                following.corner = max(following.corner, min(shown) + later)


class Motion:
    """All the snakes of one round."""

    def __init__(self) -> None:
        self._state: SnakeState | None = None
        self._before: SnakeState | None = None
        self._arrived = 0.0
        self._snakes: list[_Snake] = []

    def follow(self, state: SnakeState, arrived: float, continuous: bool) -> None:
        """Take in the latest board. One that is not `continuous` with the last is shown at once."""
        before = self._state
        if before is state or (before == state and continuous):
            return
        if not (before and continuous and before.seats <= state.seats):
            before, self._snakes = None, []
        self._snakes += [_Snake(state.tick, body) for body in state.snakes[len(self._snakes) :]]
        for seat, (snake, body) in enumerate(zip(self._snakes, state.snakes, strict=True)):
            if not before or (snake.tick, snake.bodies[snake.tick]) == (state.tick, body):
                continue
            # One that has died, returned or stood still is shown where it is.
            has_lived = body.alive and snake.bodies[snake.tick].alive
            if not (has_lived and snake.advance(state.tick, body, arrived, before.tick_ms)):
                self._snakes[seat] = _Snake(state.tick, body)
        self._before, self._state, self._arrived = before, state, arrived

    def steer(self, seat: int, direction: Direction, shown_at: float, expires: float | None) -> int:
        """Note a key press, and return the tick whose cell the head was entering in the frame `shown_at`."""
        return self._snakes[seat].steer(direction, shown_at, expires)

    def is_moving(self, now: float) -> bool:
        """Whether any snake is still on its way."""
        return any(snake.is_moving(now) for snake in self._snakes)

    def glide(self, now: float) -> Glide:
        """Return the board as it is drawn now."""
        assert self._state is not None
        share = (now - self._arrived) / self._before.tick_ms if self._before else 1
        return Glide(self._state, self._before, min(1, share), [snake.move(now) for snake in self._snakes])


def _steps_since_fork(known: Bodies, tick: int, body: SnakeBody) -> Bodies:
    """Return a body for each tick since the last of the `known` ones that leads to `body`, if one does."""
    for count in range(1, MAX_LAG + 1):
        fork = known.get(tick - count)
        if fork and (letters := _way_back(body, fork.head, count)):
            cells = trace(body.head, letters)
            return {
                tick - back: replace(
                    body,
                    head=cells[back],
                    heading=_HEADINGS[letters[back]],
                    path=(letters[back:] + fork.path)[: len(fork.path)],
                )
                for back in range(1, count)
            } | {tick: body}
    return {}


def _way_back(body: SnakeBody, target: Cell, count: int) -> str:
    """Return the letters that lead from the head to `target` in `count` steps, or nothing."""
    letters = body.path[:count].replace(".", "")
    x, y = trace(body.head, letters)[-1]
    # A short snake does not show all of its last steps. The rest ran straight on, and then round one corner.
    across = "R" * (target[0] - x) + "L" * (x - target[0])
    down = "D" * (target[1] - y) + "U" * (y - target[1])
    rest = across + down if letters[-1:] in "LR" else down + across
    is_whole = not rest or len(letters) == len(body.path.replace(".", ""))
    return letters + rest if is_whole and len(letters + rest) == count else ""
