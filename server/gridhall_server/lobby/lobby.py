"""One server's lobby: which handler answers which request, and what is done at intervals."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from gridhall_server.hosting.client import Client
from gridhall_server.hosting.context import Context
from gridhall_server.hosting.directory import ClusterDirectory, Directory
from gridhall_server.hosting.registry import Registry
from gridhall_server.limits import Addresses
from gridhall_server.lobby import (
    chat,
    devices,
    in_room,
    in_tournament,
    organising,
    owners,
    queries,
    tournament_records,
)
from gridhall_server.lobby.dispatch import Dispatcher, Handler
from gridhall_server.lobby.heartbeat import Heartbeat
from gridhall_server.lobby.joining import Joining
from gridhall_server.lobby.login import Login
from gridhall_server.lobby.matchmaking import Matchmaking, Regroup
from gridhall_server.lobby.operator_changes import OperatorChanges
from gridhall_server.lobby.play_now import PlayNow
from gridhall_server.lobby.replays import Replays
from gridhall_server.lobby.room_list import RoomList
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean_code

log = logging.getLogger(__name__)

MAY_BEGIN_A_ROUND = (
    requests.Create
    | requests.Join
    | requests.Quick
    | requests.PlayNow
    | requests.CreateTournament
    | requests.Again
    | requests.Start
    | requests.AddAi
    | requests.Configure
    | requests.Wait
    | requests.TakeBreak
)


class Lobby:
    """Call `heartbeat.beat` once to load the rooms, then keep `run` going."""

    def __init__(self, context: Context) -> None:
        self.context = context
        directory = ClusterDirectory(context.store) if context.store.is_node else Directory()
        self.registry = registry = Registry(context, directory)
        self.addresses = Addresses(context.limits, context.scheduler)
        self._room_list = RoomList(registry)
        self.login = Login(registry)
        changes = OperatorChanges(registry)
        self.heartbeat = Heartbeat(registry, self.login, changes)
        joining = Joining(registry, on_entered=self._room_list.unfollow)
        self._matchmaking = Matchmaking(registry, joining)
        replays = Replays(context)
        handlers: dict[Any, Handler] = {
            requests.Hello: self.login.hello,
            requests.Profile: self.login.profile,
            requests.Ping: lambda client, _: client.tell(events.Pong()),
            requests.List: self._room_list.answer,
            requests.Create: joining.create,
            requests.Join: joining.join,
            requests.Watch: joining.watch,
            requests.Quick: self._matchmaking.quick,
            requests.PlayNow: PlayNow(registry, joining).answer,
            Regroup: self._matchmaking.regroup,
            requests.RoomRequest: in_room.request,
            requests.AddAi: partial(in_room.add_ai, registry),
            requests.Kick: _by_place(in_room.kick, in_tournament.kick),
            requests.HandOver: partial(organising.hand_over, registry, changes),
            requests.Wait: partial(in_room.wait, registry),
            requests.StepOut: in_room.request,
            requests.Leave: _by_place(partial(in_room.leave, registry), in_tournament.leave),
            requests.CreateTournament: joining.create_tournament,
            requests.StartTournament: in_tournament.start,
            requests.EndTournament: in_tournament.end,
            requests.ConfigureTournament: in_tournament.configure,
            requests.Rename: partial(organising.rename, registry),
            requests.Tournaments: partial(organising.list_own, registry),
            requests.LinkDevice: partial(devices.link, context),
            requests.SignOutOthers: partial(devices.sign_out_others, context),
            requests.Forget: partial(devices.forget, context, changes),
            requests.Claim: partial(devices.claim, context),
            requests.Ban | requests.Unban | requests.Close | requests.Admission: partial(
                owners.answer, context
            ),
            requests.Overview: partial(owners.show_overview, context),
            requests.TakeBreak: in_tournament.take_break,
            requests.Wall: in_tournament.follow_wall,
            requests.TournamentQuery: partial(tournament_records.answer, registry),
            requests.Chat: partial(chat.say, context),
            requests.Mute: partial(chat.mute, context),
            requests.Query: partial(queries.answer, context),
            requests.Replay: replays.answer,
            requests.Review: replays.review,
        }
        self.dispatcher = Dispatcher(handlers, on_gone=self._forget)
        self.dispatcher.check_first(MAY_BEGIN_A_ROUND, self._check_storage)

    async def run(self) -> None:
        """Run the periodic tasks for ever, each by itself, so that none can delay the heartbeat."""
        await asyncio.gather(*(_repeat(task, seconds) for task, seconds in self.periodic_tasks().items()))

    def periodic_tasks(self) -> dict[Callable[[], Awaitable[None]], float]:
        """Return what is to be done regularly, with the seconds between."""
        return {
            self.heartbeat.beat: 0.5,
            self._refresh_lists: 0.5,
            self._pair_up: 2,
            self._clean_up: 60,
        }

    async def stop(self) -> None:
        """Let no more time pass and take no more requests, and save every room as it is."""
        self.dispatcher.stopped = True
        self.context.scheduler.stop()
        await self.registry.commits.drain()

    async def _refresh_lists(self) -> None:
        if self.registry.can_serve:
            await self._room_list.refresh()
            await self._matchmaking.make_offers()

    async def _pair_up(self) -> None:
        for client, request in self._matchmaking.stranded():
            self.dispatcher.receive(client, request)
        await self._matchmaking.gather_on_one_node()

    async def _clean_up(self) -> None:
        self.addresses.sweep(self.context.now())
        self.registry.dormant.sweep()
        await self.heartbeat.prune()

    def _check_storage(self, client: Client, request: requests.Request) -> None:
        # A tournament's games count as its own, and it waits by itself when they can't be stored.
        is_entry = (
            isinstance(request, requests.Join) and clean_code(request.code) in self.registry.tournaments
        )
        if not (is_entry or client.tournament):
            client.address.stored_bytes.check(client.user)

    def _forget(self, client: Client) -> None:
        self._room_list.unfollow(client)
        self.login.forget(client)


def _by_place(for_room: Handler, for_tournament: Handler) -> Handler:
    return lambda client, request: (for_tournament if client.tournament else for_room)(client, request)


async def _repeat(task: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        try:
            await task()
        except Refusal as refusal:
            log.warning("A periodic task was cut short: %s", refusal)
        except Exception:
            log.exception("A periodic task failed")
        await asyncio.sleep(seconds)
