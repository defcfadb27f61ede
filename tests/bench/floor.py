"""The floor: a server that only writes ready frames to bare sockets, on Gridhall's event loop."""

import asyncio

import uvloop

SLOTS = 100
FRAME = b"\x81\x7e" + (440).to_bytes(2) + b'{"type":"snapshot"}'.ljust(440)
slots = [[] for _ in range(SLOTS)]


class Bare(asyncio.Protocol):
    count = 0

    def connection_made(self, transport):
        self.transport = transport

    def data_received(self, data):
        if data.startswith(b"GET"):
            self.transport.write(b"HTTP/1.1 101 Switching Protocols\r\n\r\n")
            slots[Bare.count // 4 % SLOTS].append(self.transport)
            Bare.count += 1


async def main():
    loop = asyncio.get_running_loop()
    server = await loop.create_server(Bare, "127.0.0.1", 0)
    print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}", flush=True)
    began = loop.time()
    for millisecond in range(600_000):
        await asyncio.sleep(began + millisecond / 1000 - loop.time())
        for transport in slots[millisecond % SLOTS]:
            if not transport.is_closing():
                transport.write(FRAME)


if __name__ == "__main__":
    uvloop.run(main())
