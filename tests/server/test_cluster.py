"""Three real nodes on a real PostgreSQL."""

import asyncio
import contextlib
import os
import signal
from collections import Counter

import psycopg
import pytest
import pytest_asyncio
from websockets.exceptions import ConnectionClosed

from gridhall_client.session.address import parse_address
from gridhall_client.session.session import Session
from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from gridhall_shared import events, requests
from tests.support.cluster import cluster
from tests.support.web import metric, until_health

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def nodes(postgres):
    # They start together on an empty database, so this also shows that they migrate it once.
    async with cluster(postgres.new_database()) as (_, nodes):
        yield nodes
        assert not [node.log for node in nodes if "Traceback" in node.log]


async def match_on(node):
    """Return two players of a match on this node, with X played in the centre."""
    red, blue = await node.client("Red"), await node.client("Blue")
    await red.send("create", game="tictactoe", public=True)
    code = (await red.expect("room"))["code"]
    await blue.send("join", code=code)
    await blue.expect("snapshot")
    await red.send("place", row=1, col=1)
    await blue.expect("snapshot", state={"board": "....X...."})
    return code, red, blue


async def return_to(nodes, first, player):
    """Say hello at `first`, and follow `moved`."""
    client = await first.connect()
    await client.send("hello", protocol=1, name=player.welcome["name"], token=player.welcome["token"])
    if (answer := await client.receive())["type"] == "moved":
        return await return_to(nodes, next(node for node in nodes if node.url == answer["url"]), player)
    assert answer["room"], answer
    return client


def end_lease(node):
    """Let a node's lease run out now, rather than in five seconds."""
    with psycopg.connect(node.database) as db:
        db.execute("UPDATE nodes SET lease_until = now() WHERE url = %s", [node.url])


async def until_rooms(nodes, count):
    async with asyncio.timeout(10):
        while sum([await metric(node.url, "gridhall_rooms") for node in nodes]) < count:
            pass


async def test_a_hundred_quick_matches_over_three_nodes_make_exactly_fifty_rooms(nodes):
    async def find_match(session):
        await session.connect()
        session.send(requests.Quick("tictactoe"))
        async for update in session:
            assert not isinstance(update, events.Error)
            if isinstance(update, events.Room) and len(update.players) == 2:
                return update.code
        return None

    sessions = [Session(parse_address(nodes[number % 3].url), name="Player") for number in range(100)]
    codes = await asyncio.wait_for(asyncio.gather(*map(find_match, sessions)), 60)
    assert list(Counter(codes).values()) == [2] * 50
    assert sum([await metric(node.url, "gridhall_rooms") for node in nodes]) == 50
    await asyncio.gather(*(session.close() for session in sessions))


async def test_it_is_one_lobby_from_any_node(nodes):
    code, red, blue = await match_on(nodes[0])
    visitor = await nodes[1].client("Visitor")
    await visitor.send("list")
    assert code in [room["code"] for room in (await visitor.expect("rooms"))["rooms"]]
    for request in "join", "watch":
        await visitor.send(request, code=code)
        await visitor.expect("moved", url=nodes[0].url)
    blue = await return_to(nodes, nodes[2], blue)
    await blue.send("resign")
    replay = (await red.expect("snapshot", phase="over"))["replay"]
    await visitor.send("replay", id=replay)
    assert len((await visitor.expect("replay"))["snapshots"]) == 3


async def test_a_player_has_one_seat_in_the_whole_cluster(nodes):
    token = (await nodes[0].client("Greedy")).welcome["token"]
    clients = [await node.client("Greedy", token=token) for node in nodes]
    for client in clients:
        await client.send("create", game="snake")
    answers = Counter([(await client.receive()).get("code") for client in clients])
    assert (answers["already_in_room"], len(answers)) == (2, 2)


async def test_sigterm_hands_rooms_over_at_once(nodes):
    _, red, blue = await match_on(nodes[0])
    os.kill(nodes[0].pid, signal.SIGTERM)
    await red.expect("notice", kind="restarting")
    blue = await return_to(nodes, nodes[1], blue)
    await blue.send("place", row=0, col=0)
    await blue.expect("snapshot", state={"board": "O...X...."})
    await nodes[0].restart()


async def test_a_dead_nodes_rooms_are_played_on_another(nodes):
    _, _, blue = await match_on(nodes[1])
    rooms = sum([await metric(node.url, "gridhall_rooms") for node in nodes])
    await nodes[1].kill()
    await until_rooms([nodes[0], nodes[2]], rooms)
    blue = await return_to(nodes, nodes[2], blue)
    await blue.send("place", row=0, col=0)
    await blue.expect("snapshot", state={"board": "O...X...."})
    await nodes[1].restart()


