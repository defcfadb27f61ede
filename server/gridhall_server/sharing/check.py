"""Whether an address leads to this very server, and if not, why."""

import secrets
import socket
import ssl
from http import HTTPStatus
from http.client import HTTPException
from urllib.parse import urlsplit

from websockets.utils import generate_key

from gridhall_server.failure import Failure
from gridhall_server.sharing.fetch import fetch
from gridhall_server.web.proof import PAGE, PREFIX, Proof

_UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
_HAIRPIN = "If it is a forwarded port, type its number too. Some routers forward only for callers outside."


async def check(address: str, proof: Proof) -> None:
    """Raise a Failure unless both a page and a websocket get through from `address` to this server."""
    question = secrets.token_hex(16)
    try:
        status, body = await fetch(f"{address}/{question}/{PAGE}")
        if (text := body.decode(errors="replace").strip()) != proof.answer(question):
            raise Failure(f"{address} {_wrong_answer(status, text)}")
        upgrade = await fetch(f"{address}/", _UPGRADE | {"Sec-WebSocket-Key": generate_key()})
    except (OSError, HTTPException, ValueError) as error:
        raise Failure(_no_answer(address, error)) from None
    if upgrade.status != HTTPStatus.SWITCHING_PROTOCOLS:
        raise Failure(f"{address} leads here, but lets no websocket through, and the game needs one.")


def _wrong_answer(status: int, text: str) -> str:
    if text.startswith(PREFIX):
        return "leads to another Gridhall server, not to this one."
    if 300 <= status < 400:
        return "sends its visitors on to another address. Give that one, which may begin with https://."
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return f"refuses visitors, or wants them to sign in (HTTP {status})."
    if status >= HTTPStatus.TOO_MANY_REQUESTS:
        return f"answers, but does not get through to this server (HTTP {status})."
    return f"leads to something else, not to this server (HTTP {status})."


def _no_answer(address: str, error: Exception) -> str:
    match error:
        case socket.gaierror():
            return f"The name {urlsplit(address).hostname} can't be found."
        case ssl.SSLCertVerificationError():
            return f"The certificate of {address} is not trusted, so browsers would refuse it."
        case ssl.SSLError():
            return f"{address} does not speak HTTPS. Try it with http://."
        case TimeoutError():
            return f"{address} did not answer in time. {_HAIRPIN}"
        case HTTPException() | ConnectionResetError():
            return f"{address} leads to something that is no web server."
        case OSError():
            return f"Nothing answers at {address}. {_HAIRPIN}"
    return f"{address} is not an address."
