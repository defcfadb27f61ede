"""How a tournament ends, and who has won it then."""

from unittest import mock

import pytest

from gridhall_server.lobby import tournament_records
from gridhall_server.store import export, tables
from tests.server.tournaments.lesson import DRAWN, begin, download, finish, games, gather, rows, table
from tests.support.world import play


def results(player, *fields):
    return {name: tuple(line[field] for field in fields) for name, line in table(player).items()}


async def draw_until_over(world, organiser, entrants):
    for _ in range(20):
        for pair in games(entrants):
            await play(pair, *DRAWN)
        await world.wait(3600)
        shown = organiser.last("tournament")
        assert shown["games_played"] + len(games(entrants)) <= shown["games_total"]
        if shown["phase"] == "over":
            return shown
    raise AssertionError("The league did not end")


@pytest.mark.parametrize("page", [1, 200])
async def test_the_unplayed_games_of_somebody_who_left_are_forfeits(world, database, page, monkeypatch):
    monkeypatch.setattr(export, "CSV_PAGE", page)
    organiser, entrants = await begin(world, 5, "league")
    await entrants[1].do("resign")
    await entrants[1].do("leave")
    final = await draw_until_over(world, organiser, entrants)
    assert results(organiser, "rank", "points", "forfeits_won", "forfeits_lost") == {
        "P0": (1, 5, 0, 0),
        "P2": (1, 5, 1, 0),
        "P3": (1, 5, 1, 0),
        "P4": (1, 5, 1, 0),
        "P1": (5, 0, 0, 3),
    }
    assert (final["games_played"], final["games_total"]) == (7, 7)
    visitor = await (await world.start()).player()
    assert (await visitor.do("watch", code=final["code"]))["standings"] == final["standings"]
    listed = rows(await download(visitor, final["code"], "games"))[1:]
    assert [(row[4], row[6], row[7]) for row in listed[7:]] == [("P1", f"P{n}", "forfeit") for n in (2, 3, 4)]
    for entrant, forfeits in [
        (1, [("P2", False), ("P3", False), ("P4", False)]),
        (2, [("P1", True)]),
        (0, []),
    ]:
        page = await visitor.do("tournament_games", code=final["code"], player=entrants[entrant].id)
        assert page["forfeits"] == [{"label": label, "games": 1, "won": won} for label, won in forfeits]


async def test_an_entrants_games_are_paged_and_the_export_links_to_each(world, database, monkeypatch):
    monkeypatch.setattr(tournament_records, "GAMES_PAGE", 100)
    organiser, entrants = await begin(world, 3, "league", rounds=2)
    code = (await draw_until_over(world, organiser, entrants))["code"]
    everybodys = (await organiser.do("tournament_games", code=code))["rounds"]
    await entrants[0].do("create", game="tictactoe", ai=["random"])
    await entrants[0].do("resign")
    monkeypatch.setattr(tournament_records, "GAMES_PAGE", 3)
    for entrant in entrants:
        first = await organiser.do("tournament_games", code=code, player=entrant.id)
        last = await organiser.do("tournament_games", code=code, player=entrant.id, offset=first["next"])
        own = [game for game in everybodys if entrant.id in [each["player"] for each in game["players"]]]
        assert (first["rounds"], last["rounds"], last["next"], len(own)) == (own[:3], own[3:], None, 4)
    assert (await organiser.do("tournament_games", code=code, player="nobody"))["rounds"] == []
    piece = await organiser.do("export", code=code, table="games", address="https://school.example/games/")
    links = [f"https://school.example/games/replay/{game['id']}" for game in everybodys]
    assert [row[-1] for row in rows(piece["csv"])] == ["Link", *links]


async def test_who_never_played_ranks_last_and_two_who_stayed_away_both_lose(world):
    organiser, entrants = await gather(world, 4, "league")
    await entrants[0].do("take_break")
    await entrants[1].drop()
    await organiser.do("start_tournament")
    await finish(entrants)
    await world.wait(1000)
    assert [line["name"] for line in table(organiser).values()] == ["P2", "P3", "P0", "P1"]
    await world.wait(64_000)
    assert results(organiser, "rank", "points", "losses") == {
        "P2": (1, 6, 0),
        "P3": (2, 4, 1),
        "P0": (3, 0, 3),
        "P1": (3, 0, 3),
    }


async def test_who_goes_home_after_playing_everybody_who_came_forfeits_nothing(world):
    organiser, entrants = await gather(world, 3, "league")
    await entrants[2].drop()
    await organiser.do("start_tournament")
    await play(entrants[:2], *DRAWN)
    await entrants[0].drop()
    await world.wait(6000)
    await world.start()
    organiser, _ = await world.back(organiser), await world.back(entrants[1])
    await world.wait(61_000)
    assert results(organiser, "rank", "points") == {"P0": (1, 3), "P1": (1, 3), "P2": (3, 0)}


async def test_ending_a_league_early_costs_those_who_are_here_nothing(world):
    organiser, entrants = await begin(world, 3, "league")
    await organiser.do("end_tournament", break_off=False)
    await entrants[2].do("leave")
    await finish(entrants)
    await world.wait(3200)
    assert results(organiser, "points", "losses") == {"P0": (2, 0), "P1": (0, 1), "P2": (0, 0)}


