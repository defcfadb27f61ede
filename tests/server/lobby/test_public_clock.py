"""The server gives a public room a turn clock, whoever opens it."""

import pytest


def clock(player):
    return player.room["options"]["turn_seconds"]


@pytest.mark.parametrize(
    ("public", "options", "seconds"),
    [(False, {}, 0), (True, {}, 60), (True, {"turn_seconds": 9}, 9), (True, {"turn_seconds": 0}, 0)],
)
async def test_a_new_room_has_one_if_it_is_public_and_none_was_chosen(world, public, options, seconds):
    host, _ = await world.table("tictactoe", public=public, options=options)
    assert (clock(host), host.snapshot.get("clock_ms", 0)) == (seconds, seconds * 1000)


async def test_a_room_that_goes_public_during_a_round_has_one_from_the_next(world):
    host, guest = players = await world.table("tictactoe", options={"turn_seconds": 0})
    await host.do("configure", public=True)
    assert "clock_ms" not in host.snapshot
    await guest.do("resign")
    for player in players:
        await player.do("again")
    assert host.snapshot["clock_ms"] == 60_000


async def test_a_change_of_game_brings_one_and_the_host_may_switch_it_off(world):
    host = await world.player()
    await host.do("create", game="snake", public=True)
    await host.do("configure", game="tictactoe")
    assert clock(host) == 60
    await host.do("configure", options={"turn_seconds": 0})
    await host.do("configure", locked=True, public=True)
    assert clock(host) == 0
