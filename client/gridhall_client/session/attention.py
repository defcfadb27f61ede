"""When to call a player who is not looking: a game has begun, or their turn has come."""

from collections.abc import Iterator

from gridhall_client.session.model import Model

# Somebody who has pressed nothing for this long may be looking elsewhere.
IDLE_MS = 5000


class Attention:
    """`call` is what the player has been called for, until they act or it is no longer so."""

    def __init__(self, now: float) -> None:
        self.call = ""
        self._acted_at = now
        self._reasons: list[str] = []

    def acted(self, now: float) -> None:
        """Take note of the player's input."""
        self.call, self._acted_at = "", now

    def follow(self, model: Model, now: float, *, is_hidden: bool = False) -> bool:
        """Look at the model after an update, and return whether to call the player now."""
        before, self._reasons = self._reasons, list(_reasons(model))
        new = [each for each in self._reasons if each not in before]
        if new and (is_hidden or now - self._acted_at >= IDLE_MS):
            self.call = new[0]
            return True
        if self.call not in self._reasons:
            self.call = ""
        return False


def _reasons(model: Model) -> Iterator[str]:
    """Yield the reasons to look, the most urgent first. The computer waits, so it gives none."""
    room, snapshot = model.room, model.snapshot
    if room is None or room.seat is None:
        return
    if room.offer:
        yield "An opponent is waiting"
    if room.starts_ms is not None:
        yield "The round begins soon"
    if snapshot and not snapshot.outcome and sum(not each.ai for each in room.players) > 1:
        if getattr(snapshot.state, "turn", None) == room.seat:
            yield "Your turn"
        yield "Your game has begun"
