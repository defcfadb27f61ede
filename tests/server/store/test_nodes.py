"""Taking the rooms of a node that is frozen or dead."""

import contextlib
import itertools
import shutil
import subprocess
from datetime import timedelta

import psycopg
import pytest
import sqlalchemy as sa

from gridhall_server.store import nodes, recovery, tables
from gridhall_server.store.database import Database
from tests.support.postgres import free_port
from tests.support.world import World, play


def freeze_within_a_statement(connection):
    """Leave the backend `active`, as a process does that stops in the middle of a pipeline."""
    raw = connection.connection.driver_connection.pgconn
    raw.enter_pipeline_mode()
    raw.send_query_params(b"SELECT 1", None)
    raw.send_flush_request()
    raw.flush()
    while raw.get_result() is not None:
        pass


def take_over(database):
    """Do what another node's heartbeats do once the lease is over, and return what they adopt."""
    with database.writing() as db:
        db.execute(tables.nodes.update().values(lease_until=sa.func.now()))
    for _ in range(200):
        with database.writing() as db:
            heir = db.scalar(sa.select(tables.nodes.c.id).where(tables.nodes.c.url == "heir")) or nodes.enrol(
                db, "heir"
            )
            nodes.remove_expired(db, may_remove=True)
            if adopted := recovery.adopt_orphans(db, heir):
                nodes.leave(db, heir)
                return adopted
    return []


async def test_a_node_that_freezes_at_any_statement_of_a_commit_loses_its_rooms(postgres, monkeypatch):
    monkeypatch.setattr(nodes, "STUCK_AFTER", timedelta(0))
    url = postgres.new_database()
    world, other = World(url), Database(url)
    for freeze_at in itertools.count():
        await world.start()
        players = [await world.player(), await world.player()]
        for player in players:
            await player.do("quick", game="tictactoe")
        await play(players, 0, 1)
        statements, adopted = itertools.count(), []

        def freeze(connection, *_, freeze_at=freeze_at, statements=statements, adopted=adopted):
            if next(statements) == freeze_at:
                freeze_within_a_statement(connection)
                adopted.append(take_over(other))
                connection.connection.driver_connection.close()

        sa.event.listen(world.store.database.engine, "after_cursor_execute", freeze)
        answer = (await players[0].ask("resign"))[-1]
        if not adopted:
            break
        phases = {each.head.code: each.head.phase for each in adopted[0]}
        assert (phases[players[0].code], answer["code"]) == ("playing", "unavailable")
    assert (freeze_at > 5, answer["phase"]) == (True, "over")
    world.crash()
    other.close()


@pytest.mark.parametrize("way_in", ["hello", "watch"])
async def test_a_room_is_found_though_its_node_is_removed_at_any_statement(postgres, way_in):
    url = postgres.new_database()
    world, other = await World(url).start(), Database(url)
    for remove_at in itertools.count():
        host, _ = await world.table("tictactoe")
        visitor = await world.player() if way_in == "watch" else world.connect()
        with other.writing() as db:
            dead = nodes.enrol(db, "ws://dead")
            db.execute(tables.rooms.update().where(tables.rooms.c.code == host.code).values(node=dead))
        world.registry.let_go(world.registry.rooms[host.code])
        await world.settle()
        statements = itertools.count()

        def remove(*_, remove_at=remove_at, statements=statements, dead=dead):
            if next(statements) == remove_at:
                with other.writing() as db:
                    nodes.leave(db, dead)

        sa.event.listen(world.store.database.engine, "after_cursor_execute", remove)
        fields = {"code": host.code} if way_in == "watch" else {"protocol": 1, "token": host.token}
        answers = await visitor.ask(way_in, **fields)
        sa.event.remove(world.store.database.engine, "after_cursor_execute", remove)
        assert answers == [{"type": "moved", "url": "ws://dead"}] or visitor.code == host.code
        if next(statements) <= remove_at:
            break
    assert remove_at > 1
    world.crash()
    other.close()


