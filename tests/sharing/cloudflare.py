"""Stands in for Cloudflare's quick tunnels, and for a home router's DNS. Only for a network namespace."""

import asyncio
import base64
import hashlib
import json
import math
import socket
import ssl
import subprocess
import sys
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import trustme
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.sharing import cloudflared

DOMAIN = "trycloudflare.test"
OFFLINE = (
    'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": dial tcp: no such host'
)
TOO_MANY = "failed to unmarshal quick Tunnel: invalid character 'e' looking for beginning of value"


class Cloudflare(asyncio.DatagramProtocol):
    """A new name exists after `name_delay` seconds. One that is asked for sooner stays unknown.

    New tunnels end with `error` if that is set, and connect only if `connects`.
    `routes` has the port on 127.0.0.1 that each name leads to.
    """

    def __init__(self, folder, name_delay):
        self.name_delay, self.error, self.connects = name_delay, None, True
        self.tunnels, self.routes, self.unknown = [], {}, set()
        self.program = folder / "bin/cloudflared"
        self.program.parent.mkdir()
        self.ca_file = folder / "ca.pem"
        authority = trustme.CA()
        authority.cert_pem.write_to_path(self.ca_file)
        certificate = authority.issue_cert(f"*.{DOMAIN}")
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(self.tls)
        key = x509.load_pem_x509_certificate(certificate.cert_chain_pems[0].bytes()).public_key()
        digest = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
        self.chromium_flags = [
            f"--ignore-certificate-errors-spki-list={base64.b64encode(digest).decode()}",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *.test, EXCLUDE 127.0.0.1",
        ]
        self._exists_at = {}

    def install(self):
        self.program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I "{cloudflared.__file__}" "$@"\n')
        self.program.chmod(0o755)

    def route(self, name, port):
        """Let a name lead to a port at once, as another service's would."""
        self.routes[name], self._exists_at[name] = port, 0
        return f"https://{name}"

    def set_ready(self, tunnel, ready):
        self.routes[tunnel.name] = tunnel.port if ready else None
        tunnel.writer.write(json.dumps({"name": tunnel.name, "ready": ready}).encode() + b"\n")

    async def register(self, reader, writer):
        name = f"showing-packet-futures-streaming{len(self.tunnels)}.{DOMAIN}"
        tunnel = SimpleNamespace(name=name, writer=writer, ended=asyncio.Event())
        vars(tunnel).update(json.loads(await reader.readline()))
        self.tunnels.append(tunnel)
        self._exists_at[name] = time.monotonic() + self.name_delay
        if self.error:
            writer.write(json.dumps({"error": self.error}).encode() + b"\n")
        else:
            self.set_ready(tunnel, self.connects)
        with suppress(OSError):
            await reader.read()
        self.routes.pop(name, None)
        tunnel.ended.set()
        writer.close()

    async def edge(self, reader, writer):
        with suppress(OSError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            name = head.lower().partition(b"\r\nhost: ")[2].partition(b"\r\n")[0].decode()
            if port := self.routes.get(name):
                inward = await asyncio.open_connection("127.0.0.1", port)
                inward[1].write(
                    head[:-2] + b"X-Forwarded-For: 198.51.100.7\r\nX-Forwarded-Proto: https\r\n\r\n"
                )
                await cloudflared.splice((reader, writer), inward)
            else:
                writer.write(b"HTTP/1.1 530 X\r\nContent-Length: 16\r\n\r\nerror code: 1033")
        writer.close()

    def connection_made(self, transport):
        self._dns = transport

    def datagram_received(self, query, asker):
        labels, at = [], 12
        while length := query[at]:
            labels.append(query[at + 1 : at + 1 + length].decode().lower())
            at += 1 + length
        name, question = ".".join(labels), query[12 : at + 5]
        if time.monotonic() < self._exists_at.get(name, math.inf):
            self.unknown.add(name)
        is_found = name not in self.unknown
        has_record = is_found and question[-4:-2] == b"\0\1"
        header = query[:2] + bytes([0x81, 0x80 if is_found else 0x83, 0, 1, 0, has_record, 0, 0, 0, 0])
        record = b"\xc0\x0c\0\1\0\1\0\0\0\1\0\4\x7f\0\0\1" if has_record else b""
        self._dns.sendto(header + question + record, asker)


@asynccontextmanager
async def cloudflare(folder, name_delay):
    """Run the service. Its program, once installed, is in `folder/bin`."""
    assert {"near", "far"} <= {name for _, name in socket.if_nameindex()}, "Use run_isolated."
    (resolver := Path(folder, "resolv.conf")).write_text("nameserver 127.0.0.1\n")
    subprocess.run(["mount", "--bind", resolver, "/etc/resolv.conf"], check=True)
    service = Cloudflare(folder, name_delay)
    servers = [
        await asyncio.start_server(service.register, *cloudflared.SERVICE),
        await asyncio.start_server(service.edge, "127.0.0.1", 443, ssl=service.tls),
        (await asyncio.get_running_loop().create_datagram_endpoint(lambda: service, ("127.0.0.1", 53)))[0],
    ]
    try:
        yield service
    finally:
        for server in servers:
            server.close()
