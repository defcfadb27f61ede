"""The listening socket, and the addresses at which it is reached."""

import errno
import socket

from gridhall_server.failure import Failure
from gridhall_shared.discovery import network_addresses

BACKLOG = 2048
EVERY_INTERFACE = ("", "0.0.0.0", "::")


def listen(host: str, port: int) -> socket.socket:
    """Open the port. With no host, one socket takes IPv4 and IPv6, so that both get the same port."""
    both = host in ("", "::") and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except (OSError, UnicodeError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise Failure(
                f"Port {port} is in use: stop what is using it, or choose another --port."
            ) from None
        if code == errno.EACCES:
            raise Failure(f"You may not listen on port {port}: choose a --port above 1023.") from None
        raise Failure(f"Can't listen on “{host}”: --host must be one of this machine's addresses.") from None


def reachable_at(host: str, port: int) -> list[str]:
    """Return where a server that listens there is reached, as `host:port`, the likeliest first."""
    hosts = (network_addresses() or ["127.0.0.1"]) if host in EVERY_INTERFACE else [host]
    return [f"[{each}]:{port}" if ":" in each else f"{each}:{port}" for each in hosts]


def own_url(host: str, port: int) -> str:
    """Return where this machine reaches a server that listens there."""
    return f"http://{reachable_at('127.0.0.1' if host in EVERY_INTERFACE else host, port)[0]}"
