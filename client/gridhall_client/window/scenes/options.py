"""The options of each game, as rows of choices. The server checks them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from gridhall_client.window.art import theme
from gridhall_client.window.art.box import Box
from gridhall_client.window.intents import Intent
from gridhall_client.window.ui.widgets import Label, Widget, choices
from gridhall_shared.events import Room

Options = dict[str, Any]
Row = dict[str, Options]


def _row(option: str, values: Mapping[str, object]) -> Row:
    return {label: {option: value} for label, value in values.items()}


SPEEDS = {"Gentle": 3, "Slow": 5, "Normal": 8, "Fast": 12}
ROWS: dict[str, Row] = {
    "Players": _row("seats", {str(seats): seats for seats in range(2, 9)}),
    "Speed": _row("tick_rate", SPEEDS),
    "Board": {
        "Small": {"width": 20, "height": 16},
        "Medium": {"width": 32, "height": 24},
        "Large": {"width": 48, "height": 36},
        "Huge": {"width": 64, "height": 48},
    },
    "Pace": _row("speed_up", {"Speeds up": True, "Steady": False}),
    "Beans": _row("beans", {str(beans): beans for beans in (1, 2, 4, 8, 16)}),
    "Hunger": _row("hunger", {"Off": 0, "200 moves": 200, "100 moves": 100}),
    "Your mark": _row("mark", {"X": "X", "O": "O"}),
    "Host's mark": _row("mark", {"X": "X", "O": "O"}),
    "Who starts": _row("first", {"X": "X", "O": "O", "Coin toss": "random"}),
    "Clock": _row("turn_seconds", {"Off": 0, "10 s": 10, "30 s": 30, "60 s": 60}),
    "Computer": _row("step", {"Moves by itself": False, "Step by step": True}),
    # These are not the game's options, but are chosen in the same way.
    "Difficulty": _row("level", {"Easy": 0, "Normal": 1, "Hard": 2}),
    "Opponents": _row("opponents", {str(count): count for count in range(1, 8)}),
    "Room": _row("public", {"Private": False, "Public": True}),
    "Door": _row("locked", {"Open": False, "Locked": True}),
}
STRATEGIES = {"snake": ("easy", "normal", "hard"), "tictactoe": ("random", "classic", "perfect")}


def option_names(titles: Sequence[str]) -> list[str]:
    """Return the options that some of ROWS choose."""
    return [name for title in titles for name in next(iter(ROWS[title].values()))]


def option_rows(
    boxes: Sequence[Box],
    titles: Sequence[str],
    options: Mapping[str, Any],
    change: Callable[[Options], Sequence[Intent] | None] | None,
) -> Iterator[Widget]:
    """Lay out some of ROWS. Without `change` they can only be read."""
    for box, title in zip(boxes, titles, strict=False):
        name, rest = box.cut_left(104)
        row = ROWS[title]
        chosen = next((part for part in row.values() if all(options.get(k) == part[k] for k in part)), {})
        yield Label(name, title, theme.NOTE)
        yield from choices(rest, title, row, chosen, change)


def summary(room: Room) -> str:
    """Return a room's options in a line."""
    get = room.options.get
    if room.game == "snake":
        parts = [f"{get('width')}×{get('height')}", f"{get('tick_rate')} moves a second"]
        parts += ["speeds up"] * bool(get("speed_up")) + ["hunger"] * bool(get("hunger"))
    else:
        parts = [
            f"The host is {get('mark')}",
            "coin toss" if get("first") == "random" else f"{get('first')} starts",
        ]
        parts += [f"{get('turn_seconds')} seconds a move"] * bool(get("turn_seconds"))
    return " · ".join([*parts, "public" if room.public else "private", *["locked"] * room.locked])
