"""Snake with `respawn`."""

import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridhall_shared.errors import Refusal
from gridhall_shared.games.snake import STEPS
from gridhall_shared.rules import latest_rules
from gridhall_shared.rules.base import OptionDefaults
from gridhall_shared.rules.snake import FreeForAllGame, Snake, SnakeGame


def begin(players, people=False, seed="seed", **asked):
    options = FreeForAllGame.resolve({"respawn": True} | asked, OptionDefaults(players=players)).options
    game = FreeForAllGame.begin(options, seed, 1)
    for seat in range(players):
        game.arrive(seat, people, False)
    return game


def lay(game, *snakes, beans=()):
    """Put these snakes in the seats, with nothing fresh about them."""
    for entry, snake in zip(game.entries, snakes, strict=True):
        entry.snake, entry.fresh_until = Snake.lying(*snake), 0
    game.food.beans, game.food.wanted = list(beans), 0
    game.__post_init__()


def ticks(game, count):
    for _ in range(count):
        game.tick()
    return game.view().snakes


@settings(max_examples=40)
@given(st.integers(), st.integers(2, 32), st.sampled_from([{}, {"width": 24, "height": 22, "beans": 32}]))
def test_whatever_the_players_do_the_board_and_the_points_are_sound(seed, players, asked):
    chance = random.Random(seed)
    game = begin(players // 2, people=True, seed=str(seed), **asked)
    points, safe_until, paid = {}, {}, set()
    for _ in range(150):
        seat = chance.randrange(players)
        if seat == len(game.entries) or (seat < len(game.entries) and not game.is_in(seat)):
            game.arrive(seat, chance.random() < 0.5, is_returning=seat < len(game.entries))
        elif seat and chance.random() < 0.1:
            game.forfeit([seat], "left")
        for seat, snake in enumerate(game.view().snakes):
            if snake.alive and seat not in safe_until:
                safe_until[seat] = game.ticks + 8
            elif not snake.alive:
                safe_until.pop(seat, None)
            elif game.ticks >= safe_until[seat] and chance.random() < 0.3:
                direction = chance.choice(list(STEPS))
                game.play_late(seat, direction, chance.randint(1, 3)) or game.play(seat, direction)
                points[seat] = points.get(seat, 0) + game.view().snakes[seat].length - snake.length
        before = game.view()
        game.tick()
        state = game.view()
        cells = [cell for snake in state.snakes if snake.alive for cell in set(snake.cells())] + state.food
        assert len(cells) == len(set(cells))
        assert all(0 <= x < state.width and 0 <= y < state.height for x, y in cells)
        for seat, (was, snake) in enumerate(zip(before.snakes, state.snakes, strict=True)):
            if was.alive and snake.alive:
                points[seat] = points.get(seat, 0) + (snake.head in before.food)
            elif was.alive:
                assert game.ticks > safe_until[seat]
                if snake.hit is not None and ((seat, snake.hit) not in paid or was.length >= 8):
                    points[snake.hit] = points.get(snake.hit, 0) + 3
                paid.add((seat, snake.hit))
        assert [snake.score for snake in state.snakes] == [points.get(seat, 0) for seat in range(state.seats)]
        assert msgspec.json.decode(msgspec.json.encode(game), type=FreeForAllGame).view() == state


def test_the_dead_return_short_after_a_second_and_a_half_and_leave_half_of_what_they_ate():
    game = begin(1)
    lay(game, ((31, 5), "right", "L" * 8))
    (snake,) = ticks(game, 1)
    assert (snake.cause, snake.returns_in, game.food.beans) == ("wall", 12, [(31, 5), (29, 5), (27, 5)])
    assert not ticks(game, 11)[0].alive
    (snake,) = ticks(game, 1)
    assert (snake.alive, snake.fresh, snake.length) == (True, True, 3)
    assert not ticks(game, 8)[0].fresh


def test_dying_on_a_friend_again_and_again_pays_once():
    game = begin(2)
    for _ in range(5):
        lay(game, ((10, 5), "right", "LLLL"), ((9, 6), "up", "DD"))
        assert ticks(game, 1)[1].hit == 0
    assert (game.view().snakes[0].score, game.food.beans) == (3, [])


def test_a_persons_snake_alone_stands_still_for_a_turn_that_saves_it():
    game = begin(3, people=True)
    game.entries[2].is_person = False
    lay(game, *[((31, row), "right", "LL") for row in (5, 10, 15)])
    assert [each.alive for each in ticks(game, 2)] == [True, True, False]
    game.play(0, "up")
    saved, slow, _ = ticks(game, 1)
    assert (saved.head, slow.cause) == ((31, 4), "wall")


def test_a_late_turn_counts_from_where_it_was_seen():
    game = begin(1, people=True)
    lay(game, ((5, 5), "right", "LL"), beans=[(6, 6)])
    ticks(game, 2)
    assert game.play_late(0, "down", 1)
    assert (game.view().snakes[0].head, game.view().snakes[0].score) == ((6, 6), 1)


@pytest.mark.parametrize("people", [False, True])
def test_an_idle_persons_snake_stops_returning_until_they_touch_something(people):
    game = begin(1, people)
    assert ticks(game, 200)[0].idle == people
    if people:
        assert game.play(0, "up") and ticks(game, 1)[0].alive


def test_the_most_points_win_at_the_end_and_leaving_ends_nothing():
    game = begin(3, max_ticks=2)
    lay(game, *[((5, row), "right", "LL") for row in (5, 10, 15)], beans=[(6, 10)])
    game.tick()
    game.forfeit([0, 1], "left")
    assert not game.outcome
    game.tick()
    assert (game.outcome.winner, [each.rank for each in game.results()]) == (1, [2, 1, 2])


@pytest.mark.parametrize(
    ("players", "asked", "board"),
    [
        (2, {}, (32, 24, 6)),
        (28, {}, (64, 40, 28)),
        (28, {"width": 30, "height": 20, "beans": 3}, (30, 20, 3)),
    ],
)
def test_the_board_is_sized_for_the_players_unless_it_was_chosen(players, asked, board):
    game = begin(players, **asked)
    options = game.options
    assert (options.width, options.height, options.beans) == board
    assert (options.max_ticks * game.tick_ms, options.speed_up, len(game.movers())) == (
        180_000,
        False,
        players,
    )


def test_only_respawn_chooses_these_rules_or_allows_more_than_eight_seats():
    assert (latest_rules("snake", {"respawn": True}), latest_rules("snake")) == (FreeForAllGame, SnakeGame)
    for rules, asked in (SnakeGame, {"seats": 9}), (FreeForAllGame, {"seats": 32, "width": 20, "height": 16}):
        with pytest.raises(Refusal):
            rules.resolve(asked, OptionDefaults())
