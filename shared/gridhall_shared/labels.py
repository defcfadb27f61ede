"""Labels: names as they are shown, so that no two in one place look alike."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from gridhall_shared.games import GAMES
from gridhall_shared.text import name_key

# The ids of the server's own AIs begin with this.
AI_PREFIX = "ai-"


class Named(Protocol):
    """A part of a message that names a player."""

    player: str
    name: str
    tag: str
    label: str


def tagged(name: str, tag: str) -> str:
    """Return a label that is clear beside any other."""
    return f"{name} #{tag}"


def add_labels(people: Sequence[Named], game: str) -> None:
    """Label people who are shown together. Look-alikes get their tags, and AIs their numbers and levels."""
    names = {each.player: each.name for each in people}
    computers = [player for player in names if player.startswith(AI_PREFIX)]
    levels = GAMES[game].strategies if game in GAMES else {}
    for number, player in enumerate(computers, 1):
        # A stored round has an AI's strategy only in its name.
        strategy = names[player].removeprefix("Computer (").removesuffix(")")
        # Where a label is cut short, the number must stay.
        title = f"CPU {number}" if len(computers) > 1 else "Computer"
        names[player] = f"{title} ({levels.get(strategy, strategy)})"
    looks = Counter(map(name_key, names.values()))
    for number, each in enumerate(people, 1):
        name = names[each.player]
        is_clear = looks[name_key(name)] == 1 or each.player in computers
        # Bots that played without a server have no tags.
        each.label = name if is_clear else tagged(name, each.tag or str(number))
