"""A script that runs a command until standard input closes, which it does however the server ends."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import threading

PR_SET_PDEATHSIG = 1


def main(command: list[str]) -> int:
    """Run the command, and return its exit status."""
    try:
        child = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            preexec_fn=_end_with_parent if sys.platform == "linux" else None,
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}")
        return 1
    signal.signal(signal.SIGTERM, lambda *_: child.kill())
    threading.Thread(target=_kill_after_stdin, args=(child,), daemon=True).start()
    return child.wait()


def _end_with_parent() -> None:
    # For when this script is killed too, as by `killall -9 python`.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.Signals["SIGKILL"].value)


def _kill_after_stdin(child: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        os.read(0, 1)
    # Asked politely, cloudflared would keep its players connected for 30 seconds more.
    child.kill()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
