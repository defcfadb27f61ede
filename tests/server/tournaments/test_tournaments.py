"""Running a tournament."""

import sqlite3
from unittest import mock

import pytest
import sqlalchemy as sa

from gridhall_server.store import checkpoints, recovery, tables
from tests.server.tournaments.lesson import FIRST_WINS, begin, finish, games, gather, table
from tests.support.world import play


async def test_an_arena_seats_scores_pairs_again_and_ends(world, database):
    organiser, entrants = await begin(world, 5, minutes=1, options={"turn_seconds": 100})
    assert [each["type"] for each in entrants[0].heard[-3:]] == ["tournament", "room", "snapshot"]
    assert entrants[0].room["tournament"] == organiser.last("tournament")["code"]
    assert (await finish(entrants), entrants[4].all("room")) == (2, [])
    await world.wait(2900)
    assert (games(entrants), [line["points"] for line in table(entrants[4]).values()]) == (
        [],
        [2, 2, 0, 0, 0],
    )
    await world.wait(200)
    assert entrants[4].snapshot["phase"] == "playing"
    await world.wait(60_000)
    assert (organiser.last("tournament")["phase"], organiser.last("tournament")["ending"]) == (
        "running",
        True,
    )
    assert await finish(entrants) == 2
    await world.wait(3200)
    final = entrants[0].last("tournament")
    assert (final["phase"], sum(line["points"] for line in final["standings"])) == ("over", 8)
    assert not (world.registry.rooms or world.registry.tournaments or entrants[0].all("left"))
    assert (await entrants[0].do("leave"))["type"] == "left"
    await entrants[1].do("create", game="snake")
    visitor = await (await world.start()).player()
    assert (await visitor.do("watch", code=final["code"]))["standings"] == final["standings"]
    rounds = (await visitor.do("tournament_games", code=final["code"]))["rounds"]
    assert len(rounds) == 4
    assert (await visitor.do("replay", id=rounds[0]["id"]))["snapshots"][-1]["outcome"]["winner"] == 0


async def test_a_league_of_bots_plays_every_pairing_without_a_pause(world):
    organiser, bots = await begin(world, 4, "league", bot=True, rounds=2)
    while await finish(bots):
        pass
    final = organiser.last("tournament")
    assert (final["phase"], final["games_played"], final["games_total"]) == ("over", 12, 12)
    assert {(line["rank"], line["wins"], line["losses"]) for line in final["standings"]} == {(1, 3, 3)}


async def test_a_league_of_snake_in_lockstep(world):
    options = {"lockstep": True, "countdown": 0, "width": 8, "height": 8}
    organiser, bots = await begin(world, 3, "league", "snake", bot=True, options=options)
    for _ in range(100):
        for bot in [each for each in bots if each.all("snapshot")]:
            await bot.do("turn", direction="up", tick=bot.state["tick"])
        await world.wait(10)
    assert (organiser.last("tournament")["phase"], organiser.last("tournament")["games_played"]) == (
        "over",
        3,
    )


@pytest.mark.parametrize(
    "asked",
    [
        {"game": "tictactoe", "format": "arena", "rounds": 2},
        {"game": "tictactoe", "format": "league", "minutes": 2},
        {"game": "tictactoe", "format": "arena", "options": {"turn_seconds": 0}},
        {"game": "snake", "format": "arena", "options": {"hunger": 0}},
        {"game": "snake", "format": "arena", "options": {"seats": 3}},
    ],
)
async def test_what_could_not_work_is_refused(world, asked):
    assert await (await world.player()).refused("create_tournament", **asked) == "bad_options"


async def test_only_the_organiser_organises_and_may_play_too(world):
    organiser, (entrant,) = await gather(world, 1, "league")
    code = organiser.last("tournament")["code"]
    for type, fields in {
        "start_tournament": {},
        "end_tournament": {},
        "configure_tournament": {"locked": True},
        "rename": {"player": entrant.id, "name": "X"},
        "kick": {"player": organiser.id},
    }.items():
        assert await entrant.refused(type, **fields) == "not_allowed"
    assert await entrant.refused("quick", game="snake") == "already_in_room"
    assert await organiser.refused("start_tournament") == "not_allowed"
    await organiser.do("leave")
    await organiser.do("watch", code=code)
    assert (await organiser.do("join", code=code))["you"]["name"] == "Teacher"
    await organiser.do("start_tournament")
    assert len(games([organiser, entrant])) == 1


