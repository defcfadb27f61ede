"""Plain HTTP, raw sockets, Caddy and nginx, for tests against a server of their own."""

import asyncio
import contextlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

UPGRADE = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Key": "AAECAwQFBgcICQoLDA0ODw==",
    "Sec-WebSocket-Version": "13",
}
NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")


class Answer(NamedTuple):
    status: int
    head: str
    body: str


def request_bytes(url, path="/", method="GET", headers=None):
    headers = {"Host": urlsplit(url).netloc} | (headers or {})
    return "".join(
        [f"{method} {path} HTTP/1.1\r\n", *(f"{k}: {v}\r\n" for k, v in headers.items()), "\r\n"]
    ).encode()


@contextlib.asynccontextmanager
async def raw_socket(url):
    reader, writer = await asyncio.open_connection(urlsplit(url).hostname, urlsplit(url).port)
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


async def fetch(url, path="/", method="GET", headers=None):
    async with raw_socket(url) as (reader, writer):
        writer.write(request_bytes(url, path, method, headers))
        head = (await reader.readuntil(b"\r\n\r\n")).decode()
        status = int(head.split()[1])
        return Answer(status, head, "" if status == 101 else (await reader.read()).decode())


async def metric(url, name):
    """Return a line's value in /metrics, or 0 if there is no such line yet."""
    lines = (await fetch(url, "/metrics")).body.splitlines()
    return next((float(line.split()[-1]) for line in lines if line.startswith(f"{name} ")), 0)


async def until_health(url, status, seconds=15):
    async with asyncio.timeout(seconds):
        while (await fetch(url, "/healthz")).status != status:
            pass


def client_frame(payload, first_byte=0x81):
    """Return a frame as a client sends it. Its mask is zero, which leaves the payload as it is."""
    size = len(payload)
    length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
    return bytes([first_byte]) + length + bytes(4) + payload


@contextlib.asynccontextmanager
async def caddy(caddyfile):
    """Run Caddy, with no admin port and no certificates of its own, until the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Caddyfile").write_text("{\nadmin off\nauto_https off\n}\n" + caddyfile)
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), folder)
        process = await asyncio.create_subprocess_exec(
            "caddy", "run", cwd=folder, env=os.environ | homes, stderr=asyncio.subprocess.PIPE
        )
        try:
            log = b""
            while b"serving initial configuration" not in log:
                log += (line := await process.stderr.readline())
                assert line, log
            draining = asyncio.create_task(process.stderr.read())
            yield
            draining.cancel()
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.wait()


@contextlib.asynccontextmanager
async def nginx(server_block):
    """Run nginx with one server, and all its files in a folder of its own, until the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        Path(folder, "nginx.conf").write_text(
            "daemon off; pid pid; error_log stderr notice; events {}"
            f"http {{ access_log off; proxy_max_temp_file_size 0; {paths} server {{ {server_block} }} }}"
        )
        process = await asyncio.create_subprocess_exec(
            NGINX, "-p", folder, "-c", "nginx.conf", "-e", "stderr", stderr=asyncio.subprocess.PIPE
        )
        try:
            log = b""
            while b"start worker process" not in log:
                log += (line := await process.stderr.readline())
                assert line, log
            yield
        finally:
            with contextlib.suppress(ProcessLookupError):
                process.terminate()
            await process.communicate()
