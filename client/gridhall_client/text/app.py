"""`gridhall text` from start to end: the server, the connections, the room, and the exit status."""

import asyncio
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.local_server import LocalServer, interrupted_hosting
from gridhall_client.session.session import Session, Timing
from gridhall_client.session.storage.files import input_lines
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.session.storage.settings import save_settings
from gridhall_client.text.client import Client, first_of
from gridhall_client.text.console import Console, Stop
from gridhall_client.text.games import ADAPTERS, can_play
from gridhall_client.text.games.base import NEEDS_SCREEN
from gridhall_client.text.games.tictactoe.two_players import TwoPlayers
from gridhall_client.text.keyboard import Keyboard
from gridhall_client.text.menu import ask_name, complete, show_query
from gridhall_client.text.plan import Plan
from gridhall_client.text.room import RoomLoop
from gridhall_client.text.screen import find_screen
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES

# Twice a seat's grace period: a script should not wait for ever on a server that is gone.
TIMING = Timing(give_up=120)
FOR_THE_INTERNET = "For friends elsewhere, host in the window or with gridhall-server --share."


def run(plan: Plan) -> int:
    """Play on standard input and output, and return the exit status."""
    if sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty():
        keyboard = Keyboard(sys.stdin.fileno())
        console = Console(keyboard.lines(), sys.stdout, typed=True, screen=find_screen(keyboard))
    else:
        console, plan = Console(input_lines(), sys.stdout), replace(plan, settings=None)
    return asyncio.run(play(plan, console))


async def play(plan: Plan, console: Console) -> int:
    """Play on `console`, and return the exit status. Failures go to standard error."""
    try:
        if elsewhere := await _play_on_server(plan, console):
            await _play_on_server(elsewhere, console)
    except Stop:
        pass
    except ConnectionFailed as failure:
        advice = " Give it with --password." if failure.code == "bad_password" and not plan.password else ""
        print(failure.message + advice, file=sys.stderr, flush=True)
        return 1
    if not plan.is_query:
        console.say("Game over!")
    return 0


async def _play_on_server(plan: Plan, console: Console) -> Plan | None:
    """Play on the plan's server, or return a plan for another if the player's answers lead there."""
    if plan.address:
        return await _OnServer(plan, console, plan.address, []).run()
    hosting = plan.hosting
    if plan.mode in (None, "host") and (password := interrupted_hosting()) is not None:
        hosting, plan = True, replace(plan, password=plan.password or password or None)
    with LocalServer(hosting=hosting, rate_limits=hosting, password=plan.password) as local:
        address = await asyncio.to_thread(local.wait)
        return await _OnServer(plan, console, address, local.addresses_for_friends()).run()


class _OnServer:
    def __init__(self, plan: Plan, console: Console, address: Address, for_friends: list[Address]) -> None:
        self._plan = plan
        self._console = console
        self._address = address
        self._for_friends = for_friends

    async def run(self) -> Plan | None:
        before = self._plan
        if before.mode != "two":
            async with self._client("person") as client:
                await _while_connected(self._find_room_and_play(client), client)
        if not self._is_same_server(before):
            return self._plan
        if self._plan.mode == "two":
            # These two have identities of their own, so that a game at one keyboard is on nobody's record.
            async with self._client("keyboard") as client, self._client("keyboard", quiet=True) as guest:
                await _while_connected(
                    TwoPlayers(self._console, client, guest).start(self._request()), client, guest
                )
        return None

    def _is_same_server(self, before: Plan) -> bool:
        return (self._plan.address, self._plan.hosting) == (before.address, before.hosting)

    @asynccontextmanager
    async def _client(self, role: str, *, quiet: bool = False) -> AsyncIterator[Client]:
        plan, identity = self._plan, claim_identity(self._address, role)
        session = Session(
            self._address, name=plan.name, password=plan.password, identity=identity, timing=TIMING
        )
        try:
            yield Client(session, (lambda *news: None) if quiet else self._console.say)
        finally:
            await session.close()

    async def _find_room_and_play(self, client: Client) -> None:
        before = self._plan
        if before.is_query:
            await show_query(before, client)
            return
        if await self._take_back_seat(client):
            self._console.say(f"You are back in your {'tournament' if client.model.tournament else 'game'}.")
        else:
            self._plan = await complete(before, self._console, client)
            if self._plan.mode == "two" or not self._is_same_server(before):
                return
            await ask_name(self._plan, self._console, client)
            await self._enter(client)
        self._remember_room(client.model.tournament or client.model.room)
        self._invite(client)
        client.on_new_address = lambda: self._invite(client)
        await RoomLoop(self._console, client).play()

    async def _take_back_seat(self, client: Client) -> bool:
        """Keep a seat that was held for us if it suits the plan, and otherwise give it up."""
        if (room := await client.connect()) is None:
            return False
        if self._plan.suits(room) and can_play(room.game, self._console):
            return True
        await client.demand(requests.Leave())
        self._console.say(f"You have left your earlier game of {GAMES[room.game].title}.")
        return False

    async def _enter(self, client: Client) -> None:
        plan = self._plan
        if plan.room and not all(can_play(game, self._console) for game in GAMES):
            # Look before sitting down, which could begin a round only to forfeit it.
            room = await client.enter(requests.Watch(plan.room))
            if not can_play(room.game, self._console):
                raise ConnectionFailed(
                    f"Room {room.code} plays {GAMES[room.game].title}, which {NEEDS_SCREEN}"
                )
            if plan.mode == "watch":
                return
            await client.demand(requests.Leave())
        elif not plan.room and not can_play(plan.game_name, self._console):
            raise ConnectionFailed(f"{GAMES[plan.game_name].title} {NEEDS_SCREEN}")
        await client.enter(self._request())

    def _request(self) -> requests.Request:
        game = ADAPTERS[self._plan.game_name]
        return self._plan.request(game.options(self._plan), typed=self._console.typed)

    def _remember_room(self, room: events.Room | events.Tournament | None) -> None:
        """Save the room for the next menu, if others can be in it."""
        settings, address = self._plan.settings, self._plan.address
        if settings and address and self._plan.is_with_others:
            is_quick = isinstance(room, events.Room) and room.quick
            settings.last_room = address.invite(room.code) if room and not is_quick else ""
            save_settings(settings)

    def _invite(self, client: Client) -> None:
        room = client.model.room
        if room is None or room.phase != "waiting" or room.quick or room.tournament or room.seat is None:
            return
        self._console.say(f"The room's code is {room.code}. A friend joins with:")
        public = client.model.public_address
        addresses = [public] if public else self._for_friends or [self._address]
        self._console.say(*(f"  gridhall text {address.invite(room.code)}" for address in addresses))
        if addresses[0].is_loopback:
            self._console.say("That address works only on this computer.")
        elif addresses[0].is_local:
            self._console.say("That works only on this network.", FOR_THE_INTERNET)


async def _while_connected(work: Coroutine[Any, Any, None], *clients: Client) -> None:
    """Run `work` while the clients receive. It ends early if a connection fails."""
    await first_of(work, *(client.receive() for client in clients))