async def test_a_player_whose_room_leaves_during_hello_is_not_told_that_they_have_no_place(postgres):
    world = await World(postgres.new_database()).start()
    host, guest = await world.table("tictactoe")
    await guest.drop()
    world.stalled = True
    await host.ask("resign")
    returning = world.connect()
    assert not await returning.ask("hello", protocol=1, token=guest.token)
    world.registry.abandon()
    await world.settle()
    assert ([each.get("code") for each in returning.heard], returning.closed) == (["unavailable"], True)
    world.crash()


@pytest.mark.parametrize("is_link_used", [False, True])
async def test_a_new_device_whose_room_leaves_during_hello_gets_its_token_and_must_reconnect(
    postgres, is_link_used
):
    world = await World(postgres.new_database()).start()
    host, guest = await world.table("tictactoe")
    secret = (await guest.do("link_device"))["secret"]
    await guest.drop()
    device, world.stalled = world.connect(), True
    await device.ask("hello", protocol=1, secret=secret)
    if is_link_used:
        await host.ask("resign")
        world.store._writer.step()
        await world.settle()
    assert not device.heard
    world.registry.abandon()
    world.stalled = False
    await world.settle()
    assert ([each["type"] for each in device.heard], device.closed) == (["welcome", "error"], True)
    assert device.heard[0]["token"]
    world.crash()


@pytest.mark.parametrize(
    ("is_connected", "silent_ms", "is_removed"),
    [(False, 1600, True), (False, 500, False), (True, 4000, False)],
)
def test_a_node_whose_connection_has_closed_is_given_up_early(postgres, is_connected, silent_ms, is_removed):
    with contextlib.closing(Database(postgres.new_database())) as database:
        database.migrate()
        with database.writing() as db:
            node = nodes.enrol(db, "node")
            nodes.renew(db, node)
            earlier = tables.nodes.c.lease_until - timedelta(milliseconds=silent_ms)
            db.execute(
                tables.nodes.update().values(lease_until=earlier, **({} if is_connected else {"backend": 0}))
            )
            nodes.remove_expired(db, may_remove=True)
            assert (db.scalar(sa.select(tables.nodes.c.id)) is None) == is_removed


@pytest.mark.skipif(
    not shutil.which("pgbouncer", path="/usr/sbin:/usr/bin"), reason="PgBouncer is not installed"
)
async def test_a_lobby_works_through_a_pooler_in_transaction_mode(postgres):
    name, port = postgres.new_database().rpartition("/")[2], free_port()
    settings = postgres.folder / f"{name}.ini"
    settings.write_text(
        f"[databases]\n{name} = host=127.0.0.1 port={postgres.port} user=gridhall\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\nmin_pool_size = 3\nserver_round_robin = 1\nlog_connections = 0\n"
    )
    command = [shutil.which("pgbouncer", path="/usr/sbin:/usr/bin"), settings]
    with subprocess.Popen(command, user=postgres.user, stderr=subprocess.PIPE, text=True) as pooler:
        try:
            next(line for line in pooler.stderr if "process up" in line)
            url = f"postgresql://gridhall@127.0.0.1:{port}/{name}"
            with psycopg.connect(url) as one, psycopg.connect(url) as other:
                # Two open transactions make the pool hold two backends, which it then takes in turn.
                one.execute("SELECT 1"), other.execute("SELECT 1")
            world = await World(url).start()
            players = await world.table("tictactoe")
            await play(players, 0, 1, 2, 4, 3, 5, 7, 6, 8)
            await world.wait(5000)
            assert (players[0].snapshot["outcome"]["reason"], players[0].all("notice")) == ("draw", [])
            with psycopg.connect(url) as db:
                assert db.execute("SHOW lock_timeout").fetchone() == ("0",)
            world.crash()
        finally:
            pooler.terminate()


@pytest.mark.parametrize("database", ["postgresql"], indirect=True)
async def test_a_lone_statement_is_fenced_too(world, database):
    host, guest = await world.table("tictactoe")
    with contextlib.closing(Database(database)) as other:
        with other.writing() as db:
            nodes.leave(db, world.store.node)
        assert await host.refused("place", row=0, col=0) == "unavailable"
        with other.writing() as db:
            assert recovery.peek(db, host.code).round.game.board == guest.state["board"] == "." * 9
