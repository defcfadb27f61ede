"""Leaderboards, a player's totals, and their history."""

import time
from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.store import rounds, standings
from gridhall_shared import requests

T = TypeVar("T")


def count_query(client: Client) -> None:
    """Count a read of the records against the client's address. Raises a Refusal."""
    client.address.queries.take(client.user)


async def read_for(context: Context, client: Client, query: Callable[[sa.Connection], T]) -> T:
    """Run a client's query. An address has one under way at a time, and pays for it. Raises a Refusal."""

    def timed(db: sa.Connection) -> tuple[T, float]:
        began = time.thread_time()
        return query(db), time.thread_time() - began

    async with client.address.reading:
        result, seconds = await context.store.read(timed)
    client.address.work.charge(seconds * 1000)
    return result


async def answer(context: Context, client: Client, request: requests.Query) -> None:
    """Send the page asked for. Raises a Refusal."""
    count_query(client)
    me = client.person.id
    match request:
        case requests.Leaderboard() as asked:
            client.tell(await read_for(context, client, lambda db: standings.leaderboard(db, asked)))
        case requests.Stats(player):
            client.tell(await read_for(context, client, lambda db: standings.stats(db, player or me)))
        case requests.History(player, before):
            client.tell(
                await read_for(context, client, lambda db: rounds.history(db, player or me, me, before))
            )
