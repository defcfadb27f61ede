"""A free-for-all in the window, and the offer of the next level."""

from msgspec.structs import replace

from gridhall_client.session.storage.replay_files import open_replay, save_replay
from gridhall_client.window.games.snake.motion import Motion
from gridhall_client.window.intents import Connect
from gridhall_shared import events, requests
from gridhall_shared.games.snake import Turn
from tests.client.window.messages import free_for_all, marks, open_room, played, players, room, snapshot


def enter(stage, *updates):
    stage.app.perform([Connect("private")])
    stage.welcome()
    stage.tell(*updates)
    stage.sent()


def with_ours(state, **changes):
    return replace(state, snakes=[replace(state.snakes[0], **changes), *state.snakes[1:]])


def test_the_dead_are_told_why_their_keys_are_sent_and_the_podium_counts_down(stage):
    state = free_for_all(32, 30)[-1]
    dead = with_ours(state, alive=False, cause="snake", hit=1, returns_in=5, score=99)
    enter(stage, open_room(), snapshot(dead))
    assert all(words in stage.read() for words in ("You ran into Heron", "Back in a moment", "1/32", "2:57"))
    stage.tell(snapshot(with_ours(dead, returns_in=None, idle=True)))
    assert "Press an arrow key" in stage.read()
    stage.press("up")
    assert stage.sent() == [Turn("up")]
    stage.tell(open_room(phase="over", starts_ms=10_000), snapshot(dead, "over", (0, "points")))
    stage.wait(3000)
    assert "number 1 of 32, with 99 points. Next round in 7" in stage.read()


def test_a_snake_glides_on_when_another_arrives_and_never_glides_back_from_death():
    first, second = free_for_all(32, 30)[:2]
    motion = Motion()
    motion.follow(with_ours(replace(first, snakes=first.snakes[:2]), alive=False), 0, False)
    motion.follow(second, 125, True)
    glide = motion.glide(175)
    assert [glide.head(seat) == second.snakes[seat].head for seat in range(3)] == [True, False, True]


def test_a_replay_file_may_gain_seats(tmp_path):
    frames = [snapshot(replace(each, snakes=each.snakes[: 2 + each.tick])) for each in free_for_all(32, 30)]
    save_replay(events.Replay(played(frames=31), {"respawn": True}, 0, frames), tmp_path / "a.gridhall")
    assert open_replay(tmp_path / "a.gridhall").snapshots == frames


def test_a_win_against_the_computer_offers_the_next_level(stage):
    table = room("tictactoe", players(2, 1, ai="random"), phase="over")
    enter(stage, table, marks("XXXOO....", None))
    stage.wait(5000)
    stage.click("Next level")
    assert [each.ai for each in stage.sent() if isinstance(each, requests.Create)] == [["classic"]]
