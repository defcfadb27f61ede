"""Against a real server, through a proxy that misbehaves."""

import asyncio
import threading

import pytest

from gridhall_client.session.address import Address, parse_address
from gridhall_client.session.background import BackgroundSession
from gridhall_client.session.model import Model
from gridhall_client.session.session import Timing
from gridhall_client.session.storage.identity import Identity, claim_identity
from gridhall_client.testing import serve
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import Place
from tests.client.session.helpers import (
    IMPATIENT,
    Mock,
    Player,
    error,
    in_turn,
    moved,
    room,
    seat_both,
    welcome,
)
from tests.support.proxy import Proxy


def through(proxy):
    return Address("127.0.0.1", proxy.port)


async def test_the_first_snapshot_after_a_stall_has_the_opponents_move(server_address):
    async with (
        Proxy(server_address.port) as proxy,
        Player(server_address) as red,
        Player(through(proxy), "Blue", IMPATIENT) as blue,
    ):
        await seat_both(red, blue)
        proxy.stall(new_too=False)
        red.send(Place(1, 1))
        await red.sees("....X....")
        blue.updates.clear()
        await blue.link("reconnecting")
        assert "stalled" in blue.links
        await blue.until(lambda model: model.live)
        assert blue.seen(events.Snapshot)[0].state.board == blue.board == "....X...."
        blue.send(Place(0, 0))
        await red.sees("O...X....")


async def test_the_opponent_sees_the_drop_and_a_move_made_offline_is_never_sent(server_address):
    async with (
        Proxy(server_address.port) as proxy,
        Player(through(proxy)) as red,
        Player(server_address, "Blue") as blue,
    ):
        await seat_both(red, blue)
        proxy.stall()
        proxy.cut()
        await red.link("reconnecting")
        red.send(Place(0, 0))
        refusal = (await red.until(lambda model: model.error)).error
        assert (red.model.live, refusal.code, refusal.request) == (False, "disconnected", Place(0, 0))
        await blue.until(lambda model: model.grace_left(0, now=0))
        proxy.flow()
        await red.sees(".........")
        red.send(Place(2, 2))
        await blue.sees("........X")
        assert blue.model.grace_left(0, now=0) is None


async def test_a_watcher_comes_back_too(server_address):
    async with (
        Proxy(server_address.port) as proxy,
        Player(server_address) as red,
        Player(server_address) as blue,
        Player(through(proxy)) as watcher,
    ):
        await seat_both(red, blue)
        watcher.send(requests.Watch(red.model.room.code))
        await watcher.sees(".........")
        proxy.cut()
        red.send(Place(0, 0))
        await watcher.sees("X........")
        assert watcher.model.seat is None and "reconnecting" in watcher.links


async def test_a_relaunch_finds_its_seat_unless_the_player_quit(server_address):
    async with Player(server_address, identity=claim_identity(server_address)) as first:
        first.send(requests.Create("tictactoe", ai=["classic"]))
        await first.sees(".........")
        await first.session.close(leave=False)
    async with Player(server_address, identity=claim_identity(server_address)) as second:
        await second.sees(".........")
    async with Player(server_address, identity=claim_identity(server_address)) as third:
        await third.link("online")
        assert (third.model.me.player, third.model.me.room) == (first.model.me.player, None)


async def test_an_unknown_token_gives_a_fresh_identity_and_a_notice(server_address):
    identity = claim_identity(server_address)
    identity.update("from a database that is gone", seated=True)
    async with Player(server_address, identity=identity) as red:
        await red.link("online")
        assert "you are a new player here" in red.model.notice.message
    assert claim_identity(server_address).token == red.model.me.token


async def test_a_replaced_session_does_not_fight_for_the_seat(server_address):
    async with Player(server_address) as old:
        await old.link("online")
        async with Player(server_address, identity=Identity(old.model.me.token)):
            assert (await old.link("failed")).code == "replaced"


async def test_players_are_reseated_after_a_crash():
    async with (
        serve() as server,
        Player(address := parse_address(server.url)) as red,
        Player(address) as blue,
    ):
        await seat_both(red, blue)
        red.send(Place(0, 0))
        await blue.sees("X........")
        await server.kill()
        await blue.link("reconnecting")
        await server.restart()
        await blue.sees("X........")
        blue.send(Place(1, 1))
        await red.sees("X...O....")


async def test_reconnecting_can_be_given_a_limit():
    async with Mock() as server, Player(server.address, timing=Timing(backoff=0.01, give_up=0.1)) as red:
        await red.link("online")
        await server.die()
        assert "Nothing is listening" in (await red.link("failed")).message


