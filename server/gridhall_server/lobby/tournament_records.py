"""A tournament's finished games, and its tables as CSV. Any node answers, for whoever has the code."""

import sqlalchemy as sa

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.lobby.finding import check_guesses, wrong_guess
from gridhall_server.lobby.queries import count_query, read_for
from gridhall_server.store import export, rounds, tournaments
from gridhall_shared import events, requests
from gridhall_shared.text import clean_code

GAMES_PAGE = 50


async def answer(context: Context, client: Client, request: requests.TournamentQuery) -> None:
    """Send the page asked for. Raises a Refusal."""
    check_guesses(client, context.now())
    count_query(context, client)
    if not (page := await read_for(context, client, lambda db: _page(db, request))):
        raise wrong_guess(client, context.now())
    client.tell(page)


def _page(
    db: sa.Connection, request: requests.TournamentQuery
) -> events.TournamentGames | events.Export | None:
    code, offset = clean_code(request.code), request.offset
    if not (tournament := tournaments.load(db, code)):
        return None
    if isinstance(request, requests.TournamentGames):
        return events.TournamentGames(code, offset, *rounds.of_tournament(db, code, offset, GAMES_PAGE))
    if request.table == "standings":
        text = "" if offset else export.standings_csv(tournaments.described(db, tournament).standings)
        return events.Export(code, "standings", offset, text, None)
    return events.Export(code, "games", offset, *export.tournament_games_csv(db, tournament, offset))
