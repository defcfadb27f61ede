"""Behind one address, a limit falls on whoever uses it up."""

import asyncio
import itertools
import logging

import pytest

from gridhall_server import limit_log
from gridhall_server.store.directory import Location
from gridhall_server.tournaments import tournament
from tests.server.tournaments.lesson import begin, finish, games, gather, table

LEAGUE = {"game": "tictactoe", "format": "league"}


def logged(caplog):
    return [each.getMessage() for each in caplog.records if each.name == limit_log.log.name]


async def newcomer(world, name, **hello):
    """Return a new connection, and how its `hello` ended."""
    visitor = world.connect()
    return visitor, await visitor.waits_for("hello", protocol=1, name=name, **hello)


async def test_the_same_wrong_guess_counts_once_and_a_loop_of_it_is_slowed_and_logged(world, caplog):
    await world.start(password="right", max_address_guesses=2)
    host, looper = await world.player(password="right"), await world.player("mybot", password="right")
    await host.do("create", game="tictactoe")
    began = world.now
    for _ in range(25):
        assert await looper.waits_for("join", code="WRONG") == "no_such_room"
        assert (await newcomer(world, "mybot", password="wrong"))[1] == "bad_password"
    assert world.now - began == 2 * 5 * 1000
    await (await world.player("mybot", password="right")).do("join", code=host.code)
    assert logged(caplog) == ["Limit reached: --max-address-guesses, by 'mybot' at 192.0.2.1"]


async def test_a_newcomer_who_waits_because_of_a_loop_is_not_blamed_in_the_log(world, caplog):
    await world.start(max_address_identities=20)
    for _ in range(13):
        await newcomer(world, "mybot")
    began = world.now
    await newcomer(world, "Ann")
    assert world.now > began
    assert logged(caplog) == ["Limit reached: --max-address-identities, by 'mybot' at 192.0.2.1"]


@pytest.mark.parametrize("guessed", ["password", "code"])
async def test_a_loop_of_new_guesses_under_new_names_gets_only_the_rate_and_locks_nobody_out(world, guessed):
    await world.start(password="right", max_address_guesses=60)
    host, began = await world.player(password="right"), world.now
    await host.do("create", game="tictactoe")
    for number in range(80):
        looper, answer = await newcomer(
            world, f"bot{number}", password=str(number) if guessed == "password" else "right"
        )
        if guessed == "code":
            answer = await looper.waits_for("join", code=f"X{number}")
        assert answer in ("bad_password", "no_such_room")
    assert 60 + (world.now - began) / 1000 >= 80
    assert (await (await world.player(password="right")).do("join", code=host.code))["phase"] == "playing"


async def test_guessers_who_do_not_wait_are_refused_first_and_many_names_get_no_more_than_the_limit(world):
    (host,) = await (await world.start(max_address_guesses=20)).table("tictactoe", people=1)
    copies = [await world.player("mybot") for _ in range(30)]
    strangers = [await world.player(str(number)) for number in range(30)]
    classmate, codes = await world.player("Ann"), map("X{}".format, itertools.count())
    answers = [await each.ask("join", code=next(codes)) for each in copies]
    assert sum(bool(each) and each[0]["code"] == "rate_limited" for each in answers) == 15
    assert await copies[-1].refused("watch", code=host.code) == "rate_limited"
    await classmate.do("join", code=host.code)
    answers = [await each.ask("join", code=next(codes)) for each in strangers]
    assert sum(map(bool, answers)) == 25


async def test_codes_that_a_cluster_looks_up_together_get_no_more_than_the_limit(world, monkeypatch):
    await world.start(max_address_guesses=4)
    guessers, answered = [await world.player(str(number)) for number in range(10)], asyncio.Event()

    async def locate(directory, code):
        await answered.wait()
        return Location(code, url="ws://other") if code == "X9" else None

    monkeypatch.setattr(type(world.registry.directory), "locate", locate)
    for number, guesser in enumerate(guessers):
        guesser.post("watch", code=f"X{number}")
    await world.settle()
    answered.set()
    await world.wait(5000)
    assert not guessers[9].all("moved")
    assert [each.last("error")["code"] for each in guessers] == ["no_such_room"] * 4 + ["rate_limited"] * 6


