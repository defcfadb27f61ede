"""Stands in for the cloudflared program, with the flags, metrics pages and last words of its source.

It talks to the stand-in for the service in cloudflare.py.
"""

import argparse
import asyncio
import json
import os
import re
import signal
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

SERVICE = "127.0.0.1", 7844


async def splice(one, other):
    """Join two pairs of a reader and a writer, until either ends."""

    async def copy(reader, writer):
        with suppress(OSError):
            while data := await reader.read(65_536):
                writer.write(data)
        writer.close()

    await asyncio.gather(copy(one[0], other[1]), copy(other[0], one[1]))


def origin_of(flags):
    """The ingress rules of a config file win over --url, and the user's own file is the default."""
    config = Path(flags.config or Path.home() / ".cloudflared/config.yml")
    rule = re.search(r"service: (\S+)", config.read_text()) if flags.config or config.exists() else None
    return urlsplit(rule[1] if rule else flags.url)


async def main(flags):
    origin, state = origin_of(flags), {}
    # The real one goes on for 30 seconds.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)

    async def forward(*edge):
        await splice(edge, await asyncio.open_connection(origin.hostname, origin.port))

    async def metrics(reader, writer):
        page = (await reader.readuntil(b"\r\n\r\n")).split()[1]
        status = 503 if page == b"/ready" and not state["ready"] else 200
        body = {"hostname": state["name"]} if page == b"/quicktunnel" else {"status": status}
        writer.write(f"HTTP/1.1 {status} X\r\n\r\n{json.dumps(body, separators=(',', ':'))}".encode())
        writer.close()

    print("INF Requesting new quick Tunnel on trycloudflare.com...", file=sys.stderr)
    port = (await asyncio.start_server(forward, "127.0.0.1", 0)).sockets[0].getsockname()[1]
    reader, writer = await asyncio.open_connection(*SERVICE)
    writer.write(json.dumps({"port": port, "pid": os.getpid(), "variables": [*os.environ]}).encode() + b"\n")
    state |= json.loads(await reader.readline())
    if "error" in state:
        sys.exit(state["error"])
    print(f"INF |  https://{state['name']}  |\n" + "INF More than a pipe holds\n" * 9000, file=sys.stderr)
    await asyncio.start_server(metrics, *flags.metrics.split(":"))
    async for line in reader:
        state |= json.loads(line)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["tunnel"])
    parser.add_argument("--no-autoupdate", action="store_true", required=True)
    for flag in "--config", "--metrics", "--url":
        parser.add_argument(flag)
    asyncio.run(main(parser.parse_args()))
