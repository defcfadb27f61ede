"""The one way to change a room or a tournament: in order, and saved before anybody is told."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from typing import Literal, NamedTuple

from gridhall_server.hosting.context import Context
from gridhall_server.hosting.directory import EMPTY_ENTRY
from gridhall_server.hosting.group_commit import GroupCommit
from gridhall_server.hosting.listener import Listener
from gridhall_server.scheduler import Job
from gridhall_server.store.checkpoints import Save
from gridhall_server.store.directory import DirectoryEntry
from gridhall_server.store.store import Unavailable
from gridhall_server.work_budget import LATER_WORK_MS
from gridhall_shared.errors import Refusal

# open: a change may begin.
# busy: one is being made or shown.
# waiting: it waits for the next commit.
# committing: it is in the commit that is under way.
# suspended: the database is lost. What was not committed is void, and must be loaded again.
_Gate = Literal["open", "busy", "waiting", "committing", "suspended"]
# It gets the time. If it raises a Refusal, it must have changed nothing.
Action = Callable[[int], object]


class Host(NamedTuple):
    """What a runner needs of its server. `on_commit` gets its new entry, or None when it closes."""

    context: Context
    commits: GroupCommit
    on_commit: Callable[["Runner", DirectoryEntry | None], None]


class _Change(NamedTuple):
    action: Action
    asker: Listener | None
    prepare: Callable[[], Awaitable[None]] | None
    then: Callable[[], None] | None
    result: asyncio.Future[None]

    def end(self, error: BaseException | None) -> None:
        if self.result.done():
            return
        if error:
            self.result.set_exception(error)
            # The server's own changes have nobody waiting, and asyncio would log that.
            self.result.exception()
        else:
            self.result.set_result(None)


@contextlib.contextmanager
def charged_to(payer: Listener | None) -> Iterator[None]:
    """Count work against an address, less the `LATER_WORK_MS` that every request is charged."""
    began = time.perf_counter()
    yield
    if payer and (extra_ms := (time.perf_counter() - began) * 1000 - LATER_WORK_MS) > 0:
        payer.address.work.charge(extra_ms)


class Runner(Job):
    """Makes one change at a time, so what it runs needs no lock and is never half saved."""

    __slots__ = (
        "_current", "_gate", "_host", "_is_entry_stale", "_next_entry", "_payer", "_preparing", "_queue",
        "code", "entry", "has_moved",
    )  # fmt: skip

    def __init__(self, code: str, host: Host) -> None:
        super().__init__()
        self.code = code
        # Whether it was given up to another node.
        self.has_moved = False
        # As last committed.
        self.entry = EMPTY_ENTRY
        # As in the latest commit, which may be under way. None means closed.
        self._next_entry: DirectoryEntry | None = EMPTY_ENTRY
        self._host = host
        self._gate: _Gate = "open"
        self._queue: deque[_Change] = deque()
        self._current: _Change | None = None
        # Whose address is charged for showing the change that is under way, once it is saved.
        self._payer: Listener | None = None
        self._preparing: asyncio.Future[None] | None = None
        # Whether the database's directory may differ from `entry`.
        self._is_entry_stale = True

    def submit(
        self,
        action: Action,
        asker: Listener | None = None,
        *,
        prepare: Callable[[], Awaitable[None]] | None = None,
        then: Callable[[], None] | None = None,
    ) -> asyncio.Future[None]:
        """Call `action` after all earlier changes, save what it did, show it, and call `then`.

        `prepare` is awaited just before `action`, and nothing changes meanwhile. The result comes last, or a
        Refusal. It need not be awaited. Making and showing it are charged to the `asker`'s address.
        """
        change = _Change(action, asker, prepare, then, asyncio.get_running_loop().create_future())
        if self._gate == "suspended" or not self._host.commits.holds_lease():
            change.end(Unavailable())
        elif self._gate != "open":
            self._queue.append(change)
        else:
            self._begin(change)
            self._drain_queue()
        return change.result

    async def catch_up(self) -> None:
        """Wait until the changes so far have been shown, or are void."""
        with contextlib.suppress(Refusal):
            await self.submit(lambda now: None)

    def listeners(self) -> list[Listener]:
        """Return everybody who is connected."""
        raise NotImplementedError

    def attach(self, listener: Listener) -> None:
        """Connect somebody to the place that they have here."""
        raise NotImplementedError

    def take_save(self) -> Save:
        """Return what is to be committed, as of now."""
        save = self._make_save()
        if self._gate == "waiting":
            self._gate = "committing"
            self._next_entry = self._make_entry()
            if self._next_entry != self.entry or self._is_entry_stale:
                save.entry, self._is_entry_stale = self._next_entry, False
        return save

    def saved(self) -> None:
        """Show any change that waited for the commit, and go on."""
        if self._host.commits.holds_lease() and self._gate == "committing":
            self._gate = "busy"
            with charged_to(self._payer):
                if self._next_entry is not self.entry:
                    self._host.on_commit(self, self._next_entry)
                self._show_saved()
                self._end_change()
        self._drain_queue()

    def suspend(self) -> None:
        """Refuse the changes that have not been committed, and all others until a restart."""
        for change in self._changes():
            change.end(Unavailable())
        self._queue.clear()
        self._gate, self._current, self._preparing = "suspended", None, None
        self._host.context.scheduler.wake_at(self, None)

    def resume(self) -> None:
        """Go on from what was loaded, once those who are connected have been attached."""
        self._gate = "open"
        self._drain_queue()

    def close(self) -> None:
        """Stop for good, and send everybody away."""
        raise NotImplementedError

    def _restart(self) -> None:
        self._gate, self._next_entry, self._is_entry_stale = "busy", EMPTY_ENTRY, True

    def _perform(self, action: Action, now: int) -> None:
        """Call the action, and then `_save_first` unless what it did may be shown unsaved."""
        raise NotImplementedError

    def _make_save(self) -> Save:
        raise NotImplementedError

    def _make_entry(self) -> DirectoryEntry | None:
        raise NotImplementedError

    def _show_saved(self) -> None:
        raise NotImplementedError

    def _do_own_work(self) -> None:
        """Do what goes before the next change, and set any timer."""

    def _is_saved(self) -> bool:
        return self._gate in ("open", "busy")

    def _changes(self) -> list[_Change]:
        return [self._current, *self._queue] if self._current else list(self._queue)

    def _save_first(self) -> None:
        self._gate = "waiting"
        self._host.commits.save_now(self)

    def _drain_queue(self) -> None:
        while self._gate == "open":
            self._do_own_work()
            if not (self._queue and self._gate == "open"):
                return
            self._begin(self._queue.popleft())

    def _begin(self, change: _Change) -> None:
        self._gate, self._current, self._payer = "busy", change, change.asker
        if not self._next_entry:
            # A crowd of watchers is sent away in spare time, and may ask for something until then.
            self._end_change(Refusal("no_such_room", "That room has closed."))
        elif change.prepare:
            self._is_entry_stale = True
            self._preparing = asyncio.ensure_future(change.prepare())
            self._preparing.add_done_callback(self._after_preparing)
        else:
            self._make_change(change)

    def _after_preparing(self, preparing: asyncio.Future[None]) -> None:
        error = Unavailable() if preparing.cancelled() else preparing.exception()
        if preparing is not self._preparing or not self._host.commits.holds_lease():
            return
        if self._current and not error:
            self._make_change(self._current)
        else:
            self._end_change(error)
        self._drain_queue()

    def _make_change(self, change: _Change) -> None:
        # If a handler makes a slow change at once, its socket counts it too. That errs on the safe side.
        with charged_to(change.asker):
            try:
                self._perform(change.action, self._host.context.scheduler.clock())
            except Exception as error:
                self._end_change(error)
            else:
                if self._gate == "busy":
                    self._end_change()

    def _end_change(self, error: BaseException | None = None) -> None:
        change, self._current, self._payer = self._current, None, None
        try:
            if change:
                change.end(error)
                if change.then and not error:
                    change.then()
        finally:
            if self._gate == "busy":
                self._gate = "open"
