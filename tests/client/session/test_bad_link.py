"""Whole matches through 200 ms of delay, with jitter and cuts."""

import asyncio

from gridhall_client.session.address import Address
from gridhall_client.session.session import Timing
from gridhall_client.session.updates import RoundTrip
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import Place
from tests.client.session.helpers import Player, seat_both
from tests.support.proxy import Proxy


async def tic_tac_toe(proxy, red, blue):
    await seat_both(red, blue)
    async with Player(Address("127.0.0.1", proxy.target), "Near") as near:
        near.send(requests.Watch(red.model.room.code))
        await take_turns(proxy, red, blue, near)
    for player in (red, blue):
        await player.sees("XXXOO....")
        assert player.model.snapshot.outcome == events.Outcome(0, "line")


async def take_turns(proxy, red, blue, near):
    board = "........."
    for number, index in enumerate([0, 3, 1, 4, 2]):
        mover = (red, blue)[number % 2]
        await mover.sees(board)
        if number in (1, 4):
            # This move is on its way, or its answer is, when the link breaks.
            mover.send(Place(*divmod(index, 3)))
            if number == 4:
                await near.sees("XXXOO....")
            proxy.cut()
            await mover.link("reconnecting")
            assert not mover.model.live
            await mover.until(lambda model: model.live)
        if mover.board == board:
            mover.send(Place(*divmod(index, 3)))
        board = board[:index] + "XO"[number % 2] + board[index + 1 :]


async def snake(proxy, red, blue):
    await seat_both(red, blue, "snake", countdown=0, tick_rate=8, width=40)
    await red.until(lambda model: model.snapshot.state.tick >= 1)
    proxy.cut()
    await red.link("reconnecting")
    for player in (red, blue):
        await player.until(lambda model: model.live and model.phase == "over")
    assert red.model.snapshot == blue.model.snapshot
    assert red.model.snapshot.outcome.reason == "draw"


async def test_matches_finish(server_address):
    async def play(match):
        async with Proxy(server_address.port, delay=0.2, jitter=0.05) as proxy:
            address = Address("127.0.0.1", proxy.port)
            async with Player(address) as red, Player(address, "Blue") as blue:
                await match(proxy, red, blue)
                assert min(trip.ms for trip in red.seen(RoundTrip)) >= 400
                assert "reconnecting" in red.links
                assert {error.code for error in red.seen(events.Error)} <= {"disconnected"}

    await asyncio.gather(play(tic_tac_toe), play(snake))


async def test_a_stall_in_a_real_time_round_does_not_wait_for_the_usual_heartbeat(server_address):
    patient = Timing(stalled=600, dead=600)
    async with (
        Proxy(server_address.port) as proxy,
        Player(Address("127.0.0.1", proxy.port), timing=patient) as red,
    ):
        red.send(requests.Create("snake", {"seats": 1, "countdown": 0, "tick_rate": 1}))
        await red.until(lambda model: model.snapshot)
        proxy.stall()
        assert not (await red.until(lambda model: model.link.state == "stalled")).live
        await red.session.close(seconds=0)
