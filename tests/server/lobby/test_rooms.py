import itertools

import pytest

from tests.support.world import play

GRACE_MS = 60_000


async def test_a_room_waits_with_its_defaults_filled_in_and_begins_when_full(world):
    host = await world.player("Host")
    (room,) = await host.ask("create", game="snake", ai=["easy"], options={"seats": 3, "seed": 7})
    assert (room["seat"], room["host"], room["phase"]) == (0, 0, "waiting")
    assert [(each["seat"], each["bot"]) for each in room["players"]] == [(0, False), (1, True)]
    assert room["options"] == {
        "seats": 3, "width": 32, "height": 24, "tick_rate": 8, "speed_up": True, "beans": 3, "countdown": 3,
        "max_ticks": 2000, "hunger": 0, "lockstep": False, "turn_ms": 1000,
        "late_turns": True, "respawn": False, "seeded": True,
    }  # fmt: skip
    guest = await world.player()
    room, snapshot = await guest.ask("join", code=f" {host.code[:3].lower()} {host.code[3:]}")
    assert (room["seat"], snapshot["phase"], snapshot["round"]) == (2, "countdown", 1)
    assert host.snapshot == snapshot


@pytest.mark.parametrize(
    "asked",
    [
        {"game": "snake", "options": {"colour": "red"}},
        {"game": "snake", "options": {"width": 5}},
        {"game": "snake", "options": {"seats": 8, "width": 6, "height": 6}},
        {"game": "snake", "options": {"seats": "2"}},
        {"game": "snake", "options": {"seed": 2**32}},
        {"game": "snake", "options": {"seed": 10**1000}},
        {"game": "snake", "options": {"tick_rate": 10**400}},
        {"game": "snake", "options": {"seats": 1}, "ai": ["easy"]},
        {"game": "snake", "ai": ["perfect"]},
        {"game": "snake", "ai": ["easy"] * 8},
        {"game": "tictactoe", "ai": ["random", "random"]},
        {"game": "tictactoe", "options": {"mark": "Z"}},
        {"game": "tictactoe", "options": {"\x1b" * 500: 1}},
    ],
    ids=lambda asked: str(asked)[9:70],
)
async def test_bad_options_make_no_room(world, asked):
    assert await (await world.player()).refused("create", **asked) == "bad_options"
    assert not world.registry.rooms


async def test_each_illegal_request_gets_its_error_and_changes_nothing(world):
    host, guest = await world.table("tictactoe")
    outsider, watcher = await world.player(), await world.player()
    await watcher.do("watch", code=host.code)
    await host.do("place", row=1, col=1)
    seen = len(host.heard)
    cases = [
        (outsider, "place", {"row": 0, "col": 0}, "not_seated"),
        (outsider, "chat", {"text": "hi"}, "not_seated"),
        (outsider, "leave", {}, "not_seated"),
        (outsider, "join", {"code": "NOSUCH"}, "no_such_room"),
        (outsider, "join", {"code": host.code}, "room_full"),
        (outsider, "create", {"game": "chess"}, "bad_message"),
        (watcher, "place", {"row": 0, "col": 0}, "not_seated"),
        (watcher, "quick", {"game": "snake"}, "already_in_room"),
        (guest, "create", {"game": "snake"}, "already_in_room"),
        (guest, "place", {"row": 1, "col": 1}, "cell_taken"),
        (guest, "place", {"row": 10**30, "col": 1}, "out_of_range"),
        (guest, "turn", {"direction": "up"}, "bad_message"),
        (guest, "pause", {}, "bad_message"),
        (guest, "step", {}, "not_allowed"),
        (guest, "again", {}, "not_allowed"),
        (guest, "kick", {"player": host.id}, "not_allowed"),
        (guest, "kick", {"player": outsider.id}, "no_such_player"),
    ]
    for sender, type, fields, code in cases:
        assert await sender.refused(type, **fields) == code, (type, fields)
    assert len(host.heard) == seen
    await guest.do("place", row=0, col=0)
    assert watcher.state["board"] == "O...X...."


async def test_answers_come_in_the_order_of_the_requests(world, database):
    visitor = world.connect()
    visitor.post("hello", protocol=1, name="A")
    visitor.post("create", game="tictactoe", ai=["random"], options={"step": True})
    visitor.post("place", row=0, col=0)
    visitor.post("nonsense")
    visitor.post("stats")
    visitor.post("list")
    await world.settle()
    types = [message["type"] for message in visitor.heard]
    assert types == ["welcome", "room", "snapshot", "snapshot", "error", "stats", "rooms"]


