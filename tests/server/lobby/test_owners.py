"""Owners of a lobby, and organisers who come back to their tournaments."""

import logging
import re

import pytest

from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_server.failure import Failure
from gridhall_server.store import tournaments
from tests.server.tournaments.lesson import begin, download, finish, gather, table


@pytest.fixture
def printed_secret(world, capsys):
    async def run(command, *arguments):
        world.lobby.login.public_address.start("https://example.org/club")
        await world.settle()
        command(*arguments, storage=Storage(database=world.database))
        return re.search(r"https://example.org/club/#(?:owner|device)=(\S+)", capsys.readouterr().out)[1]

    return run


@pytest.fixture
def new_owner(world, printed_secret):
    async def make():
        owner = await world.player("Keeper")
        assert (await owner.do("claim", secret=await printed_secret(operator.owner)))["owner"]
        return owner

    return make


async def finished(world):
    organiser, entrants = await begin(world, 2, name="Year 9")
    await organiser.do("end_tournament")
    await finish(entrants)
    await world.wait(10_000)
    assert organiser.last("tournament")["phase"] == "over"
    for each in organiser, *entrants:
        await each.ask("leave")
    return organiser.last("tournament")["code"], organiser, entrants


async def test_a_link_makes_one_owner_until_the_operator_revokes_them(world, database, printed_secret):
    owner, second = await world.player(), await world.player()
    secret = await printed_secret(operator.owner)
    await owner.do("claim", secret=secret)
    assert await second.refused("claim", secret=secret) == "bad_secret"
    await world.start()
    owner = await world.back(owner)
    assert owner.last("welcome")["owner"]
    operator.owner(revoke=owner.id, storage=Storage(database=database))
    assert await owner.refused("overview") == "not_allowed"
    await world.wait(1000)
    assert not owner.last("owner")["owner"]


async def test_a_link_needs_the_address_of_a_server_that_has_run(world):
    with pytest.raises(Failure, match="Start the server first"):
        operator.owner(storage=Storage(database=world.database))


async def test_anybody_else_is_not_allowed(world):
    organiser, (entrant, _) = await gather(world, 2)
    code, visitor = organiser.last("tournament")["code"], await world.player()
    asked = {
        "ban": {"player": entrant.id},
        "unban": {"player": entrant.id},
        "rename": {"player": entrant.id, "name": "X", "everywhere": True},
        "link_device": {"player": entrant.id},
        "close": {"code": code},
        "admission": {"open": False},
        "overview": {},
        "hand_over": {"code": code, "player": visitor.id},
    }
    assert {await visitor.refused(type, **fields) for type, fields in asked.items()} == {"not_allowed"}


async def test_an_owner_runs_the_lobby_and_each_act_is_logged(world, database, new_owner, caplog):
    caplog.set_level(logging.INFO)
    owner, (rude, other) = await new_owner(), await world.table("tictactoe")
    await world.wait(5000)
    overview = await owner.do("overview")
    assert {each["player"] for each in overview["players"]} == {owner.id, rude.id, other.id}
    assert [(each["code"], each["kind"]) for each in overview["rooms"]] == [(rude.code, "private")]

    await owner.do("rename", player=rude.id, name="Polite")
    await world.wait(1000)
    assert other.room["players"][0]["name"] == "Polite"
    await owner.do("close", code=rude.code.lower())
    await owner.do("ban", player=rude.id)
    await owner.do("admission", open=False)
    await world.wait(1000)
    assert rude.closed and other.all("left")
    assert await world.connect().refused("hello", protocol=1, name="New") == "server_full"
    overview = await owner.do("overview", search="polite")
    assert (overview["admission_open"], [each["banned"] for each in overview["players"]]) == (False, [True])

    await owner.do("unban", player=rude.id)
    secret = (await owner.do("link_device", player=rude.id))["secret"]
    assert (await world.connect().do("hello", protocol=1, secret=secret))["player"] == rude.id
    assert caplog.text.count(f"Owner {owner.id} ") == 6
    assert secret not in caplog.text


async def test_only_the_operator_has_power_over_an_owner(world, new_owner, printed_secret):
    first, second = await new_owner(), await new_owner()
    assert {await first.refused(each, player=second.id) for each in ("ban", "link_device")} == {"not_allowed"}
    secret = await printed_secret(operator.link, second.id)
    assert (await world.connect().do("hello", protocol=1, secret=secret))["owner"]


async def test_an_owner_takes_over_a_paused_tournament_and_has_it_after_a_restart(world, database, new_owner):
    teacher, (entrant, _) = await begin(world, 2)
    code, owner = teacher.last("tournament")["code"], await new_owner()
    await teacher.do("configure_tournament", paused=True)
    await teacher.drop()
    await owner.do("hand_over", code=code, player=owner.id)
    await world.start()
    owner, entrant = await world.back(owner), await world.back(entrant)
    await owner.do("watch", code=code)
    await owner.do("configure_tournament", paused=False)
    await world.wait(1000)
    assert not entrant.last("tournament")["paused"]
    teacher = await world.back(teacher)
    await teacher.ask("watch", code=code)
    assert await teacher.refused("end_tournament") == "not_allowed"