async def test_who_vanishes_loses_one_game(world):
    organiser, (stayer, dropped, other, idle) = await begin(world, 4, options={"turn_seconds": 1})
    await dropped.drop()
    await stayer.do("place", row=0, col=0)
    await other.do("place", row=0, col=0)
    for _ in range(30):
        await world.wait(500)
        if (
            len(games([stayer, other])) == 1
            and stayer.code == other.code
            and stayer.state["board"] == "." * 9
        ):
            await finish([stayer, other])
    assert table(organiser)["P0"]["wins"] + table(organiser)["P2"]["wins"] >= 5
    assert [
        (table(organiser)[name]["losses"], table(organiser)[name]["status"]) for name in ("P1", "P3")
    ] == [
        (1, "away"),
        (1, "break"),
    ]
    await idle.do("take_break", on=False)
    dropped = await world.back(dropped)
    assert dropped.last("welcome")["tournament"]
    await world.wait(4500)
    assert dropped.all("room") and len({room["code"] for room in idle.all("room")}) > 1


async def test_a_league_waits_a_grace_period_for_the_absent(world):
    organiser, entrants = await gather(world, 3, "league")
    await entrants[2].drop()
    await organiser.do("start_tournament")
    await finish(entrants)
    await world.wait(62_000)
    assert organiser.last("tournament")["phase"] == "running"
    await world.wait(2000)
    assert (organiser.last("tournament")["phase"], organiser.last("tournament")["games_played"]) == (
        "over",
        1,
    )


async def test_leaving_forfeits_and_keeps_the_points_and_late_entry_works(world):
    organiser, (first, second) = await begin(world, 2)
    code = organiser.last("tournament")["code"]
    await finish([first, second])
    await world.wait(3100)
    assert await first.do("leave") == {"type": "left"}
    late = await world.player("Late")
    await late.do("join", code=code)
    await world.wait(3600)
    assert [(line["points"], line["status"]) for line in map(table(late).get, ("P0", "P1"))] == [
        (2, "left"),
        (2, "playing"),
    ]
    await organiser.do("configure_tournament", locked=True)
    assert await (await world.player()).refused("join", code=code) == "not_allowed"
    assert (await first.do("join", code=code))["you"]["points"] == 2


async def test_pausing_adding_time_and_ending(world):
    organiser, entrants = await begin(world, 2, minutes=1)
    await organiser.do("configure_tournament", paused=True)
    await finish(entrants)
    await world.wait(10_000)
    assert games(entrants) == []
    await organiser.do("configure_tournament", paused=False, add_minutes=2)
    assert (organiser.last("tournament")["left_ms"], len(games(entrants))) == (170_000, 1)
    assert await organiser.refused("configure_tournament", add_minutes=600) == "bad_options"
    assert (await organiser.do("end_tournament"))["phase"] == "running"
    await organiser.do("end_tournament")
    assert (entrants[0].last("tournament")["phase"], entrants[0].last("tournament")["games_played"]) == (
        "over",
        1,
    )


async def test_chat_is_off_until_the_organiser_turns_it_on(world):
    organiser, entrants = await begin(world, 3, generated_names=True)
    assert await entrants[0].refused("chat", text="hello") == "not_allowed"
    await organiser.do("configure_tournament", chat=True)
    await entrants[0].do("chat", text="hello")
    assert (
        organiser.last("chat")["name"]
        == entrants[2].last("chat")["name"]
        == entrants[0].last("tournament")["you"]["name"]
    )


async def test_it_goes_on_after_a_crash_and_downtime_runs_no_clock(world, database):
    organiser, entrants = await begin(world, 4, minutes=1)
    done, halfway = games(entrants)
    await play(done, *FIRST_WINS)
    await play(halfway, 4)
    await world.wait(2500)
    world.crash()
    world.now += 3_600_000
    await world.start()
    organiser, *entrants = [await world.back(each) for each in (organiser, *entrants)]
    state = organiser.last("tournament")
    assert 57_500 <= state["left_ms"] <= 59_500
    assert [line["points"] for line in state["standings"]] == [2, 0, 0, 0]
    assert (entrants[2].last("welcome")["room"], entrants[2].state["board"]) == (halfway[0].code, "....X....")
    await entrants[3].do("resign")
    await organiser.do("end_tournament")
    await world.wait(3200)
    assert [line["points"] for line in organiser.last("tournament")["standings"]] == [2, 2, 0, 0]


