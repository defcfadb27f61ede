"""Opening a WebSocket to an address, and saying in plain words why that failed."""

import asyncio
import errno
import functools
import logging
import os
import socket
import ssl
from urllib.parse import urljoin

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidMessage, InvalidProxy, InvalidStatus, ProxyError, WebSocketException
from websockets.http11 import Response
from websockets.proxy import get_proxy
from websockets.uri import parse_uri

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.failure import ConnectionFailed
from gridhall_client.session.reach import reach
from gridhall_shared.text import clean

MAX_EVENT_BYTES = 8 * 2**20
_UNREACHABLE = (errno.EHOSTUNREACH, errno.ENETUNREACH, errno.EHOSTDOWN, errno.EACCES, errno.EPERM)

# websockets logs a peer's own words, which must never reach a terminal uncleaned.
_SILENT = logging.Logger("gridhall.websockets", logging.CRITICAL + 1)


class _Connect(connect):
    """Follows no redirect, since `hello` would carry the token and password to wherever it led."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc


async def dial(address: Address, deadline: float) -> ClientConnection:
    """Open a WebSocket by `deadline`, on the loop's clock. Raises ConnectionFailed."""
    context = _trust(os.environ.get("GRIDHALL_CA_FILE") or None) if address.secure else None
    proxy = direct = None
    try:
        proxy = None if address.is_local else get_proxy(parse_uri(address.url))
        direct = None if proxy else await reach(address, deadline)
        async with asyncio.timeout_at(deadline):
            return await _Connect(
                address.url,
                sock=direct,
                ssl=context,
                proxy=proxy,
                compression=None,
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


@functools.cache
def _trust(ca_file: str | None) -> ssl.SSLContext:
    """Return a context that trusts what the system trusts, and a private authority too."""
    context = ssl.create_default_context()
    if ca_file:
        try:
            context.load_verify_locations(ca_file)
        except OSError as error:
            cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
            raise ConnectionFailed(f"The certificate file {clean(ca_file)} can't be used: {cause}.") from None
    return context


def diagnose(error: Exception, address: Address, *, reached: bool = False) -> str:
    """Say what is likely wrong. `reached` means that something accepted the connection."""
    match error:
        case socket.gaierror():
            return f"The host {address.host} is unknown. Check the spelling, and that you are online."
        case ssl.SSLCertVerificationError():
            cause = clean(error.verify_message).rstrip(".")
            return (
                f"The certificate of {address.host} is not trusted: {cause}. "
                "If the server has a private authority, name its file with --ca-file or GRIDHALL_CA_FILE."
            )
        case ssl.SSLError() | ConnectionResetError() if address.secure:
            return f"{address} made no secure connection. If it has no certificate, use http:// instead."
        case ProxyError() | InvalidProxy() | ImportError():
            return (
                f"This computer's proxy did not let the connection through ({clean(str(error), 80)}). "
                f"Check the proxy settings, or add {address.host} to NO_PROXY."
            )
        case InvalidStatus():
            return _diagnose_answer(error.response, address)
        case OSError() if not reached:
            return _diagnose_silence(error, address)
        case InvalidMessage() if not address.secure:
            return f"{not_gridhall(address)} If it has a certificate, begin the address with https://."
    return not_gridhall(address)


def not_gridhall(address: Address) -> str:
    """Return the diagnosis for a port that is open, but not ours."""
    return (
        f"Something is listening at {address}, but it does not answer as a Gridhall server. Check the port."
    )


def _diagnose_silence(error: OSError, address: Address) -> str:
    if address.is_loopback or not (isinstance(error, TimeoutError) or error.errno in _UNREACHABLE):
        return f"Nothing is listening on port {address.port} of {address.host}. Is the server running there?"
    if address.is_local:
        return (
            f"{address.host} does not answer. It is a private address, which works only on the host's own "
            f"network. If you are on that network, a firewall may be blocking port {address.port}."
        )
    return (
        f"{address.host} does not answer. You may be offline, or a firewall or router may be blocking port "
        f"{address.port}."
    )


def _diagnose_answer(response: Response, address: Address) -> str:
    status = response.status_code
    if 300 <= status < 400 and (locations := response.headers.get_all("Location")):
        try:
            target = str(parse_address(urljoin(address.url, locations[0])))
        except (BadAddress, ValueError):
            return not_gridhall(address)
        return f"{address} redirects to {target}. If you trust that address, connect to it instead."
    if status in (429, 503):
        return f"The server at {address} is full or restarting (HTTP {status}). Try again in a moment."
    if status in (502, 504):
        return f"The proxy at {address} can't reach the server behind it (HTTP {status})."
    if status in (401, 403, 407):
        return f"{address} does not let this computer in (HTTP {status})."
    if status == 400 and not address.secure and b"HTTPS" in response.body:
        return f"{address} expects a secure connection: begin the address with https://."
    if status in (400, 426) or (status == 200 and b"gridhall" in response.body.lower()):
        return f"A proxy on the way to {address} does not pass WebSocket connections on (HTTP {status})."
    return f"{address} is a web server, but not a Gridhall server (HTTP {status}). Check the port and path."
