"""The window during play, on a real X screen and a real socket.

    python -m tests.bench.window_play [--seconds 30]

Frames: a stand-in server, in a process of its own, streams 8 snakes of 480 cells on 64×64 at 20 ticks
a second to a 1280×720 window. A frame is one pass of the loop that draws, through to the flip.
Then it streams a free-for-all of 32 snakes, played by the real rules, at its usual 8 ticks a second.
Keys: from SDL's event queue until that server has read the turn.
Turns: the real server behind a proxy with a 100 ms round trip; from the key to the first frame flipped
with the snake's new heading.
"""

import argparse
import asyncio
import contextlib
import itertools
import multiprocessing
import os
import random
import statistics
import threading
import time
from functools import partial

from gridhall_client.window.loop import Loop, clock  # isort: skip

import pygame
from websockets.asyncio.server import serve as listen
from websockets.exceptions import ConnectionClosed

from gridhall_client import testing
from gridhall_client.session.address import Address
from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.app import App
from gridhall_client.window.devices.display import open_display
from gridhall_client.window.intents import Connect
from gridhall_shared import events, requests
from gridhall_shared.codec import encode
from gridhall_shared.games.snake import PATH_STEPS, STEPS, SnakeBody, SnakeState
from tests.client.window import messages
from tests.client.window.desktop import Desktop
from tests.support.proxy import Proxy

LENGTH, TICK_MS = 480, 50
ROUND_TRIP_MS = 100
# A closed path through every cell of a band of 64×8, with a bend at least every seventh cell.
TOUR = [(x, y if x % 2 == 0 else 8 - y) for x in range(64) for y in range(1, 8)] + [
    (x, 0) for x in range(63, -1, -1)
]
LETTERS = {step: letter for letter, step in PATH_STEPS.items()}
HEADINGS = {step: direction for direction, step in STEPS.items()}


def crowd(tick):
    snakes = []
    for seat in range(8):
        cells = [TOUR[(tick + 61 * seat - index) % len(TOUR)] for index in range(LENGTH)]
        steps = [(x2 - x1, y2 - y1) for (x1, y1), (x2, y2) in itertools.pairwise(cells)]
        head, heading = (cells[0][0], cells[0][1] + 8 * seat), HEADINGS[-steps[0][0], -steps[0][1]]
        snakes.append(SnakeBody(head, heading, "".join(map(LETTERS.get, steps)), True, tick))
    return messages.snapshot(SnakeState(tick, TICK_MS, 64, 64, [], snakes), seq=tick)


async def long_snakes(pipe):
    await stream(pipe, messages.room("snake", messages.players(8)), crowd, TICK_MS)


async def free_for_all(seconds, pipe):
    # After twenty seconds, when the snakes have grown.
    states = messages.free_for_all(32, 160 + round(8 * (seconds + 5)))[160:]
    frames = [messages.snapshot(state, seq=state.tick) for state in states]
    await stream(pipe, messages.completed(messages.open_room()), frames.__getitem__, states[0].tick_ms)


async def stream(pipe, room, snapshot_at, tick_ms):
    """Be a server that shows a round, and report when each turn arrives."""

    async def show(socket):
        began = time.monotonic()
        for tick in itertools.count():
            frame = encode(snapshot_at(tick))
            await asyncio.sleep(began + tick * tick_ms / 1000 - time.monotonic())
            await socket.send(frame, text=True)

    async def talk(socket):
        await socket.recv()
        for event in (events.Welcome(1, "p0", "Otter", "t", None, release="bench"), room):
            await socket.send(encode(event), text=True)
        showing = asyncio.create_task(show(socket))
        with contextlib.suppress(ConnectionClosed):
            async for message in socket:
                if '"turn"' in message:
                    pipe.send(clock())
                elif '"leave"' in message:
                    await socket.send(encode(events.Left()), text=True)
        showing.cancel()

    async with listen(talk, "127.0.0.1", 0, compression=None) as server:
        pipe.send(server.sockets[0].getsockname()[1])
        await asyncio.to_thread(pipe.recv)


