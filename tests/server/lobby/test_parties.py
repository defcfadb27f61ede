"""A room as a party: getting ready, changing the game, the line, and who is here."""

import pytest

from tests.support.world import play

X_WINS, DRAW = (0, 3, 1, 4, 2), (0, 1, 2, 4, 3, 5, 7, 6, 8)
SNAKE = {"countdown": 0, "width": 12, "height": 12}


async def ready(*players):
    for player in players:
        await player.do("again")


async def waiter(world, code, name="Waiter"):
    player = await world.player(name)
    await player.do("join", code=code, wait=True)
    return player


def seated(player):
    return [each["name"] for each in player.room["players"]]


def line(player):
    return [each["name"] for each in player.room["watchers"] if each["in_line"]]


async def test_no_round_begins_until_everybody_is_ready(world):
    (host,) = await world.table("tictactoe", people=1, ready=True)
    await host.do("again")
    guest = await world.player("Guest")
    await guest.do("join", code=host.code)
    assert (guest.room["phase"], [each["again"] for each in guest.room["players"]]) == (
        "waiting",
        [True, False],
    )
    await host.do("again", ready=False)
    await ready(guest)
    assert not guest.all("snapshot")
    await ready(host)
    assert guest.snapshot["phase"] == "playing"


@pytest.mark.parametrize(
    ("type", "fields"),
    [
        ("configure", {"options": {"seats": 2}}),
        ("add_ai", {"strategy": "easy"}),
        ("configure", {"game": "tictactoe"}),
    ],
)
async def test_no_change_by_the_host_begins_a_round(world, type, fields):
    players = await world.table("snake", options={"seats": 3}, ready=True)
    await ready(*players)
    await players[0].do(type, **fields)
    assert players[0].room["phase"] == "waiting"
    await ready(*players)
    assert players[0].room["phase"] != "waiting"


@pytest.mark.parametrize(("game", "options"), [("tictactoe", {}), ("snake", {"seats": 4})])
async def test_the_host_can_start_without_waiting(world, game, options):
    host, guest = await world.table(game, options=options, ready=True)
    assert await guest.refused("start") == "not_allowed"
    await host.do("start")
    assert (guest.snapshot["round"], guest.room["seats"]) == (1, 2)


async def test_a_change_of_game_keeps_the_people_the_tally_and_each_games_options(world):
    host, guest = players = await world.table("tictactoe", options={"turn_seconds": 30}, ready=True)
    await ready(*players)
    third = await waiter(world, host.code, "Third")
    assert await host.refused("configure", game="snake") == "not_allowed"
    await play(players, *X_WINS)
    assert await host.refused("configure", game="snake", options={"width": 1}) == "bad_options"
    await host.do("configure", game="snake", options={"width": 20})
    assert (guest.room["game"], guest.room["phase"], seated(guest)) == (
        "snake",
        "waiting",
        ["Host", "Third", "Guest 1"],
    )
    assert [each["wins"] for each in third.room["players"]] == [1, 0, 0]
    await host.do("configure", game="tictactoe")
    assert (host.room["options"]["turn_seconds"], seated(host), line(host)) == (
        30,
        ["Host", "Third"],
        ["Guest 1"],
    )
    await host.do("configure", game="snake")
    assert (host.room["options"]["width"], host.room["seats"], line(host)) == (20, 3, [])


async def test_the_ais_change_to_the_same_level_and_give_way_to_people(world):
    (host,) = await world.table("snake", people=1, ai=["hard", "easy"], ready=True)
    await host.do("configure", game="tictactoe")
    assert [each["ai"] for each in host.room["players"]] == [None, "perfect"]


