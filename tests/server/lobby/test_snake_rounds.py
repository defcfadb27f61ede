import pytest

CIRCLE = ["down", "left", "up", "right"]
PLAIN = {"countdown": 0, "speed_up": False, "tick_rate": 10, "seed": 1}


def ticks(player):
    return [each["state"]["tick"] for each in player.all("snapshot") if each["phase"] == "playing"]


async def test_a_countdown_leads_to_tick_zero_and_a_turn_shows_in_the_very_next_snapshot(world):
    (player,) = await world.table("snake", people=1, options={"seats": 1})
    assert (player.snapshot["phase"], player.snapshot["clock_ms"]) == ("countdown", 3000)
    await world.wait(2999)
    assert ticks(player) == []
    await world.wait(1 + 124)
    assert await player.ask("turn", direction="up") == []
    await world.wait(1)
    assert (ticks(player), player.state["snakes"][0]["heading"]) == ([0, 1], "up")


async def test_six_hundred_ticks_take_six_hundred_periods_even_when_each_is_a_little_late(world):
    (player,) = await world.table("snake", people=1, options=PLAIN | {"seats": 1})
    began = world.now
    for tick in range(1, 600):
        player.post("turn", direction=CIRCLE[(tick - 1) % 4])
        world.now = began + 100 * tick + 7
        await world.settle()
    await world.wait(100 - 7 - 1)
    assert ticks(player) == list(range(600))
    await world.wait(1)
    assert (ticks(player)[-1], world.now - began) == (600, 60_000)


async def test_after_a_stall_ticks_are_skipped_not_bunched(world):
    (player,) = await world.table("snake", people=1, options=PLAIN | {"seats": 1})
    world.now += 850
    await world.settle()
    await world.wait(99)
    assert ticks(player) == [0, 1]


async def test_a_pause_stops_the_ticks_and_a_resume_counts_down(world):
    host, guest = await world.table("snake", options=PLAIN | {"countdown": 1})
    await world.wait(1200)
    await guest.do("pause")
    assert await host.ask("turn", direction="up") == []
    await world.wait(5000)
    assert (host.snapshot["phase"], host.snapshot["paused_by"], host.state["tick"]) == ("paused", 1, 2)
    await host.do("resume")
    assert host.snapshot["phase"] == "countdown"
    await world.wait(1100)
    assert (host.state["tick"], host.state["snakes"][0]["heading"]) == (3, "right")


async def test_a_drop_pauses_friends_until_the_player_is_back(world):
    host, guest = await world.table("snake", options=PLAIN | {"countdown": 1})
    await world.wait(1200)
    await guest.drop()
    await world.wait(5000)
    assert (host.snapshot["phase"], host.state["tick"]) == ("paused", 2)
    assert (await world.back(guest)).snapshot["phase"] == "countdown"


async def test_strangers_cannot_pause_and_a_drop_does_not(world):
    host, guest = await world.table("snake", options=PLAIN, public=True)
    assert await guest.refused("pause") == "not_allowed"
    await guest.drop()
    await world.wait(300)
    assert ticks(host) == [0, 1, 2, 3]


async def test_a_round_goes_on_while_two_are_left(world):
    players = await world.table("snake", people=3, options=PLAIN | {"seats": 3})
    await players[0].do("resign")
    await world.wait(100)
    assert [snake["alive"] for snake in players[0].state["snakes"]] == [False, True, True]
    await players[1].do("leave")
    assert players[0].snapshot["outcome"] == {"winner": 2, "reason": "left"}


async def test_lockstep_ticks_when_all_have_turned_or_patience_ends(world):
    host, guest = await world.table("snake", options=PLAIN | {"lockstep": True})
    await host.do("turn", direction="left", tick=0)
    await world.wait(500)
    assert ticks(host) == [0]
    await guest.do("turn", direction="up", tick=0)
    assert ticks(host) == [0, 1]
    assert await host.ask("turn", direction="up", tick=0) == [{"type": "late", "tick": 0}]
    await world.wait(999)
    assert ticks(host) == [0, 1]
    await world.wait(1)
    assert (ticks(host), host.state["snakes"][0]["heading"]) == ([0, 1, 2], "right")


async def test_lockstep_is_paced_not_refused(world):
    (player,) = await world.table("snake", people=1, options=PLAIN | {"seats": 1, "lockstep": True})
    await player.do("turn", direction="up")
    await world.wait(4)
    assert ticks(player) == [0]
    await world.wait(1)
    assert ticks(player) == [0, 1]


async def test_with_only_ais_alive_lockstep_runs_at_the_tick_rate(world):
    (player,) = await world.table("snake", people=1, ai=["easy", "easy"], options=PLAIN | {"lockstep": True})
    await player.do("resign")
    await world.wait(100)
    before = player.state["tick"]
    await world.wait(500)
    assert player.state["tick"] == before + 5


@pytest.mark.parametrize(("options", "same"), [({"seed": 5}, True), ({"seed": None}, False)])
async def test_a_chosen_seed_repeats_a_round_with_its_ais(world, options, same):
    rounds = []
    for _ in range(2):
        asked = PLAIN | options | {"max_ticks": 60}
        (player,) = await world.table("snake", people=1, ai=["easy", "normal", "hard"], options=asked)
        await world.wait(6000)
        assert player.snapshot["outcome"]
        rounds.append([each["state"] for each in player.all("snapshot")])
    assert (rounds[0] == rounds[1]) == same


async def test_a_host_cannot_make_strangers_friends_in_the_middle_of_a_round(world):
    host, _ = await world.table("snake", options=PLAIN, public=True)
    assert await host.refused("configure", public=False) == "not_allowed"


async def test_a_stream_of_changes_cannot_hold_the_ticks_back(world):
    host, guest = await world.table("snake", options=PLAIN, public=True)

    def let_time_pass(listener, message):
        world.now += 50 * (listener is guest and message["type"] == "room")

    world.on_message = let_time_pass
    for number in range(20):
        host.post("configure", locked=number % 2 == 0)
    await world.settle()
    assert ticks(guest) == list(range(11))