async def distant(pipe):
    """Run the real server, far away."""
    async with testing.serve() as server:
        port = int(server.url.rpartition(":")[2])
        async with Proxy(port, delay=ROUND_TRIP_MS / 2000) as proxy:
            pipe.send(proxy.port)
            await asyncio.to_thread(pipe.recv)


def host(server, pipe):
    asyncio.run(server(pipe))


class Watched(App):
    drawn = 0
    cpu_began = 0.0

    def draw(self, surface, **how):
        self.drawn += 1
        return super().draw(surface, **how)


def play(server, request, seconds, keys, on_frame):
    """Run the window against a server while a thread presses keys. Returns presses and arrivals."""
    pipe, far_end = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=host, args=(server, far_end))
    process.start()
    app = Watched(Settings(), clock())
    app.perform([Connect(Address("127.0.0.1", pipe.recv()), request)])
    loop, presses = Loop(app), []
    while app.view.model.phase != "playing":
        loop.wait()
        loop.step()
    typist = threading.Thread(target=press_keys, args=(keys, clock() + seconds * 1000, presses))
    typist.start()
    while typist.is_alive():
        loop.wait()
        before, began, app.cpu_began = app.drawn, clock(), time.thread_time()
        loop.step()
        if app.drawn > before:
            on_frame(app, began, clock())
    app.close()
    arrivals = [pipe.recv() for _ in iter(pipe.poll, False)]
    pipe.send("stop")
    process.join()
    return presses, arrivals


def press_keys(keys, until, presses):
    chance = random.Random(1)
    for key in itertools.cycle(keys):
        time.sleep(chance.uniform(0.3, 0.425))
        if clock() > until:
            return
        presses.append(clock())
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key, scancode=0, mod=0))


def report(name, times):
    ranked = sorted(times)
    p99 = ranked[int(0.99 * len(ranked))]
    figures = f"median {statistics.median(ranked):.1f}, p99 {p99:.1f}, worst {ranked[-1]:.1f} ms"
    print(f"{name}: {figures} in {len(ranked)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30)
    seconds = parser.parse_args().seconds
    with Desktop() as desktop:
        os.environ.update(desktop.environment)
        open_display(Settings())
        frames, work = [], []

        def time_frame(app, began, flipped):
            frames.append(flipped - began)
            work.append(1000 * (time.thread_time() - app.cpu_began))

        presses, arrivals = play(long_snakes, None, seconds, [pygame.K_UP], time_frame)
        report(f"frame, at {len(frames) / seconds:.0f} a second", frames)
        report("frame, CPU time alone", work)
        report("key to wire", [b - a for a, b in zip(presses, arrivals, strict=True)])

        frames, work = [], []
        play(partial(free_for_all, seconds), None, seconds, [pygame.K_UP], time_frame)
        report(f"free-for-all frame, at {len(frames) / seconds:.0f} a second", frames)
        report("free-for-all frame, CPU time alone", work)

        shown = [("right", 0)]

        def notice_turn(app, _, flipped):
            snake = app.view.model.snapshot.state.snakes[0]
            assert snake.alive, "The snake died, so the turns can't be matched with their keys."
            if snake.heading != shown[-1][0]:
                shown.append((snake.heading, flipped))

        options = {
            "seats": 1,
            "width": 64,
            "height": 64,
            "speed_up": False,
            "beans": 1,
            "seed": 1,
            "countdown": 1,
        }
        circle = [pygame.K_DOWN, pygame.K_LEFT, pygame.K_UP, pygame.K_RIGHT]
        presses, _ = play(distant, requests.Create("snake", options), seconds, circle, notice_turn)
        delays = [at - pressed for pressed, (_, at) in zip(presses, shown[1:], strict=True)]
        report("key to turn on screen", delays)
        pygame.quit()


if __name__ == "__main__":
    main()
