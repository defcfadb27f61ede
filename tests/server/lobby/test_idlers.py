"""Nobody who does nothing holds a room up, and its seats follow the party."""

import pytest

from tests.server.lobby.test_absences import news, seated
from tests.server.tournaments.lesson import FIRST_WINS
from tests.support.world import play

SNAKE = {"countdown": 0, "width": 10, "height": 16}


async def get_ready(*players):
    for player in players:
        await player.do("again")


async def play_out(world, player):
    while player.snapshot["phase"] != "over":
        await world.wait(125)


async def test_once_most_are_ready_a_count_of_ten_seconds_starts_the_round(world):
    *ready, idler = await world.table("snake", people=4, ready=True, options=SNAKE | {"seats": 4})
    await get_ready(*ready)
    assert (idler.room["starts_ms"], idler.room["news"][0]["kind"]) == (10_000, "starting")
    await world.wait(9000)
    for each in ready[1:]:
        await each.do("again", ready=False)
    assert idler.room["starts_ms"] is None
    await get_ready(*ready[1:])
    await world.wait(9999)
    assert idler.room["phase"] == "waiting"
    await world.wait(1)
    assert (idler.room["phase"], idler.room["starts_ms"], len(idler.state["snakes"])) == ("playing", None, 4)


async def test_two_people_are_never_hurried(world):
    host, guest = await world.table("snake", ready=True, options={"seats": 4})
    await get_ready(guest)
    assert guest.room["starts_ms"] is None
    await get_ready(host)
    assert guest.room["starts_ms"] is None


async def test_whoever_misses_two_rounds_gives_way_to_the_line_and_is_host_no_more(world):
    idler, *others = await world.table("snake", people=3, ready=True, options=SNAKE | {"seats": 3})
    for _ in range(2):
        assert idler.room["seat"] == 0
        await get_ready(*others)
        await world.wait(10_000)
        await play_out(world, idler)
    assert (idler.room["seat"], idler.room["host_player"]) == (None, others[0].id)
    assert any("You missed two rounds" in each.get("own_text", "") for each in news(idler))
    await get_ready(*others)
    assert others[0].snapshot["round"] == 3


async def test_who_steers_has_not_missed_the_round(world):
    slow, *others = await world.table("snake", people=3, ready=True, options=SNAKE | {"seats": 3})
    for _ in range(3):
        await get_ready(*others)
        await world.wait(10_000)
        await slow.do("turn", direction="up")
        await play_out(world, slow)
    assert slow.room["seat"] == 0


@pytest.mark.parametrize("first", ["X", "O"])
async def test_a_silent_host_does_not_hold_tic_tac_toe(world, first):
    host, guest = await world.table("tictactoe", ready=True, options={"first": first})
    third = await world.player("Third")
    await third.do("join", code=host.code, wait=True)
    await get_ready(guest)
    await world.wait(10_000)
    await guest.ask("place", row=0, col=0)
    await world.wait(20_000)
    assert (guest.snapshot["outcome"], seated(guest)) == (
        {"winner": 1, "reason": "timeout"},
        ["Third", "Guest 1"],
    )


@pytest.mark.parametrize("game", ["tictactoe", "snake"])
async def test_a_round_that_stands_still_goes_on_after_two_minutes_only_if_somebody_waits(world, game):
    host, _ = await world.table(game)
    await host.ask("pause")
    before = host.snapshot
    world.now += 600_000
    third = await world.player()
    await third.do("join", code=host.code, wait=True)
    await world.wait(119_999)
    assert host.snapshot == before
    await world.wait(1)
    assert host.snapshot["phase"] == {"tictactoe": "over", "snake": "countdown"}[game]


@pytest.mark.parametrize(
    ("people", "drops", "phase"), [(2, 1, "paused"), (3, 1, "playing"), (4, 2, "paused")]
)
async def test_one_dropped_link_pauses_snake_only_when_two_play(world, people, drops, phase):
    players = await world.table("snake", people=people, options=SNAKE | {"seats": people})
    for each in players[-drops:]:
        await each.drop()
    assert players[0].snapshot["phase"] == phase


async def test_a_room_that_began_without_its_empty_seats_gets_them_back_and_colours_stay(world):
    host, guest = await world.table("snake", ready=True, options=SNAKE | {"seats": 4})
    await host.do("start")
    late = [await world.player(name) for name in ("Third", "Fourth", "Fifth")]
    await late[0].do("join", code=host.code, wait=True)
    await play_out(world, host)
    assert seated(host) == ["Host", "Guest 1", "Third"]
    await late[1].do("join", code=host.code)
    assert await late[2].refused("join", code=host.code) == "room_full"
    colours = {each["name"]: each["colour"] for each in host.room["players"]}
    await guest.do("leave")
    await host.do("start")
    await play_out(world, host)
    await late[2].do("join", code=host.code)
    await late[0].do("step_out")
    await guest.do("join", code=host.code)
    now = {each["name"]: each["colour"] for each in host.room["players"]}
    assert len(set(now.values())) == 4 and now.pop("Fifth") not in colours.values()
    assert now.items() <= colours.items()


async def test_a_friend_who_comes_after_a_change_of_game_is_seated(world):
    host, guest = await world.table("tictactoe", ready=True)
    await get_ready(guest)
    await host.do("configure", game="snake")
    assert host.room["news"][0]["text"] == "The game is now Snake, so everybody gets ready again."
    await (await world.player("Third")).do("join", code=host.code)
    assert seated(host) == ["Host", "Guest 1", "Third"]
    await get_ready(guest)
    await host.do("configure", options={"tick_rate": 12, "seats": 4})
    assert guest.room["news"][0]["text"].startswith("Players is now 4 and Speed is now Fast, so everybody")


async def test_the_lobby_shows_who_waits_and_the_computer_keeps_their_place(world, database):
    first, second = await world.player("First"), await world.player("Second")
    await first.do("quick", game="tictactoe")
    assert (await second.do("list"))["waiting"] == {"tictactoe": 1}
    await first.do("create", game="tictactoe", ai=["classic"], seeking=True)
    await world.wait(1000)
    assert ((await second.do("list"))["waiting"], first.room["offer"]) == ({"tictactoe": 1}, False)
    await second.do("quick", game="tictactoe")
    await world.wait(500)
    assert (first.room["offer"], first.room["news"][0]["kind"]) == (True, "offer")
    await second.do("leave")
    await world.wait(500)
    assert not first.room["offer"]
    await second.do("quick", game="tictactoe")
    await first.do("quick", game="tictactoe")
    assert first.code == second.code and first.room["rated"]
    await play([first, second], *FIRST_WINS)
    outcomes = [each["outcome"] for each in (await first.do("history"))["rounds"]]
    assert {"winner": None, "reason": "left"} in outcomes


async def test_two_who_play_the_computer_are_offered_each_other(world):
    players = [(await world.table("snake", people=1, ai=["easy"], seeking=True))[0] for _ in range(2)]
    await world.wait(500)
    assert [each.room["offer"] for each in players] == [True, True]
    await players[0].do("configure", seeking=False)
    await world.wait(500)
    assert [each.room["offer"] for each in players] == [False, False]
