"""Real nodes on one PostgreSQL, with or without Caddy in front."""

import asyncio
import contextlib

from gridhall_client.testing import serve
from tests.support.postgres import free_port
from tests.support.web import caddy

NODE = "handle_path /node{number}/* {{\nreverse_proxy {address}\n}}\n"
SITE = """http://127.0.0.1:{port} {{
bind 127.0.0.1
{nodes}handle {{
reverse_proxy {addresses} {{
lb_policy least_conn
lb_try_duration 2s
health_uri /healthz
health_interval 1s
health_timeout 1s
}}
}}
}}
"""


@contextlib.asynccontextmanager
async def cluster(database, *flags, size=3, behind_caddy=False):
    """Start the nodes together, and give the address that players use and the nodes."""
    port = free_port()
    front = f"ws://127.0.0.1:{port}"
    async with contextlib.AsyncExitStack() as stack:

        def start(number):
            public = ["--public-url", f"{front}/node{number}/"] if behind_caddy else []
            return stack.enter_async_context(serve(*flags, *public, database=database))

        nodes = await asyncio.gather(*map(start, range(size)))
        if behind_caddy:
            addresses = [node.url.removeprefix("ws://") for node in nodes]
            routes = "".join(NODE.format(number=n, address=address) for n, address in enumerate(addresses))
            await stack.enter_async_context(
                caddy(SITE.format(port=port, nodes=routes, addresses=" ".join(addresses)))
            )
        yield front if behind_caddy else nodes[0].url, nodes
