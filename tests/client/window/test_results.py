"""The window says how a round went, and what the next one will be."""

import pytest
from msgspec.structs import replace

from gridhall_shared import events, requests
from tests.client.window import messages, screens


@pytest.mark.parametrize(
    ("reason", "rank", "word"),
    [("draw", 1, "Draw"), ("draw", 3, "Lost"), ("left", 1, "Broken off"), ("left", 3, "Lost")],
)
def test_a_round_without_a_winner_is_lost_for_whoever_was_outlasted(stage, reason, rank, word):
    screens.lobby(stage)
    stage.click("Your rounds")
    played = replace(messages.played(), outcome=events.Outcome(None, reason))
    played.players[0].rank = rank
    stage.tell(events.History("p0", [played], None))
    assert f"{word} Snake" in stage.read()


@pytest.mark.parametrize(("score", "heading"), [(2, "You lose"), (9, "A draw")])
def test_the_result_card_calls_it_a_draw_only_for_the_last_to_crash(stage, score, heading):
    screens.lobby(stage)
    state = messages.with_dead(messages.snake_round()[9], 0, 1, 2, 3)
    state.snakes[0].score = score
    room = messages.room("snake", messages.players(4), phase="over")
    stage.tell(room, messages.snapshot(state, "over", (None, "draw")))
    assert heading in stage.read()


def test_the_replay_of_a_friendly_round_that_computers_outlasted_says_so(stage):
    screens.lobby(stage)
    stage.click("Your rounds")
    played = replace(messages.played(1, frames=1), outcome=events.Outcome(None, "left"), friendly=True)
    played.players = [replace(each, bot=each.seat > 0, rank=1 if each.seat else 4) for each in played.players]
    stage.tell(events.History("p0", [played], None))
    assert "Friendly, no points" in stage.read()
    stage.click("Replay r1")
    last = messages.snapshot(messages.snake_round()[9], "over", (None, "left"))
    stage.tell(events.Replay(played, {}, 0, [last]))
    assert "Otter lost" in stage.read()
    assert "friendly, no points" in stage.read()


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"quick": True, "rated": True}, "Round 1 · rated"),
        ({"quick": True}, "Round 1 · not rated"),
        ({"friendly": True}, "Friendly, no points"),
    ],
)
def test_the_heading_says_what_a_round_counts_for(stage, facts, words):
    screens.lobby(stage)
    stage.tell(messages.room("tictactoe", messages.players(2), **facts), messages.marks("X.O.X.O..", 0))
    assert words in stage.read()


def test_a_host_in_the_second_seat_gets_the_mark_and_the_start_that_they_choose(stage):
    screens.lobby(stage)
    seated = messages.players(2)
    seated[0].player, seated[1].player = "p1", "p0"
    stage.tell(messages.party_room("tictactoe", seated, seat=1, host=1, rounds=1, options={"first": "X"}))
    assert "Who starts: O" in stage.read()
    stage.click("Options")
    stage.sent()
    stage.click("Your mark: X")
    stage.click("Who starts: X")
    assert stage.sent() == [requests.Configure({"mark": "O"}), requests.Configure({"first": "O"})]