async def test_of_twenty_racing_for_one_seat_one_gets_it(world, database):
    (host,) = await world.table("tictactoe", people=1)
    racers = [await world.player() for _ in range(20)]
    for racer in racers:
        racer.post("join", code=host.code)
    await world.settle()
    assert sum(bool(racer.all("room")) for racer in racers) == 1
    assert [error["code"] for racer in racers for error in racer.all("error")] == ["room_full"] * 19


async def test_a_rematch_asked_for_by_both_at_once_starts_one_round_with_the_other_mark(world):
    players = await world.table("tictactoe")
    await play(players, 0, 3, 1, 4, 2)
    for player in players * 2:
        player.post("again")
    await world.settle()
    assert [each["round"] for each in players[0].all("snapshot")] == [1] * 6 + [2]
    assert players[0].state["turn"] == 1
    assert [each["wins"] for each in players[0].room["players"]] == [1, 0]


async def test_in_step_mode_the_ai_waits_to_be_asked(world):
    (host,) = await world.table("tictactoe", people=1, ai=["perfect"], options={"step": True})
    assert await host.refused("step") == "not_your_turn"
    await host.do("place", row=0, col=0)
    await world.wait(5000)
    assert (host.state["board"], host.snapshot["awaits_step"]) == ("X........", True)
    await host.do("step")
    assert host.state["board"] == "X...O...."


async def test_a_turn_clock_ends_an_idle_match(world):
    host, guest = await world.table("tictactoe", options={"turn_seconds": 5})
    await world.wait(4000)
    await host.do("place", row=0, col=0)
    await world.wait(4999)
    assert guest.snapshot["outcome"] is None
    await world.wait(1)
    assert guest.snapshot["outcome"] == {"winner": 0, "reason": "timeout"}


@pytest.mark.parametrize(("request_", "reason"), [("resign", "resigned"), ("leave", "left")])
async def test_giving_up_hands_the_other_the_round(world, request_, reason):
    host, guest = await world.table("tictactoe")
    await host.do(request_)
    assert guest.snapshot["outcome"] == {"winner": 1, "reason": reason}
    assert await guest.refused("place", row=0, col=0) == "not_playing"


async def test_a_leave_that_is_sent_just_before_closing_still_counts(world):
    host, guest = await world.table("tictactoe")
    host.post("place", row=0, col=0)
    host.post("leave")
    await host.drop()
    assert guest.snapshot["outcome"] == {"winner": 1, "reason": "left"}
    assert guest.room["host"] == 1


async def test_a_dropped_seat_is_held_for_the_grace_period_and_no_longer(world):
    host, guest = await world.table("tictactoe")
    await guest.drop()
    assert (host.room["players"][1]["connected"], host.room["players"][1]["grace_ms"]) == (False, GRACE_MS)
    await world.wait(GRACE_MS - 1)
    guest = await world.back(guest)
    assert host.room["players"][1]["connected"]
    await guest.drop()
    await world.wait(GRACE_MS)
    assert host.snapshot["outcome"] == {"winner": 0, "reason": "left"}
    assert (await world.back(guest)).last("welcome")["room"] is None


async def test_creating_rooms_and_vanishing_brings_the_count_back_to_zero(world, database):
    await world.start(grace_seconds=2)
    watcher = await world.player(bot=True)
    for asked in {"ai": ["easy"]}, {"public": True}, {"options": {"seats": 1}}:
        (host,) = await world.table("snake", people=1, **asked)
        await host.drop()
    await watcher.do("watch", code=host.code)
    await world.wait(2000)
    assert watcher.last("left") == {"type": "left", "reason": "closed"}
    assert (await watcher.do("list"))["rooms"] == []
    assert not (world.registry.rooms or world.registry.places)
    assert not (await world.start()).registry.rooms


async def test_a_host_sets_options_adds_ais_and_starts_early(world):
    host, guest = await world.table("snake", options={"seats": 5})
    assert await guest.refused("start") == "not_allowed"
    await host.do("configure", options={"width": 20})
    await host.do("add_ai", strategy="hard")
    await host.do("start")
    assert (guest.room["seats"], guest.state["width"], len(guest.state["snakes"])) == (3, 20, 3)
    assert await host.refused("configure", options={"width": 30}) == "not_allowed"


