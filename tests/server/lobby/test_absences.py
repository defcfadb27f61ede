"""A room whose host or whose people are away, and what is there when they return."""

from unittest import mock

import pytest

from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_server.hosting.dormant import WAIT_MS
from gridhall_server.store.tables import wall_ms
from tests.server.tournaments.lesson import begin, gather

MINUTE = 60_000


async def away(world, *players):
    for player in players:
        await player.drop()
    await world.wait(MINUTE + 500)


async def hours_pass(world, ms):
    world.now += ms
    await world.wait(MINUTE)


def seated(player):
    return [each["name"] for each in player.room["players"]]


def news(player):
    return [each for room in player.all("room") for each in room["news"]]


async def test_the_link_outlasts_the_hosts_absence_and_a_restart(world, database):
    (host,) = await world.table("tictactoe", people=1, ready=True)
    await away(world, host)
    await world.start()
    await hours_pass(world, WAIT_MS // 2)
    assert world.registry.rooms[host.code].wake_time is None
    passer, friend = await world.player("Passer"), await world.player("Ben")
    await passer.do("join", code=host.code)
    await passer.do("leave")
    await friend.do("join", code=host.code)
    assert (seated(friend), friend.room["host_player"]) == (["Host", "Ben"], host.id)
    assert "Host, the host, is away. You can act for them." in friend.room["status"]
    await friend.do("again")
    host = await world.back(host)
    assert (host.room["seat"], host.room["acting_host"], "kick" in friend.room["can"]) == (0, host.id, False)
    assert news(host)[0]["own_text"] == "While you were away, Ben came, and 1 visitor came and went."
    await host.do("again")
    assert friend.snapshot["phase"] == "playing"


async def test_an_absent_persons_seat_gives_way_after_a_minute(world):
    host, guest = await world.table("tictactoe", ready=True)
    third = await world.player("Third")
    await third.do("join", code=host.code, wait=True)
    await host.drop()
    await world.wait(MINUTE - 1)
    assert seated(guest) == ["Host", "Guest 1"]
    await world.wait(1)
    assert seated(guest) == ["Third", "Guest 1"]
    host = await world.back(host)
    assert (host.room["host_player"], host.room["status"][:21]) == (host.id, "You are next in line.")


async def test_no_round_begins_against_somebody_who_is_away(world):
    (host,) = await world.table("tictactoe", people=1)
    await away(world, host)
    friend = await world.player()
    assert (await friend.do("join", code=host.code))["phase"] == "waiting"
    assert (await world.back(host)).snapshot["phase"] == "playing"


@pytest.mark.parametrize(("create", "bot"), [({"public": True}, False), ({}, True)])
async def test_only_people_in_private_rooms_are_waited_for(world, create, bot):
    host = await world.player(bot=bot)
    await host.do("create", game="snake", **create)
    await away(world, host)
    assert not world.registry.rooms


async def test_such_rooms_close_after_hours_also_of_downtime(world):
    first, second = [(await world.table("snake", people=1))[0] for _ in range(2)]
    await away(world, first)
    await hours_pass(world, WAIT_MS - 3 * MINUTE)
    await away(world, second)
    assert len(world.registry.rooms) == 2
    await world.wait(2 * MINUTE)
    assert list(world.registry.rooms) == [second.code]
    with mock.patch("gridhall_server.hosting.dormant.wall_ms", return_value=wall_ms() + WAIT_MS):
        await world.start()
    assert (await world.back(second)).last("welcome")["room"] is None


async def test_such_rooms_make_nobody_meet_a_limit_and_the_oldest_give_way(world):
    await world.start(max_rooms=1, max_address_rooms=1, max_ais=1, max_dormant_rooms=2)
    hosts = []
    for _ in range(3):
        hosts += await world.table("snake", people=1, ai=["easy"], ready=True)
        await away(world, hosts[-1])
    assert list(world.registry.rooms) == [each.code for each in hosts[1:]]


@pytest.mark.parametrize("way", ["create", "join", "watch", "quick", "create_tournament", "enter"])
async def test_going_elsewhere_gives_an_old_place_up(world, database, way):
    (host,), (other,) = [await world.table("snake", people=1) for _ in range(2)]
    organiser, _ = await gather(world, 0)
    old = host.code
    await host.drop()
    host = await world.back(host)
    assert await host.refused("join", code="WRONG") == "no_such_room"
    assert await host.refused("create", game="snake", options={"width": 1}) == "bad_options"
    assert await host.refused("join", code=old) == "already_in_room"
    fields = {
        "join": {"code": other.code},
        "watch": {"code": other.code},
        "enter": {"code": organiser.last("tournament")["code"]},
        "create_tournament": {"game": "snake", "format": "arena"},
    }.get(way, {"game": "snake"})
    await host.do(way.replace("enter", "join"), **fields)
    assert old not in world.registry.rooms and (host.client.room or host.client.tournament)
    assert await host.refused("create", game="snake") == "already_in_room"


async def test_a_round_in_play_is_not_given_up_by_accident(world):
    host, _ = await world.table("tictactoe")
    assert await (await world.back(host)).refused("create", game="snake") == "already_in_room"


async def test_the_role_goes_to_a_connected_person_ahead_of_bots_and_the_absent(world, database):
    host, dropped = await world.table("snake", options={"seats": 4})
    bot, watcher = await world.player(bot=True), await world.player()
    await bot.do("join", code=host.code)
    await watcher.do("watch", code=host.code)
    await dropped.drop()
    await host.do("leave")
    assert bot.room["host_player"] == watcher.id
    await watcher.do("kick", player=bot.id)


async def test_a_bot_is_host_only_until_a_person_comes(world):
    (host,) = await world.table("snake", people=1, options={"seats": 4})
    bot, late = await world.player(bot=True), await world.player()
    await bot.do("join", code=host.code)
    await host.do("leave")
    await bot.do("configure", public=True)
    assert (await late.do("join", code=host.code))["host_player"] == late.id


@pytest.mark.parametrize("bot", [False, True])
async def test_a_room_stays_open_for_a_person_who_watches(world, database, bot):
    (host,) = await world.table("tictactoe", people=1)
    watcher = await world.player(bot=bot)
    await watcher.do("watch", code=host.code)
    await host.do("leave")
    assert bool(watcher.all("left")) == bot
    if not bot:
        assert (await watcher.do("wait"))["seat"] == 0 and watcher.room["host_player"] == watcher.id
        await watcher.do("leave")
    assert not world.registry.rooms


async def test_whoever_acts_for_the_host_cannot_take_the_room_from_them(world):
    host, guest, other = await world.table("snake", people=3, options={"seats": 4})
    await host.do("configure", locked=True)
    await host.drop()
    assert await guest.refused("kick", player=host.id) == "not_allowed"
    assert await guest.refused("hand_over", player=other.id) == "not_allowed"
    assert await other.refused("start") == "not_allowed"
    await guest.do("configure", locked=False)
    await guest.do("start")


async def test_a_lock_keeps_out_only_newcomers(world):
    host, guest = await world.table("snake", options={"seats": 4})
    watcher = await world.player()
    await watcher.do("watch", code=host.code)
    await host.do("configure", locked=True)
    for each in guest, watcher:
        await each.do("leave")
    await world.start()
    for each in guest, watcher:
        await (await world.back(each)).do("join", code=host.code)
    assert await (await world.player()).refused("join", code=host.code) == "not_allowed"
    organiser, (pupil,) = await gather(world, 1)
    await organiser.do("configure_tournament", locked=True)
    await pupil.do("leave")
    assert (await pupil.do("join", code=organiser.last("tournament")["code"]))["you"]["name"] == "P0"


async def test_a_mute_is_kept_through_a_new_connection_and_a_restart(world, database):
    host, rude = await world.table("tictactoe")
    await host.do("mute", player=rude.id)
    await world.start()
    host, rude = await world.back(host), await world.back(rude)
    await rude.do("chat", text="boo")
    assert (host.last("welcome")["muted"], host.all("chat")) == ([rude.id], [])
    assert (await world.back(host)).all("recent_chat") == []


async def test_whoever_returns_gets_the_lines_since_they_first_came(world, database):
    (host,) = await world.table("snake", people=1, options={"seats": 8})
    await host.do("chat", text="before")
    guest, renamed, kicked = [await world.player() for _ in range(3)]
    for each in guest, renamed, kicked:
        assert (await each.do("join", code=host.code))["type"] == "room"
    await guest.drop()
    for each in host, renamed, kicked:
        await each.do("chat", text="meanwhile")
    await host.do("kick", player=kicked.id)
    operator.rename(renamed.id, "Polite", storage=Storage(database=database))
    await world.wait(1000)
    lines = (await world.back(guest)).last("recent_chat")["lines"]
    assert [(each["name"], each["text"]) for each in lines] == [
        ("Host", "meanwhile"),
        ("Polite", "meanwhile"),
    ]
    await world.start()
    assert (await world.back(guest)).all("recent_chat") == []


async def test_an_entrant_who_returns_gets_the_tournaments_lines(world):
    organiser, (pupil, rude) = await begin(world, 2, chat=True)
    await rude.do("chat", text="hello")
    await organiser.do("rename", player=rude.id, name="Polite")
    assert [each["name"] for each in (await world.back(pupil)).last("recent_chat")["lines"]] == ["Polite"]