async def test_an_organiser_hands_a_tournament_only_to_somebody_in_it(world):
    organiser, (entrant, _) = await gather(world, 2)
    assert await organiser.refused("hand_over", player=(await world.player()).id) == "no_such_player"
    await organiser.do("hand_over", player=entrant.id)
    assert await organiser.refused("start_tournament") == "not_allowed"
    await entrant.do("start_tournament")
    assert entrant.last("tournament")["phase"] == "running"


async def test_your_tournaments_lists_those_you_ran_or_played(world, database, monkeypatch):
    monkeypatch.setattr(tournaments, "PAGE", 1)
    code, organiser, (entrant, _) = await finished(world)
    await organiser.do("create_tournament", game="snake", format="arena", name="Year 10")
    await world.start()
    organiser, entrant = await world.back(organiser), await world.back(entrant)
    pages = [await organiser.do("tournaments", offset=offset) for offset in (0, 1)]
    assert [(page["tournaments"][0]["name"], page["next"]) for page in pages] == [
        ("Year 10", 1),
        ("Year 9", None),
    ]
    (played,) = (await entrant.do("tournaments"))["tournaments"]
    assert (played["code"], played["phase"], played["organised"]) == (code, "over", False)
    assert not (await (await world.player()).do("tournaments"))["tournaments"]


async def test_the_organiser_renames_somebody_in_the_results(world, database):
    code, organiser, (entrant, _) = await finished(world)
    assert await entrant.refused("rename", code=code, player=entrant.id, name="Best") == "not_allowed"
    await organiser.do("rename", code=code, player=entrant.id, name="Sam Jones")
    assert "Sam Jones" in table(organiser)
    await world.start()
    assert "Sam Jones" in await download(await world.back(organiser), code, "games")


async def test_a_tournament_goes_round_and_back_with_its_given_names(world, database):
    teacher, (first, second) = await gather(world, 2)
    code = teacher.last("tournament")["code"]
    await teacher.do("rename", player=second.id, name="Sam Jones")
    for giver, taker in (teacher, first), (first, second), (second, teacher), (teacher, first):
        await giver.do("hand_over", player=taker.id)
        await world.wait(2000)
        assert {each.last("tournament")["organiser"] for each in (teacher, first, second)} == {taker.id}
        assert await giver.refused("hand_over", player=taker.id) == "not_allowed"
    await second.do("leave")
    await second.do("join", code=code)
    assert second.last("tournament")["you"]["name"] == "Sam Jones"
    await teacher.do("leave")
    await teacher.do("create", game="tictactoe")
    await world.start()
    first = await world.back(first)
    await first.do("start_tournament")
    assert "Sam Jones" in table(first)


async def test_a_watcher_who_is_handed_a_tournament_keeps_it_through_a_restart(world, database):
    teacher, _ = await gather(world, 2)
    code, helper = teacher.last("tournament")["code"], await world.player()
    await helper.do("watch", code=code)
    await teacher.do("hand_over", player=helper.id)
    await helper.do("configure_tournament", locked=True)
    await world.start()
    helper = await world.back(helper)
    await helper.ask("watch", code=code)
    await helper.do("start_tournament")


async def test_results_that_are_handed_over_keep_the_names_given_later(world, database):
    code, teacher, (first, second) = await finished(world)
    await teacher.do("create_tournament", game="snake", format="arena")
    await second.do("join", code=teacher.last("tournament")["code"])
    await teacher.do("rename", player=second.id, name="Sam Jones")
    await teacher.do("leave")
    await teacher.do("hand_over", code=code, player=first.id)
    assert teacher.last("tournament")["organiser"] == first.id
    assert "Sam Jones" in table(teacher)
    assert await teacher.refused("rename", code=code, player=second.id, name="Sam") == "not_allowed"
    await first.do("rename", code=code, player=second.id, name="Samuel")
    assert "Samuel" in table(first)


async def test_an_owner_finds_the_host_of_a_listed_room(world, new_owner):
    owner, host = await new_owner(), await world.player("Heron")
    await host.do("create", game="tictactoe", public=True)
    (room,) = (await owner.do("list"))["rooms"]
    (found,) = (await owner.do("overview", search=room["host_player"]))["players"]
    assert found["player"] == host.id


@pytest.mark.parametrize("has_left", [False, True])
async def test_who_is_banned_does_not_win_a_free_for_all(world, database, new_owner, has_left):
    owner = await new_owner()
    host, guest = await world.table(
        "snake", people=2, options={"respawn": True, "countdown": 0, "max_ticks": 40}
    )
    await host.do("start")
    world.registry.rooms[host.code].room.round.game.entries[1].points = 99
    if has_left:
        await guest.do("leave")
    await owner.do("ban", player=guest.id)
    await world.wait(5000)
    assert host.state["snakes"][1]["score"] == 0 and host.snapshot["outcome"]["winner"] != 1
