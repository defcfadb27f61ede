"""The terminal and bots as entrants, on a real server."""

import asyncio
import subprocess
import sys

import pytest

from gridhall_client.session.address import parse_address
from gridhall_client.session.storage.identity import claim_identity, has_seat
from gridhall_client.testing import serve
from gridhall_client.window.intents import Connect
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import Place
from tests.client.session.helpers import Mock, Player, moved, welcome
from tests.client.text.helpers import Terminal, run
from tests.client.window.live import window

MOVE = "What is your move"


@pytest.fixture
async def server():
    async with serve("--no-rate-limits") as server:
        server.address = parse_address(server.url)
        yield server


async def organise(organiser, *arguments, **fields):
    organiser.send(requests.CreateTournament(*arguments, name="The cup", **fields))
    return (await organiser.until(lambda model: model.tournament)).tournament.code


async def start_with(organiser, entrants):
    await organiser.until(lambda model: model.tournament.entrants == entrants, timeout=60)
    organiser.send(requests.StartTournament())


async def test_a_terminal_plays_a_league_through_a_crash_of_the_server(server):
    async with Player(server.address, "Teacher") as teacher, Player(server.address, "Blue") as blue:
        code = await organise(teacher, "tictactoe", "league", options={"turn_seconds": 600})
        async with Terminal(server.address, mode="join", room=code, name="Red") as red:
            await red.sees(
                "You have entered The cup (Tic Tac Toe, league of 1 round) as Red.", "Waiting for the org"
            )
            await server.kill()
            await server.restart()
            await red.answer("Connected again.", "/break")
            await red.answer("You are on a break.", "/back")
            blue.send(requests.Join(code))
            await start_with(teacher, 2)
            model = await blue.until(lambda model: model.snapshot)
            if model.snapshot.state.turn == model.seat:
                blue.send(Place(0, 0))
            await red.answer(MOVE, "5")
            await red.sees("You take place 5.")
            blue.send(requests.Resign())
            await red.sees("You win!", "The cup is over.", "1. Red (you): 2 points (won 1, drew 0, lost 0)")
            assert await red.status == 0
        assert "play again" not in red.getvalue()
        assert not teacher.seen(events.Left)
        assert "2. Blue: 0 points" in await run(server.address, "", mode="join", room=code)


async def test_an_entrant_who_was_killed_comes_back_and_a_watcher_follows_on(server):
    async with Player(server.address, "Teacher") as teacher, Player(server.address, "Fan") as fan:
        code = await organise(teacher, "tictactoe", "arena")
        async with Player(server.address, identity=claim_identity(server.address)) as earlier:
            earlier.send(requests.Join(code))
            await earlier.until(lambda model: model.tournament)
            await earlier.session.close(leave=False)
        assert has_seat(server.address)
        fan.send(requests.Watch(code))
        await fan.until(lambda model: model.tournament)
        await server.restart()
        async with Terminal(server.address) as red:
            await red.sees("You are back in your tournament.", "You have entered")
            await fan.until(lambda model: fan.links.count("online") == 2)
            await teacher.until(lambda model: teacher.links.count("online") == 2)
            teacher.send(requests.Rename(earlier.model.me.player, "Otter"))
            await fan.until(lambda model: model.tournament.standings[0].name == "Otter")
            await red.sees("You are now called Otter.")
            teacher.send(requests.Kick(earlier.model.me.player))
            assert await red.status == 1
        assert not has_seat(server.address)


async def test_a_window_and_a_terminal_follow_a_league_that_waits_and_ends_in_a_forfeit(server):
    async with window(Connect(server.address, requests.CreateTournament("tictactoe", "league"))) as teacher:
        await teacher.sees("Press Start")
        code = teacher.model.tournament.code
        await teacher.use("Play too")
        await teacher.use("Play too")
        async with Terminal(server.address, mode="join", room=code, name="Red") as red:
            await red.answer("You have entered", "/break")
            await red.sees("You are on a break.")
            await teacher.use("Start")
            await teacher.sees("The league is waiting for Red. It ends in")
            await red.sees("The league is waiting for you. It ends in")
            await teacher.use("Add 5 minutes")
            await teacher.sees("It ends in 5:")
            for name in "End", "End it":
                await teacher.use(name)
            await teacher.sees("1 won by forfeit")
            await red.sees("Red (you): 0 points (won 0, drew 0, lost 1; 1 lost by forfeit)")


async def test_an_entry_follows_moved(server):
    async with Player(server.address, "Teacher") as teacher, Player(server.address) as known:
        code = await organise(teacher, "tictactoe", "arena")
        token = (await known.until(lambda model: model.me)).me.token
        await known.session.close()
        async with (
            Mock(hello=[welcome(token=token)], join=[moved(server)]) as node,
            Terminal(node.address, draws=True, mode="join", room=code) as red,
        ):
            await red.sees("You have entered")
        await teacher.until(
            lambda model: (
                [line.status for line in model.tournament.standings] in ([], ["left"])
                and len(teacher.seen(events.Tournament)) > 1
            )
        )


async def test_three_bots_play_a_lockstep_league_to_its_end(server):
    options = {"lockstep": True, "turn_ms": 60_000, "countdown": 0, "max_ticks": 20}
    async with Player(server.address, "Teacher") as teacher:
        code = await organise(teacher, "snake", "league", rounds=2, options=options)
        command = [sys.executable, "-m", "gridhall_client", "bot", server.url, "--room", code, "--name"]
        bots = [
            await asyncio.create_subprocess_exec(*command, name, stdout=subprocess.PIPE) for name in "ABC"
        ]
        await start_with(teacher, 3)
        outputs = [(await bot.communicate())[0].decode() for bot in bots]
        final = (await teacher.until(lambda model: model.tournament.phase == "over")).tournament
    assert ([bot.returncode for bot in bots], final.games_played) == ([0, 0, 0], 6)
    for line in final.standings:
        output = outputs["ABC".index(line.name)]
        assert f"The cup is over: number {line.rank} of 3" in output
        assert f"Won {line.wins}, drew {line.draws}, lost {line.losses}." in output
