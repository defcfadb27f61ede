"""One player on several devices, and being forgotten."""

import json
import logging
import sqlite3
from pathlib import Path
from unittest import mock

import pytest
import sqlalchemy as sa

from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_server.store import links, players, tables
from gridhall_server.store.database import Database
from tests.server.tournaments.lesson import FIRST_WINS, begin, download, finish
from tests.support.world import play


async def other_device(world, player):
    secret = (await player.do("link_device"))["secret"]
    device = world.connect()
    await device.do("hello", protocol=1, secret=secret)
    return device


def everything_stored(url):
    database = Database(url)
    with database.engine.connect() as db:
        rows = [db.execute(sa.select(table)).all() for table in tables.metadata.sorted_tables]
    database.close()
    return repr([[tuple(row) for row in table] for table in rows])


async def test_a_link_makes_another_device_the_same_player_once(world, database, caplog):
    caplog.set_level(logging.DEBUG)
    first = await world.player("Åsa")
    secret = (await first.do("link_device"))["secret"]
    assert secret not in everything_stored(database)
    operator.admission("closed", storage=Storage(database=database))
    await world.start()
    second = world.connect()
    welcome = await second.do("hello", protocol=1, name="New phone", secret=secret)
    assert (welcome["player"], welcome["name"]) == (first.id, "Åsa")
    assert second.token != first.token
    assert await world.connect().refused("hello", protocol=1, secret=secret) == "bad_secret"
    assert [(await world.back(each)).id for each in (first, second)] == [first.id] * 2
    assert secret not in caplog.text


async def test_the_new_device_returns_to_the_players_seat(world):
    host, _ = await world.table("tictactoe")
    assert (await other_device(world, host)).room["seat"] == host.room["seat"]


async def test_a_hello_without_a_name_keeps_the_one_chosen_on_another_device(world):
    first = await world.player("Old")
    await (await other_device(world, first)).do("profile", name="New")
    assert (await world.connect().do("hello", protocol=1, token=first.token))["name"] == "New"


async def test_a_secret_lasts_ten_minutes_and_a_new_one_replaces_it(world, database):
    player = await world.player()
    replaced, late = [(await player.do("link_device"))["secret"] for _ in range(2)]
    assert await world.connect().refused("hello", protocol=1, secret=replaced) == "bad_secret"
    with mock.patch.object(links, "wall_ms", lambda: tables.wall_ms() + 600_001):
        assert await world.connect().refused("hello", protocol=1, secret=late) == "bad_secret"


async def test_two_devices_that_use_one_secret_at_once_do_not_both_get_in(world):
    secret = (await (await world.player()).do("link_device"))["secret"]
    devices = [world.connect(), world.connect()]
    for each in devices:
        each.post("hello", protocol=1, secret=secret)
    await world.settle()
    assert sorted(each.heard[0]["type"] for each in devices) == ["error", "welcome"]


async def test_guesses_at_secrets_are_limited_and_a_devices_secret_makes_no_owner(world):
    player = await world.player()
    assert await player.refused("claim", secret=(await player.do("link_device"))["secret"]) == "bad_secret"
    guessers = [world.connect() for _ in range(150)]
    for number, guesser in enumerate(guessers):
        await guesser.ask("hello", protocol=1, secret=f"guess{number}")
    codes = [guessers[end].last("error")["code"] for end in (0, -1)]
    assert (codes[0], codes[-1]) == ("bad_secret", "rate_limited")


async def test_a_bot_cannot_use_a_persons_link(world):
    secret = (await (await world.player()).do("link_device"))["secret"]
    assert await world.connect().refused("hello", protocol=1, secret=secret, bot=True) == "not_allowed"


async def test_a_link_does_not_stand_in_for_the_servers_password(world):
    secret = (await (await world.player()).do("link_device"))["secret"]
    await world.start(password="sesame")
    assert await world.connect().refused("hello", protocol=1, secret=secret) == "bad_password"
    assert await world.connect().do("hello", protocol=1, secret=secret, password="sesame")


async def test_the_oldest_of_too_many_devices_is_signed_out(world, monkeypatch):
    monkeypatch.setattr(players, "MAX_DEVICES", 2)
    monkeypatch.setattr(players, "wall_ms", lambda: world.now)
    devices = [await world.player()]
    for _ in range(3):
        await world.wait(1000)
        devices.append(await other_device(world, devices[-1]))
    answers = [await world.connect().ask("hello", protocol=1, token=each.token) for each in devices]
    assert [each[0]["type"] for each in answers] == ["welcome", "error", "welcome", "welcome"]


async def test_signing_out_the_others_ends_their_tokens_and_any_link(world, database):
    lost = await world.player()
    kept = await other_device(world, lost)
    secret = (await kept.do("link_device"))["secret"]
    await kept.do("sign_out_others")
    await world.wait(2000)
    assert not kept.closed
    await world.start()
    assert await world.connect().refused("hello", protocol=1, token=lost.token) == "bad_token"
    assert await world.connect().refused("hello", protocol=1, secret=secret) == "bad_secret"
    assert (await world.back(kept)).id == lost.id


@pytest.mark.parametrize("by", ["operator", "player", "operator, with the server stopped"])
async def test_a_forgotten_player_is_nowhere_and_their_opponent_keeps_the_rounds(world, database, by):
    organiser, (gone, rival) = await begin(world, 2, "league")
    code = organiser.last("tournament")["code"]
    await gone.do("profile", name="Zebedee")
    await organiser.do("rename", player=gone.id, name="Zebedee Smith")
    while organiser.last("tournament")["phase"] != "over":
        await finish([gone, rival])
        await world.wait(1000)
    for each in gone, rival:
        await each.do("leave")
    for each in gone, rival:
        await each.do("quick", game="tictactoe")
    await play([gone, rival], *FIRST_WINS)
    before = (await rival.do("history"))["rounds"]
    assert "Zebedee" in everything_stored(database)

    if by == "player":
        await gone.ask("forget")
    else:
        if "stopped" in by:
            world.crash()
        operator.forget(gone.id, storage=Storage(database=database))
        if "stopped" in by:
            assert "Zebedee" not in everything_stored(database)
            await world.start()
            rival, organiser = await world.back(rival), await world.back(organiser)
    await world.wait(2000)

    assert gone.closed
    assert "Zebedee" not in everything_stored(database)
    assert await world.connect().refused("hello", protocol=1, token=gone.token) == "bad_token"
    after = (await rival.do("history"))["rounds"]
    assert [each["id"] for each in after] == [each["id"] for each in before]
    assert all("Deleted player" in [each["name"] for each in round["players"]] for round in after)
    seen = [
        await rival.do("replay", id=after[0]["id"]),
        await rival.do("leaderboard", game="tictactoe"),
        [await download(organiser, code, table) for table in ("standings", "games")],
    ]
    assert "Zebedee" not in json.dumps(seen)
    assert gone.id not in json.dumps(seen[1])
    assert await rival.refused("stats", player=gone.id) == "no_such_player"


async def test_somebody_forgotten_during_a_game_leaves_no_name_in_its_record_or_in_the_file(world):
    gone, rival = await world.table("tictactoe")
    await gone.do("profile", name="Zebedee")
    await play([gone, rival], 4)
    await gone.ask("forget")
    await world.wait(2000)
    assert "Zebedee" not in json.dumps(await rival.do("history"))
    assert "Zebedee" not in everything_stored(world.database)
    world.crash()
    sqlite3.connect(world.database).execute("PRAGMA wal_checkpoint(TRUNCATE)").connection.close()
    assert b"Zebedee" not in b"".join(path.read_bytes() for path in Path(world.database).parent.iterdir())
