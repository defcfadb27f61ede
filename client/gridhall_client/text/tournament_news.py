"""A tournament and what has changed in it, in sentences."""

from gridhall_client.session.tournament_words import awaited, end_of_wait, forfeits, length
from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.text import counted
from gridhall_shared.tournaments import BREAKS, FORFEITS

STANDINGS_LINES = 20


def tournament_news(before: events.Tournament | None, now: events.Tournament) -> list[str]:
    """Return what a player should hear of, since `before`."""
    you, was = now.you, before.you if before else None
    final = [now.final.summary] if now.final else []
    if now.phase == "over":
        return (
            []
            if before and before.phase == "over"
            else [f"{now.name} is over.", *final, *standings_lines(now)]
        )
    lines = [] if before else [_introduction(now)]
    if now.phase != (before.phase if before else None):
        lines.append(
            "Waiting for the organiser to start." if now.phase == "waiting" else "The tournament is on."
        )
    if now.paused != bool(before and before.paused):
        lines.append("The organiser has paused the pairing." if now.paused else "Pairing goes on.")
    if now.notice != (before.notice if before else None) and (now.notice or not (now.paused or now.ending)):
        lines.append(now.notice or "Pairing goes on.")
    if now.final != (before.final if before else None):
        lines += final
    if you and was:
        if you.name != was.name:
            lines.append(f"You are now called {you.name}.")
        if you.wins + you.draws + you.losses != was.wins + was.draws + was.losses:
            lines.append(f"You are number {you.rank} of {now.entrants}, with {counted(you.points, 'point')}.")
    if you and you.status != (was.status if was else None):
        if you.status == "break":
            lines.append(f"{BREAKS[you.break_reason or 'asked']} Type /back to play on.")
        elif (
            you.status == "waiting" and now.phase == "running" and not (now.ending or now.notice or now.final)
        ):
            lines.append("Waiting for your next opponent.")
    if now.waiting_for_count and _has_wait_changed(before, now):
        lines.append(f"{awaited(now)} {end_of_wait(now, now.wait_ms)} {FORFEITS}")
    return lines


def standings_lines(tournament: events.Tournament) -> list[str]:
    """Return the top of the standings, and the player's own line wherever it is."""
    shown, you = tournament.standings[:STANDINGS_LINES], tournament.you
    if you and all(line.player != you.player for line in shown):
        shown = [*shown, you]
    return [
        f"{line.rank:>3}. {line.label}{' (you)' if you and line.player == you.player else ''}: "
        f"{counted(line.points, 'point')} (won {line.wins}, drew {line.draws}, lost {line.losses}"
        f"{forfeits(line) and f'; {forfeits(line)}'})"
        for line in shown
    ] or ["Nobody has entered."]


def _has_wait_changed(before: events.Tournament | None, now: events.Tournament) -> bool:
    """Whether a league waits for other people, or for longer, or its clock has stopped or started."""
    if before is None or before.waiting_for_count != now.waiting_for_count:
        return True
    if {line.player for line in before.waiting_for} != {line.player for line in now.waiting_for}:
        return True
    if before.wait_ms is None or now.wait_ms is None:
        return before.wait_ms != now.wait_ms
    return now.wait_ms > before.wait_ms


def _introduction(tournament: events.Tournament) -> str:
    kind = f"{GAMES[tournament.game].title}, {length(tournament).lower()}"
    if tournament.you:
        return f"You have entered {tournament.name} ({kind}) as {tournament.you.name}."
    return f"You are following {tournament.name} ({kind}). Type /standings to see them."
