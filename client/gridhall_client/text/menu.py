"""The questions that fill in a plan."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.net.pages import is_open
from gridhall_client.session.storage.settings import save_settings
from gridhall_client.text import answers
from gridhall_client.text.client import Client
from gridhall_client.text.console import Console
from gridhall_client.text.games import ADAPTERS, can_play
from gridhall_client.text.plan import Mode, Plan
from gridhall_shared import requests
from gridhall_shared.games import GAMES
from gridhall_shared.text import DEFAULT_NAME, clean_name

# The menu waits no longer than this to learn whether the last room is open.
LAST_ROOM_SECONDS = 1.5
# Each mode's line in the menu, and the words that also choose it. Scripts rely on the order.
_MODES: dict[Mode, tuple[str, str]] = {
    "computer": ("Play the computer", "ai"),
    "two": ("Two players at this keyboard", "two players"),
    "alone": ("Play alone", "solo"),
    "host": ("Open a room for a friend", "open"),
    "join": ("Join a friend's room", "room"),
    "watch": ("Watch a room", "watch a room"),
    "quick": ("Quick match with whoever is waiting", "quick match"),
    "rooms": ("List the public rooms", "list"),
    "leaderboard": ("Show the leaderboards", "leaderboards"),
}


async def complete(plan: Plan, console: Console, client: Client) -> Plan:
    """Ask whatever the plan does not say."""
    while plan.mode is None:
        plan = await _ask_mode(plan, console, await _last_room(plan))
        if plan.is_query:
            await show_query(plan, client)
            plan = replace(plan, mode=None)
    if plan.mode == "computer":
        plan = replace(plan, ai=plan.ai or await _ask_level(plan.game_name, console))
        return await ADAPTERS[plan.game_name].complete(plan, console)
    if plan.mode in ("join", "watch"):
        if plan.address is None:
            address = await console.ask("What is the server's address, or the invite link?", answers.address)
            plan = replace(plan, address=address, room=address.code)
        return replace(plan, room=plan.room or await console.ask("What is the room's code?", answers.code))
    return plan


async def ask_name(plan: Plan, console: Console, client: Client) -> None:
    """Ask a first-time player for a name, once, before others see them."""
    settings, me = plan.settings, client.model.me
    name = me.name if me else plan.name
    if settings and plan.is_with_others and name == DEFAULT_NAME and not settings.name_asked:
        settings.name = await console.ask("What name should the others see?", clean_name)
        settings.name_asked = True
        save_settings(settings)
        client.session.send(requests.Profile(settings.name))


async def show_query(plan: Plan, client: Client) -> None:
    """Ask for the room list or the leaderboards, which the client prints as they arrive."""
    if plan.mode == "rooms":
        await client.demand(requests.List())
        return
    for board in GAMES[plan.game_name].boards:
        await client.demand(requests.Leaderboard(plan.game_name, board))


async def _last_room(plan: Plan) -> Address | None:
    """Return the invite to the room that the player was last in, while it is open."""
    with suppress(BadAddress, TimeoutError):
        last = parse_address(plan.settings.last_room if plan.settings else "")
        if last.code and (plan.address is None or plan.address.url == last.url):
            return (
                last if await asyncio.wait_for(asyncio.to_thread(is_open, last), LAST_ROOM_SECONDS) else None
            )
    return None


async def _ask_mode(plan: Plan, console: Console, last: Address | None) -> Plan:
    """Return the plan with a mode, or with another game."""
    game = GAMES[plan.game_name]
    offered = {
        "two": game.name == "tictactoe",
        "alone": 1 in game.seats,
        "quick": plan.address is not None,
        "rooms": plan.address is not None,
    }
    choices: list[tuple[str, tuple[str, str], Plan]] = [
        (line, (mode, word), replace(plan, mode=mode))
        for mode, (line, word) in _MODES.items()
        if offered.get(mode, True)
    ]
    choices += [
        (f"Play {other.title} instead", (other.name, other.title.lower()), replace(plan, game=other.name))
        for other in GAMES.values()
        if other is not game and can_play(other.name, console)
    ]
    if last:
        # A password that came without an address was not meant for that server.
        password = plan.password if plan.address else None
        back = replace(plan, mode="join", address=plan.address or last, room=last.code, password=password)
        choices.append((f"Go back to room {last.code} on {last}", ("back", "last"), back))
    console.say(game.title, *(f"{n}. {line}" for n, (line, _, _) in enumerate(choices, 1)))
    words = {word: chosen for n, (_, names, chosen) in enumerate(choices, 1) for word in (str(n), *names)}
    read = answers.one_of(words, f"Please type a number from 1 to {len(choices)}.")
    return await console.ask(f"What would you like to play (1-{len(choices)})?", read)


async def _ask_level(game: str, console: Console) -> str:
    levels = list(GAMES[game].strategies.items())
    console.say(*(f"{n}. {label}" for n, (_, label) in enumerate(levels, 1)))
    words = {
        word: name for n, (name, label) in enumerate(levels, 1) for word in (str(n), name, label.lower())
    }
    read = answers.one_of(
        words | {"unbeatable": levels[-1][0]}, f"Please type a number from 1 to {len(levels)}."
    )
    return await console.ask(f"How should the computer play (1-{len(levels)})?", read)
