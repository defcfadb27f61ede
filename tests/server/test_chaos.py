"""A short run of the chaos script, and proof that its ledger notices a loss."""

import contextlib
import shutil
import sqlite3

import pytest

from gridhall_client.testing import serve
from tests.bench import chaos
from tests.support.cluster import cluster
from tests.support.web import until_health


async def test_nothing_seen_is_lost_through_kills():
    async with serve("--no-rate-limits") as server:
        ledger = await chaos.storm(server.url, [server], None, count=20, troubles=[chaos.kill] * 3, seed=1)
    assert ledger.moves
    assert ledger.snake_ticks
    assert ledger.tournament_games
    assert ledger.free_for_alls
    assert +ledger.faults == {}


async def test_the_ledger_notices_a_server_that_forgets():
    async def once_a_game_counts(node, _):
        with contextlib.closing(sqlite3.connect(node.database)) as db:
            while not db.execute("SELECT 1 FROM tournament_pairs").fetchone():
                await until_health(node.url, 200)

    async def forget(node, _):
        await node.kill()
        with contextlib.closing(sqlite3.connect(node.database)) as db, db:
            db.execute("DELETE FROM rooms WHERE length(code) = 6 AND NOT is_tournament")
            db.execute("UPDATE tournament_pairs SET wins = losses + draws, draws = 0, losses = wins")
        await node.restart()

    async with serve("--no-rate-limits") as server:
        ledger = await chaos.storm(
            server.url, [server], None, count=20, troubles=[once_a_game_counts, forget], seed=2
        )
    assert ledger.faults["moves lost"] > 0
    assert ledger.faults["seats lost"] > 0
    assert ledger.faults["points wrong"] > 0


@pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")
async def test_a_rolling_upgrade_behind_caddy_ends_no_match(postgres):
    async with cluster(postgres.new_database(), "--no-rate-limits", behind_caddy=True) as (url, nodes):
        troubles = [lambda *_, node=node: node.restart() for node in nodes]
        ledger = await chaos.storm(url, nodes, postgres, count=20, troubles=troubles, seed=3)
    assert ledger.moves
    assert +ledger.faults == {}
    assert not {reason for _, _, reason in ledger.results.values()} & {"left", "timeout"}
