"""Announcing the server on the local network."""

import asyncio
import logging
import secrets
import socket

from gridhall_shared.discovery import SERVICE_TYPE
from gridhall_shared.text import clean

log = logging.getLogger(__name__)

# A DNS label holds 63 bytes, and zeroconf may add a number to tell two servers apart.
NAME_BYTES = 56


async def announce(name: str, addresses: list[str], port: int) -> None:
    """Be listed in join screens until cancelled. A failure is only logged: play works without it."""
    try:
        from zeroconf import ServiceInfo
        from zeroconf.asyncio import AsyncZeroconf

        title = clean(name or f"Gridhall on {socket.gethostname().partition('.')[0]}").replace(".", " ")
        label = title.encode()[:NAME_BYTES].decode(errors="ignore")
        host = f"gridhall-{secrets.token_hex(4)}.local."
        info = ServiceInfo(
            SERVICE_TYPE, f"{label}.{SERVICE_TYPE}", port, parsed_addresses=addresses, server=host
        )
        async with AsyncZeroconf() as zeroconf:
            await zeroconf.async_register_service(info, allow_name_change=True)
            await asyncio.Event().wait()
    except Exception as error:
        log.warning(
            "The server is not announced on the local network, so players type its address: %r", error
        )
