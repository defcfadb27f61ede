"""What both the window and the terminal say about a tournament."""

import math

from gridhall_shared import events
from gridhall_shared.text import counted, listed

MOST_NAMED = 3


def clock(ms: float) -> str:
    """Return a time as minutes and seconds."""
    return "{}:{:02}".format(*divmod(math.ceil(ms / 1000), 60))


def length(tournament: events.Tournament) -> str:
    """Return the format and how long it lasts."""
    if tournament.format == "arena":
        return f"Arena of {counted(tournament.minutes or 0, 'minute')}"
    return f"League of {counted(tournament.rounds or 0, 'round')}"


def forfeits(line: events.Standing) -> str:
    """Return how many of an entrant's wins and losses were forfeits, if any were."""
    counts = {"won": line.forfeits_won, "lost": line.forfeits_lost}
    said = ", ".join(f"{count} {result}" for result, count in counts.items() if count)
    return said and f"{said} by forfeit"


def awaited(tournament: events.Tournament) -> str:
    """Return a sentence about the absent entrants whom a league waits for."""
    me, lines = tournament.you and tournament.you.player, tournament.waiting_for
    names = ["you" for line in lines if line.player == me]
    names += [line.label for line in lines if line.player != me]
    names = names[:MOST_NAMED]
    if (unnamed := tournament.waiting_for_count - len(names)) > 0:
        names.append(f"{unnamed} more")
    return f"The league is waiting for {listed(names)}."


def end_of_wait(tournament: events.Tournament, left_ms: float | None) -> str:
    """Return a sentence about when a league that waits will end."""
    if left_ms is not None:
        return f"It ends in {clock(left_ms)}."
    reason = "while pairing is paused" if tournament.paused else "until somebody is here to play"
    return f"Its clock stands still {reason}."
