import asyncio

from gridhall_client.session.storage.settings import load_settings
from gridhall_shared import requests
from tests.client.session.helpers import Player, seat_both
from tests.client.text.helpers import Terminal, in_order, run

MOVE, READY, AGAIN = "What is your move", "Press Enter when you are ready", "Would you like to play again?"


async def test_three_friends_play_winner_stays_on_and_change_the_game(server_address):
    def friend(name, **flags):
        return Terminal(server_address, draws=True, name=name, **flags)

    async with friend("Red", mode="host", first="X") as red:
        code = await red.code()
        async with friend("Blue", mode="join", room=code) as blue:
            await red.answer(READY, "")
            await red.sees("Waiting for Blue. /start")
            await blue.sees("Red is ready.")
            async with friend("Green", mode="join", room=code) as green:
                await green.sees("You are number 1 in line")
                await blue.answer("Green is in line.", "")
                for player, place in zip([red, blue] * 3, "74859", strict=False):
                    await player.answer(MOVE, place)
                await green.sees("Red wins!", "You have a seat.", AGAIN)
                await blue.answer("You are number 1 in line", "/review")
                await blue.sees("2. You took place 4.\n   That turned a draw into a loss. Better: place 5")
                assert AGAIN not in blue.getvalue()
                blue.type("/game snake")
                await blue.sees("can't do that")
                red.type("/who")
                await red.sees("Red has a seat, 1 win, host.\nGreen has a seat.\nBlue is in line.")
                red.type("/game Snake")
                await blue.answer(f"{READY} for Snake", "")
                await green.sees("The game is now Snake.")
                green.type("/watch")
                await red.answer("Green is watching.", "/host green")
                await green.answer("You are the host now.", "/start")
                await blue.sees("Starting in")
                green.type("")
                for player in (green, blue, red):
                    await player.sees("Q quits")
                    player.press("q")


async def test_a_name_is_asked_for_once_and_the_last_room_is_offered(server_address):
    async with Player(server_address, "Blue") as blue:
        blue.send(requests.Create("tictactoe", ready=True))
        code = (await blue.until(lambda model: model.room)).room.code
        async with Terminal(
            server_address, draws=True, mode="join", room=code, settings=load_settings()
        ) as first:
            await first.answer("What name should the others see?", " Zoë ")
            await first.sees(READY)
        await blue.until(lambda model: "Zoë has left." in model.log)
        assert list(blue.model.log) == ["Zoë has joined.", "Zoë has left."]
        assert load_settings().name == "Zoë"
        async with Terminal(server_address, settings=load_settings()) as second:
            await second.answer(f"Go back to room {code}", "back")
            await second.sees(READY)
        assert "What name" not in second.getvalue()
    async with Terminal(server_address, settings=load_settings()) as third:
        await third.sees("What would you like to play")
    assert "Go back" not in third.getvalue()


async def test_somebody_who_comes_during_a_round_hears_that_they_are_in_line(server_address):
    async with Player(server_address) as red, Player(server_address, "Blue") as blue:
        await seat_both(red, blue)
        async with Terminal(server_address, draws=True, mode="join", room=red.model.room.code) as green:
            await green.sees("Red is X.", "You are number 1 in line")


async def test_a_script_is_always_ready(server_address):
    async with Player(server_address, "Blue") as blue:
        blue.send(requests.Create("tictactoe", {"first": "O"}, ready=True))
        code = (await blue.until(lambda model: model.room)).room.code
        script = asyncio.create_task(run(server_address, "-1", mode="join", room=code))
        await blue.until(lambda model: any(player.again for player in model.room.players))
        blue.send(requests.Again())
        in_order(await script, "You start.", MOVE)


async def test_the_name_of_somebody_who_is_kicked_is_not_printed_again(server_address):
    async with (
        Terminal(server_address, name="Red", mode="host") as red,
        Player(server_address, "Rude") as rude,
    ):
        rude.send(requests.Join(await red.code()))
        await red.sees("Rude has joined.")
        rude.send(requests.Chat("Boo"))
        await red.answer(" says: Boo", "/kick Rude")
        await red.answer("Somebody was removed.", "/who")
        await red.sees("Red has a seat")
    assert "Rude" not in red.getvalue().partition("/kick Rude")[2]


async def test_the_computer_is_played_meanwhile_and_a_bell_tells_of_the_match(server_address, monkeypatch):
    monkeypatch.setattr("gridhall_client.session.attention.IDLE_MS", 0)
    async with Terminal(server_address, name="Red", mode="quick") as red:
        await red.answer("Type /computer", "/computer")
        await red.sees("The computer is O.")
        assert "\a" not in red.getvalue()
        async with Terminal(server_address, name="Blue", mode="quick") as blue:
            await red.sees("\a", "Somebody else wants a quick match.")
            await red.answer("type /accept", "/accept")
            await blue.sees("\a")
            await red.sees("Blue")
            assert "The room has closed." not in red.getvalue()