async def test_a_background_session_wakes_its_reader(server_address):
    woken, model = threading.Event(), Model()
    session = BackgroundSession(server_address, name="Red", wake=woken.set)
    session.send(requests.Create("snake", {"seats": 1, "countdown": 0, "tick_rate": 60, "width": 12}))
    while model.phase != "over":
        assert await asyncio.to_thread(woken.wait, 20)
        woken.clear()
        for update in session.poll():
            model.apply(update, 0)
    session.close()
    assert model.snapshot.outcome.reason == "died"
    assert claim_identity(server_address).token == model.me.token


async def test_a_rate_limited_profile_is_sent_again():
    accepted = {"type": "profile", "name": "Blue", "colour": "#0000ff"}
    refused = [error("rate_limited")]
    async with Mock(profile=in_turn(refused, refused, [accepted])) as server, Player(server.address) as red:
        await red.link("online")
        red.send(requests.Profile("Blue"))
        red.send(requests.Profile(colour="blue"))
        assert (await red.until(lambda model: model.me.name == "Blue")).error is None
    assert server.got("profile")[2] == {"type": "profile", "name": "Blue", "colour": "blue"}


async def test_a_place_in_line_is_asked_for_again_if_the_server_let_it_go():
    in_line = room(seat=None, watchers=[{"player": "p1", "name": "Red", "in_line": True}])
    async with Mock(join=[in_line]) as server, Player(server.address) as red:
        red.send(requests.Join("CCCCCC", wait=True))
        await red.until(lambda model: model.room)
        server.cut()
        await red.until(lambda model: len(red.seen(events.Room)) == 2)
    assert server.got("join") == [{"type": "join", "code": "CCCCCC", "wait": True}] * 2


@pytest.mark.parametrize(("phase", "times_asked", "is_lost"), [("waiting", 2, False), ("playing", 1, True)])
async def test_a_quick_match_is_asked_for_again_if_it_had_not_begun(phase, times_asked, is_lost):
    async with Mock(quick=[room(quick=True, phase=phase)]) as server, Player(server.address) as red:
        red.send(requests.Quick("tictactoe"))
        await red.until(lambda model: model.room)
        server.cut()
        await red.until(lambda model: len(red.seen(events.Room | events.Left)) == 2)
        assert (len(server.got("quick")), bool(red.seen(events.Left))) == (times_asked, is_lost)


async def test_a_server_that_seats_us_and_sends_us_on_for_ever_is_given_up_on():
    async with Mock() as server, Player(server.address, timing=Timing(give_up=0)) as red:
        server.answers["hello"] = [welcome(room="CCCCCC"), room(), moved(server)]
        assert "keep sending us on" in (await red.link("failed")).message
    assert len(server.got("hello")) == 4


async def test_a_waiting_player_who_is_moved_unasked_says_only_hello():
    there = [welcome(room="DDDDDD"), room(code="DDDDDD", quick=True)]
    async with (
        Mock(hello=there) as other,
        Mock(quick=[room(quick=True, phase="waiting"), moved(other)]) as first,
        Player(first.address) as red,
    ):
        red.send(requests.Quick("tictactoe"))
        await red.until(lambda model: model.room and model.room.code == "DDDDDD")
        assert ([request["type"] for request in other.heard], red.seen(events.Left)) == (["hello"], [])


async def test_an_older_server_must_be_upgraded_and_its_link_is_offered():
    async with Mock(hello=[welcome(release="")]) as server:
        link = server.address.invite("CCCCCC")
        async with Player(parse_address(link)) as red:
            message = (await red.link("failed")).message
    assert "upgrade" in message and message.endswith(f"in a browser: {link}")


async def test_a_query_that_fails_after_a_reconnection_is_not_a_lost_seat():
    watching = [room(seat=None)]
    async with Mock(watch=in_turn(watching, [])) as server, Player(server.address) as red:
        red.send(requests.Watch("CCCCCC"))
        await red.until(lambda model: model.room)
        server.cut()
        await red.link("reconnecting")
        server.answers["replay"] = [error("no_such_round")]
        red.send(requests.Replay("gone"))
        model = await red.until(lambda model: model.error or model.left)
        assert (model.error.request, model.left, model.room.code) == (requests.Replay("gone"), None, "CCCCCC")
        assert len(server.got("watch")) == 2


async def test_a_busy_server_is_asked_again_but_only_the_latest_question_of_a_kind():
    busy, page = [error("rate_limited")], [{"type": "history", "player": "p3", "rounds": [], "next": None}]
    async with Mock(history=in_turn(busy, busy, busy, page)) as server, Player(server.address) as red:
        await red.link("online")
        red.send(requests.History("p2"))
        red.send(requests.History("p3"))
        assert (await red.until(lambda model: model.history)).error is None
    assert [each["player"] for each in server.got("history")] == ["p2", "p3", "p3", "p3"]