async def test_three_friends_play_winner_stays_on(world, database):
    host, guest = await world.table("tictactoe", ready=True)
    third = await waiter(world, host.code, "Third")
    assert (third.room["seat"], line(host)) == (None, ["Third"])
    await ready(host, guest)
    await play([host, guest], *X_WINS)
    over = guest.heard.index(guest.snapshot)
    assert [(each["type"], each.get("seat")) for each in guest.heard[over - 1 :]] == [
        ("room", 1),
        ("snapshot", None),
        ("room", None),
    ]
    assert (seated(host), line(host)) == (["Host", "Third"], ["Guest 1"])
    assert [each["name"] for each in host.room["played"]] == ["Host", "Guest 1"]
    await ready(host, third)
    await play([host, third], *DRAW)
    assert (seated(third), line(third)) == (["Guest 1", "Third"], ["Host"])
    assert (third.room["host_player"], third.room["host"], third.room["watchers"][0]["wins"]) == (
        host.id,
        0,
        1,
    )
    assert await guest.refused("configure", locked=True) == "not_allowed"
    await host.do("configure", locked=True)


async def test_only_as_many_give_way_as_were_waiting_and_never_the_winner(world):
    players = await world.table("snake", people=3, options=SNAKE | {"seats": 3})
    await waiter(world, players[0].code)
    await players[1].do("resign")
    await world.wait(200)
    await players[0].do("resign")
    assert (seated(players[0]), line(players[0])) == (["Host", "Waiter", "Guest 2"], ["Guest 1"])
    for name in "B", "C":
        await waiter(world, players[0].code, name)
    assert (seated(players[0]), line(players[0])) == (["B", "Waiter", "Guest 2"], ["Guest 1", "Host", "C"])


async def test_a_watcher_gets_in_line_and_a_player_steps_out(world, database):
    host, guest = await world.table("tictactoe", ready=True)
    watcher = await world.player("Watcher")
    await watcher.do("watch", code=host.code)
    assert await watcher.refused("step_out") == "not_seated"
    await watcher.do("wait")
    await host.do("step_out")
    assert (seated(host), line(host), watcher.room["seat"]) == (["Watcher", "Guest 1"], [], 0)
    await ready(watcher, guest)
    await play([watcher, guest], *X_WINS)
    assert (host.snapshot["phase"], seated(host)) == ("over", ["Watcher", "Guest 1"])
    await host.do("join", code=host.code, wait=True)
    assert seated(host) == ["Watcher", "Host"]


async def test_the_line_survives_a_restart_and_skips_who_is_not_back(world, database):
    host, guest = await world.table("tictactoe")
    first, second = await waiter(world, host.code, "First"), await waiter(world, host.code, "Second")
    await world.start()
    host, guest, second = [await world.back(each) for each in (host, guest, second)]
    assert (second.last("welcome")["room"], line(second), second.state) == (
        host.code,
        ["First", "Second"],
        host.state,
    )
    await guest.do("leave")
    assert (seated(host), line(host)) == (["Host", "Second"], ["First"])
    await world.wait(60_000)
    assert (line(host), (await world.back(first)).last("welcome")["room"]) == (["First"], host.code)


async def test_the_line_has_a_limit_and_quick_matches_have_none(world):
    host, _ = await world.table("tictactoe")
    for _ in range(64):
        await waiter(world, host.code)
    late = await world.player()
    assert await late.refused("join", code=host.code, wait=True) == "not_allowed"
    await late.do("quick", game="snake")
    assert await late.refused("step_out") == "not_allowed"
    assert await (await world.player()).refused("join", code=late.code, wait=True) == "not_allowed"


async def test_a_waiter_replaces_an_ai_where_only_ais_are_seated(world):
    (host,) = await world.table("tictactoe", people=1, ai=["random"], ready=True)
    await host.do("step_out")
    await host.do("add_ai", strategy="random")
    assert await host.refused("start") == "not_allowed"
    await host.do("wait")
    assert seated(host) == ["Computer (random)", "Host"]


async def test_everybody_sees_who_watches_and_a_crowd_is_announced_once_a_second(world):
    host, _ = await world.table("tictactoe")
    watchers = [await world.player(f"W{number}") for number in range(40)]
    await watchers[0].do("watch", code=host.code)
    assert [each["type"] for each in watchers[0].heard[1:]] == ["room", "snapshot"]
    await watchers[0].do("profile", name="Renamed")
    assert [each["name"] for each in host.room["watchers"]] == ["Renamed"]
    before = len(host.heard)
    for watcher in watchers[1:]:
        await watcher.do("watch", code=host.code)
    await world.wait(1000)
    assert (len(host.heard) - before, len(host.room["watchers"]), host.room["watcher_count"]) == (16, 16, 40)
    await watchers[0].drop()
    await world.wait(1000)
    assert (host.room["watchers"][0]["name"], host.room["watcher_count"]) == ("W1", 39)


