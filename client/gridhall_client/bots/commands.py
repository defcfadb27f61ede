"""The commands `gridhall bot`, `arena` and `load`. Each imports what it needs when it runs."""

import asyncio
import json
import math
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal, ParamSpec, TypeVar

import msgspec
from cyclopts import Parameter
from cyclopts.validators import Number

from gridhall_client.bots.errors import BotError, Crash
from gridhall_client.cli import CaFile, Password, trust
from gridhall_client.session.address import parse_address
from gridhall_client.session.errors import ConnectionFailed
from gridhall_shared.errors import Refusal
from gridhall_shared.game_types import GameName
from gridhall_shared.sockets import run_fast
from gridhall_shared.text import clean

P = ParamSpec("P")
T = TypeVar("T")
Words = Annotated[list[str] | None, Parameter(negative=(), json_list=False)]
Count = Annotated[int, Parameter(validator=Number(gte=0))]
OptionalCount = Annotated[int | None, Parameter(validator=Number(gte=0))]
Limit = Annotated[float | None, Parameter(validator=Number(gte=0))]
INTERRUPTED = 130


def _reporting(command: Callable[P, int]) -> Callable[P, int]:
    """Turn a command's expected failures into a message and an exit status."""

    @wraps(command)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> int:
        try:
            return command(*args, **kwargs)
        except (BotError, ConnectionFailed, Refusal) as error:
            print(clean(str(error), 1000), file=sys.stderr)
        except Crash as crash:
            print(crash, file=sys.stderr)
        except (KeyboardInterrupt, asyncio.CancelledError):
            return INTERRUPTED
        return 1

    return guarded


def _run(work: Coroutine[Any, Any, T]) -> T:
    """Run a command's work. Being terminated is like Ctrl-C: rooms are left and children stopped."""

    async def main() -> T:
        with suppress(NotImplementedError, RuntimeError, ValueError):
            if task := asyncio.current_task():
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await work

    return run_fast(main())


def read_options(pairs: list[str] | None) -> dict[str, Any]:
    """Read each K=V. A value's type is guessed; the rules check it. Raises BotError."""
    options = {}
    for pair in pairs or []:
        key, equals, text = (part.strip() for part in clean(pair).partition("="))
        if not (key and equals):
            raise BotError(f"--option takes NAME=VALUE, such as width=11, not “{pair}”.")
        options[key.replace("-", "_")] = _value(text)
    return options


def _value(text: str) -> object:
    with suppress(ValueError, RecursionError):
        value = json.loads(text.lower() if text.lower() in ("true", "false") else text)
        if isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
            return value
    return text


@_reporting
def bot(
    address: str | None = None,
    /,
    *,
    game: GameName | None = None,
    strategy: str | None = None,
    room: str | None = None,
    vs: Words = None,
    option: Words = None,
    rounds: OptionalCount = None,
    watch: bool = False,
    name: str | None = None,
    replay: str | None = None,
    tick: OptionalCount = None,
    seat: OptionalCount = None,
    password: Password = None,
    ca_file: CaFile = None,
) -> int:
    """Play as a headless bot.

    It joins --room; with --vs or --option it creates a room; otherwise it quick-matches, or with no
    address plays the AI on this computer.

    Args:
        address: A host, host:port, URL or invite link. Without one, play on this computer.
        game: The game to play, unless the room, the strategy or --vs tells.
        strategy: Your function or class as mybot.py:choose, a Battlesnake's URL, or a built-in strategy:
            easy, normal, hard or solo for Snake, and random, classic or perfect for Tic Tac Toe.
        room: Join the room or tournament with this code.
        vs: Play the server's AI at this level. Repeat it for more snakes.
        option: An option of the new room, as NAME=VALUE. Repeat it for more.
        rounds: Stop after this many rounds; 0 plays on until Ctrl-C. By default one, or a whole tournament.
        watch: Open a window on the game.
        name: The name that others see. By default, the strategy's.
        replay: Play no game, but ask the bot about a replay's file or link, or a state in which it failed.
        tick: The moment of the replay to ask about. By default, the last move.
        seat: The seat of the replay to ask about. By default, the bot's own, or else the loser's.
    """
    from gridhall_client.bots.match import debug, play, window
    from gridhall_client.bots.strategy import find_source, game_of_strategies

    trust(ca_file)
    if replay is not None:
        debug.ask_about(replay, strategy, tick, seat, password)
        return 0
    if tick is not None or seat is not None:
        raise BotError("--tick and --seat go with --replay FILE.")
    if watch:
        window.check_display()
    server = None if address is None else parse_address(address)
    game = game or game_of_strategies([strategy or ""]) or game_of_strategies(vs or [])
    source = find_source(strategy, game)
    match = play.Match(
        address=server,
        game=game,
        source=source,
        room=room or (server.code if server else None),
        vs=vs or [],
        options=read_options(option),
        rounds=rounds,
        watch=watch,
        name=name or ("Battlesnake" if source.kind == "url" else source.name),
        password=password,
    )
    report = _run(play.play(match))
    return INTERRUPTED if report.was_interrupted else 1 if report.failures else 0


