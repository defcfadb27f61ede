"""Requests that enter a tournament, and those from inside one. Each raises a Refusal."""

import secrets
from collections.abc import Awaitable, Callable
from functools import partial

from gridhall_server.allowances import OverLimit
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


def new_tournament(registry: Registry, client: Client, request: requests.CreateTournament) -> Tournament:
    """Return a tournament that is not yet open, with the client as its organiser."""
    context = registry.context
    tournament = Tournament.open(
        "", request, client.person, context.settings.tick_rate, secrets.token_hex(16)
    )
    registry.quotas.check_tournament(client)
    return tournament


async def create(registry: Registry, client: Client, tournament: Tournament) -> None:
    """Open a tournament under a code that has never been used."""
    context = registry.context
    while True:
        code = tournament.code = registry.free_code()
        # The link of a finished tournament lasts, so its code is not used again.
        is_used = await context.store.read(lambda db: tournaments.is_kept(db, tournament.code))
        if not is_used and await registry.directory.reserve(code, client.person.id):
            break
    try:
        # Others may have been opened during the wait.
        registry.quotas.check_tournament(client)
    except Refusal:
        await registry.release_code(code)
        raise
    registry.check_service()
    await registry.open_tournament(tournament, client).submit(lambda now: None, client)


async def enter(registry: Registry, client: Client, runner: TournamentRunner) -> None:
    """Make the client an entrant."""
    await _find_given_name(registry, client, runner)
    person, was_in = client.person_in_tournament, bool(client.tournament)
    making_way: list[str] = []

    async def prepare() -> None:
        tournament = runner.tournament
        making_way.extend(tournament.making_way_for(person, runner.has_never_played_and_gone))
        tournament.check_entry(person.id, replaces=bool(making_way))
        if person.id not in tournament.entries and person.id not in tournament.former:
            client.address.stored_bytes.add(runner.code, ENTRY_BYTES)
        await registry.directory.claim(runner.code, person.id)

    def act(now: int) -> None:
        # Somebody may have come back during the wait. They lose their entry all the same, and are told.
        for player in making_way:
            client.address.report("absent entrants", repr(runner.tournament.entries[player].person.name))
            runner.tournament.forget(player)
        runner.tournament.enter(person, client.name_fixed)

    def then() -> None:
        for player in making_way:
            runner.send_away(player, None)
        if was_in:
            runner.tell(client)

    await runner.submit(act, client, prepare=prepare, then=then)


async def watch(registry: Registry, client: Client, runner: TournamentRunner) -> None:
    """Let the client follow the tournament. Its organiser gets their place back."""

    def let_in(now: int) -> None:
        runner.tournament.check_barred(client.person.id)
        if (
            len(runner.announcer.connected) - len(runner.entry.players)
            >= registry.context.limits.max_watchers
        ):
            raise OverLimit(
                "--max-watchers", "That tournament has all the watchers that it can take.", "room_full"
            )
        runner.attach(client)

    await _find_given_name(registry, client, runner)
    if client.person.id == runner.tournament.organiser.id:
        claim = partial(registry.directory.claim, runner.code, client.person.id)
        await runner.submit(
            lambda now: setattr(runner.tournament, "organiser_left", False), client, prepare=claim
        )
    else:
        await runner.submit(let_in, client)


async def _find_given_name(registry: Registry, client: Client, runner: TournamentRunner) -> None:
    player, organisers = client.person.id, runner.tournament.organisers
    given = await registry.context.store.read(
        lambda db: given_names.find(db, organisers, [player]), urgent=True
    )
    client.given_name = given.get(player)


async def leave(client: Client, _: requests.Leave) -> None:
    """Take the client out. They forfeit any game in play."""
    runner, player = _runner_of(client), client.person.id
    await runner.catch_up()
    if player in runner.entry.players:
        await runner.submit(
            lambda now: runner.tournament.leave(player), client, then=partial(runner.send_away, player, None)
        )
    else:
        runner.detach(client)
        client.tell(events.Left())


def take_break(client: Client, request: requests.TakeBreak) -> Awaitable[None]:
    """Stop or resume pairing an entrant."""

    def act(tournament: Tournament) -> None:
        if not tournament.is_entered(client.person.id):
            raise Refusal("not_seated", "You have not entered this tournament.")
        client.count_chat()
        tournament.set_break(client.person.id, request.on)

    return _change(_runner_of(client), client, act)


def follow_wall(client: Client, request: requests.Wall) -> None:
    """Begin or stop sending the live boards."""
    runner = _runner_of(client)
    if request.on:
        runner.wall.add(client, is_organiser=client.person.id == runner.tournament.organiser.id)
    else:
        runner.wall.remove(client)


def start(client: Client, _: requests.StartTournament) -> Awaitable[None]:
    """Begin the tournament."""
    return _change(_as_organiser(client), client, Tournament.start)


def end(client: Client, request: requests.EndTournament) -> Awaitable[None]:
    """Begin no more games, and perhaps break off those in play."""
    runner = _as_organiser(client)

    def act(tournament: Tournament) -> None:
        if tournament.end(request.break_off):
            runner.games.break_off()

    return _change(runner, client, act)


def configure(client: Client, request: requests.ConfigureTournament) -> Awaitable[None]:
    """Change the tournament's settings."""
    runner = _as_organiser(client)
    rename_speakers = partial(runner.announcer.rename_speakers, runner.tournament)
    return _change(runner, client, lambda tournament: tournament.configure(request), rename_speakers)


async def rename(registry: Registry, client: Client, request: requests.Rename) -> None:
    """Give an entrant another name."""
    runner, player, name = _as_organiser(client), request.player, clean_name(request.name)
    if player not in runner.tournament.counted:
        raise Refusal("no_such_player", "There is no such entrant in this tournament.")
    await read_for(registry.context, client, lambda db: given_names.check(db, client.person.id, player))
    client.address.stored_bytes.add(client.user, ENTRY_BYTES)
    announce = partial(runner.announcer.post, [events.Renamed(player, name, runner.code)])
    await _change(runner, client, lambda _: runner.rename(player, name), announce)


def kick(client: Client, request: requests.Kick) -> Awaitable[None]:
    """Remove an entrant or a watcher for good."""
    runner, player = _as_organiser(client), request.player
    if player == client.person.id:
        raise Refusal("not_allowed", "You can't remove yourself, but you can leave.")
    if player not in runner.tournament.entries and player not in runner.announcer.connected:
        raise Refusal("no_such_player", "There is no such player in this tournament.")
    return _change(
        runner, client, lambda tournament: tournament.remove(player), partial(runner.put_out, player)
    )


def _change(
    runner: TournamentRunner,
    client: Client,
    action: Callable[[Tournament], None],
    announce: Callable[[], None] = lambda: None,
) -> Awaitable[None]:
    """Change the tournament, and answer with it."""

    def then() -> None:
        announce()
        runner.tell(client)

    return runner.submit(lambda now: action(runner.tournament), client, then=then)


def _runner_of(client: Client) -> TournamentRunner:
    if not client.tournament:
        raise Refusal("not_seated", "You are not in a tournament.")
    return client.tournament


def _as_organiser(client: Client) -> TournamentRunner:
    runner = _runner_of(client)
    if client.person.id != runner.tournament.organiser.id:
        raise Refusal("not_allowed", "Only the organiser can do that.")
    return runner
