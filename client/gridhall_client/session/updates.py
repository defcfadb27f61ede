"""What a session tells its consumer, and the bounded queue that holds it meanwhile."""

import threading
from collections import Counter, deque
from dataclasses import dataclass
from typing import Literal

from gridhall_shared import events, requests

TRY_AGAIN = ("rate_limited", "unavailable")
LinkState = Literal["connecting", "online", "stalled", "reconnecting", "failed"]


@dataclass(frozen=True)
class LinkStatus:
    """The link changed. Only `online` is live. `failed` is final, and only a BackgroundSession reports it.

    `message` says why in a sentence. `code` is the server's error code, if it refused us.
    """

    state: LinkState
    message: str = ""
    code: str | None = None


@dataclass(frozen=True)
class RoundTrip:
    """A fresh measurement of the time to the server and back."""

    ms: float


@dataclass(frozen=True)
class Succeeded:
    """A request has worked. Whatever it caused comes before this, or follows a new `welcome`."""

    request: requests.Request


class Refused(events.Error, tag="error", kw_only=True):
    """The error that answers `request`. A plain `Error` answers a real-time move, or nothing."""

    request: requests.Request


def refuses(error: events.Error, kind: type) -> bool:
    """Return whether an error answers a request of this kind."""
    return isinstance(error, Refused) and isinstance(error.request, kind)


Update = events.Event | LinkStatus | RoundTrip | Succeeded

THIN_AFTER = 256
MAX_OPEN_REQUESTS = 256
# A hard limit, for a reader that has missed thousands of rounds.
MOST_KEPT = 10_000
_KEPT_OF_A_KIND: dict[type, int] = {
    events.Chat: 100,
    events.Error: 20,
    Refused: MAX_OPEN_REQUESTS,
    Succeeded: MAX_OPEN_REQUESTS,
    events.Replay: 20,
    events.Renamed: 100,
    events.Removed: 100,
}
_CONTEXT = (events.Welcome, events.Tournament, events.Room, events.Left)


class Backlog:
    """Updates that nobody has read yet, safe across threads.

    A reader that keeps up gets everything. Once `THIN_AFTER` pile up, those that later ones supersede
    are dropped. The end of each round is kept, with its room.
    """

    def __init__(self) -> None:
        self._updates: deque[Update] = deque()
        self._limit = THIN_AFTER
        self._lock = threading.Lock()

    def put(self, update: Update) -> bool:
        """Add an update, and return whether it is the only one waiting."""
        with self._lock:
            self._updates.append(update)
            alone = len(self._updates) == 1
            if len(self._updates) > self._limit:
                self._updates = _thinned(self._updates)
                self._limit = 2 * len(self._updates) + THIN_AFTER
            return alone

    def take(self) -> Update | None:
        """Remove and return the oldest update, if there is one."""
        with self._lock:
            return self._updates.popleft() if self._updates else None

    def take_all(self) -> list[Update]:
        """Remove and return every update, oldest first."""
        with self._lock:
            updates = list(self._updates)
            self._updates.clear()
            return updates


def _thinned(updates: deque[Update]) -> deque[Update]:
    kept: deque[Update] = deque()
    later: Counter[type] = Counter()
    for update in reversed(updates):
        kind = type(update)
        later[kind] += 1
        is_over = isinstance(update, events.Snapshot) and update.phase == "over"
        if not is_over and later[kind] > _KEPT_OF_A_KIND.get(kind, 1):
            continue
        kept.appendleft(update)
        if len(kept) == MOST_KEPT:
            break
        if kind is events.Snapshot:
            # A snapshot means nothing without the room before it.
            for context in _CONTEXT:
                later[context] = 0
    return kept
