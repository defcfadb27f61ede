"""The window and the terminal as a player's other devices."""

import asyncio

from gridhall_client.session.address import parse_address
from gridhall_client.session.session import Session
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.testing import serve
from gridhall_client.window.intents import Connect
from gridhall_server.cli import operator
from gridhall_server.cli.options import Storage
from tests.client.text.helpers import run
from tests.client.window.live import window


async def link_to(server, player):
    await player.send("link_device")
    return parse_address(server.url).device((await player.expect("link_device"))["secret"])


async def welcome_at(address, name):
    async with Session(address, name=name, identity=claim_identity(address)) as session:
        return session.welcome


async def test_a_link_brings_the_name_which_later_starts_keep_and_the_earlier_player_is_not_lost():
    async with serve() as server:
        address, phone = parse_address(server.url), await server.client("Heron")
        earlier = await welcome_at(address, "Laptop")
        link = parse_address(f"Here: {await link_to(server, phone)}.")
        assert link.secret not in f"{link} {link!r}"
        welcomes = [await welcome_at(each, "Laptop") for each in (link, link, address)]
        assert {(each.player, each.name) for each in welcomes} == {(phone.welcome["player"], "Heron")}
        assert (await welcome_at(address, "Egret")).name == "Egret"
        assert [claim.token for claim in (claim_identity(address), claim_identity(address))][
            1
        ] == earlier.token


async def test_the_window_takes_a_link_makes_one_and_stays_away_once_forgotten():
    async with serve() as server, window() as laptop:
        laptop.app.perform([Connect(parse_address(await link_to(server, await server.client("Heron"))))])
        await laptop.use("Use on another device")
        await laptop.sees("#device=")
        assert laptop.model.me.name == "Heron"
        async with Session(parse_address(laptop.controls["Copy link"].action.text), name="Tablet") as tablet:
            assert tablet.welcome.player == laptop.model.me.player
        await laptop.use("Try again")
        await laptop.until(lambda: laptop.scene == "Lobby")
        await asyncio.to_thread(operator.forget, "Heron", storage=Storage(database=server.database))
        await laptop.sees("Your data has been deleted")


async def test_the_terminal_takes_a_link():
    async with serve() as server:
        link = parse_address(await link_to(server, await server.client("Otter")))
        assert "You are Otter here now." in await run(link, "", mode="rooms")
