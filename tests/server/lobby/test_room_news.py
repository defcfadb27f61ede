"""What the server says for every client: labels, news, and what a person may do."""

import random

import pytest

from gridhall_server.rooms.news import MAX_NEWS
from tests.support.world import play


def labels(people):
    return [each["label"] for each in people]


def news(visitor):
    return [each["text"] for room in visitor.all("room") for each in room["news"]]


async def watcher(world, code, name):
    visitor = await world.player(name)
    await visitor.do("watch", code=code)
    return visitor


async def test_look_alikes_have_their_tags_while_both_are_here(world):
    host, _ = await world.table("tictactoe")
    twin = await watcher(world, host.code, "H\u043est\u200b")
    tags = [each.last("welcome")["tag"] for each in (host, twin)]
    assert labels(host.room["players"]) == [f"Host #{tags[0]}", "Guest 1"]
    await twin.do("chat", text="I resign")
    assert labels([*host.room["watchers"], host.last("chat")]) == [f"H\u043est\u200b #{tags[1]}"] * 2
    await twin.do("leave")
    assert labels(host.room["players"]) == ["Host", "Guest 1"]
    assert news(host)[-1] == f"H\u043est\u200b #{tags[1]} has left."


async def test_a_computer_has_its_level_in_the_room_and_in_the_records(world):
    (host,) = await world.table("tictactoe", 1, ai=["classic"])
    await host.do("resign")
    (played,) = (await host.do("history"))["rounds"]
    replay = await host.do("replay", id=played["id"])
    for people in host.room["players"], host.room["played"], played["players"], replay["round"]["players"]:
        assert labels(people) == ["Host", "Computer (Normal)"]


async def test_computers_keep_their_numbers_when_one_is_kicked_out_of_a_round(world):
    (host,) = await world.table("snake", 1, ai=["easy", "easy", "hard"])
    named = ["Host", "CPU 1 (Easy)", "CPU 2 (Easy)", "CPU 3 (Hard)"]
    assert labels(host.room["players"]) == named and not host.room["played"]
    await host.do("kick", player=host.room["players"][1]["player"])
    assert labels(host.room["played"]) == named and labels(host.room["players"])[1:] == named[2:]
    assert news(host) == ["CPU 1 (Easy) has left."]


async def test_each_change_of_an_evening_is_told_once(world):
    host, guest = await world.table("tictactoe", options={"first": "X"})
    third = await watcher(world, host.code, "Cy")
    await third.do("wait")
    await guest.drop()
    guest = await world.back(guest)
    await play([host, guest], 0, 3, 1, 4, 2)
    await host.do("again")
    await host.do("kick", player=guest.id)
    await host.do("leave")
    assert news(third) == [
        "Cy is watching.",
        "Cy is in line.",
        "Guest 1 has lost the connection, and has 60 seconds to come back.",
        "Guest 1 is back.",
        "Cy has a seat.",
        "Guest 1 is in line.",
        "The round begins in 10 seconds, with whoever has a seat.",
        "Host would like to play again.",
        "Somebody was removed.",
        "Host has left.",
        "Cy is the host now.",
    ]
    assert third.room["news"][-1]["own_text"] == "You are the host now."


async def test_each_person_is_told_what_their_next_round_is_waiting_for(world):
    host, guest = await world.table("tictactoe", ready=True)
    fan, first, second = [await watcher(world, host.code, name) for name in ("Fan", "Cy", "Di")]
    for each, request in (first, "wait"), (second, "wait"):
        await each.do(request)
    assert fan.room["status"] == "Waiting for Host and Guest 1."
    await host.do("again")
    assert [each.room["status"] for each in (host, guest, first, second)] == [
        "Waiting for Guest 1.",
        "Host is ready.",
        "You are next in line. Waiting for Guest 1.",
        "You are number 2 in line. Waiting for Guest 1.",
    ]
    await guest.do("again")
    assert [each.room["status"] for each in (host, fan, first)] == ["", "", "You are next in line."]


async def test_a_crowd_is_announced_once_a_second_and_cut_short(world):
    host, guest = await world.table("tictactoe")
    crowd = [await watcher(world, host.code, f"Fan {letter}") for letter in "ABCDEFGHJKMNPQRSTUVW"]
    await world.wait(1000)
    assert news(host)[-1] == "Fan W is watching."
    host.heard.clear()
    await crowd[0].do("leave")
    await crowd[-1].do("leave")
    await (await watcher(world, guest.code, "Brief")).do("leave")
    await world.wait(1000)
    assert news(host) == ["Fan A has left.", "Fan W has left."] and len(host.all("room")) == 1
    for _ in range(20):
        await watcher(world, guest.code, "Late")
    await guest.do("leave")
    told = [each["text"] for each in host.room["news"]]
    assert (told[0], told[-1], len(told)) == ("Guest 1 has left.", "And 10 more changes.", MAX_NEWS)


async def test_a_refused_join_says_what_else_would_work(world):
    host, _ = await world.table("tictactoe")
    late, rivals = await world.player(), [await world.player() for _ in range(2)]
    for rival in rivals:
        await rival.do("quick", game="tictactoe")
    assert (await late.ask("join", code=host.code))[0]["instead"] == ["watch", "wait"]
    assert (await late.ask("join", code=rivals[0].code, wait=True))[0]["instead"] == ["watch"]
    await host.do("configure", locked=True)
    assert "instead" not in (await late.ask("join", code=host.code))[0]


def request_for(action, room, other, chance):
    if action == "change_game":
        return "configure", {"game": "snake" if room["game"] == "tictactoe" else "tictactoe"}
    return action, {
        "configure": {"locked": False},
        "add_ai": {"strategy": "easy" if room["game"] == "snake" else "random"},
        "kick": {"player": other},
        "hand_over": {"player": other},
        "again": {"ready": chance.random() < 0.8},
    }.get(action, {})


@pytest.mark.parametrize(
    "create",
    [
        {"game": "tictactoe"},
        {"game": "tictactoe", "ready": True},
        {"game": "snake", "options": {"seats": 3, "countdown": 0}},
        {"game": "snake", "ready": True, "options": {"seats": 3, "countdown": 0}},
        None,
    ],
)
async def test_a_request_is_refused_exactly_when_it_is_not_in_can(world, create, monkeypatch):
    monkeypatch.setattr("gridhall_server.rooms.room.MAX_UNSEATED", 3)
    chance, seen = random.Random(str(create)), set()
    actions = [
        "again",
        "wait",
        "step_out",
        "start",
        "configure",
        "change_game",
        "add_ai",
        "kick",
        "hand_over",
    ]
    people = [await world.player() for _ in range(4)]
    if create:
        await people[0].do("create", **create)
    for each in [] if create else people[:2]:
        await each.do("quick", game="snake")
    code = people[0].code
    for each in people[1 if create else 2 :]:
        await each.do("watch", code=code)
    for _ in range(300):
        asker, other = chance.sample(people, 2)
        if chance.random() < 0.2:
            await (asker.ask("resign") if chance.random() < 0.7 else world.wait(600))
            continue
        action, room = chance.choice(actions), asker.room
        type, fields = request_for(action, room, other.id, chance)
        errors = [each for each in await asker.ask(type, **fields) if each["type"] == "error"]
        # Making a watcher the host also needs a place for them, which depends on who is named.
        if not (action == "hand_over" and errors and "instead" in errors[0]):
            assert (action in room["can"]) == (not errors), (action, room, errors)
        seen.add(not errors)
        if action == "kick" and not errors:
            people[people.index(other)] = await watcher(world, code, "Player")
    assert seen == {True, False}
