"""What entrants are called and where, removals and bans, and keeping a private tournament's code."""

from unittest import mock

import pytest

from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_server.store import given_names, tables
from tests.server.tournaments.lesson import begin, download, finish, gather, rows, table


def points(player):
    return {name: line["points"] for name, line in table(player).items()}


async def end(world, organiser):
    await organiser.do("end_tournament", break_off=True)
    await world.wait(500)


async def test_generated_names_hide_the_typed_ones_everywhere(world):
    organiser, entrants = await begin(world, 2, generated_names=True)
    await entrants[0].do("profile", name="Rude")
    await finish(entrants)
    await organiser.do("tournament_games", code=organiser.last("tournament")["code"])
    await entrants[1].do("history")
    heard = str(organiser.heard + entrants[1].heard[1:])
    assert "Rude" not in heard and "'P0'" not in heard


async def test_switching_generated_names_off_brings_the_typed_ones_back(world):
    organiser, entrants = await begin(world, 2, chat=True)
    await entrants[0].do("chat", text="hello")
    await organiser.do("configure_tournament", generated_names=True)
    generated = list(table(organiser))
    assert not {"P0", "P1"} & {*generated, *(each["name"] for each in entrants[1].room["players"])}
    assert entrants[1].last("renamed")["name"] == generated[0]
    await world.start()
    organiser, entrants = await world.back(organiser), [await world.back(each) for each in entrants]
    await organiser.do("configure_tournament", generated_names=False)
    assert list(table(organiser)) == [each["name"] for each in entrants[1].room["players"]] == ["P0", "P1"]
    await organiser.do("configure_tournament", generated_names=True)
    assert list(table(organiser)) == generated


async def test_a_rename_shows_in_the_game_the_wall_the_records_and_open_chats(world):
    organiser, (rude, other) = await begin(world, 2)
    code = organiser.last("tournament")["code"]
    await finish([rude, other])
    await organiser.do("wall")
    await organiser.do("rename", player=rude.id, name="Polite")
    await world.wait(50)
    assert other.last("renamed") == {
        "type": "renamed",
        "player": rude.id,
        "name": "Polite",
        "tournament": code,
    }
    shown = other.room["players"], other.room["played"], organiser.last("wall")["boards"][0]["players"]
    assert [each[0]["name"] for each in shown] == ["Polite"] * 3
    await world.back(rude)
    await world.wait(1000)
    assert "Polite" in table(other)
    (game,) = (await other.do("history"))["rounds"]
    assert game["players"][0]["name"] == "Polite"
    assert (await other.do("replay", id=game["id"]))["round"]["players"][0]["name"] == "Polite"


async def test_an_organisers_rename_holds_in_their_tournaments_and_nowhere_else(world, database):
    organiser, (pupil, other) = await begin(world, 2)
    earlier = organiser.last("tournament")["code"]
    await finish([pupil, other])
    await end(world, organiser)

    async def enter(host):
        code = (await host.do("create_tournament", game="snake", format="arena"))["code"]
        return (await pupil.do("join", code=code))["you"]["name"]

    assert await enter(organiser) == "P0"
    await organiser.do("rename", player=pupil.id, name="Given")
    await end(world, organiser)
    assert (pupil.all("profile"), (await other.do("stats", player=pupil.id))["name"]) == ([], "P0")
    await organiser.do("watch", code=earlier)
    assert "Given" in table(organiser)
    assert await enter(organiser) == "Given"
    await pupil.do("leave")
    assert await enter(other) == "P0"
    with mock.patch.object(given_names, "MAX_GIVEN_NAMES", 0):
        assert await other.refused("rename", player=pupil.id, name="Mine") == "not_allowed"
    operator.rename(pupil.id, "Fixed", storage=Storage(database=database))
    await world.wait(1000)
    assert list(table(other)) == ["Fixed"]
    assert await other.refused("rename", player=pupil.id, name="Mine") == "not_allowed"
    await pupil.do("leave")
    assert (await pupil.do("join", code=organiser.last("tournament")["code"]))["you"]["name"] == "Fixed"


async def test_who_is_removed_is_gone_for_good_and_their_games_count_for_nobody(world):
    organiser, (rude, other, _) = await begin(world, 3)
    code = organiser.last("tournament")["code"]
    await finish([rude, other])
    await organiser.do("wall")
    await organiser.do("kick", player=rude.id)
    await world.wait(600)
    assert (rude.heard[-1], other.last("removed")["player"]) == (
        {"type": "left", "reason": "kicked"},
        rude.id,
    )
    assert [(line["losses"], line["rank"]) for line in table(other).values()] == [(0, 1), (0, 1)]
    assert "P0" not in str([organiser.last("wall"), other.room, other.last("tournament")])
    assert await rude.refused("join", code=code) == await rude.refused("watch", code=code) == "not_allowed"
    assert (await other.do("history"))["rounds"][0]["players"][0]["name"] == "Removed"
    assert rows(await download(other, code, "games"))[1][-2] == "no points: an entrant was removed"


async def test_a_room_stops_showing_somebody_who_is_kicked_or_banned(world, database):
    host, kicked, banned = await world.table("snake", people=3, options={"seats": 3})
    outsider = await world.player()
    await host.do("kick", player=kicked.id)
    operator.ban(banned.id, storage=Storage(database=database))
    await world.wait(1000)
    assert {each["player"] for each in host.all("removed")} == {kicked.id, banned.id}
    assert [each["player"] for each in outsider.all("removed")] == [banned.id]
    assert "Guest" not in str(host.room)
    assert (await outsider.do("stats", player=banned.id))["name"] == "Removed"


