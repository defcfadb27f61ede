"""Rows of choices, and the requests and words that follow from them."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Intent
from gridhall_client.window.ui.widgets import Label, Widget, choices
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import GameInfo
from gridhall_shared.menus import Mode, Options, Row, without_defaults

Change = Callable[[Options], Sequence[Intent] | None]

MIN_GAP = 6


def option_rows(
    box: Box, rows: Sequence[Row], options: Options, change: Change | None, gap: float = 14
) -> Iterator[Widget]:
    """Lay out rows to fit the box, with `options` marked. Without `change` they can only be read."""
    rows = [row for row in rows if row.applies(options)]
    step = min(46 + gap, (box.h + MIN_GAP) / max(1, len(rows)))
    height = min(46, step - MIN_GAP)
    for line, row in zip(box.stack(*[height] * len(rows), gap=step - height), rows, strict=True):
        name, rest = line.cut_left(104)
        labels = dict(row.choices)
        yield Label(name, row.title, theme.NOTE)
        yield from choices(rest, row.title, labels, labels.get(row.chosen(options), {}), change)


def create_request(game: GameInfo, mode: Mode, chosen: Options) -> requests.Create:
    """Return the request for a room, from what was chosen in a menu."""
    options = without_defaults(chosen)
    level, opponents = options.pop("level", None), options.pop("opponents", 1)
    ai = None if level is None else [list(game.strategies)[level]] * opponents
    public = options.pop("public", False)
    return requests.Create(game.name, options, ai, public, ready=mode == "room")


def room_rows(room: events.Room) -> Iterator[Row]:
    """Yield the rows of an open room, as they are from our seat and for the next round."""
    for row in GAMES[room.game].menu("change"):
        seen = replace(row, title=row.watcher_title) if room.seat is None and row.watcher_title else row
        if row.swapped_by and (getattr(room, row.swapped_by) or 0) % 2:
            (first, first_values), (second, second_values), *rest = row.choices
            seen = replace(seen, choices=[(first, second_values), (second, first_values), *rest])
        yield seen


def summary(room: events.Room) -> list[str]:
    """Return a few words on each of a room's main options."""
    options = GAMES[room.game].defaults | room.options
    return [
        row.summary.format_map(options | {"choice": row.chosen(options)})
        for row in room_rows(room)
        if row.summary and row.applies(options) and options[next(iter(row.choices[0][1]))]
    ]
