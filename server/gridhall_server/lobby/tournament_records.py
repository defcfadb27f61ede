"""A tournament's finished games, and its tables as CSV. Any node answers, for whoever has the code."""

from collections import Counter
from functools import partial

import sqlalchemy as sa

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.registry import Registry
from gridhall_server.lobby.finding import NoSuchRoom, guess
from gridhall_server.lobby.queries import count_query, read_for
from gridhall_server.store import export, rounds, tournaments
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events, requests
from gridhall_shared.labels import tagged
from gridhall_shared.text import clean_code, name_key

GAMES_PAGE = 50


async def answer(registry: Registry, client: Client, request: requests.TournamentQuery) -> None:
    """Send the page asked for. Raises a Refusal."""
    context, runner = registry.context, registry.tournaments.get(clean_code(request.code))
    client.address.code_guesses.check(client.hello_name)
    count_query(client)
    if runner and isinstance(request, requests.Export) and request.table == "standings":
        # The database would have to add up the results of every pair of entrants.
        await runner.catch_up()
        if shown := runner.as_committed():
            client.tell(_standings(shown, request.offset))
            return
    read = partial(read_for, context, client, lambda db: _page(db, request))
    if not (page := await guess(client, clean_code(request.code), read)):
        raise NoSuchRoom
    client.tell(page)


def _standings(shown: events.Tournament, offset: int) -> events.Export:
    text = "" if offset else export.standings_csv(shown.standings, shown.final)
    return events.Export(shown.code, "standings", offset, text, None)


def _tag_namesakes(tournament: Tournament, games: list[events.Round]) -> None:
    """Tell entrants apart as the standings do, also in a game with somebody of another name."""
    looks = Counter(name_key(tournament.shown(player).name) for player in tournament.counted)
    for entrant in (entrant for game in games for entrant in game.players):
        if looks[name_key(entrant.name)] > 1:
            entrant.label = tagged(entrant.name, entrant.tag)


def _page(
    db: sa.Connection, request: requests.TournamentQuery
) -> events.TournamentGames | events.Export | None:
    code, offset = clean_code(request.code), request.offset
    if not (tournament := tournaments.load(db, code)):
        return None
    if isinstance(request, requests.TournamentGames):
        player = request.player
        games, following = rounds.of_tournament(db, code, offset, GAMES_PAGE, player)
        _tag_namesakes(tournament, games)
        forfeits = export.forfeits_of(db, tournament, player) if player and following is None else []
        return events.TournamentGames(code, offset, games, following, player, forfeits)
    if request.table == "standings":
        return _standings(tournaments.described(db, tournament), offset)
    address = request.address or export.own_address(db)
    return events.Export(code, "games", offset, *export.tournament_games_csv(db, tournament, offset, address))
