"""HTTP requests, with the same certificates and proxy as a WebSocket."""

import aiohttp

from gridhall_client.session.address import Address
from gridhall_client.session.net.tls import tls_context
from gridhall_client.session.net.websocket import proxy_for

# On Windows, localhost is ::1 first, and a refusal there takes two seconds. A move can't wait for that.
HEAD_START_SECONDS = 0.01


def http_client(address: Address) -> aiohttp.ClientSession:
    """Return a client for `address` that keeps its connections, and no cookies. Raises ConnectionFailed."""
    connector = aiohttp.TCPConnector(ssl=tls_context(), happy_eyeballs_delay=HEAD_START_SECONDS)
    return aiohttp.ClientSession(
        connector=connector, proxy=proxy_for(address), cookie_jar=aiohttp.DummyCookieJar()
    )
