"""The names that organisers give their entrants. Each holds only in that organiser's tournaments."""

import sqlalchemy as sa

from gridhall_server.store import players
from gridhall_server.store.tables import given_names, upsert
from gridhall_shared.errors import Refusal

MAX_GIVEN_NAMES = 10_000

_GIVEN = given_names.c


def find(db: sa.Connection, organisers: list[str], entrants: list[str]) -> dict[str, str]:
    """Return the names that organisers have given to these entrants, by id. A later organiser's wins."""
    query = sa.select(_GIVEN.organiser, _GIVEN.player, _GIVEN.name).where(
        _GIVEN.organiser.in_(organisers), _GIVEN.player.in_(entrants)
    )
    rows = sorted(db.execute(query), key=lambda row: organisers.index(row.organiser))
    return {player: name for _, player, name in rows}


def check(db: sa.Connection, organiser: str, player: str) -> None:
    """Refuse unless the organiser may give this player a name."""
    if players.find(db, player).name_fixed:
        raise Refusal("not_allowed", "The host of this server chose that player's name, so it stays.")
    others = sa.select(sa.func.count()).where(_GIVEN.organiser == organiser, _GIVEN.player != player)
    if db.execute(others).scalar_one() >= MAX_GIVEN_NAMES:
        raise Refusal("not_allowed", f"An organiser can rename {MAX_GIVEN_NAMES:,} players at most.")


def keep(db: sa.Connection, organiser: str, player: str, name: str) -> None:
    """Keep a name for the organiser's other tournaments."""
    insert = upsert(db, given_names).values(organiser=organiser, player=player, name=name)
    db.execute(insert.on_conflict_do_update(index_elements=["organiser", "player"], set_={"name": name}))