async def test_new_identities_are_slowed_so_that_a_loop_leaves_some_for_the_class(world):
    await world.start(max_address_identities=200)
    for number in range(200):
        looper, answer = await newcomer(world, f"bot{number}")
        assert answer == "welcome"
        await looper.drop()
    pupils = [world.connect() for _ in range(25)]
    for number, pupil in enumerate(pupils):
        pupil.post("hello", protocol=1, name=f"Pupil {number}")
    await world.wait(4000)
    assert all(pupil.all("welcome") for pupil in pupils)


async def test_connections_left_open_fall_on_their_name_until_they_close(world):
    await world.start(max_address_connections=8)
    copies = [await world.player("mybot") for _ in range(6)]
    assert await world.connect().refused("hello", protocol=1, name="mybot") == "server_full"
    await world.player("Ann")
    for each in copies[:3]:
        await each.drop()
        world.lobby.addresses.depart(each.client.address)
    await world.player("mybot")


async def test_the_oldest_of_many_silent_sockets_gives_way(world):
    player = await (await world.start(max_address_connections=120)).player()
    address, silent = player.client.address, []
    for _ in range(110):
        silent.append(world.connect())
        address.silent[silent[-1]] = None
        address.cut_a_silent_socket()
    assert [each.closed for each in [player, *silent]] == [False] + [True] * 3 + [False] * 107


async def test_the_heaviest_asker_for_records_is_refused_first(world):
    await world.start(max_address_queries=4)
    looper, classmate = await world.player(), await world.player()
    for _ in range(30):
        await world.wait(250)
        answers = [(await looper.ask("history"))[0].get("code") for _ in range(3)]
    assert answers[-1] == "rate_limited"
    for _ in range(3):
        await classmate.do("history")


async def test_the_heaviest_user_of_storage_is_refused_first_and_can_still_play_in_the_league(world):
    hog, (organiser, entrants) = await world.player(), await gather(world, 1, "league")
    hog.client.address.stored_bytes.add(hog.id, 151 * 10**6)
    assert await hog.refused("create", game="snake") == "rate_limited"
    await (await world.player()).do("create", game="snake")
    await hog.do("join", code=organiser.last("tournament")["code"])
    await organiser.do("start_tournament")
    assert await finish([hog, *entrants]) == 1


@pytest.mark.parametrize(
    ("limit", "request_", "fields"),
    [
        ("rooms", "create", {"game": "snake"}),
        ("ais", "create", {"game": "snake", "ai": ["easy"]}),
        ("tournaments", "create_tournament", LEAGUE),
    ],
)
async def test_what_a_loop_opens_gives_way_if_abandoned_and_else_falls_on_its_name(
    world, caplog, limit, request_, fields
):
    await world.start(**{f"max_address_{limit}": 8})
    teacher = await world.player("Teacher")
    await teacher.do(request_, **fields)
    await teacher.drop()
    for number in range(20):
        await (looper := await world.player(f"bot{number}")).do(request_, **fields)
        await looper.drop()
    assert len(world.registry.rooms) + len(world.registry.tournaments) == 8
    assert teacher.id in world.registry.places
    copies = [await world.player("mybot") for _ in range(8)]
    answers = [(await each.ask(request_, **fields))[0].get("code") for each in copies]
    assert answers[-1] == "rate_limited"
    await (await world.player("Colleague")).do(request_, **fields)
    assert teacher.id in world.registry.places
    assert f"--max-address-{limit}, by 'bot" in logged(caplog)[0]


async def test_a_room_where_two_have_met_and_a_tournament_with_results_never_give_way(world):
    await world.start(max_address_rooms=1, max_address_tournaments=1)
    organiser, entrants = await begin(world, 2)
    await finish(entrants)
    for each in [organiser, *entrants, *await world.table("tictactoe")]:
        await each.drop()
    await world.wait(5000)
    late = await world.player("Late")
    assert await late.refused("create", game="snake") == "rate_limited"
    assert await late.refused("create_tournament", **LEAGUE) == "rate_limited"


async def test_a_tournament_that_a_class_has_entered_is_kept_while_they_are_away(world):
    await world.start(max_address_tournaments=1)
    organiser, entrants = await gather(world, 2, "league")
    for each in organiser, *entrants:
        await each.drop()
    assert await (await world.player("mybot")).refused("create_tournament", **LEAGUE) == "rate_limited"


