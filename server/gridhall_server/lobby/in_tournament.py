"""Requests that enter a tournament, and those from inside one. Each raises a Refusal."""

import secrets
from collections.abc import Callable

from msgspec.structs import replace

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.lobby.queries import read_for
from gridhall_server.store import given_names, tournaments
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean_name

# About what an entrant adds to a tournament that is kept.
ENTRY_BYTES = 200


async def create(registry: Registry, client: Client, request: requests.CreateTournament) -> None:
    """Open a tournament with the client as its organiser."""
    context = registry.context
    tournament = Tournament.open(
        "", request, client.person, context.settings.tick_rate, secrets.token_hex(16)
    )
    registry.quotas.check_tournament(client.address)
    while True:
        code = tournament.code = registry.free_code()
        # The link of a finished tournament lasts, so its code is not used again.
        is_used = await context.store.read(lambda db: tournaments.is_kept(db, tournament.code))
        if not is_used and await registry.directory.reserve(code, client.person.id):
            break
    try:
        # Others may have been opened during the wait.
        registry.quotas.check_tournament(client.address)
    except Refusal:
        await registry.release_code(code)
        raise
    registry.check_service()
    runner = registry.open_tournament(tournament, client.address)
    await runner.change(lambda: None, then=lambda: _attach(runner, client))


async def enter(registry: Registry, client: Client, runner: TournamentRunner) -> None:
    """Make the client an entrant."""
    person, organiser = client.person, runner.tournament.organiser.id
    given = await registry.context.store.read(
        lambda db: given_names.find(db, organiser, [person.id]), urgent=True
    )
    if given and not client.name_fixed:
        person = replace(person, name=given[person.id])
    await runner.ready()
    runner.tournament.check_entry(person.id)
    client.address.stored_bytes.add(ENTRY_BYTES, registry.context.now())
    await _take_place(registry, client, runner, lambda: runner.tournament.enter(person, client.name_fixed))


async def watch(registry: Registry, client: Client, runner: TournamentRunner) -> None:
    """Let the client follow the tournament. Its organiser gets their place back."""
    tournament = runner.tournament
    tournament.check_barred(client.person.id)
    if client.person.id == tournament.organiser.id:
        await _take_place(registry, client, runner, lambda: setattr(tournament, "organiser_left", False))
    elif len(runner.announcer.connected) - len(runner.entry.players) >= registry.context.limits.max_watchers:
        raise Refusal("room_full", "That tournament has all the watchers that it can take.")
    else:
        _attach(runner, client)


async def leave(client: Client, _: requests.Leave) -> None:
    """Take the client out. They forfeit any game in play."""
    player = client.person.id
    if client.tournament:
        await client.tournament.gate.settled()
    if not (runner := client.tournament):
        client.tell(events.Left())
    elif player in runner.entry.players:
        await runner.change(
            lambda: runner.tournament.leave(player), then=lambda: send_away(runner, player, None)
        )
    else:
        runner.detach(client)
        client.tell(events.Left())


async def take_break(registry: Registry, client: Client, request: requests.TakeBreak) -> None:
    """Stop or resume pairing an entrant."""
    runner = await _ready(client)
    if not runner.tournament.is_entered(client.person.id):
        raise Refusal("not_seated", "You have not entered this tournament.")
    if not client.chat.take(registry.context.now()):
        raise Refusal("rate_limited", "That is too many changes at once. Wait a moment.")
    await _change(runner, client, lambda: runner.tournament.set_break(client.person.id, request.on))


async def follow_wall(client: Client, request: requests.Wall) -> None:
    """Begin or stop sending the live boards."""
    wall = (await _ready(client)).wall
    (wall.add if request.on else wall.remove)(client)


async def start(client: Client, _: requests.StartTournament) -> None:
    """Begin the tournament."""
    runner = await _as_organiser(client)
    await _change(runner, client, runner.tournament.start)


async def end(client: Client, request: requests.EndTournament) -> None:
    """Begin no more games, and perhaps break off those in play."""
    runner = await _as_organiser(client)

    def act() -> None:
        if runner.tournament.end(request.break_off):
            runner.games.break_off()

    await _change(runner, client, act)


async def configure(client: Client, request: requests.ConfigureTournament) -> None:
    """Change the tournament's settings."""
    runner = await _as_organiser(client)

    def then() -> None:
        runner.announcer.rename_speakers(runner.tournament)
        runner.announcer.tell(client)

    await runner.change(lambda: runner.tournament.configure(request), then)


async def rename(registry: Registry, client: Client, request: requests.Rename) -> None:
    """Give an entrant another name."""
    context, player, name = registry.context, request.player, clean_name(request.name)
    _check_entrant(await _as_organiser(client), player)
    await read_for(context, client, lambda db: given_names.check(db, client.person.id, player))
    _check_entrant(runner := await _as_organiser(client), player)
    client.address.stored_bytes.add(ENTRY_BYTES, context.now())

    def then() -> None:
        runner.announcer.post([events.Renamed(player, name, runner.tournament.code)])
        runner.announcer.tell(client)

    await runner.change(lambda: runner.rename(player, name), then)


def _check_entrant(runner: TournamentRunner, player: str) -> None:
    if player not in runner.tournament.counted:
        raise Refusal("no_such_player", "There is no such entrant in this tournament.")


async def kick(client: Client, request: requests.Kick) -> None:
    """Remove an entrant or a watcher for good."""
    runner, player = await _as_organiser(client), request.player
    if player == client.person.id:
        raise Refusal("not_allowed", "You can't remove yourself, but you can leave.")
    if player not in runner.tournament.entries and player not in runner.announcer.connected:
        raise Refusal("no_such_player", "There is no such player in this tournament.")

    def then() -> None:
        send_away(runner, player, "kicked")
        runner.announcer.post([events.Removed(player)])
        runner.announcer.tell(client)

    await runner.change(lambda: runner.tournament.remove(player), then)


def send_away(runner: TournamentRunner, player: str, reason: str | None) -> None:
    """Disconnect somebody whose place is gone from the tournament, and take them out of their game."""
    if client := runner.announcer.connected.get(player):
        if client.room:
            client.room.connections.remove(client)
        runner.detach(client)
        client.tell(events.Left(reason))
    runner.games.take_out(player)


def _attach(runner: TournamentRunner, client: Client) -> None:
    if not client.gone:
        runner.attach(client)


async def _take_place(
    registry: Registry, client: Client, runner: TournamentRunner, action: Callable[[], None]
) -> None:
    await runner.gate.keep_during(registry.directory.claim(runner.tournament.code, client.person.id))
    await runner.change(action, then=lambda: _attach(runner, client))


async def _change(runner: TournamentRunner, client: Client, action: Callable[[], None]) -> None:
    await runner.change(action, then=lambda: runner.announcer.tell(client))


async def _ready(client: Client) -> TournamentRunner:
    if client.tournament:
        await client.tournament.gate.settled()
    if not (runner := client.tournament):
        raise Refusal("not_seated", "You are not in a tournament.")
    await runner.ready()
    return runner


async def _as_organiser(client: Client) -> TournamentRunner:
    runner = await _ready(client)
    if client.person.id != runner.tournament.organiser.id:
        raise Refusal("not_allowed", "Only the organiser can do that.")
    return runner
