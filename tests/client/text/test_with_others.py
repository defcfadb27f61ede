import asyncio

from gridhall_client.session.address import Address
from gridhall_client.session.session import Session
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.text import client, console
from gridhall_shared import requests
from gridhall_shared.games.tictactoe import Place
from tests.client.session.helpers import Mock, Player, error, in_turn, regrouped, room, snapshot, welcome
from tests.client.session.test_nonsense import ESCAPES, NONSENSE, SAMPLES, mutations
from tests.client.text.helpers import Terminal, in_order, run
from tests.support.proxy import Proxy

MOVE = "What is your move"


async def test_two_terminals_and_a_watcher_play_chat_and_play_again(server_address):
    async with Terminal(server_address, mode="host", first="X", name="Red") as red:
        code = await red.code()
        await red.sees(f"gridhall text {server_address.invite(code)}")
        async with (
            Terminal(server_address, mode="join", room=code.lower(), name="Blue") as blue,
            Terminal(server_address, mode="watch", room=code) as watcher,
        ):
            for player in (red, blue):
                await player.answer("Press Enter when you are ready", "")
            await watcher.sees("Red is X. Blue is O.")
            await blue.answer("Waiting for Red.", "/reverse Here I am. Send me.")
            await red.sees(MOVE, "\nBlue #", " says: me Send am. I Here.\n")
            for player, place in zip([red, blue] * 3, "74859", strict=False):
                await player.answer(MOVE, place)
            await watcher.sees("Blue takes place 5.", "Red wins!")
            await red.answer("You win!\nWould you like to play again?", "y")
            await blue.answer("Red would like to play again.", "yes")
            await blue.answer("So far: Red 1, You 0, draws 0.", "-1")
            await red.sees("Blue left. You win!")
            assert await blue.status == 0


async def test_a_move_that_a_broken_link_lost_is_made_once_it_is_back(server_address, monkeypatch):
    placed, send = asyncio.Event(), Session.send

    def note(session, request):
        if isinstance(request, Place):
            placed.set()
        return send(session, request)

    monkeypatch.setattr(Session, "send", note)
    async with Proxy(server_address.port) as proxy, Player(server_address, "Blue") as blue:
        async with Terminal(Address("127.0.0.1", proxy.port), mode="host", first="X") as red:
            blue.send(requests.Join(await red.code()))
            blue.send(requests.Again())
            await red.answer("Blue has joined.", "")
            await red.sees(MOVE)
            proxy.stall(new_too=False)
            red.type("5")
            await placed.wait()
            proxy.cut()
            await red.sees("Reconnecting...", "Connected again.", "You take place 5.")
            await blue.session.close(leave=False)
            await red.sees("Blue has lost the connection, and has 60 seconds to come back.")
        assert red.getvalue().count(MOVE) <= 2


async def test_a_room_that_quick_match_moves_us_to_is_told_from_its_beginning():
    async with Mock(**regrouped()) as server, Terminal(server.address, mode="quick") as red:
        await red.answer("Would you like to play again?", "yes")
        await red.sees("You are O.", "You start.")
        await red.answer(MOVE, "5")
        await red.sees("wins!")


async def test_a_script_that_has_run_out_does_not_wait_for_ever(server_address, monkeypatch):
    monkeypatch.setattr(console, "LINGER_SECONDS", 0)
    text = await run(server_address, "3")
    assert text.endswith("Waiting for an opponent.\nGame over!\n")


async def leave_a_seat(address, create):
    async with Player(address, identity=claim_identity(address)) as earlier:
        earlier.send(create)
        await earlier.until(lambda model: model.snapshot)
        await earlier.session.close(leave=False)


async def test_a_relaunch_carries_on_unless_the_flags_ask_for_another_game(server_address):
    await leave_a_seat(server_address, requests.Create("tictactoe", {"mark": "O", "first": "O"}, ["classic"]))
    in_order(
        await run(server_address, "1,-1"), "You are back in your game.", "You are O.", "You take place 1."
    )
    await leave_a_seat(server_address, requests.Create("snake", {"seats": 1}))
    text = await run(server_address, "x,-1", mode="computer", ai="perfect")
    in_order(text, "You have left your earlier game of Snake.", "X or O?", MOVE)


async def test_a_snake_room_is_named_and_left_undisturbed(server_address, capsys):
    async with Player(server_address) as host:
        host.send(requests.Create("snake"))
        code = (await host.until(lambda model: model.room)).room.code
        async with Terminal(server_address, mode="join", room=code) as red:
            assert await red.status == 1
        host.send(requests.Chat("Anyone?"))
        assert (await host.until(lambda model: model.chat)).snapshot is None
    assert (
        capsys.readouterr().err
        == f"Room {code} plays Snake, which needs the window, or a terminal that can draw it.\n"
    )


async def test_a_kicked_player_is_told(server_address, capsys):
    async with Player(server_address) as host:
        host.send(requests.Create("tictactoe"))
        code = (await host.until(lambda model: model.room)).room.code
        async with Terminal(server_address, mode="join", room=code) as red:
            await host.until(lambda model: model.snapshot)
            await red.sees("Waiting for Red")
            host.send(requests.Kick(host.model.players[1].player))
            assert await red.status == 1
    assert "The host has put you out" in capsys.readouterr().err


async def test_a_move_is_repeated_while_storage_is_unavailable(monkeypatch):
    monkeypatch.setattr(client, "RETRY_SECONDS", 0.01)
    away = [error("unavailable", "Storage is away.")]
    place = in_turn(away, away, [snapshot("....X....", turn=1)])
    async with Mock(quick=[room(), snapshot()], place=place) as server:
        async with Terminal(server.address, mode="quick") as red:
            await red.answer(MOVE, "5")
            await red.sees("You take place 5.")
        assert red.getvalue().count("Storage is away. Trying again.") == 1


async def test_nonsense_from_a_server_is_survived_and_no_escape_is_printed(capsys):
    players = [
        {"seat": n, "player": f"p{n}", "name": f"{ESCAPES}R", "tag": ESCAPES, "bot": True, "connected": True}
        for n in (0, 1)
    ]
    odd = [each for each in mutations(SAMPLES[1:], 1500) if each["type"] != "error"]
    end = [
        {"type": "chat", "player": "p", "name": ESCAPES, "text": f"{ESCAPES}End"},
        error("banned", f"{ESCAPES}Out"),
    ]
    hello = [welcome(room="CCCCCC"), room(players=players), snapshot()]
    async with Mock(hello=hello, place=[*NONSENSE, *odd, *end]) as server, Terminal(server.address) as red:
        await red.answer(MOVE, "5")
        assert await red.status == 1
    printed = red.getvalue() + capsys.readouterr().err
    in_order(printed, "End\n", "Out\n")
    assert printed.replace("\n", "").isprintable()
