"""Snake bots in a free-for-all."""

from pathlib import Path

from gridhall_client import SnakeView
from gridhall_client.bots.load.run import plan_rooms
from gridhall_shared.games.snake import SnakeBody, SnakeState

EXAMPLES = Path(__file__).parents[3] / "examples"


def test_looking_ahead_counts_points_and_outlasts_the_last_rival():
    snakes = [SnakeBody((5, 5), "right", "LL", True, 7), SnakeBody((0, 0), "up", "", False, 9, cause="wall")]
    view = SnakeView(SnakeState(40, 125, 32, 24, [(6, 5)], snakes, ticks_left=2), 0)
    assert [each.seat for each in view.opponents] == [1]
    assert (view.after({}).me.score, view.after({}).outcome) == (8, None)
    assert view.after({}).after({}).outcome.winner == 1


def test_a_bot_written_for_duels_plays_round_after_round(gridhall):
    options = "--option respawn=true --option max_ticks=30 --rounds 2 --vs easy --game snake --strategy"
    status, out, _ = gridhall(f"bot {options}", str(EXAMPLES / "searching_bot.py"))
    assert (status, out.count(" of 2, ")) == (0, 2)


def test_the_arena_refuses_it(gridhall):
    status, _, error = gridhall("arena easy normal --game snake --option respawn=true")
    assert status and "needs a room on a server" in error


def test_a_load_test_fills_rooms_of_32():
    plans = plan_rooms(40, "snake", {"respawn": True})
    assert [(it.clients, it.options["seats"], it.ai) for it in plans] == [(32, 32, []), (8, 8, [])]