async def test_a_node_restarted_at_its_old_address_sends_nobody_to_itself(nodes):
    _, _, blue = await match_on(nodes[1])
    await nodes[1].kill()
    await nodes[1].restart()
    await (client := await nodes[1].connect()).send(
        "hello", protocol=1, name="A", token=blue.welcome["token"]
    )
    answer = await client.receive()
    assert answer["room"] if answer["type"] == "welcome" else answer["url"] != nodes[1].url


async def test_a_node_that_was_frozen_can_neither_commit_nor_confirm(nodes):
    _, red, stale = await match_on(nodes[2])
    rooms = sum([await metric(node.url, "gridhall_rooms") for node in nodes])
    os.kill(nodes[2].pid, signal.SIGSTOP)
    try:
        await stale.send("place", row=0, col=0)
        # The node then wakes believing in its lease, so only the fence can stop it.
        end_lease(nodes[2])
        await until_rooms(nodes[:2], rooms)
        blue = await return_to(nodes, nodes[0], stale)
        await blue.send("place", row=2, col=2)
        await blue.expect("snapshot", state={"board": "....X...O"})
    finally:
        os.kill(nodes[2].pid, signal.SIGCONT)
    assert not [message async for message in _last_words(stale) if '"snapshot"' in message]
    await until_health(nodes[2].url, 200)
    await (await return_to(nodes, nodes[2], red)).expect("snapshot", state={"board": "....X...O"})


async def _last_words(client):
    await client.socket.wait_closed()
    with contextlib.suppress(ConnectionClosed):
        async for message in client.socket:
            yield message


async def test_while_postgresql_restarts_players_are_told_and_nothing_is_lost(nodes, postgres):
    _, red, blue = await match_on(nodes[0])
    await asyncio.to_thread(postgres.stop)
    try:
        await blue.send("place", row=0, col=0)
        await blue.expect("error", code="unavailable")
        await red.expect("notice", kind="unavailable")
        await until_health(nodes[1].url, 503)
    finally:
        await asyncio.to_thread(postgres.start)
    await blue.expect("snapshot", state={"board": "....X...."})
    await blue.send("place", row=0, col=0)
    await red.expect("snapshot", state={"board": "O...X...."})
    for node in nodes:
        await until_health(node.url, 200)


async def test_two_who_wait_on_different_nodes_are_paired(nodes):
    async def abandoned_on(node):
        session = Session(parse_address(node.url), name="Stayer")
        await session.connect()
        session.send(requests.Quick("snake"))
        await anext(update async for update in session if isinstance(update, events.Room))
        await (leaver := await node.client("Leaver")).send("quick", game="snake")
        await leaver.expect("snapshot")
        return session, leaver

    async def next_opponents(session):
        session.send(requests.Again())
        rooms = (update async for update in session if isinstance(update, events.Room))
        return await anext(
            room.code async for room in rooms if [p.name for p in room.players] == ["Stayer"] * 2
        )

    pairs = [await abandoned_on(node) for node in nodes[:2]]
    for _, leaver in pairs:
        await leaver.send("leave")
        await leaver.expect("left")
    one, other = await asyncio.wait_for(
        asyncio.gather(*(next_opponents(session) for session, _ in pairs)), 60
    )
    assert one == other
    await asyncio.gather(*(session.close() for session, _ in pairs))


async def test_devices_and_owners_work_from_any_node(nodes, capsys):
    _, red, blue = await match_on(nodes[0])
    await red.send("link_device")
    secret, phone = (await red.expect("link_device"))["secret"], await nodes[1].connect()
    await phone.send("hello", protocol=1, secret=secret)
    assert (await phone.expect("moved"))["url"] == nodes[0].url
    phone = await nodes[0].connect()
    await phone.send("hello", protocol=1, secret=secret)
    assert (await phone.expect("welcome"))["player"] == red.welcome["player"]

    operator.owner(storage=Storage(database=nodes[0].database))
    owner = await nodes[2].client("Keeper")
    await owner.send("claim", secret=capsys.readouterr().out.partition("#owner=")[2].split()[0])
    await owner.expect("owner", owner=True)
    await owner.send("ban", player=blue.welcome["player"])
    assert [message async for message in _last_words(blue) if '"banned"' in message]
    await phone.send("forget")
    await owner.expect("removed", player=red.welcome["player"])
