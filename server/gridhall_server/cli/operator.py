"""The operator's commands. They work through the database."""

import contextlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

import sqlalchemy as sa
from msgspec.structs import astuple
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gridhall_server.cli.options import Storage, opened
from gridhall_server.failure import Failure
from gridhall_server.rooms.people import tag_of
from gridhall_server.store import forgetting, links, operator, overview, transfer
from gridhall_server.store.database import Database
from gridhall_server.store.players import Player
from gridhall_shared.labels import tagged
from gridhall_shared.text import clean_code, clean_name, counted, listed

PLAYERS_SHOWN = 50


def rooms(*, storage: Storage | None = None) -> None:
    """List the live rooms and tournaments."""
    with opened(storage) as database, database.engine.connect() as db:
        rows = [astuple(overview.live_room(*each)) for each in operator.all_rooms(db).items()]
    _print_table(("Code", "Game", "Kind", "Phase", "Players"), rows, "No room is open.")


def close(code: str, /, *, storage: Storage | None = None) -> None:
    """Close a room, or end a tournament. A round in play ends with no winner."""
    code = clean_code(code)
    with opened(storage) as database, database.writing() as db:
        operator.close_room(db, code)
    print(f"Room {code} will be closed.")


def players(search: str = "", /, *, storage: Storage | None = None) -> None:
    """List who is connected and the newest players, or find some by name, tag or id."""
    with opened(storage) as database, database.engine.connect() as db:
        connected = operator.connected_players(db) if database.may_be_served() else []
        found = operator.search_players(db, search.strip(), PLAYERS_SHOWN + 1)
    shown = dict.fromkeys(([] if search.strip() else connected) + found[:PLAYERS_SHOWN])
    here = {each.id for each in connected}
    rows = [(each.id, f"#{tag_of(each.id)}", each.name, _marks(each, each.id in here)) for each in shown]
    _print_table(("Id", "Tag", "Name", "Marks"), rows, "No player was found.")
    if len(found) > PLAYERS_SHOWN:
        print(f"There are more than these newest {PLAYERS_SHOWN}: search by name or tag to find the others.")


def rename(player: str, name: str, /, *, storage: Storage | None = None) -> None:
    """Give a player (by id, tag or name) a name that they can't change."""
    before = _change(storage, player, partial(operator.rename, name=clean_name(name)))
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
        operator.set_admission(db, state == "open")
    print("New players are admitted." if state == "open" else "Only known players are admitted.")


def owner(*, revoke: str = "", storage: Storage | None = None) -> None:
    """Print a link that makes whoever opens it an owner of the lobby.

    Args:
        revoke: Take the role from this player (by id, tag or name) instead.
    """
    if revoke:
        print(f"{_edit(storage, revoke, owner=False)} is not an owner any more.")
        return
    with opened(storage) as database, database.writing() as db:
        url = _new_link(db, "owner")
        owners = [tagged(each.name, tag_of(each.id)) for each in operator.owners(db)]
    print(f"Whoever opens this link becomes an owner. It works once, for ten minutes:\n  {url}")
    if owners:
        print(f"The owners are {listed(owners)}.")


def link(player: str, /, *, storage: Storage | None = None) -> None:
    """Print a link that makes a device this player (by id, tag or name)."""
    with opened(storage) as database, database.writing() as db:
        found = _the_player(db, player.strip())
        url = _new_link(db, "device", found.id)
    name = tagged(found.name, tag_of(found.id))
    print(f"Whoever opens this link is {name}. It works once, for ten minutes:\n  {url}")


def organiser(code: str, player: str, /, *, storage: Storage | None = None) -> None:
    """Give a tournament to a player (by id, tag or name)."""
    name = _change(storage, player, lambda db, player: operator.hand_over(db, clean_code(code), player))
    print(f"{name} is the organiser of {clean_code(code)}.")


def forget(player: str, /, *, storage: Storage | None = None) -> None:
    """Delete a player's name, tokens, ratings and record for good (by id, tag or name)."""
    name = _change(storage, player, forgetting.begin)
    with opened(storage) as database:
        has_more = True
        while has_more:
            with database.writing() as db:
                has_more = forgetting.go_on(db)
    print(f"{name} has been forgotten. Older backups still hold their data.")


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


def _new_link(db: sa.Connection, kind: links.Kind, player: str = "") -> str:
    if not (address := operator.get_setting(db, "address")):
        raise Failure("Start the server first, so that the link can have its address.")
    return f"{address}/#{kind}={links.make(db, kind, player)}"


def _edit(storage: Storage | None, who: str, **changes: object) -> str:
    return _change(storage, who, lambda db, player: operator.edit_player(db, player, **changes))


def _change(storage: Storage | None, who: str, change: Callable[[sa.Connection, str], object]) -> str:
    with opened(storage) as database:
        with database.engine.connect() as db:
            player = _the_player(db, who.strip())
        with database.writing() as db:
            change(db, player.id)
    return f"{player.name} #{tag_of(player.id)}"


def _the_player(db: sa.Connection, who: str) -> Player:
    found = operator.exact_players(db, who)
    if len(found) != 1:
        trouble = "More than one player is" if found else "No player is"
        raise Failure(f"{trouble} called “{who}”: find the id with gridhall-server players.")
    return found[0]


def _marks(player: Player, is_connected: bool) -> str:
    marks = {
        "connected": is_connected,
        "bot": player.bot,
        "banned": player.banned,
        "renamed": player.name_fixed,
        "owner": player.owner,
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