async def test_a_kicked_player_stays_out_of_a_locked_room_under_a_fresh_identity_too(world, database):
    host, guest = await world.table("snake", options={"seats": 3})
    await host.do("kick", player=guest.id)
    assert guest.last("left")["reason"] == "kicked"
    assert await guest.refused("join", code=host.code) == "not_allowed"
    await host.do("configure", locked=True)
    await world.start()
    fresh = await world.player("Guest 1")
    assert [await fresh.refused(way, code=host.code) for way in ("join", "watch")] == ["not_allowed"] * 2


async def test_a_watcher_gets_the_latest_snapshot_and_can_be_kicked(world):
    host, _ = await world.table("tictactoe")
    await host.do("place", row=2, col=2)
    watcher = await world.player()
    room, snapshot = await watcher.ask("watch", code=host.code)
    assert (room["seat"], snapshot) == (None, host.snapshot)
    await host.do("kick", player=watcher.id)
    assert watcher.last("left")["reason"] == "kicked"


async def test_a_crowd_of_watchers_hears_everything_in_order(world):
    players = await world.table("tictactoe")
    crowd = [await world.player(bot=True) for _ in range(40)]
    for watcher in crowd:
        await watcher.do("watch", code=players[0].code)
    await play(players, 0, 3, 1, 4, 2)
    for player in players:
        player.post("leave")
    await world.settle()
    for watcher in crowd:
        assert watcher.all("snapshot") == players[1].all("snapshot")
        assert watcher.heard[-1] == {"type": "left", "reason": "closed"}


async def test_the_list_shows_public_rooms_with_a_free_seat_first(world, database):
    full, _ = await world.table("tictactoe", public=True)
    (waiting,) = await world.table("snake", people=1, public=True, options={"seats": 4})
    await world.table("snake", people=1)
    listed = (await (await world.player()).do("list"))["rooms"]
    assert [
        (each["code"], each["game"], each["phase"], each["players"], each["seats"]) for each in listed
    ] == [
        (waiting.code, "snake", "waiting", 1, 4),
        (full.code, "tictactoe", "playing", 2, 2),
    ]


async def test_the_list_is_paged(world):
    for _ in range(101):
        await world.table("tictactoe", people=1, public=True)
    reader = await world.player()
    pages = [await reader.do("list", offset=offset) for offset in (0, 100)]
    assert [(len(page["rooms"]), page["total"]) for page in pages] == [(100, 101), (1, 101)]
    assert {room["code"] for page in pages for room in page["rooms"]} == set(world.registry.rooms)


async def test_a_followed_list_comes_again_when_it_changes_until_a_room_is_entered(world, database):
    follower = await world.player()
    await follower.do("list", follow=True)
    await world.wait(1000)
    (host,) = await world.table("snake", people=1, public=True, options={"seats": 3})
    await world.wait(1000)
    await follower.do("join", code=host.code)
    await world.wait(1000)
    pages = follower.all("rooms")
    assert all(page != following for page, following in itertools.pairwise(pages))
    assert [total for total, _ in itertools.groupby(page["total"] for page in pages)] == [0, 1]
    assert pages[-1]["rooms"][0]["players"] == 1


async def test_a_list_can_be_followed_from_any_offset_as_the_window_pages_it(world, database):
    follower = await world.player()
    await follower.do("list", offset=1, follow=True)
    for _ in range(2):
        await world.table("snake", people=1, public=True)
    await world.wait(1000)
    assert [(page["offset"], len(page["rooms"])) for page in follower.all("rooms")] == [(1, 0), (1, 1)]


async def test_chat_reaches_the_room_cleaned_and_can_be_muted(world):
    host, guest = await world.table("tictactoe")
    await host.do("chat", text="a\tb\x1b\u202e" + "c" * 400)
    await host.do("chat", text="/reverse Here I am. Send me.")
    await guest.do("mute", player=host.id)
    await host.do("chat", text="unheard")
    assert [each["text"] for each in guest.all("chat")] == ["a b" + "c" * 297, "me Send am. I Here."]
    assert (host.last("chat")["text"], host.last("chat")["player"]) == ("unheard", host.id)


async def test_chat_can_be_switched_off(world):
    host, _ = await (await world.start(no_chat=True)).table("tictactoe")
    assert not host.last("welcome")["chat"]
    assert await host.refused("chat", text="hi") == "not_allowed"


async def test_a_rooms_options_can_be_sent_back_as_they_are(world):
    (host,) = await world.table("snake", people=1)
    assert (await (await world.player()).do("create", game="snake", options=host.room["options"]))[
        "options"
    ] == host.room["options"]
