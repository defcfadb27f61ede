"""Plays rounds with a driver: it finds a seat, answers the newest snapshot and asks for rematches."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.errors import BotError, Crash
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import RoundInfo, View, state_of
from gridhall_client.bots.match.losses import Losses
from gridhall_client.bots.match.report import MatchReport
from gridhall_client.session.pending import DISCONNECTED
from gridhall_client.session.session import Session
from gridhall_client.session.updates import TRY_AGAIN, Refused, Update
from gridhall_shared import events, requests
from gridhall_shared.game_types import GameName
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import Move, MoveRequest, State

RETRY_SECONDS = 0.5
BREAK_AFTER_SECONDS = 1.0


@dataclass(frozen=True)
class Plan:
    """What to play. Without a `game` it is the first room's.

    `rounds` is 0 for no end, and by default one round, or a whole tournament.
    `pace` gives the least seconds that a move should take, and `rest` is awaited after each round.
    """

    game: GameName | None
    entry: requests.Create | requests.Join | requests.Quick
    rounds: int | None = None
    seed: object = None
    pace: Callable[[events.Room, State], float] = lambda room, state: 0
    rest: Callable[[], Awaitable[None]] = lambda: asyncio.sleep(0)


class Runner:
    """One bot on one session. One task reads the server while another waits for the driver."""

    def __init__(
        self, session: Session, driver: Driver, plan: Plan, report: MatchReport, losses: Losses
    ) -> None:
        self._session = session
        self._driver = driver
        self._plan = plan
        self._report = report
        self._losses = losses
        self._has_failed = False
        self._room: events.Room | None = None
        self._snapshot: events.Snapshot | None = None
        self._has_snapshot = asyncio.Event()
        self._timer: asyncio.TimerHandle | None = None
        self._thinking: asyncio.Task[None] | None = None
        self._failure: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._leaving = False
        self._finished_round = 0
        self._played = 0
        self._game = plan.game
        self._info: RoundInfo | None = None
        self._tournament: events.Tournament | None = None
        self.is_stopping = False

    def stop_after_round(self) -> bool:
        """Stop after the round in play, if it counts. Returns False if there is none, or if asked twice."""
        is_playing = self._snapshot is not None and self._snapshot.phase != "over"
        if self.is_stopping or not (
            self._room and (self._room.rated or self._room.tournament) and is_playing
        ):
            return False
        self.is_stopping = True
        self._report.say("Finishing this round first, since it counts. Press Ctrl-C again to give it up.")
        return True

    async def run(self) -> None:
        """Play the plan's rounds. Raises BotError or ConnectionFailed."""
        welcome = await self._session.connect()
        entry = self._plan.entry
        if (place := welcome.tournament or welcome.room) is None:
            self._session.send(entry)
        elif not (isinstance(entry, requests.Join) and entry.code == place):
            self._leave()  # The seat is from a run that was killed.
        reader = asyncio.create_task(self._read())
        try:
            done, _ = await asyncio.wait([reader, self._failure], return_when=asyncio.FIRST_COMPLETED)
            for each in done:
                each.result()
        finally:
            reader.cancel()
            self._forget_room()

    async def _read(self) -> None:
        async for update in self._session:
            if isinstance(update, events.Snapshot):
                await self._see(update)
            else:
                self._handle(update)
            if self._is_done():
                return

    def _is_done(self) -> bool:
        if self._tournament and self._tournament.phase == "over":
            return True
        rounds = (0 if self._tournament else 1) if self._plan.rounds is None else self._plan.rounds
        return self._played == rounds > 0 or (self.is_stopping and self._thinking is None)

    def _handle(self, update: Update) -> None:
        match update:
            case events.Room() if not self._leaving:
                self._sit(update)
            case events.Tournament() if not self._leaving:
                self._check_game(update)
                self._report.tournament(self._tournament, update)
                self._tournament = update
            case events.Left():
                self._find_another_room(update.reason)
            case events.Error() if update.code in TRY_AGAIN:
                self._report.say(update.message)
                asyncio.get_running_loop().call_later(RETRY_SECONDS, self._retry, update)
            case Refused(request=requests.TakeBreak(on=False)) if update.code == DISCONNECTED:
                asyncio.get_running_loop().call_later(RETRY_SECONDS, self._retry, update)
            case Refused(request=requests.Leave()):
                self._find_another_room(None)
            case Refused() if update.request == self._plan.entry:
                raise BotError(update.message)
            case _:
                self._report.note(update)

    def _check_game(self, place: events.Room | events.Tournament) -> None:
        self._game = self._game or place.game
        if place.game != self._game:
            kind = type(place).__name__
            raise BotError(
                f"{kind} {place.code} plays {GAMES[place.game].title}, not {GAMES[self._game].title}."
            )

    def _sit(self, room: events.Room) -> None:
        self._check_game(room)
        if self._room is None or self._room.code != room.code:
            # Quick match may move a waiting bot to another room, which counts its own rounds.
            self._forget_room()
            # A round that was over when the bot sat down is not one of its own.
            self._finished_round = -1 if room.phase == "over" else 0
            self._report.seated(room)
        self._room = room
        # Open seats need not fill, so a room that the bot has made begins once it has a rival.
        is_ours = isinstance(self._plan.entry, requests.Create) and "start" in room.can
        if is_ours and room.open_seats and room.phase == "waiting" and len(room.players) > 1:
            self._session.send(requests.Start())
        # A room with `ready` waits for this before every round, and asks anew when its options change.
        is_ready = any(player.again for player in room.players if player.seat == room.seat)
        if room.ready and room.seat is not None and room.phase in ("waiting", "over") and not is_ready:
            self._ask_again_in(0 if room.phase == "waiting" else RETRY_SECONDS)

    def _find_another_room(self, reason: str | None) -> None:
        if reason == "kicked":
            raise BotError(
                "The organiser removed the bot."
                if self._tournament
                else "The host put the bot out of the room."
            )
        if not self._leaving:
            if isinstance(self._plan.entry, requests.Join):
                raise BotError("The room has closed." if reason == "closed" else "The bot lost its seat.")
            self._report.say("The seat is gone, so the bot takes another.")
        self._leaving = False
        self._forget_room()
        self._session.send(self._plan.entry)

    async def _see(self, snapshot: events.Snapshot) -> None:
        if (room := self._room) is None or room.seat is None:
            return
        self._snapshot = snapshot
        if snapshot.phase != "over":
            # With open seats, the names change during a round.
            if self._thinking is None or room.open_seats:
                self._info = RoundInfo.of(room, snapshot)
            self._finished_round = max(self._finished_round, 0)
            if self._thinking is None:
                self._has_failed = False
                self._losses.begin()
                self._thinking = asyncio.create_task(self._think(room, room.seat, snapshot))
            self._losses.add(snapshot)
            self._has_snapshot.set()
            return
        self._stop_thinking()
        if 0 <= self._finished_round < snapshot.round:
            self._played += 1
            await self._end_round(room, room.seat, snapshot)
            await self._plan.rest()
        self._finished_round = snapshot.round
        if self._is_done():
            return
        if room.quick:
            # Queue again, so that whoever has waited longest is the next opponent.
            self._leave()
        elif not room.tournament:
            self._ask_again()

    async def _end_round(self, room: events.Room, seat: int, snapshot: events.Snapshot) -> None:
        result = self._report.round_over(snapshot, seat)
        with self._on_a_break_if_slow():
            try:
                await self._driver.end(self._view(room, seat, snapshot))
            except Crash as crash:
                await self._recover(crash)
        self._losses.add(snapshot)
        # A failure has been saved with a command of its own.
        if result == "lost" and not self._has_failed:
            self._report.advise(await asyncio.to_thread(self._losses.save_round, room, seat))
        self._losses.begin()

    @contextmanager
    def _on_a_break_if_slow(self) -> Iterator[None]:
        """Take a break from a tournament, which would pair a busy bot for one lost game after another."""
        is_on_break = False

        def take_break() -> None:
            nonlocal is_on_break
            if is_on_break := self._tournament is not None:
                self._session.send(requests.TakeBreak(on=True))

        timer = asyncio.get_running_loop().call_later(BREAK_AFTER_SECONDS, take_break)
        try:
            yield
        finally:
            timer.cancel()
        if is_on_break:
            self._session.send(requests.TakeBreak(on=False))

    async def _recover(self, crash: Crash) -> None:
        """Report a failure, and have the bot ready before its next round can begin."""
        self._has_failed = True
        self._report.failed(self._losses.save_crash(crash))
        # If it no longer loads, its next round says so.
        with suppress(Crash):
            await self._driver.load()

    def _ask_again(self) -> None:
        if self._room and self._room.seat is not None and self._thinking is None:
            self._session.send(requests.Again())

    def _view(self, room: events.Room, seat: int, snapshot: events.Snapshot) -> View:
        info = (
            self._info if self._info and self._info.number == snapshot.round else RoundInfo.of(room, snapshot)
        )
        return ADAPTERS[room.game].view(snapshot.state, seat, info, snapshot.outcome)

    async def _think(self, room: events.Room, seat: int, snapshot: events.Snapshot) -> None:
        """Play one round. A bot that fails resigns it."""
        try:
            try:
                await self._answer_snapshots(room, seat, snapshot)
            except Crash as crash:
                await self._recover(crash)
            self._has_snapshot.set()
            while await self._next_to_answer(seat):
                # It names the room, since in a tournament the next game may begin before it arrives.
                self._session.send(requests.Resign(room.code))
        except Exception as error:
            self._failure.set_exception(error)

    async def _next_to_answer(self, seat: int) -> events.Snapshot:
        """Wait until the newest snapshot asks for a move. Those that came before it are skipped."""
        while True:
            await self._has_snapshot.wait()
            self._has_snapshot.clear()
            if (snapshot := self._snapshot) and ADAPTERS[snapshot.state.game].is_to_move(snapshot, seat):
                return snapshot

    async def _answer_snapshots(self, room: events.Room, seat: int, snapshot: events.Snapshot) -> None:
        """Play until cancelled. Raises Crash."""
        seed = None if self._plan.seed is None else f"{self._plan.seed}/{snapshot.round}"
        game = ADAPTERS[room.game]
        answered: tuple[object, Move] | None = None
        await self._driver.begin(self._view(room, seat, snapshot), seed)
        while snapshot := await self._next_to_answer(seat):
            state = snapshot.state
            position = tick[0] if (tick := game.tick(state)) else state
            # A position comes again after a pause or a reconnection. A second, different turn
            # would be queued behind the first, so it gets the same answer.
            if answered is None or answered[0] != position:
                answered = position, await self._choose(room, self._view(room, seat, snapshot))
            self._session.send(game.request(answered[1], state))

    async def _choose(self, room: events.Room, view: View) -> Move:
        began = time.perf_counter()
        self._report.thinking()
        move = await self._driver.choose(view)
        self._report.moved(took := time.perf_counter() - began, ADAPTERS[room.game].wait_ms(view))
        if (wait := self._plan.pace(room, state_of(view)) - took) > 0:
            await asyncio.sleep(wait)
        return move

    def _retry(self, error: events.Error) -> None:
        if isinstance(error, Refused) and isinstance(error.request, requests.Again):
            self._ask_again()
        elif isinstance(error, Refused) and not isinstance(error.request, MoveRequest):
            self._session.send(error.request)
        else:
            # A move may be outdated by now, so answer the newest snapshot instead.
            self._has_snapshot.set()

    def _leave(self) -> None:
        self._leaving = True
        self._forget_room()
        self._session.send(requests.Leave())

    def _ask_again_in(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(seconds, self._ask_again)

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()
        self._thinking = None

    def _forget_room(self) -> None:
        self._stop_thinking()
        if self._timer:
            self._timer.cancel()
        self._room = self._snapshot = self._info = None
