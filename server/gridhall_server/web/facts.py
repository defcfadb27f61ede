"""What every page is told of the games, so that the browser client keeps no copy. facts.js reads it."""

from typing import Any, get_args

from msgspec import to_builtins

from gridhall_shared import menus, tournaments
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import GameInfo
from gridhall_shared.text import CHAT_LENGTH, DEFAULT_NAME, NAME_LENGTH

_COPIED = (
    "name",
    "title",
    "uses_colour",
    "defaults",
    "public_options",
    "endings",
    "causes",
    "merits",
    "ranking",
)


def _describe(game: GameInfo) -> dict[str, Any]:
    modes = get_args(menus.Mode)
    return {name: getattr(game, name) for name in _COPIED} | {
        "most_seats": game.seats[-1],
        "strategies": list(game.strategies.items()),
        "boards": list(game.boards),
        "menus": {mode: game.menu(mode) for mode in modes},
        "presets": {mode: game.preset(mode) for mode in modes} | {"phone": game.presets.get("phone", {})},
    }


FACTS: dict[str, Any] = to_builtins(
    {
        "games": [_describe(game) for game in GAMES.values()],
        "default_name": DEFAULT_NAME,
        "name_length": NAME_LENGTH,
        "chat_length": CHAT_LENGTH,
        "seat_colours": SEAT_COLOURS,
        "visibility": menus.VISIBILITY,
        "tournament": {
            "rows": tournaments.ROWS,
            "preset": tournaments.PRESET,
            "formats": tournaments.FORMATS,
            "scoring": tournaments.SCORING,
            "for_bots": tournaments.FOR_BOTS,
            "final": tournaments.FINAL,
            "breaks": tournaments.BREAKS,
            "forfeits_if_ended": tournaments.FORFEITS_IF_ENDED,
        },
    }
)