async def test_a_league_says_whom_it_waits_for_and_the_organiser_can_wait_longer(world):
    organiser, (pupil, other) = await begin(world, 2, "league", rounds=2, options={"turn_seconds": 1})
    assert await organiser.refused("configure_tournament", add_minutes=1) == "bad_options"
    await world.wait(5000)
    shown = pupil.last("tournament")
    assert (shown["you"]["status"], shown["you"]["break_reason"]) == ("break", "idle")
    assert (shown["waiting_for"], shown["waiting_for_count"]) == ([shown["you"]], 1)
    assert 59_000 <= shown["wait_ms"] <= 60_000
    assert (await organiser.do("configure_tournament", add_minutes=2))["wait_ms"] > 178_000
    assert await organiser.refused("configure_tournament", add_minutes=600) == "bad_options"
    assert (await organiser.do("configure_tournament", paused=True))["wait_ms"] is None
    await world.wait(30_000)
    await organiser.do("configure_tournament", paused=False)
    await world.wait(175_000)
    await pupil.do("take_break", on=False)
    await world.wait(600)
    shown = other.last("tournament")
    assert (len(games([pupil, other])), shown["waiting_for"], shown["wait_ms"]) == (1, [], None)


@pytest.mark.parametrize(
    ("requests", "counts"),
    [
        ([{}], True),
        ([{"break_off": False}] * 2, True),
        ([{}, {}], False),
        ([{"break_off": True}], False),
    ],
)
async def test_ending_just_after_the_time_ran_out_breaks_off_only_if_it_says_so(world, requests, counts):
    organiser, entrants = await begin(world, 2, minutes=1, options={"turn_seconds": 100})
    await world.wait(60_600)
    assert organiser.last("tournament")["ending"]
    for fields in requests:
        await organiser.do("end_tournament", **fields)
    await finish(entrants)
    await world.wait(3200)
    assert (organiser.last("tournament")["phase"], organiser.last("tournament")["games_played"]) == (
        "over",
        counts,
    )


async def test_two_who_have_had_their_share_get_a_friendly_game(world):
    organiser, entrants = await begin(world, 4, options={"turn_seconds": 100})
    await entrants[1].do("resign")
    await world.wait(9400)
    assert entrants[0].snapshot["phase"] == "over"
    await world.wait(200)
    assert entrants[0].room["friendly"] and entrants[0].code == entrants[1].code
    await entrants[1].do("resign")
    code = organiser.last("tournament")["code"]
    organiser = await (await world.start()).back(organiser)
    assert (table(organiser)["P0"]["points"], organiser.last("tournament")["games_played"]) == (2, 1)
    listed = (await organiser.do("tournament_games", code=code))["rounds"]
    assert [each["friendly"] for each in listed] == [False, True]


async def test_a_tournaments_games_are_limited(world):
    organiser, _ = await gather(world, 45, "league", rounds=1000)
    late = await world.player()
    assert await late.refused("join", code=organiser.last("tournament")["code"]) == "room_full"
    organiser, entrants = await begin(world, 2)
    with mock.patch("gridhall_server.hosting.tournament.runner.MAX_GAMES", 2):
        for _ in range(3):
            await finish(entrants)
            await world.wait(3200)
    assert (organiser.last("tournament")["phase"], organiser.last("tournament")["games_played"]) == (
        "over",
        2,
    )


async def test_keep_days_deletes_a_tournaments_games_and_keeps_its_standings(world, database):
    await world.start(keep_days=1)
    organiser, entrants = await begin(world, 2, "league")
    await finish(entrants)
    await world.wait(3200)
    final = organiser.last("tournament")
    with world.store.database.writing() as db:
        for each in tables.rounds, tables.tournaments:
            db.execute(each.update().values(ended=1))
    await world.wait(60_000)
    assert (await organiser.do("tournament_games", code=final["code"]))["rounds"] == []
    assert (await organiser.do("watch", code=final["code"]))["standings"] == final["standings"]


async def test_a_league_that_never_began_has_no_forfeits(world):
    organiser, entrants = await gather(world, 2, "league")
    await entrants[1].drop()
    await organiser.do("end_tournament")
    await world.wait(1000)
    assert organiser.last("tournament")["phase"] == "over"
    assert results(organiser, "points", "losses") == {"P0": (0, 0), "P1": (0, 0)}


async def test_a_league_that_was_won_by_forfeits_alone_is_kept(world):
    organiser, entrants = await gather(world, 2, "league")
    await entrants[1].drop()
    await organiser.do("start_tournament")
    await world.wait(62_000)
    visitor = await world.player()
    assert (await visitor.do("watch", code=organiser.last("tournament")["code"]))["phase"] == "over"
    assert results(visitor, "points", "forfeits_won") == {"P0": (2, 1), "P1": (0, 0)}


async def test_the_list_of_games_tells_namesakes_apart_as_the_standings_do(world):
    organiser, entrants = await gather(world, 1, "league")
    code = organiser.last("tournament")["code"]
    for _ in range(2):
        entrants.append(await world.player("mybot"))
        await entrants[-1].do("join", code=code)
    await organiser.do("start_tournament")
    standings = (await draw_until_over(world, organiser, entrants))["standings"]
    listed = (await organiser.do("tournament_games", code=code, player=entrants[0].id))["rounds"]
    labels = {each["label"] for game in listed for each in game["players"]}
    assert (labels, len(labels)) == ({line["label"] for line in standings}, 3)
