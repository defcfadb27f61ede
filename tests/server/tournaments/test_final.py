"""Tournaments for bots, and a league's final."""

import pytest

from gridhall_shared.games.snake import ARENA_BOARD
from tests.server.tournaments.lesson import DRAWN, begin, download, games, gather, rows
from tests.support.world import play


async def decide(world, pair, winner):
    """End the pair's game with a win for `winner`, or a draw, and wait for the next."""
    await (next(each for each in pair if each is not winner).do("resign") if winner else play(pair, *DRAWN))
    await world.wait(4000)


async def reach_final(world):
    """Play a league that P0 leads from P1 and P2."""
    organiser, entrants = await begin(world, 3, "league", bot=True, for_bots=True, final=True)
    for _ in range(3):
        (pair,) = games(entrants)
        await decide(world, pair, pair[0])
    return organiser, entrants


def ending(organiser):
    shown = organiser.last("tournament")
    assert (shown["phase"], shown["games_played"]) == ("over", 3)
    return [(line["rank"], line["name"], line["points"]) for line in shown["standings"]], shown["final"][
        "summary"
    ]


AS_IN_LEAGUE = [(1, "P0", 4), (2, "P1", 2), (3, "P2", 0)]
UPSET = [(1, "P1", 2), (2, "P0", 4), (3, "P2", 0)]


async def test_a_tournament_for_bots_waits_for_a_slow_bot_and_paces_quick_ones(world):
    _, (quick, slow) = await begin(world, 2, "league", "snake", bot=True, for_bots=True)
    assert ARENA_BOARD.items() <= quick.room["options"].items()
    await world.wait(1000)
    for tick, thinks_ms, takes_ms in (0, 0, 125), (1, 150, 150), (2, 999, 999):
        began = world.now
        await quick.do("turn", direction="up", tick=tick)
        await world.wait(thinks_ms)
        await slow.do("turn", direction="up", tick=tick)
        while quick.state["tick"] == tick:
            await world.wait(1)
        assert (world.now - began, slow.all("late")) == (takes_ms, [])


@pytest.mark.parametrize(
    ("winners", "standings", "summary"),
    [
        ([1, 1], UPSET, "P1 won the final against P0 by 2–0."),
        ([1, 0, 0], AS_IN_LEAGUE, "P0 won the final against P1 by 2–1."),
        ([None, None, 1], UPSET, "P1 won the final against P0 by 1–0, with 2 draws."),
        ([1, None, 0], AS_IN_LEAGUE, "The final ended 1–1, with 1 draw, so P0 stays ahead of P1."),
    ],
)
async def test_the_best_two_play_the_best_of_three(world, winners, standings, summary):
    organiser, entrants = await reach_final(world)
    code, seats = organiser.last("tournament")["code"], []
    assert await (await world.player()).refused("join", code=code) == "not_allowed"
    for winner in winners:
        assert games(entrants) == [entrants[:2]]
        seats.append(entrants[0].room["seat"])
        await decide(world, entrants[:2], None if winner is None else entrants[winner])
    assert ending(organiser) == (standings, summary)
    assert seats[0] != seats[1]


async def test_a_final_comes_through_restarts_and_is_in_the_exports(world, database):
    organiser, entrants = await reach_final(world)
    code = organiser.last("tournament")["code"]
    for _ in range(2):
        await entrants[0].do("resign")
        await world.start()
        organiser, *entrants = [await world.back(each) for each in (organiser, *entrants)]
        await world.wait(4000)
    await world.start()
    organiser = await world.back(organiser)
    await organiser.do("watch", code=code)
    assert ending(organiser) == (UPSET, "P1 won the final against P0 by 2–0.")
    standings = rows(await download(organiser, code, "standings"))
    assert [(row[1], row[-1]) for row in standings] == [
        ("Name", "Final"),
        ("P1", "won"),
        ("P0", "lost"),
        ("P2", ""),
    ]
    notes = [row[-2] for row in rows(await download(organiser, code, "games"))[1:]]
    assert notes == [""] * 3 + ["no points: a game of the final"] * 2


async def test_an_absent_finalist_is_waited_for_and_then_loses_whatever_the_score(world):
    organiser, (leader, second, _) = await reach_final(world)
    await second.do("resign")
    await leader.drop()
    await world.wait(60_000)
    assert [line["name"] for line in organiser.last("tournament")["waiting_for"]] == ["P0"]
    await world.wait(5000)
    assert ending(organiser) == (UPSET, "P1 won the final, since P0 was not there to play it out.")


@pytest.mark.parametrize("is_other_away", [False, True])
async def test_a_finalist_who_is_removed_loses_at_once(world, is_other_away):
    organiser, (leader, second, _) = await reach_final(world)
    if is_other_away:
        await second.do("resign")
        await second.drop()
        await world.wait(10_000)
    await organiser.do("kick", player=leader.id)
    await world.wait(4000)
    assert ending(organiser) == (
        [(1, "P1", 2), (2, "P2", 0)],
        "P1 won the final, since Removed was not there to play it out.",
    )


async def test_nobody_is_said_to_have_won_a_final_whose_players_were_both_removed(world):
    organiser, (leader, second, _) = await reach_final(world)
    for finalist in leader, second:
        await organiser.do("kick", player=finalist.id)
    await world.wait(4000)
    assert ending(organiser) == ([(1, "P2", 0)], "Both finalists were removed.")


async def test_a_final_that_is_broken_off_goes_by_its_score(world):
    organiser, entrants = await reach_final(world)
    await decide(world, entrants[:2], entrants[1])
    await organiser.do("end_tournament", break_off=True)
    await world.wait(1000)
    assert ending(organiser) == (UPSET, "P1 won the final against P0 by 1–0.")


async def test_a_league_that_is_ended_early_and_an_arena_have_no_final(world):
    organiser, entrants = await gather(world, 3, "league", final=True)
    await organiser.do("start_tournament")
    await organiser.do("end_tournament")
    await decide(world, *games(entrants), None)
    assert [organiser.last("tournament")[key] for key in ("phase", "final")] == ["over", None]
    assert (
        await organiser.refused("create_tournament", game="snake", format="arena", final=True)
        == "bad_options"
    )
