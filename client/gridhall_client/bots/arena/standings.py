"""An arena's results, and the ways to print them."""

import csv
import io
import math
from collections import Counter

import msgspec
from rich import box
from rich.table import Table

from gridhall_client.bots.progress import console
from gridhall_shared.game_types import GameName
from gridhall_shared.text import counted

Z_95 = 1.959964


class Fault(msgspec.Struct):
    """Why a bot failed in a duel. `state` is the file that `gridhall bot --replay` takes."""

    bot: str
    message: str
    state: str


class Duel(msgspec.Struct):
    """One round. `bots` is by seat, and `replay` a file."""

    number: int
    seed: int
    bots: list[str]
    winner: str | None
    reason: str
    moves: int
    faults: list[Fault]
    replay: str


class Standing(msgspec.Struct):
    """A bot's line. `score` counts a draw as half, and lies between `low` and `high` with 95% confidence."""

    rank: int
    bot: str
    games: int
    wins: int
    draws: int
    losses: int
    faults: int
    score: float
    low: float
    high: float


class Results(msgspec.Struct):
    """All that `--json` prints."""

    game: GameName
    seed: int
    options: dict[str, object]
    seconds: float
    folder: str
    standings: list[Standing]
    duels: list[Duel]
    # The duels that Ctrl-C cut off.
    unplayed: int


def wilson(share: float, trials: int) -> tuple[float, float]:
    """Return the Wilson 95% interval, which is accurate even for few games and for a share of 0 or 1."""
    weight = Z_95**2 / trials
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return max(0, centre - margin), min(1, centre + margin)


def standings(bots: list[str], duels: list[Duel]) -> list[Standing]:
    """Rank the bots by score. Equal scores share a rank, and a bot that has not played is left out."""
    lines = []
    for bot in bots:
        games = [duel for duel in duels if bot in duel.bots]
        if not games:
            continue
        wins = sum(duel.winner == bot for duel in games)
        draws = sum(duel.winner is None and duel.reason != "fault" for duel in games)
        faults = sum(fault.bot == bot for duel in games for fault in duel.faults)
        score = (wins + draws / 2) / len(games)
        shares = (round(share, 4) for share in (score, *wilson(score, len(games))))
        lines.append(Standing(0, bot, len(games), wins, draws, len(games) - wins - draws, faults, *shares))
    for line in lines:
        line.rank = 1 + sum(other.score > line.score for other in lines)
    return sorted(lines, key=lambda line: line.rank)


def as_csv(results: Results) -> str:
    """Return the standings as CSV. A name that a spreadsheet would run as a formula gets an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(Standing.__struct_fields__)
    for line in results.standings:
        name = f"'{line.bot}" if line.bot.startswith(("=", "+", "-", "@")) else line.bot
        writer.writerow(msgspec.structs.astuple(msgspec.structs.replace(line, bot=name)))
    return text.getvalue()


def print_table(results: Results) -> None:
    """Print the standings, each bot's first fault, and where the replays are."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for title in ("#", "Bot", "Won", "Drew", "Lost", "Faults", "Score", "95% interval"):
        table.add_column(title, justify="left" if title == "Bot" else "right", overflow="fold")
    for line in results.standings:
        counts = map(str, (line.wins, line.draws, line.losses, line.faults))
        table.add_row(
            str(line.rank), line.bot, *counts, f"{line.score:.1%}", f"{line.low:.0%} to {line.high:.0%}"
        )
    console().print(table)
    faults = [fault for duel in results.duels for fault in duel.faults]
    for bot, count in Counter(fault.bot for fault in faults).items():
        first = next(fault for fault in faults if fault.bot == bot)
        print(f"{bot} failed in {counted(count, 'duel')}. The first state is in {first.state}:")
        print("".join(f"  {line}\n" for line in first.message.splitlines()))
    print(f"{counted(len(results.duels), 'duel')} in {results.seconds:.1f} s, with seed {results.seed}.")
    if results.unplayed:
        print(f"The arena was stopped with {counted(results.unplayed, 'duel')} to go.")
    print(f"Replays are in {results.folder}. To watch one: gridhall replay FILE")
