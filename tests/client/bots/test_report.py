"""What `gridhall bot` says of a finished round, and of a tournament."""

import itertools

import pytest
from msgspec.structs import replace

from gridhall_client.bots.match.report import MatchReport
from gridhall_shared.events import Final, Late, Outcome, Snapshot, Tournament
from gridhall_shared.games.snake import SnakeBody, SnakeState


@pytest.mark.parametrize(
    ("scores", "cause", "outcome", "line"),
    [
        ((4, 9, 9), "self", Outcome(None, "draw"), "lost (hit its own body, length 3, 4 moves)"),
        ((9, 9, 4), "head", Outcome(None, "draw"), "drew (hit another snake head-on, length 3, 9 moves)"),
        ((9, 9), "left", Outcome(None, "left"), "broken off (a player left, length 3, 9 moves)"),
        ((9,), "wall", Outcome(None, "died"), "lost (hit the wall, length 3, 9 moves)"),
    ],
)
def test_a_round_that_nobody_won_is_a_draw_only_for_those_who_lasted(capsys, scores, cause, outcome, line):
    snakes = [SnakeBody((3, 3), "right", "LL", False, score, cause=cause) for score in scores]
    MatchReport().round_over(Snapshot(1, 1, "over", SnakeState(9, 125, 9, 9, [], snakes), outcome), 0)
    assert capsys.readouterr().out == f"Round 1: {line}.\n"


def test_only_the_winner_is_called_the_last_snake_alive(capsys):
    snakes = [
        SnakeBody((3, 3), "right", "LL", True, 9),
        SnakeBody((0, 5), "left", "RR", False, 8, cause="wall"),
    ]
    over = Snapshot(1, 1, "over", SnakeState(9, 125, 9, 9, [], snakes), Outcome(0, "last_alive"))
    for seat in 0, 1:
        MatchReport().round_over(over, seat)
    assert capsys.readouterr().out.splitlines() == [
        "Round 1: won (the last snake alive, length 3, 9 moves).",
        "Round 1: lost (hit the wall, length 3, 8 moves).",
    ]


@pytest.mark.parametrize(
    ("late", "seconds", "words"),
    [
        (3, 0.001, ""),
        (
            4,
            0.15,
            "4 of its 40 turns came after their tick. They took it 150 ms on average, "
            "and the room waited 125 ms.",
        ),
        (4, 0.002, "the network is slow"),
    ],
)
def test_a_bot_that_is_often_late_is_told_once_with_the_numbers(capsys, late, seconds, words):
    report = MatchReport()
    for tick in range(40):
        report.moved(seconds if tick < late else 0.001, 125)
        if tick < late:
            report.note(Late(tick))
    state = SnakeState(9, 125, 9, 9, [], [SnakeBody((3, 3), "right", "LL", False, 9, cause="wall")])
    report.round_over(Snapshot(1, 1, "over", state, Outcome(None, "died")), 0)
    report.sum_up()
    out = capsys.readouterr().out
    assert (out.count("often late"), words in out) == (bool(words), True)


def test_a_notice_and_each_score_of_the_final_are_told_once(capsys):
    league = Tournament("CFG347", "running", [], "Cup", "snake", "league", {}, "ann", "Ann")
    held = replace(league, notice="The storage is full.")
    final = replace(league, final=Final([], 0, None, "Bo and Cy meet in the final."))
    won = replace(league, final=Final([], 0, "bo", "Bo won the final."))
    report = MatchReport()
    for pair in itertools.pairwise([None, held, held, league, final, final, won, replace(won, phase="over")]):
        report.tournament(*pair)
    assert capsys.readouterr().out.splitlines() == [
        "Entered Cup.",
        "The storage is full.",
        "Bo and Cy meet in the final.",
        "Bo won the final.",
        "Cup is over.",
    ]
