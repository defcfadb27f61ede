"""A room, a record and an export say how a round went for each player."""

import msgspec
import pytest

from gridhall_server.store.export import standings_of
from gridhall_shared import events
from tests.support.world import play

SNAKE = {"countdown": 0, "width": 40, "height": 12, "seed": 1}


async def results(player):
    """Return the wins, draws and losses that the player's rounds give each person, by name."""
    rounds = msgspec.convert((await player.do("history"))["rounds"], list[events.Round])
    return {line.name: (line.wins, line.draws, line.losses) for line in standings_of(rounds)}


@pytest.mark.parametrize("how", ["crashes", "resigns at the last moment"])
async def test_the_first_of_three_snakes_to_go_has_lost_if_the_others_die_together(world, how):
    first, *_ = await world.table("snake", 3, options=SNAKE | {"seats": 3, "speed_up": False, "beans": 1})
    if how == "crashes":
        await first.do("turn", direction="up")
    else:
        while first.state["snakes"][0]["head"][0] < SNAKE["width"] - 1:
            await world.wait(25)
        await first.do("resign")
    await world.wait(5000)
    assert first.snapshot["outcome"] == {"winner": None, "reason": "draw"}
    assert await results(first) == {"Host": (0, 0, 1), "Guest 1": (0, 1, 0), "Guest 2": (0, 1, 0)}


@pytest.mark.parametrize("how", ["crashes", "resigns", "is still in"])
async def test_leaving_computers_to_play_on_breaks_a_round_off_only_for_those_still_in_it(world, how):
    (player,) = await world.table("snake", 1, ai=["hard", "hard"], options=SNAKE)
    if how == "crashes":
        await player.do("turn", direction="up")
    await world.wait(500)
    if how == "resigns":
        await player.do("resign")
    await player.do("leave")
    assert await results(player) == ({} if how == "is still in" else {"Host": (0, 0, 1)})


@pytest.mark.parametrize(("places", "rated"), [((), False), ((0,), False), ((0, 1), True)])
async def test_after_a_quick_match_the_room_says_whether_it_was_rated(world, places, rated):
    players = [await world.player(), await world.player()]
    for player in players:
        await player.do("quick", game="tictactoe")
    await play(players, *places)
    await players[0].do("resign")
    (stored,) = (await players[0].do("history"))["rounds"]
    assert players[1].room["rated"] == stored["rated"] == rated
    for player in players:
        await player.do("again")
    assert (players[1].room["rated"], players[1].room["rounds"]) == (True, 2)


async def test_a_winner_who_has_left_keeps_their_wins_in_the_result(world):
    host, guest = await world.table("tictactoe")
    await host.do("resign")
    await guest.do("leave")
    assert [each["wins"] for each in host.room["played"]] == [0, 1]


async def test_so_does_a_computer_that_is_put_out(world):
    (host,) = await world.table("tictactoe", 1, ai=["random"])
    await host.do("resign")
    await host.do("kick", player=host.room["players"][1]["player"])
    assert [each["wins"] for each in host.room["played"]] == [0, 1]
