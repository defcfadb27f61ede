"""What a newer release stored is never misread and never deleted."""

import json

import pytest
import sqlalchemy as sa

from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_server.failure import Failure
from gridhall_server.store import tables
from tests.support.world import play


def stored(world, code):
    with world.store.database.writing() as db:
        return db.scalar(sa.select(tables.rooms.c.checkpoint).where(tables.rooms.c.code == code))


def store(world, code, checkpoint):
    with world.store.database.writing() as db:
        db.execute(tables.rooms.update().where(tables.rooms.c.code == code).values(checkpoint=checkpoint))


def edited(data, change):
    value = json.loads(data)
    change(value)
    return json.dumps(value).encode()


UNREADABLE = {
    "damaged": lambda checkpoint: checkpoint[:50],
    "newer format": lambda checkpoint: edited(checkpoint, lambda room: room.update(format=99)),
    "newer rules": lambda checkpoint: edited(checkpoint, lambda room: room["round"].update(version=99)),
    "newer game": lambda checkpoint: checkpoint.replace(b"tictactoe", b"go"),
    "newer option": lambda checkpoint: edited(checkpoint, lambda room: room["setup"]["asked"].update(size=4)),
}


@pytest.mark.parametrize("spoil", UNREADABLE.values(), ids=UNREADABLE)
async def test_an_unreadable_room_is_kept_for_a_server_that_can_read_it(world, database, spoil, capsys):
    players, (other,) = await world.table("tictactoe", public=True), await world.table("snake", people=1)
    await play(players, 4)
    code = players[0].code
    readable = stored(world, code)
    store(world, code, spoil(readable))
    await (await world.start()).wait(2000)
    assert (list(world.registry.rooms), stored(world, code)) == ([other.code], spoil(readable))
    assert (await (await world.player()).do("list"))["rooms"] == []
    operator.rooms(storage=Storage(database=database))
    assert [code, "?", "unreadable"] in [line.split()[:3] for line in capsys.readouterr().out.splitlines()]

    store(world, code, readable)
    guest = await (await world.start()).back(players[1])
    assert (guest.code, guest.state["board"]) == (code, "....X....")


async def test_who_has_gone_on_to_play_elsewhere_stays_there(world, database):
    host, guest = await world.table("tictactoe")
    readable = stored(world, host.code)
    store(world, host.code, b"{")
    moved_on = await (await world.start()).back(host)
    await moved_on.do("create", game="snake")
    store(world, host.code, readable)
    await world.start()
    assert (await world.back(host)).code == moved_on.code
    assert [player["name"] for player in (await world.back(guest)).room["players"]] == ["Guest 1"]


async def test_the_operator_can_delete_an_unreadable_room(world, database):
    (host,) = await world.table("snake", people=1)
    store(world, host.code, b"{")
    await world.start()
    operator.close(host.code, storage=Storage(database=database))
    assert stored(world, host.code) is None


async def test_a_journal_of_unknown_rules_is_refused_by_name(world):
    players = await world.table("tictactoe")
    await players[0].do("resign")
    with world.store.database.writing() as db:
        journal = edited(db.scalar(sa.select(tables.rounds.c.recipe)), lambda each: each.update(version=99))
        db.execute(tables.rounds.update().values(recipe=journal))
    (error,) = await players[0].ask("replay", id=players[0].snapshot["replay"])
    assert error["code"] == "no_such_round"
    assert "version 99 of the rules of tictactoe" in error["message"]


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_a_node_that_wakes_after_a_newer_release_has_migrated_does_not_join_again(world, database):
    with world.store.database.writing() as db:
        db.execute(tables.nodes.delete())
        db.execute(sa.text("UPDATE alembic_version SET version_num = '9999'"))
    await world.beat()
    with pytest.raises(Failure, match="newer release"):
        await world.beat()
    assert not world.registry.can_serve
