"""Starting and stopping a server."""

import asyncio
import contextlib
import gc
import logging
import signal
import socket
import sys

from websockets.frames import CloseCode

from gridhall_server.clock import GameClock, real_ms
from gridhall_server.failure import Failure
from gridhall_server.hosting.context import Context
from gridhall_server.lobby.lobby import Lobby
from gridhall_server.metrics import Metrics
from gridhall_server.net.accepting import Acceptor, report_unless_reset
from gridhall_server.net.banner import banner
from gridhall_server.net.connection import Connection, Services
from gridhall_server.net.discovery import announce
from gridhall_server.net.host_console import HostConsole, say
from gridhall_server.net.listener import EVERY_INTERFACE, listen, own_url, reachable_at
from gridhall_server.net.proxies import ProxyPolicy
from gridhall_server.net.write_batch import WriteBatch
from gridhall_server.scheduler import Scheduler
from gridhall_server.settings import Limits, Settings
from gridhall_server.sharing import program
from gridhall_server.store.database import Database
from gridhall_server.store.store import Store
from gridhall_server.web.addresses import as_http, is_loopback
from gridhall_server.web.site import Site
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.discovery import network_addresses
from gridhall_shared.sockets import allow_many_sockets, open_files_limit, run_fast

log = logging.getLogger(__name__)

# Together, well inside the five seconds that a stop may take.
SAVE_SECONDS = 2.0
HANDOVER_SECONDS = 1.0
GOODBYE_SECONDS = 0.5
GOODBYE = events.Notice("restarting", "The server is stopping. Games go on when it is back.")


def run(settings: Settings, limits: Limits, database: Database) -> None:
    """Serve until told to stop. Raises a Failure if the server can't start."""
    policy = ProxyPolicy(settings)
    if settings.share:
        _check_can_share(database)
    allow_many_sockets()
    with listen(settings.host, settings.port) as listener:
        database.own()
        database.migrate()
        # The database's threads may keep a tick waiting this long.
        sys.setswitchinterval(0.001)
        run_fast(_serve(listener, settings, limits, database, policy))


def _check_can_share(database: Database) -> None:
    if not database.path:
        raise Failure("--share is for a single server. Each node of a cluster needs its own --public-url.")
    if not program.find():
        raise Failure(f"{program.MISSING} {program.install_command()}")


async def _serve(
    listener: socket.socket, settings: Settings, limits: Limits, database: Database, policy: ProxyPolicy
) -> None:
    stop, port = _listen_for_stop(), listener.getsockname()[1]
    addresses = reachable_at(settings.host, port)
    url = None if database.path else _as_websocket(settings.public_url) or f"ws://{addresses[0]}"
    if settings.in_container:
        addresses = [f"localhost:{port}"]
    clock = GameClock()
    pulse = asyncio.create_task(clock.pulse())
    lobby = _make_lobby(settings, limits, Store(database, real_ms, url), clock)
    services = Services(lobby, policy, Site(lobby, addresses[0]), set(), WriteBatch(lobby.context.scheduler))
    lobby.context.metrics.connections.set_function(lambda: len(services.connections))
    await lobby.heartbeat.beat()
    if not lobby.registry.can_serve:
        raise Failure(f"Can't write to the database {database.name}: {lobby.context.store.trouble_in_full}.")
    lobby.login.public_address.start(as_http(settings.public_url or f"ws://{addresses[0]}"))
    # What has been loaded so far is never freed, so the garbage collector can skip it.
    gc.freeze()
    asyncio.get_running_loop().set_exception_handler(report_unless_reset)
    most = lobby.addresses.fit_into(open_files_limit())
    acceptor = Acceptor(listener, lambda: Connection(services), lambda: len(services.connections), most)
    say(banner(addresses, settings, database.name, on_terminal=sys.stdout.isatty()))
    accepting = asyncio.create_task(acceptor.run())
    tasks = [pulse, accepting, asyncio.create_task(lobby.run())]
    if not (settings.no_discovery or is_loopback(addresses[0])):
        hosts = network_addresses() if settings.host in EVERY_INTERFACE else [listener.getsockname()[0]]
        tasks.append(asyncio.create_task(announce(settings.name, hosts, port)))
    console = HostConsole(
        own_url(settings.host, port), services.site.proof, lobby.login.public_address, lobby.context.store
    )
    sharing = asyncio.create_task(console.sharer.run())
    if settings.share:
        tasks.append(asyncio.create_task(console.sharer.keep_tunnel()))
    if settings.stop_with_stdin:
        console.follow_stdin(stop.set)
    await stop.wait()
    for task in tasks:
        task.cancel()
    # The acceptor lets go of the port before it is closed.
    await asyncio.wait([accepting])
    listener.close()
    await _shut_down(lobby, services)
    # The tunnel goes last, since the goodbyes pass through it.
    sharing.cancel()
    await asyncio.wait([*tasks, sharing], timeout=GOODBYE_SECONDS)


def _make_lobby(settings: Settings, limits: Limits, store: Store, clock: GameClock) -> Lobby:
    metrics = Metrics()
    scheduler = Scheduler(
        limits.max_chore_percent / 100, lambda ms: metrics.lateness.observe(ms / 1000), clock.now
    )
    lobby = Lobby(Context(settings, limits, scheduler, store, metrics))
    metrics.rooms.set_function(lambda: len(lobby.registry.rooms))
    metrics.players.set_function(lambda: len(lobby.registry.online))
    metrics.storage_up.set_function(lambda: lobby.registry.can_serve)
    return lobby


async def _shut_down(lobby: Lobby, services: Services) -> None:
    log.info("Stopping")
    try:
        await asyncio.wait_for(lobby.stop(), SAVE_SECONDS)
        # A cluster's rooms are given up first, so that each player finds theirs on reconnecting.
        await asyncio.wait_for(lobby.context.store.close(), HANDOVER_SECONDS)
    except TimeoutError:
        log.warning("The database did not answer in time, so the last second of Snake may be lost")
    for connection in list(services.connections):
        connection.send(encode(GOODBYE))
        connection.close(CloseCode.SERVICE_RESTART)
    with contextlib.suppress(TimeoutError):
        async with asyncio.timeout(GOODBYE_SECONDS):
            while services.connections:
                await asyncio.sleep(0.01)
    for connection in list(services.connections):
        connection.transport.abort()


def _listen_for_stop() -> asyncio.Event:
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def ask(*_: object) -> None:
        with contextlib.suppress(RuntimeError):
            loop.call_soon_threadsafe(stop.set)

    for number in signal.SIGINT, signal.SIGTERM:
        try:
            loop.add_signal_handler(number, ask)
        except NotImplementedError:
            signal.signal(number, ask)
    return stop


def _as_websocket(url: str) -> str:
    return f"ws{url.removeprefix('http')}" if url.startswith("http") else url
