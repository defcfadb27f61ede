"""What a server's web pages tell in their headers. Asking takes no seat and needs no identity."""

import asyncio
from contextlib import suppress

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.errors import ConnectionFailed

TIMEOUT_SECONDS = 4


def address_for_others(server: Address) -> Address | None:
    """Return where others reach a server that we reach on loopback, if they can. It blocks."""
    with suppress(BadAddress):
        return parse_address(asyncio.run(_header(server, server.page, "Gridhall-Address")) or "")
    return None


def is_open(invite: Address) -> bool:
    """Whether the room of an invite link can be entered, as far as its server tells. It blocks."""
    ways_in = asyncio.run(_header(invite, invite.invite(invite.code or ""), "Gridhall-Ways-In"))
    return ways_in not in (None, "none")


def needs_no_name(invite: Address) -> bool:
    """Whether the page of an invite link asks for no name, as where names are generated. It blocks."""
    return asyncio.run(_header(invite, invite.invite(invite.code or ""), "Gridhall-Asks-Name")) == "no"


async def _header(server: Address, url: str, name: str) -> str | None:
    # Imported here, so that a menu can be drawn before these have loaded.
    from aiohttp import ClientError

    from gridhall_client.session.net.http import http_client

    with suppress(OSError, ClientError, ValueError, ConnectionFailed):
        async with (
            asyncio.timeout(TIMEOUT_SECONDS),
            http_client(server) as client,
            client.head(url) as answer,
        ):
            return answer.headers.get(name)
    return None