@pytest.mark.parametrize("ends_meanwhile", [False, True])
async def test_lifting_a_ban_gives_the_points_back(world, database, ends_meanwhile):
    organiser, (leader, other) = await begin(world, 2)
    code, storage = organiser.last("tournament")["code"], Storage(database=database)
    await finish([leader, other])
    operator.ban(leader.id, storage=storage)
    await world.wait(1000)
    assert points(organiser) == {"P1": 0}
    if ends_meanwhile:
        await end(world, organiser)
    operator.unban(leader.id, storage=storage)
    await world.wait(1000)
    leader = await world.back(leader)
    await leader.do("join", code=code)
    assert points(leader) == {"P0": 2, "P1": 0}


async def test_a_ban_after_the_end_hides_the_name_and_changes_no_result(world, database):
    organiser, entrants = await begin(world, 2)
    await finish(entrants)
    await end(world, organiser)
    operator.ban(entrants[0].id, storage=Storage(database=database))
    await organiser.do("watch", code=organiser.last("tournament")["code"])
    assert points(organiser) == {"Removed": 2, "P1": 0}


async def test_what_the_operator_does_while_the_server_is_stopped_for_long_is_applied(world, database):
    organiser, entrants = await begin(world, 4)
    host, rude, banned = await world.table("snake", people=3, options={"seats": 4})
    world.crash()
    storage = Storage(database=database)
    for each in entrants[0], rude:
        operator.rename(each.id, "Polite", storage=storage)
    for each in entrants[3], banned:
        operator.ban(each.id, storage=storage)
    with storage.open().writing() as db:
        db.execute(tables.players.update().values(edited=tables.players.c.edited - 3_600_000))
    await world.start()
    organiser, rival, host = [await world.back(each) for each in (organiser, entrants[1], host)]
    assert list(table(organiser)) == ["Polite", "P1", "P2"]
    assert [each["name"] for each in rival.room["players"]] == ["Polite", "P1"]
    assert [each["name"] for each in host.room["players"]] == ["Host", "Polite"]


@pytest.mark.parametrize("public", [False, True])
async def test_only_a_public_tournaments_code_is_in_its_replays_and_in_what_strangers_see(world, public):
    organiser, entrants = await begin(world, 2, public=True)
    code, stranger = organiser.last("tournament")["code"], await world.player()
    await finish(entrants)
    await organiser.do("configure_tournament", public=public)
    for viewer in stranger, entrants[0]:
        assert (code in str(await viewer.do("replay", id=entrants[0].snapshot["replay"]))) == public
    assert (code in str(await stranger.do("history", player=entrants[0].id))) == public
    assert (await entrants[0].do("history"))["rounds"][0]["tournament"] == code


async def test_the_games_csv_tells_two_winners_of_one_name_apart(world):
    organiser, entrants = await gather(world, 2)
    for each in entrants:
        await organiser.do("rename", player=each.id, name="Sam")
    await organiser.do("start_tournament")
    await entrants[0].do("resign")
    game = dict(
        zip(*rows(await download(organiser, organiser.last("tournament")["code"], "games")), strict=True)
    )
    assert (game["Winner"], game["Winner's tag"]) == ("Sam", f"#{entrants[1].last('welcome')['tag']}")


async def test_an_organisers_rename_holds_for_somebody_who_comes_back_to_watch(world):
    organiser, (rude, other) = await gather(world, 2, chat=True)
    await organiser.do("rename", player=rude.id, name="Polite")
    await rude.do("leave")
    await rude.do("watch", code=organiser.last("tournament")["code"])
    await rude.do("chat", text="hello")
    assert other.last("chat")["name"] == "Polite"


async def test_a_room_stops_showing_somebody_who_is_banned_after_leaving_it(world):
    host, rude = await world.table("tictactoe")
    await rude.do("leave")
    operator.ban(rude.id, storage=Storage(database=world.database))
    await world.wait(1000)
    watcher = await world.player()
    await watcher.do("watch", code=host.code)
    assert [each["name"] for each in watcher.room["played"]] == ["Host", "Removed"]


async def ask_as_an_outage_begins(world, organiser, type, **fields):
    """The change is committed, but the server learns that only when it loads the tournament again."""
    organiser.post(type, **fields)
    world.stalled = True
    await world.settle()
    world.store._writer.step()
    world.registry.suspend()
    world.stalled = False
    await world.wait(2000)
    assert organiser.last("error")["code"] == "unavailable"


async def test_a_removal_and_a_rename_that_were_saved_just_before_an_outage_are_shown(world):
    organiser, (rude, renamed, other) = await gather(world, 3, chat=True)
    await renamed.do("chat", text="hello")
    await ask_as_an_outage_begins(world, organiser, "kick", player=rude.id)
    await ask_as_an_outage_begins(world, organiser, "rename", player=renamed.id, name="Polite")
    assert list(table(other)) == ["Polite", "P2"]
    assert rude.heard[-1] == {"type": "left", "reason": "kicked"}
    assert (other.last("removed")["player"], other.last("renamed")["name"]) == (rude.id, "Polite")
