"""Colours as people type them: CSS names and hex."""

import difflib
import re

import webcolors

from gridhall_shared.text import clean

# By seat, for players who chose none.
# After the eighth, each is the light colour that lies furthest from all before it, and from a bean's red.
SEAT_COLOURS = (
    "#4ade80", "#60a5fa", "#fbbf24", "#f472b6", "#a78bfa", "#22d3ee", "#fb923c", "#e2e8f0",
    "#dd00ff", "#779966", "#ccff00", "#bbaaaa", "#ffaaff", "#66ffdd", "#11aa00", "#ff0077",
    "#bb7777", "#00ff00", "#ddee99", "#aabb00", "#ffbbaa", "#ff66ff", "#00aabb", "#cc55cc",
    "#bb8800", "#aabbff", "#ff00cc", "#8888bb", "#aacc99", "#00bb88", "#22cc00", "#77ff88",
)  # fmt: skip


class UnknownColour(ValueError):
    """The text names no colour. `suggestion` is the nearest name, if any is near."""

    def __init__(self, text: str, suggestion: str | None) -> None:
        advice = f"Did you mean {suggestion}?" if suggestion else "Try a name like teal, or #ff8800."
        super().__init__(f"“{clean(text, 30)}” is not a colour. {advice}")
        self.suggestion = suggestion


def parse_colour(text: str) -> str:
    """Return `#rrggbb` for a name or hex code, ignoring case, spaces and dashes. Raises UnknownColour."""
    word = re.sub(r"[\s_-]", "", text).lower()
    names = webcolors.names()
    if word in names:
        return str(webcolors.name_to_hex(word))
    if re.fullmatch("#[0-9a-f]{3}|#?[0-9a-f]{6}", word):
        return str(webcolors.normalize_hex("#" + word.removeprefix("#")))
    near = difflib.get_close_matches(word[:30], names, n=1, cutoff=0.7)
    raise UnknownColour(text, near[0] if near else None)
