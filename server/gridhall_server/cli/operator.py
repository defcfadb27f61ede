"""The operator's commands. They need the database, so nothing on the public port can give them."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gridhall_server.cli.options import Storage, opened
from gridhall_server.failure import Failure
from gridhall_server.rooms.checkpoint import Unreadable
from gridhall_server.rooms.people import tag_of
from gridhall_server.store import operator, recovery, transfer
from gridhall_server.store.database import Database
from gridhall_server.store.players import Player
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.text import clean_code, clean_name, counted

PLAYERS_SHOWN = 50


def rooms(*, storage: Storage | None = None) -> None:
    """List the live rooms and tournaments."""
    with opened(storage) as database, database.engine.connect() as db:
        rows = [(code, *_describe(checkpoint)) for code, checkpoint in operator.all_rooms(db).items()]
    _print_table(("Code", "Game", "Kind", "Phase", "Players"), rows, "No room is open.")


def close(code: str, /, *, storage: Storage | None = None) -> None:
    """Close a room, or end a tournament. A round in play ends with no winner."""
    code = clean_code(code)
    with opened(storage) as database, database.writing() as db:
        if not operator.close_room(db, code):
            raise Failure(f"There is no room {code}.")
    print(f"Room {code} will be closed.")


def players(search: str = "", /, *, storage: Storage | None = None) -> None:
    """List who is connected and the newest players, or find some by name, tag or id."""
    with opened(storage) as database, database.engine.connect() as db:
        connected = operator.connected_players(db) if database.may_be_served() else []
        found = operator.search_players(db, search.strip(), PLAYERS_SHOWN + 1)
    listed = dict.fromkeys(([] if search.strip() else connected) + found[:PLAYERS_SHOWN])
    here = {each.id for each in connected}
    rows = [(each.id, f"#{tag_of(each.id)}", each.name, _marks(each, each.id in here)) for each in listed]
    _print_table(("Id", "Tag", "Name", "Marks"), rows, "No player was found.")
    if len(found) > PLAYERS_SHOWN:
        print(f"There are more than these newest {PLAYERS_SHOWN}: search by name or tag to find the others.")


def rename(player: str, name: str, /, *, storage: Storage | None = None) -> None:
    """Give a player (by id, tag or name) a name that they can't change."""
    before = _edit(storage, player, name=clean_name(name), name_fixed=True)
    print(f"{before} is now {clean_name(name)}.")


def ban(player: str, /, *, storage: Storage | None = None) -> None:
    """Put a player (by id, tag or name) off the server and its leaderboards."""
    print(f"{_edit(storage, player, banned=True)} is banned.")


def unban(player: str, /, *, storage: Storage | None = None) -> None:
    """Let a banned player back in."""
    print(f"{_edit(storage, player, banned=False)} may come back.")


def admission(state: Literal["open", "closed"], /, *, storage: Storage | None = None) -> None:
    """Admit new identities, or only those that the server knows."""
    with opened(storage) as database, database.writing() as db:
        operator.set_setting(db, "admission", state)
    print("New players are admitted." if state == "open" else "Only known players are admitted.")


def backup(file: Path, /, *, storage: Storage | None = None) -> None:
    """Write the whole lobby to a new SQLite file, while the server runs."""
    with opened(storage, allow_older=True) as database:
        print(f"Wrote {_summary(transfer.back_up(database, file))} to {file}.")


def restore(file: Path, /, *, storage: Storage | None = None) -> None:
    """Replace a stopped lobby with a backup, keeping the old file. A PostgreSQL database must be empty."""
    with contextlib.closing((storage or Storage()).open()) as database:
        counts, kept = transfer.restore(file, database)
    print(f"Restored {_summary(counts)} to {database.name}.")
    if kept:
        print(f"What was there is kept as {kept}.")


def copy(target: str, /, *, storage: Storage | None = None) -> None:
    """Copy the whole lobby into an empty database, such as a postgresql:// URL."""
    with opened(storage) as database, contextlib.closing(Database(target)) as destination:
        # Otherwise whatever is played during the copy would be left behind.
        transfer.take_over(database)
        print(f"Copied {_summary(transfer.copy(database, destination))} to {destination.name}.")


def _edit(storage: Storage | None, who: str, **changes: str | bool) -> str:
    with opened(storage) as database:
        with database.engine.connect() as db:
            player = _the_player(db, who.strip())
        with database.writing() as db:
            operator.edit_player(db, player.id, **changes)
    return f"{player.name} #{tag_of(player.id)}"


def _the_player(db: sa.Connection, who: str) -> Player:
    found = operator.exact_players(db, who)
    if len(found) != 1:
        trouble = "More than one player is" if found else "No player is"
        raise Failure(f"{trouble} called “{who}”: find the id with gridhall-server players.")
    return found[0]


def _describe(checkpoint: bytes) -> tuple[str, str, str, str]:
    try:
        room = recovery.decode(checkpoint)
    except Unreadable as error:
        return "?", "unreadable", "kept", str(error)
    if isinstance(room, Tournament):
        return (
            room.options.game,
            "tournament",
            room.phase,
            f"{room.name}: {counted(len(room.entries), 'entrant')}",
        )
    kind = "game" if room.tournament else "quick" if room.quick else "public" if room.public else "private"
    names = ", ".join(f"{seat.person.name} #{seat.person.tag}" for _, seat in room.seating.taken())
    return room.options.game, kind, room.phase, names


def _marks(player: Player, is_connected: bool) -> str:
    marks = {
        "connected": is_connected,
        "bot": player.bot,
        "banned": player.banned,
        "renamed": player.name_fixed,
    }
    return ", ".join(mark for mark, has in marks.items() if has)


def _summary(counts: dict[str, int]) -> str:
    players, rounds = counted(counts["players"], "player"), counted(counts["rounds"], "round")
    return f"{players}, {rounds} and {counted(counts['rooms'], 'live room')}"


def _print_table(headings: tuple[str, ...], rows: Sequence[Sequence[str]], empty: str) -> None:
    if not rows:
        print(empty)
        return
    table = Table(*headings, box=None, pad_edge=False)
    for row in rows:
        # As Text, a name is never read as markup.
        table.add_row(*map(Text, row))
    console = Console()
    if not console.is_terminal:
        console.width = 1000
    console.print(table)