async def test_an_empty_tournament_closes_when_its_organiser_leaves_but_not_when_they_drop(world):
    (leaver, _), (dropper, _) = await gather(world, 0), await gather(world, 0)
    await leaver.do("leave")
    await dropper.drop()
    await world.wait(1000)
    assert list(world.registry.tournaments) == [dropper.last("tournament")["code"]]


async def test_entrants_who_never_played_and_are_gone_give_way(world, monkeypatch):
    monkeypatch.setattr(tournament, "MAX_ENTRANTS", 8)
    organiser, (asleep, _) = await gather(world, 2, "league")
    code = organiser.last("tournament")["code"]
    await asleep.drop()

    async def come_and_go(names):
        for name in names:
            await (looper := await world.player(name)).do("join", code=code)
            await looper.drop()
        await world.wait(1000)
        return sorted(line["name"] for line in organiser.last("tournament")["standings"])

    assert await come_and_go(["mybot"] * 10) == ["P0", "P1", *["mybot"] * 4]
    assert len(await come_and_go(map(str, range(10)))) == 8
    await (await world.player("Ann")).do("join", code=code)
    await world.wait(1000)
    assert {"P0", "P1", "Ann"} <= table(organiser).keys()


async def test_a_league_without_storage_pauses_says_why_and_goes_on(world, caplog):
    organiser, entrants = await begin(world, 2, "league", bot=True, rounds=2, name="Final\nday")
    entrants[0].client.address.stored_bytes.add("others", 200 * 10**6 + 300_000)
    await finish(entrants)
    await world.wait(170_000)
    for each in organiser, *entrants:
        shown = each.last("tournament")
        assert (shown["phase"], shown["wait_ms"]) == ("running", None)
        assert shown["notice"].startswith("The games are paused")
    assert not games(entrants)
    assert logged(caplog) == [
        "Limit reached: --max-address-megabytes, by tournament 'Final day' at 192.0.2.1"
    ]
    await world.wait(11_000)
    assert organiser.last("tournament")["notice"] is None
    await finish(entrants)
    await world.wait(1000)
    assert [organiser.last("tournament")[key] for key in ("phase", "games_played")] == ["over", 2]


async def test_one_address_without_storage_holds_up_no_other_games(world):
    organiser, entrants = await gather(world, 2)
    outsider = await world.player(address="elsewhere")
    await outsider.do("join", code=organiser.last("tournament")["code"])
    outsider.client.address.stored_bytes.add("others", 201 * 10**6)
    await organiser.do("start_tournament")
    await world.wait(1000)
    assert games([outsider, *entrants]) == [entrants]
    assert organiser.last("tournament")["notice"].startswith("Some entrants' games are paused")


async def test_a_break_that_an_earlier_release_began_for_storage_is_over(world):
    organiser, (entrant,) = await gather(world, 1)
    runner = organiser.client.tournament
    runner.submit(lambda now: runner.tournament.set_break(entrant.id, True, "storage"))
    await world.settle()
    await world.start()
    assert (await world.back(entrant)).last("tournament")["you"]["status"] == "waiting"


async def test_a_name_stays_text_in_the_log(world, caplog):
    player = await (await world.start(max_chat_rate=1)).player("%s\x1b[2J\u200b'\nWARNING")
    for _ in range(20):
        await player.ask("profile", colour="red")
    assert logged(caplog) == ['Limit reached: --max-chat-rate, by "%s[2J\\u200b\' WARNING" at 192.0.2.1']


def test_the_log_is_bounded_for_an_address_and_in_all_and_begins_again(caplog):
    caplog.set_level(logging.WARNING)
    now = [0]
    log = limit_log.LimitLog(lambda: now[0])
    for number in range(1000):
        log.report("a", "--limit", str(number))
    assert len(logged(caplog)) == limit_log.MAX_NAMES
    for number in range(1000):
        log.report(str(number), "--limit", "x")
    assert len(logged(caplog)) == limit_log.MAX_LINES + 1
    now[0] = limit_log.PERIOD_MS
    log.report("a", "--limit", "0")
    assert len(logged(caplog)) == limit_log.MAX_LINES + 2
