"""From a host's name to a TCP connection, within a deadline."""

import asyncio
import socket
from contextlib import suppress

from aiohappyeyeballs import AddrInfoType, start_connection

from gridhall_client.session.address import Address
from gridhall_client.session.threads import in_daemon_thread

# RFC 8305: how long one of a host's addresses is tried alone before the next one joins in.
HEAD_START_SECONDS = 0.25


async def open_socket(address: Address, deadline: float) -> socket.socket:
    """Connect by `deadline`, on the loop's clock. Raises OSError; a slow lookup is an unknown host."""
    try:
        async with asyncio.timeout_at(deadline):
            candidates = await _look_up(address)
    except TimeoutError:
        raise socket.gaierror(socket.EAI_AGAIN, "The lookup timed out") from None
    async with asyncio.timeout_at(deadline):
        return await start_connection(candidates, happy_eyeballs_delay=HEAD_START_SECONDS)


async def _look_up(address: Address) -> list[AddrInfoType]:
    with suppress(socket.gaierror):
        return _candidates(address, socket.AI_NUMERICHOST)
    return await asyncio.wrap_future(in_daemon_thread(lambda: _candidates(address)))


def _candidates(address: Address, flags: int = 0) -> list[AddrInfoType]:
    # asyncio switches Nagle's delay off only if the protocol is named.
    kind = socket.AF_UNSPEC, socket.SOCK_STREAM, socket.IPPROTO_TCP
    hosts = address.host, *address.fallbacks
    return [found for host in hosts for found in socket.getaddrinfo(host, address.port, *kind, flags=flags)]
