"""`gridhall bot`: from its flags to a finished match."""

import asyncio
import signal
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from gridhall_client.bots.api.connection import GIVE_UP_SECONDS, private_server
from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.drivers.process import ProcessDriver
from gridhall_client.bots.errors import BotError
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.match.losses import Losses
from gridhall_client.bots.match.report import MatchReport
from gridhall_client.bots.match.runner import Plan, Runner
from gridhall_client.bots.match.window import Window
from gridhall_client.bots.strategy import Source
from gridhall_client.session.address import Address
from gridhall_client.session.session import Session, Timing
from gridhall_client.session.storage.identity import claim_identity
from gridhall_shared import requests
from gridhall_shared.game_types import GameName
from gridhall_shared.strategies import STRATEGIES
from gridhall_shared.text import clean_code

# The game that Battlesnakes are written for.
BATTLESNAKE_OPTIONS = {"lockstep": True, "width": 11, "height": 11, "hunger": 100}


@dataclass(frozen=True)
class Match:
    """What `gridhall bot` was asked for. Without an `address` it is played on a private server.

    Without a `game` it is that of the room.
    """

    address: Address | None
    game: GameName | None
    source: Source
    room: str | None
    vs: list[str]
    options: dict[str, Any]
    rounds: int | None
    watch: bool
    name: str
    password: str | None

    def entry(self) -> requests.Create | requests.Join | requests.Quick:
        """Return the request that finds the bot its seat. Raises BotError."""
        if self.room is not None:
            if self.address is None:
                raise BotError("--room needs the address of the server that has the room.")
            if self.vs or self.options:
                raise BotError("--vs and --option are for a new room, so they don't go with a room to join.")
            return requests.Join(clean_code(self.room))
        if self.game is None:
            raise BotError("Say which game to play: --game snake or --game tictactoe.")
        if self.address and not (self.vs or self.options):
            return requests.Quick(self.game)
        if unknown := [strategy for strategy in self.vs if strategy not in STRATEGIES[self.game]]:
            raise BotError(
                f"--vs takes {', '.join(STRATEGIES[self.game])}, not “{unknown[0]}”. "
                "To play one bot of your own against another, use gridhall arena."
            )
        options = self._default_options(self.game) | self.options
        return requests.Create(self.game, options, self._opponents(self.game, options.get("seats", 2)))

    def _default_options(self, game: GameName) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self.source.kind == "url":
            options |= BATTLESNAKE_OPTIONS
        if self.source.text == "solo" and not self.vs:
            options |= {"seats": 1, "lockstep": True}
        wants_real_time = "tick_rate" in self.options or self.options.get("lockstep") is False
        if not (self.address or self.watch or wants_real_time):
            options |= ADAPTERS[game].unwatched_options
        return options

    def _opponents(self, game: GameName, seats: object) -> list[str]:
        """Return the AIs. Nobody else can come to a private server, so there they fill every seat."""
        if self.address or not isinstance(seats, int):
            return self.vs
        last = self.vs[-1] if self.vs else ADAPTERS[game].default_strategy
        return self.vs + [last] * (min(seats, 8) - 1 - len(self.vs))


async def play(match: Match) -> MatchReport:
    """Play, and print how it goes. Raises BotError, Crash or ConnectionFailed."""
    plan = Plan(match.game, match.entry(), match.rounds, match.options.get("seed"))
    report = MatchReport()
    async with AsyncExitStack() as stack:
        driver = _driver(match, report)
        stack.push_async_callback(driver.close)
        await driver.load()
        if match.source.kind == "url" and isinstance(plan.entry, requests.Quick):
            report.say(
                "A quick match does not wait for slow moves. For a room that does, add --vs or --option."
            )
        address = match.address or await private_server(stack)
        session = Session(
            address,
            name=match.name,
            bot=True,
            password=match.password,
            identity=claim_identity(address, f"bot {match.name}"),
            timing=Timing(give_up=GIVE_UP_SECONDS if match.address else 0),
        )
        stack.push_async_callback(session.close)
        stack.callback(report.sum_up)
        window = Window(address, match.password)
        stack.callback(window.close)
        if match.watch:
            report.on_seated = window.show
            plan = replace(plan, pace=window.pace, rest=window.linger)
        runner = Runner(session, driver, plan, report, Losses(match.source, match.name))
        with _first_interrupt_finishes_round(runner):
            await runner.run()
        report.was_interrupted = runner.is_stopping
        return report


@contextmanager
def _first_interrupt_finishes_round(runner: Runner) -> Iterator[None]:
    """Let the first Ctrl-C wait for the end of a rated or tournament round, since leaving would lose it."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()

    def interrupt() -> None:
        if not runner.stop_after_round() and task:
            task.cancel()

    with ExitStack() as stack:
        # Only the main thread gets signals.
        with suppress(ValueError):
            before = signal.signal(signal.SIGINT, lambda *_: loop.call_soon_threadsafe(interrupt))
            stack.callback(signal.signal, signal.SIGINT, before)
        yield


def _driver(match: Match, report: MatchReport) -> Driver:
    if match.source.kind != "url":
        return ProcessDriver(match.source, match.game)
    # Its HTTP library is slow to import.
    from gridhall_client.bots.drivers.battlesnake import BattlesnakeDriver

    return BattlesnakeDriver(match.source.text, report.say)
