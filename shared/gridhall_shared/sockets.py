"""What a process with thousands of connections needs of its system."""

import asyncio
import contextlib
import sys
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")


def run_fast(work: Coroutine[Any, Any, T]) -> T:
    """Run a coroutine to its end, on uvloop where there is one."""
    if sys.platform == "win32":
        import ctypes

        # Otherwise every timer is rounded up to 15.6 ms.
        ctypes.windll.winmm.timeBeginPeriod(1)
        return asyncio.run(work)
    import uvloop

    return uvloop.run(work)


def allow_many_sockets() -> None:
    """Raise the limit on open files as far as it goes. The usual 1,024 is a small lobby."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS reports no hard limit, but refuses more than its own.
        for wanted in (hard, 10_240):
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return


def open_files_limit() -> int | None:
    """Return how many files and sockets this process may have open, if the system limits that."""
    if sys.platform != "win32":
        import resource

        if (soft := resource.getrlimit(resource.RLIMIT_NOFILE)[0]) != resource.RLIM_INFINITY:
            return soft
    return None
