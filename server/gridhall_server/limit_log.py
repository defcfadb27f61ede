"""Logging who has reached which limit, without letting them fill the log."""

import logging
from collections.abc import Callable

log = logging.getLogger(__name__)

PERIOD_MS = 3_600_000
# In one period: the lines in all, and those for one limit and one address.
MAX_LINES = 200
MAX_NAMES = 3


class LimitLog:
    """Says each thing once an hour."""

    def __init__(self, clock: Callable[[], int]) -> None:
        self._clock = clock
        self._since = clock()
        self._said: dict[tuple[str, str], set[str]] = {}
        self._lines = 0

    def report(self, address: str, limit: str, who: str) -> None:
        """Log that somebody has reached a limit. Any name in `who` must be quoted with `repr`."""
        if (now := self._clock()) - self._since >= PERIOD_MS:
            self._since, self._said, self._lines = now, {}, 0
        said = self._said.get((address, limit), set())
        if self._lines >= MAX_LINES or who in said or len(said) >= MAX_NAMES:
            return
        self._said[address, limit] = said | {who}
        self._lines += 1
        log.warning("Limit reached: %s, by %s at %s", limit, who, address)
        if self._lines == MAX_LINES:
            log.warning("No more limits are logged for up to an hour")
