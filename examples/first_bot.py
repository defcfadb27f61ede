"""A first Snake bot: it stays alive for one more tick, and has no other plan."""

import random

from gridhall_client import Direction, SnakeView


def choose(view: SnakeView) -> Direction:
    """Go anywhere that is safe."""
    return random.choice(view.safe_directions() or ["up"])
