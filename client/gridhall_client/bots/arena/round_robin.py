"""A seeded round robin."""

import asyncio
import itertools
import os
import re
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock

from gridhall_client.bots.api.saved_views import save_view
from gridhall_client.bots.arena.duel import Played, duel
from gridhall_client.bots.arena.standings import Duel, Fault, Results, standings
from gridhall_client.bots.drivers.base import Driver
from gridhall_client.bots.drivers.process import ProcessDriver
from gridhall_client.bots.errors import BotError, Crash
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.progress import progress
from gridhall_client.bots.strategy import Source
from gridhall_client.session.storage.replay_files import SUFFIX, save_replay
from gridhall_shared.dice import Dice
from gridhall_shared.game_types import GameName
from gridhall_shared.text import clean

# Keyed by the bot's name and the job's number.
Drivers = dict[tuple[str, int], Driver]


@dataclass(frozen=True)
class Pairing:
    """A duel to be played. `bots` is by seat."""

    number: int
    seed: int
    bots: tuple[str, str]


def new_folder() -> Path:
    """Return a folder that no earlier arena has used."""
    return Path("arena", f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}")


@contextmanager
def claim_folder(wanted: Path) -> Iterator[Path]:
    """Give `wanted`, or if another arena has used it or is using it, run-2 or the next free folder in it."""
    for folder in itertools.chain([wanted], (wanted / f"run-{number}" for number in itertools.count(2))):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held = filelock.FileLock(folder / ".arena.lock").acquire(blocking=False)
        except filelock.Timeout:
            continue
        with held:
            if not any(file.suffix in (SUFFIX, ".log") for file in folder.iterdir()):
                yield folder
                return


def schedule(bots: list[str], rounds: int, seed: int) -> list[Pairing]:
    """List `rounds` duels for each pair. Every pair gets the same boards, each from both seats."""
    pairings: list[Pairing] = []
    for first, second in itertools.combinations(bots, 2):
        for turn in range(rounds):
            board = Dice(f"arena/{seed}/{turn // 2}").below(2**32)
            pairings.append(
                Pairing(len(pairings) + 1, board, (second, first) if turn % 2 else (first, second))
            )
    return pairings


@dataclass(frozen=True)
class RoundRobin:
    """`jobs` duels run at once, and replays, logs and the states of faults go into `folder`."""

    bots: dict[str, Source]
    game: GameName
    options: dict[str, Any]
    rounds: int
    seed: int
    move_ms: int
    jobs: int
    folder: Path

    async def run(self) -> Results:
        """Play every duel, or stop early if cancelled. Raises BotError, Crash, OSError or a Refusal."""
        game = ADAPTERS[self.game]
        if fixed := sorted(self.options.keys() & {"seed", *game.arena_fixed}):
            raise BotError(f"The arena sets {fixed[0]} itself. See --seed and --move-ms.")
        began = time.perf_counter()
        pairings = schedule(list(self.bots), self.rounds, self.seed)
        duels: list[Duel] = []
        drivers: Drivers = {}
        try:
            with suppress(asyncio.CancelledError):
                await self._play_all(pairings, drivers, duels)
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None
        finally:
            await asyncio.gather(*(driver.close() for driver in drivers.values()))
            self._remove_empty_logs()
        duels.sort(key=lambda played: played.number)
        seconds = round(time.perf_counter() - began, 2)
        table, unplayed = standings(list(self.bots), duels), len(pairings) - len(duels)
        return Results(
            self.game, self.seed, self._options(), seconds, str(self.folder), table, duels, unplayed
        )

    async def _play_all(self, pairings: list[Pairing], drivers: Drivers, duels: list[Duel]) -> None:
        """Each job has its own copy of a bot, except that a bot with memory plays all its duels, in order."""
        queues: dict[str, deque[Pairing]] = {}
        unloadable = []
        for bot, source in self.bots.items():
            driver = drivers[bot, 0] = self._driver(bot)
            if isinstance(driver, ProcessDriver):
                try:
                    await driver.load()
                except Crash as crash:
                    unloadable.append(_printable(f"{source.text} can't be loaded:\n{crash}"))
                if driver.has_memory:
                    queues[bot] = deque(pairing for pairing in pairings if bot in pairing.bots)
        if unloadable:
            raise Crash(
                "\n\n".join([*unloadable, "No duel was played. Correct these bots, or leave them out."])
            )
        finished = asyncio.Condition()

        async def play(pairing: Pairing, job: int) -> None:
            own = [queues[bot] for bot in pairing.bots if bot in queues]
            async with finished:
                await finished.wait_for(lambda: all(queue[0] is pairing for queue in own))
            keys = [(bot, 0 if bot in queues else job) for bot in pairing.bots]
            drivers.update({key: self._driver(key[0]) for key in keys if key not in drivers})
            played = await duel(
                {key[0]: drivers[key] for key in keys}, self.game, self._options(), pairing.seed
            )
            duels.append(await asyncio.to_thread(self._save, pairing, played))
            show(len(duels), f"{len(duels)} of {len(pairings)} duels played")
            async with finished:
                for queue in own:
                    queue.popleft()
                finished.notify_all()

        async def run_job(job: int) -> None:
            # The duels are assigned in advance, so that every run is the same.
            for pairing in pairings[job :: self.jobs]:
                await play(pairing, job)

        with progress(len(pairings)) as show:
            async with asyncio.TaskGroup() as tasks:
                for job in range(self.jobs):
                    tasks.create_task(run_job(job))

    def _options(self) -> dict[str, Any]:
        return ADAPTERS[self.game].arena_options | self.options | ADAPTERS[self.game].arena_fixed

    def _driver(self, bot: str) -> Driver:
        source = self.bots[bot]
        if source.kind == "url":
            # Its HTTP library is slow to import.
            from gridhall_client.bots.drivers.battlesnake import BattlesnakeDriver

            return BattlesnakeDriver(source.text, lambda warning: None, self.move_ms)
        return ProcessDriver(source, self.game, self.move_ms, self._log(bot))

    def _log(self, bot: str) -> Path:
        return self.folder / f"{_file_name(bot)}.log"

    def _remove_empty_logs(self) -> None:
        for log in map(self._log, self.bots):
            if log.exists() and not log.stat().st_size:
                log.unlink()

    def _save(self, pairing: Pairing, played: Played) -> Duel:
        """Write a duel's files, and return its record."""
        bots = list(pairing.bots)
        path = self.folder / f"{pairing.number:04}-{'-vs-'.join(map(_file_name, bots))}{SUFFIX}"
        save_replay(played.replay, path)
        faults = [
            Fault(
                bots[seat],
                _printable(str(crash)),
                str(save_view(crash.view, self.folder)) if crash.view else "",
            )
            for seat, crash in sorted(played.faults.items())
        ]
        outcome = played.replay.round.outcome
        winner = None if outcome.winner is None else bots[outcome.winner]
        reason = "fault" if played.was_forfeited else outcome.reason
        moves = len(played.replay.snapshots) - 1 - played.was_forfeited
        return Duel(pairing.number, pairing.seed, bots, winner, reason, moves, faults, str(path))


def _file_name(bot: str) -> str:
    return re.sub(r"\W+", "_", bot).strip("_") or "bot"


def _printable(text: str) -> str:
    """Clean what an entrant raised, line by line, keeping the indents of a traceback."""
    return "\n".join(
        " " * (len(line) - len(line.lstrip(" "))) + clean(line, 1000) for line in text.splitlines()
    )
