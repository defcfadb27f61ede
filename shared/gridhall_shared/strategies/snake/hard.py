"""The strongest Snake strategy: a short search against the nearest rival, judged by territory."""

from typing import NamedTuple

from gridhall_shared.dice import Dice
from gridhall_shared.games.snake import Direction, SnakeState
from gridhall_shared.strategies.snake.grid import HORIZON, Body, Field
from gridhall_shared.strategies.snake.simple import normal

# The work for one move, in steps of a flood fill. Counting work, not time, keeps seeded rounds alike.
BUDGET = 500
POSITION_COST = 4
MAX_DEPTH = 6

# Merits, in cells of territory on a board of 100.
WIN = 10_000.0
DRAW = -500.0
SEGMENT = 12.0
BEAN_STEP = 1.0
CRAMPED = 20.0
STARVING = 300.0


class Runner(NamedTuple):
    """A snake in the search. `shed` counts the entries of its `Body.leaves` that it has used."""

    head: int
    length: int
    shed: int = 0
    fed: bool = False


class OutOfWork(Exception):
    """The budget is spent."""


def hard(state: SnakeState, seat: int, dice: Dice) -> Direction:
    """Take the move that does best against the nearest rival's best answers."""
    field = Field(state, seat)
    if not field.rivals or not field.moves:
        return normal(state, seat, dice)
    moves = list(field.moves)
    first = dice.below(len(moves))
    moves = moves[first:] + moves[:first]
    return Search(field).choose(moves) if len(moves) > 1 else moves[0]


class Search:
    """Alpha-beta with iterative deepening, in which the rival sees each move before answering it."""

    def __init__(self, field: Field) -> None:
        x, y = field.me.place
        self.field = field
        self.rival, *others = sorted(field.rivals, key=lambda it: abs(it.place[0] - x) + abs(it.place[1] - y))
        self.bystanders = sum(other.head for other in others)
        self.contested = field.grid.around(sum(it.head for it in others if it.length >= field.me.length))
        self.cell_merit = 100 / field.grid.inside.bit_count()
        self.cleared = sum(other.leaves[0] for other in others)
        self.work = 0

    def choose(self, moves: list[Direction]) -> Direction:
        """Return the best of `moves` by the deepest search that the budget paid for."""
        field = self.field
        me, rival = (Runner(body.head, body.length) for body in (field.me, self.rival))
        free = self._vacate(field.free | self.cleared, me, rival)
        self.limit = BUDGET * MAX_DEPTH
        for depth in range(1, MAX_DEPTH + 1):
            best = -2 * WIN
            for direction in moves[:]:
                cell = field.moves[direction]
                risk = DRAW if cell & self.contested else 0
                try:
                    merit = risk + self._answer(
                        cell, me, rival, free, field.food, depth, best - risk, 2 * WIN
                    )
                except OutOfWork:
                    return moves[0]
                if merit > best:
                    best = merit
                    moves.remove(direction)
                    moves.insert(0, direction)
            self.limit = BUDGET
            if abs(best) > WIN / 2:
                break
        return moves[0]

    def _vacate(self, free: int, me: Runner, rival: Runner) -> int:
        for runner, body in ((me, self.field.me), (rival, self.rival)):
            if not runner.fed:
                free |= body.leaves[runner.shed]
        return free

    def _steps(self, runner: Runner, free: int) -> list[int]:
        head, row = runner.head, self.field.grid.row
        return [cell for cell in (head << 1, head >> 1, head << row, head >> row) if cell & free]

    def _answer(
        self, cell: int, me: Runner, rival: Runner, free: int, food: int, depth: int, low: float, high: float
    ) -> float:
        """Return the merit of moving to `cell`, after the rival's best answer."""
        worst = WIN + depth
        for answer in self._steps(rival, free):
            if answer == cell:
                lead = me.length - rival.length
                merit = WIN + depth if lead > 0 else DRAW if lead == 0 else -WIN / 3 - depth
            else:
                taken = cell | answer
                after = _move(me, cell, food), _move(rival, answer, food)
                merit = self._merit(*after, free & ~taken, food & ~taken, depth - 1, low, min(high, worst))
            worst = min(worst, merit)
            if worst <= low:
                break
        return worst

    def _merit(
        self, me: Runner, rival: Runner, free: int, food: int, depth: int, low: float, high: float
    ) -> float:
        self.work += POSITION_COST
        if self.work > self.limit:
            raise OutOfWork
        if depth == 0:
            return self._judge(me, rival, free, food)
        free = self._vacate(free, me, rival)
        best = -WIN - depth if self._steps(rival, free) else DRAW
        for cell in self._steps(me, free):
            best = max(best, self._answer(cell, me, rival, free, food, depth, max(low, best), high))
            if best >= high:
                break
        return best

    def _judge(self, me: Runner, rival: Runner, free: int, food: int) -> float:
        """Flood the board from both heads at once, and weigh who gets where first."""
        row = self.field.grid.row
        mine, theirs = me.head, rival.head | self.bystanders
        my_land = their_land = 0
        distance = 0 if me.length > self.field.me.length else None
        tails = zip(_tail(me, self.field.me), _tail(rival, self.rival), strict=True)
        for ticks, (my_tail, their_tail) in enumerate(tails, 1):
            free |= my_tail | their_tail
            mine = (mine << 1 | mine >> 1 | mine << row | mine >> row) & free
            theirs = (theirs << 1 | theirs >> 1 | theirs << row | theirs >> row) & free
            if not (reached := mine | theirs):
                break
            free ^= reached
            if me.length > rival.length:
                theirs = reached ^ mine
            else:
                mine = reached ^ theirs
            my_land |= mine
            their_land |= theirs
            if distance is None and mine & food:
                distance = ticks
        self.work += ticks
        mine, theirs = my_land.bit_count(), their_land.bit_count()
        merit = self.cell_merit * (mine - theirs) + SEGMENT * (me.length - rival.length)
        merit += CRAMPED * (max(0, rival.length - theirs) - max(0, me.length - mine))
        hunger = self.field.me.hunger
        if distance is None:
            distance = 20
        if hunger is not None and distance and hunger < distance + 10:
            merit -= STARVING + 10 * distance
        return merit - BEAN_STEP * distance


def _move(runner: Runner, cell: int, food: int) -> Runner:
    eats = bool(cell & food)
    return Runner(cell, runner.length + eats, runner.shed + (not runner.fed), eats)


def _tail(runner: Runner, body: Body) -> list[int]:
    """Return the cell that the runner's tail gives up in each of the coming ticks."""
    leaves = body.leaves[runner.shed : runner.shed + HORIZON]
    return [0, *leaves[:-1]] if runner.fed else leaves
