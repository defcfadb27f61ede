"""Blocking calls that must not delay the end of the process."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_daemon_thread(function: Callable[[], T]) -> asyncio.Future[T]:
    """Like `asyncio.to_thread`, except that the process doesn't wait for the call before it exits."""
    result: Future[T] = Future()
    threading.Thread(target=complete, args=(result, function), daemon=True).start()
    return asyncio.wrap_future(result)


def complete(result: Future[T], function: Callable[[], T]) -> None:
    """Give `result` what the function returns or raises. If it was cancelled, the call is not made."""
    if result.set_running_or_notify_cancel():
        try:
            result.set_result(function())
        except Exception as error:
            result.set_exception(error)