@_reporting
def arena(
    *bots: str,
    game: GameName | None = None,
    rounds: Annotated[int, Parameter(validator=Number(gte=1, lte=100_000))] = 20,
    seed: Count = 0,
    option: Words = None,
    move_ms: Annotated[int, Parameter(validator=Number(gte=1, lte=30_000))] = 1000,
    jobs: Annotated[int, Parameter(validator=Number(gte=1, lte=64))] = 2,
    replays: Path | None = None,
    csv: bool = False,
    json: bool = False,
) -> int:
    """Run a round robin between bots, on this computer.

    Args:
        bots: Two or more of: a built-in strategy, mybot.py:choose, a Battlesnake's URL.
        game: The game to play. Snake, unless a built-in strategy of Tic Tac Toe takes part.
        rounds: Duels for each pair. Each board is played twice, with the seats swapped.
        seed: The same seed gives the same duels.
        option: A room option, as NAME=VALUE. Snake is 11 by 11, with hunger 100 and max_ticks 600.
        move_ms: A bot that takes longer than this over a move loses the duel. A Battlesnake goes straight on.
        jobs: Duels played at once.
        replays: The folder for replays and logs. By default, a new one in arena/. If used, one inside it.
        csv: Print the standings as CSV.
        json: Print the standings and every duel as JSON.
    """
    from gridhall_client.bots.arena import names, round_robin, standings
    from gridhall_client.bots.strategy import find_source, game_of_strategies

    if len(bots) < 2:
        raise BotError("An arena needs two bots or more, such as: gridhall arena mybot.py easy normal")
    if csv and json:
        raise BotError("Choose --csv or --json, not both.")
    game = game or game_of_strategies(list(bots)) or "snake"
    entrants = names.unique_names([find_source(text, game) for text in bots])
    options = read_options(option)
    try:
        with round_robin.claim_folder(replays or round_robin.new_folder()) as folder:
            event = round_robin.RoundRobin(entrants, game, options, rounds, seed, move_ms, jobs, folder)
            results = _run(event.run())
    except OSError as error:
        raise BotError(f"The arena can't use {error.filename or 'its folder'}: {error.strerror}.") from None
    if json:
        _print_json(results)
    elif csv:
        print(standings.as_csv(results), end="")
    else:
        standings.print_table(results)
    return INTERRUPTED if results.unplayed else 0


@_reporting
def load(
    address: str,
    /,
    *,
    clients: Annotated[int, Parameter(validator=Number(gte=1, lte=50_000))] = 100,
    seconds: Annotated[float, Parameter(validator=Number(gte=1, lte=86_400))] = 10,
    game: GameName | Literal["both"] = "snake",
    option: Words = None,
    processes: Annotated[int, Parameter(validator=Number(gte=1, lte=60))] = 1,
    max_errors: Count = 0,
    max_gap_ms: Limit = None,
    max_round_trip_ms: Limit = None,
    min_delivered: Limit = None,
    json: bool = False,
    password: Password = None,
    ca_file: CaFile = None,
) -> int:
    """Load-test a server of your own with real games. Start the server with --no-rate-limits.

    Args:
        address: The server's host, host:port or URL.
        clients: How many play at once.
        seconds: How long to measure, once the rooms are open.
        game: What they play.
        option: A room option, as NAME=VALUE, such as seats=4. respawn=true plays free-for-alls of 32.
        processes: Share the clients among this many processes.
        max_errors: Fail with more errors than this.
        max_gap_ms: Fail if the gap between ticks is longer than this at p99.
        max_round_trip_ms: Fail if a move's round trip is longer than this at p99.
        min_delivered: Fail if a smaller percentage of the ticks that were due arrives.
        json: Print the report as JSON.
    """
    from gridhall_client.bots.load.report import Limits, Report
    from gridhall_client.bots.load.run import LoadTest, plan_rooms

    if not all(math.isfinite(it or 0) for it in (seconds, max_gap_ms, max_round_trip_ms, min_delivered)):
        raise BotError("Times and thresholds must be ordinary numbers.")
    trust(ca_file)
    rooms = plan_rooms(clients, game, read_options(option))
    measured = LoadTest(parse_address(address), password, rooms, seconds, processes).run()
    report = Report.of(
        measured, clients, seconds, Limits(max_errors, max_gap_ms, max_round_trip_ms, min_delivered)
    )
    if json:
        _print_json(report)
    else:
        report.print_table()
    return 1 if report.failures else 0


def _print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))