@pytest.mark.parametrize("lands", [False, True])
async def test_a_result_and_its_points_are_one_commit(world, database, lands):
    organiser, entrants = await begin(world, 2)
    real = checkpoints.save

    def fail(db, saves, node):
        real(db, saves, node)
        if lands:
            db.commit()
        raise sqlite3.OperationalError("connection lost")

    with mock.patch.object(checkpoints, "save", fail):
        assert await entrants[0].refused("resign") == "unavailable"
    await world.wait(1100)
    assert (table(organiser)["P1"]["points"], bool(entrants[1].snapshot["outcome"])) == (2 * lands, lands)
    assert len((await entrants[1].do("history"))["rounds"]) == lands


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_a_tournament_and_its_rooms_change_nodes_together(world, database):
    _, entrants = await begin(world, 4)
    code = entrants[0].code
    with world.store.database.writing() as db:
        db.execute(tables.rooms.update().values(node=None))
        (adopted,) = recovery.adopt(db, world.store.node, tables.rooms.c.code == code[:6])
        assert len(adopted.games) == 2
        assert set(db.scalars(sa.select(tables.rooms.c.node))) == {world.store.node}


async def test_an_unreadable_game_sets_its_whole_tournament_aside(world, database):
    _, entrants = await begin(world, 2)
    is_game = tables.rooms.c.code == entrants[0].code
    with world.store.database.writing() as db:
        readable = db.scalar(sa.select(tables.rooms.c.checkpoint).where(is_game))
        db.execute(tables.rooms.update().where(is_game).values(checkpoint=b"{"))
    await (await (await world.start()).back(entrants[0])).do("create", game="snake")
    with world.store.database.writing() as db:
        db.execute(tables.rooms.update().where(is_game).values(checkpoint=readable))
    stayer = await (await world.start()).back(entrants[1])
    assert (stayer.code, table(stayer)["P0"]["status"]) == (entrants[1].code, "left")


async def test_standings_come_at_a_bounded_rate_and_size(world):
    organiser, entrants = await gather(world, 60)
    await world.wait(1000)
    last = entrants[-1].last("tournament")
    assert len(entrants[0].all("tournament")) <= 3
    assert (len(last["standings"]), last["entrants"], last["you"]["name"]) == (50, 60, "P59")
    assert len(table(organiser)) == 60


async def test_the_wall_shows_twelve_boards_and_keeps_their_places(world):
    organiser, entrants = await begin(world, 28)
    await world.wait(100)
    before = [board["room"] for board in (await organiser.do("wall"))["boards"]]
    await play(next(pair for pair in games(entrants) if pair[0].code == before[3]), *FIRST_WINS)
    await world.wait(50)
    assert organiser.last("wall")["boards"][3]["snapshot"]["outcome"]["winner"] == 0
    await world.wait(3200)
    after = [board["room"] for board in organiser.last("wall")["boards"]]
    assert [one == other for one, other in zip(before, after, strict=True)] == [n != 3 for n in range(12)]


async def test_the_lobby_counts_people_and_lists_public_tournaments(world, database):
    await gather(world, 0)
    await begin(world, 2, public=True, name="Friday <cup>")
    await world.wait(500)
    page = await world.visitors[0].do("list")
    assert (page["online"], page["live_rooms"], page["rooms"]) == (4, 1, [])
    assert [(each["name"], each["phase"], each["entrants"]) for each in page["tournaments"]] == [
        ("Friday <cup>", "running", 2)
    ]


async def test_limits(world):
    await world.start(max_address_tournaments=1, max_tournaments=2, max_address_rooms=1)
    asked = {"game": "snake", "format": "arena"}
    organiser, entrants = await begin(world, 6)
    assert len(games(entrants)) == 3
    assert await (await world.player()).refused("create_tournament", **asked) == "rate_limited"
    await (await world.player(address="b")).do("create_tournament", **asked)
    assert await (await world.player(address="c")).refused("create_tournament", **asked) == "server_full"
    with mock.patch("gridhall_server.tournaments.tournament.MAX_ENTRANTS", 6):
        assert (
            await (await world.player()).refused("join", code=organiser.last("tournament")["code"])
            == "room_full"
        )


async def test_an_abandoned_tournament_ends(world):
    organiser, _ = await gather(world, 0)
    await organiser.drop()
    world.now += 3_600_000
    await world.wait(500)
    assert not world.registry.tournaments
    assert (
        await (await world.back(organiser)).refused("join", code=organiser.last("tournament")["code"])
        == "no_such_room"
    )
