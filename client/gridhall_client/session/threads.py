"""Blocking calls that must not delay the end of the process."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")


def in_daemon_thread(function: Callable[[], T]) -> Future[T]:
    """Like an executor's `submit`, except that the process doesn't wait for the call before it exits."""
    result: Future[T] = Future()

    def run() -> None:
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(function())
            except Exception as error:
                result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return result
