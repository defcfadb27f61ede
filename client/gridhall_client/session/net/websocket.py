"""Opening a WebSocket to an address, directly or through a proxy."""

import asyncio
import logging
import ssl

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ProxyError, WebSocketException
from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.session.net.diagnose import diagnose
from gridhall_client.session.net.tcp import open_socket
from gridhall_client.session.net.tls import tls_context

# It also bounds what a compressed message may inflate to.
MAX_EVENT_BYTES = 8 * 2**20

# websockets logs a peer's own words, which must never reach a terminal uncleaned.
_SILENT = logging.Logger("gridhall.websockets", logging.CRITICAL + 1)


class _Connect(connect):
    """Follows no redirect, since `hello` would carry the token and password to wherever it led."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


def proxy_for(address: Address) -> str | None:
    """Return the proxy that this computer's settings name for an address. A local one never has any."""
    return None if address.is_local else get_proxy(parse_uri(address.url))


async def open_websocket(address: Address, deadline: float) -> ClientConnection:
    """Open a WebSocket by `deadline`, on the loop's clock. Raises ConnectionFailed."""
    context = tls_context() if address.secure else None
    proxy = direct = None
    try:
        proxy = proxy_for(address)
        direct = None if proxy else await open_socket(address, deadline)
        async with asyncio.timeout_at(deadline):
            return await _Connect(
                address.url,
                sock=direct,
                ssl=context,
                proxy=proxy,
                compression="deflate",
                open_timeout=None,
                ping_interval=None,
                max_size=MAX_EVENT_BYTES,
                logger=_SILENT,
            )
    # A SOCKS proxy raises ImportError without its optional package, and a malformed one ValueError.
    except (OSError, EOFError, WebSocketException, ImportError, ValueError) as error:
        by_proxy = proxy and isinstance(error, OSError) and not isinstance(error, ssl.SSLError)
        cause = ProxyError(str(error) or "no answer") if by_proxy else error
        raise ConnectionFailed(diagnose(cause, address, reached=direct is not None)) from error
