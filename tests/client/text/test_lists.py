from gridhall_shared import requests
from tests.client.session.helpers import Mock, Player
from tests.client.text.helpers import Terminal, in_order, run


async def test_a_public_room_is_listed_and_has_a_clock(server_address):
    async with (
        Terminal(server_address, mode="host", public=True, name="Red") as red,
        Player(server_address) as blue,
    ):
        code = await red.code()
        assert f"{code}  Tic Tac Toe, hosted by Red: 1 of 2 seats, a seat is free" in await run(
            server_address, "", mode="rooms"
        )
        blue.send(requests.Watch(code))
        assert (await blue.until(lambda model: model.room)).room.options["turn_seconds"] == 60


async def test_the_menu_lists_known_games_and_tags_look_alikes_on_a_leaderboard():
    listing = {"code": "CCCCCC", "game": "snake", "phase": "playing", "players": 2, "seats": 2}
    rooms = {"type": "rooms", "rooms": [listing | {"game": "go", "code": "GGGGGG"}, listing]}
    ranks = [
        {"rank": n, "player": f"p{n}", "name": name, "tag": f"T{n}", "value": 1500, "rounds": 2, "wins": 1}
        | {"label": f"{name} #T{n}"}
        for n, name in enumerate(["Red", "Red\u200b", "Blue"], 1)
    ]
    board = {
        "type": "leaderboard",
        "game": "tictactoe",
        "board": "people",
        "offset": 0,
        "ranks": ranks,
        "more": False,
    }
    async with Mock(list=[rooms], leaderboard=[board]) as server:
        text = await run(server.address, "list,leaderboard")
    in_order(
        text,
        "CCCCCC  Snake: 2 of 2",
        "What would you",
        "1. Red #T1: 1500 (1 win in 2 rounds)",
        "3. Blue #T3: ",
    )
    assert "GGGGGG" not in text


async def test_a_namesake_is_tagged_and_can_be_muted(server_address):
    async with (
        Terminal(server_address, mode="host", name="Red") as red,
        Player(server_address, "Red\u200b") as rude,
    ):
        rude.send(requests.Watch(await red.code()))
        rude.send(requests.Chat("One"))
        tag = (await rude.until(lambda model: model.chat)).me.tag
        await red.sees(f"#{tag} says: One")
        red.type("/mute nobody")
        await red.sees("Nobody else here is called")
        red.type(f"/mute Red #{tag}")
        red.type("/say Bye")
        await red.sees("is muted.", "says: Bye")
        rude.send(requests.Chat("Two"))
        await rude.until(lambda model: model.chat[-1].text == "Two")
        red.type("/unmute red")
        red.type("/say Again")
        await red.sees("no longer muted.", "says: Again")
        rude.send(requests.Chat("Three"))
        await red.sees("says: Three")
    assert "Two" not in red.getvalue()
