"""Starts and stops `gridhall-server` as a child process."""

import os
import re
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import IO

import msgspec

from gridhall_shared.sharing import MakeOwner, Order, Status

LOOPBACK_ONLY = ("--host", "127.0.0.1", "--no-discovery")
# Any other variable is meant for a server that the user runs themselves.
_INHERITED = ("GRIDHALL_HOME", "GRIDHALL_NO_DISCOVERY")


class ChildServer:
    """A running server. It watches a pipe from this process, so it stops even if we are killed."""

    def __init__(self, flags: Sequence[str], log: IO[bytes], variables: Mapping[str, str]) -> None:
        kept = {k: v for k, v in os.environ.items() if not k.startswith("GRIDHALL_") or k in _INHERITED}
        self.process = subprocess.Popen(
            # -P keeps a stray random.py in the current folder from being imported.
            [sys.executable, "-P", "-m", "gridhall_server", "--stop-with-stdin", *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env={**kept, "PYTHONUTF8": "1", **variables},
            # Ctrl-C is for the client, which needs the server a moment longer to leave its room.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout

    def read_url(self) -> str | None:
        """Wait until the server accepts players, and return its address, or None if it failed to start."""
        found = re.search(rb"ws://\S+:\d+", self._output.readline())
        return found[0].decode() if found else None

    def tell(self, order: Order | MakeOwner) -> None:
        """Give an order, unless the server has ended."""
        with suppress(OSError, ValueError):
            os.write(self._input.fileno(), msgspec.json.encode(order) + b"\n")

    def wait(self, on_status: Callable[[Status], None] = lambda _: None) -> int:
        """Pass on the server's news of sharing until it ends, and return its exit status."""
        if not self._output.closed:
            with self._output:
                for line in self._output:
                    with suppress(ValueError):
                        on_status(msgspec.json.decode(line, type=Status))
        return self.process.wait()

    def stop(self, seconds: float) -> bool:
        """Have the server shut down, and return whether it did in time. Otherwise it is killed."""
        self._input.close()
        try:
            self.process.wait(seconds)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
            return False
        return True