async def test_the_host_kicks_from_the_line_and_hands_over_to_a_watcher(world, database):
    host, guest = await world.table("tictactoe")
    waiting, watcher = await waiter(world, host.code), await world.player("Watcher")
    await watcher.do("watch", code=host.code)
    await host.do("kick", player=waiting.id)
    assert (waiting.heard[-1], line(host)) == ({"type": "left", "reason": "kicked"}, [])
    assert await host.refused("hand_over", player=waiting.id) == "no_such_player"
    assert await guest.refused("hand_over", player=guest.id) == "not_allowed"
    await host.do("hand_over", player=watcher.id)
    assert (host.room["host_player"], host.room["watcher_count"]) == (watcher.id, 1)
    watcher = await (await world.start()).back(watcher)
    await watcher.do("configure", locked=True)


async def test_a_watcher_gets_back_into_a_locked_room_after_a_drop(world):
    host, _ = await world.table("tictactoe")
    early, late = await world.player(), await world.player()
    for watcher in early, late:
        await watcher.do("watch", code=host.code)
    await early.drop()
    await host.do("configure", locked=True)
    await world.start()
    for watcher in await world.back(early), await world.back(late):
        await watcher.do("watch", code=host.code)
        assert watcher.room["locked"]


async def test_who_returns_has_their_tally(world):
    host, guest = await world.table("tictactoe", public=True)
    await host.do("resign")
    await guest.do("leave")
    await guest.do("join", code=host.code)
    assert [each["wins"] for each in host.room["players"]] == [0, 1]


@pytest.mark.parametrize(("public", "wins"), [(True, 0), (False, 1)])
async def test_a_tally_against_one_stranger_does_not_carry_over_to_the_next(world, public, wins):
    host, guest = await world.table("tictactoe", public=public)
    await guest.do("leave")
    await (await world.player()).do("join", code=host.code)
    assert [each["wins"] for each in host.room["players"]] == [wins, 0]


async def test_no_two_seats_have_one_colour(world):
    host = await world.player(colour="#60a5fa")
    await host.do("create", game="snake", options={"seats": 4})
    for colour in None, "#60a5fa", "#a78bfa":
        await (await world.player(colour=colour)).do("join", code=host.code)
    colours = [each["colour"] for each in host.room["players"]]
    assert (colours[0], colours[3], len(set(colours))) == ("#60a5fa", "#a78bfa", 4)


async def test_the_server_gives_its_name(world):
    assert (await (await world.start(name="Club")).player()).last("welcome")["server"] == "Club"


async def test_a_review_marks_the_move_that_lost(world):
    host, guest = await world.table("tictactoe")
    await play([host, guest], 0, 1, 4, 8, 6)
    await guest.do("resign")
    moves = (await guest.do("review", id=guest.snapshot["replay"]))["moves"]
    assert [(move["before"], move["after"]) for move in moves[:3]] == [
        ("draw", "draw"),
        ("draw", "loss"),
        ("win", "win"),
    ]
    assert moves[1] == {
        "seat": 1,
        "row": 0,
        "col": 1,
        "before": "draw",
        "after": "loss",
        "best": [[1, 1]],
        "why": ["quiet"],
    }
    assert (len(moves), moves[4]["best"], moves[4]["why"]) == (5, [[1, 0], [2, 0]], ["fork", "fork"])
    assert await guest.refused("review", id="none") == "no_such_round"
    (snake,) = await world.table("snake", people=1, options={"seats": 1})
    await snake.do("resign")
    assert await snake.refused("review", id=snake.snapshot["replay"]) == "not_allowed"


@pytest.mark.parametrize(("options", "seated"), [({}, 4), ({"seats": 2}, 2)])
async def test_a_new_room_seats_every_friend_unless_its_seats_were_chosen(world, options, seated):
    (host,) = await world.table("snake", people=1, ready=True, options=options)
    for _ in range(3):
        await (await world.player()).do("join", code=host.code, wait=True)
    assert len(host.room["players"]) == seated
