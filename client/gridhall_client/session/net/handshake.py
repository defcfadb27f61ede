"""Saying `hello`, and what to make of the answer."""

import asyncio

from gridhall_client.session.address import Address
from gridhall_client.session.errors import ConnectionFailed, FinalFailure
from gridhall_client.session.net.diagnose import not_gridhall
from gridhall_client.session.net.transport import Transport
from gridhall_shared import events, requests
from gridhall_shared.codec import encode

FINAL_CODES = ("replaced", "banned", "bad_password", "bad_secret", "unsupported_protocol")
_Answer = events.Welcome | events.Moved | events.Error


async def say_hello(
    transport: Transport, hello: requests.Hello, address: Address, deadline: float
) -> events.Welcome | events.Moved:
    """Say `hello`, and return the answer by `deadline`, on the loop's clock. Raises ConnectionFailed."""
    if (data := encoded(hello)) is None:
        raise FinalFailure("The password is too long, or is not valid text.", "bad_password")
    transport.send(data)
    try:
        async with asyncio.timeout_at(deadline):
            while not isinstance(answer := await transport.receive(), _Answer):
                pass
    except TimeoutError:
        raise ConnectionFailed(not_gridhall(address)) from None
    except ConnectionFailed:
        raise ConnectionFailed(f"{address} hung up. It is restarting, or is not a Gridhall server.") from None
    if isinstance(answer, events.Error):
        raise refusal(answer)
    if isinstance(answer, events.Welcome) and answer.protocol != requests.PROTOCOL:
        raise refusal(events.Error("unsupported_protocol", f"It speaks protocol {answer.protocol}."))
    if isinstance(answer, events.Welcome) and not answer.release:
        link = address.invite(address.code) if address.code else address.page
        advice = f"Ask its host to upgrade it. Until then, you can play there in a browser: {link}"
        raise ConnectionFailed(f"The server runs an older Gridhall. {advice}", "unsupported_protocol")
    return answer


def refusal(error: events.Error) -> ConnectionFailed:
    """Return the failure for an error that ends a connection."""
    message = error.message
    if error.code == "unsupported_protocol":
        message = f"The server runs another version of Gridhall: update the older one. {message}"
    return (FinalFailure if error.code in FINAL_CODES else ConnectionFailed)(message, error.code)


def encoded(request: requests.Request) -> bytes | None:
    """Return the request's bytes, or None if it can't be sent: a large one would cost the connection."""
    try:
        data = encode(request)
    except UnicodeError:
        return None
    return data if len(data) <= requests.MAX_REQUEST_BYTES else None
