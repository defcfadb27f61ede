"""The operator's `export` command."""

import itertools
import os
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated

import sqlalchemy as sa
from cyclopts import Parameter

from gridhall_server.cli.options import Storage, opened
from gridhall_server.failure import Failure
from gridhall_server.store import export as tables
from gridhall_server.store import rounds, tournaments
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.games import GAMES
from gridhall_shared.text import clean_code

# Every system can turn these days into times, and no round lies outside them.
FIRST_DAY, LAST_DAY = date(1971, 1, 1), date(2999, 1, 1)


def export(
    code: str = "",
    /,
    *,
    first: Annotated[date | None, Parameter(name="--from")] = None,
    last: Annotated[date | None, Parameter(name="--to")] = None,
    folder: Path = Path(),
    storage: Storage | None = None,
) -> None:
    """Write the standings and the games of a tournament, or of a range of days, as two CSV files.

    Args:
        code: A tournament's code.
        first: The first day, as 2026-01-31, in this machine's time zone.
        last: The last day. By default, today.
        folder: Where to write the files.
    """
    if bool(code) == bool(first) or (last and not first):
        raise Failure("Give a tournament's code, or days: --from 2026-01-01 --to 2026-01-31.")
    folder = folder.expanduser()
    with opened(storage) as database, database.engine.connect() as db:
        if first:
            _export_days(db, first, last or date.today(), folder)
        else:
            _export_tournament(db, clean_code(code), folder)


def _export_tournament(db: sa.Connection, code: str, folder: Path) -> None:
    if not (tournament := tournaments.load(db, code)):
        raise Failure(f"There is no tournament {code}.")
    standings_file, games_file = _new_files(folder, code)
    shown = tournaments.described(db, tournament)
    _write(standings_file, [tables.standings_csv(shown.standings, shown.final)])
    _write(games_file, _all_games(db, tournament))


def _all_games(db: sa.Connection, tournament: Tournament) -> Iterator[str]:
    offset: int | None = 0
    while offset is not None:
        piece, offset = tables.tournament_games_csv(db, tournament, offset, tables.own_address(db))
        yield piece


def _export_days(db: sa.Connection, first: date, last: date, folder: Path) -> None:
    if last < first:
        raise Failure(f"--to {last} is before --from {first}.")
    standings_file, games_file = _new_files(folder, f"{first}-to-{last}")
    start, end = _midnight_ms(first, days_later=0), _midnight_ms(last, days_later=1)
    standings = tables.standings_of(rounds.between(db, start, end))
    _write(standings_file, [tables.standings_csv(standings)])
    usual = [game.seats[-1] for game in GAMES.values()]
    seats = max(itertools.chain(usual, (len(each.players) for each in rounds.between(db, start, end))))
    address = tables.own_address(db)
    rows = (tables.games_csv([each], seats, address) for each in rounds.between(db, start, end))
    _write(games_file, [tables.games_header(seats)], rows)


def _midnight_ms(day: date, days_later: int) -> int:
    day = min(max(day, FIRST_DAY), LAST_DAY) + timedelta(days_later)
    return int(datetime.combine(day, time()).timestamp() * 1000)


def _new_files(folder: Path, name: str) -> tuple[Path, Path]:
    """Return the paths of the standings and the games. Both must be free, so that they always match."""
    paths = folder / f"{name}-standings.csv", folder / f"{name}-games.csv"
    for path in filter(os.path.exists, paths):
        raise Failure(f"{path} exists already: move it, or choose another --folder.")
    return paths


def _write(path: Path, *parts: Iterable[str]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8", newline="") as file:
            for part in parts:
                file.writelines(part)
    except OSError as error:
        raise Failure(f"Can't write {path}: {error.strerror}.") from None
    print(f"Wrote {path}")
