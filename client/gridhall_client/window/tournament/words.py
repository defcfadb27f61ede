"""What is said about a tournament, on its own screen and beside a game."""

from gridhall_client.session.tournament_words import clock
from gridhall_client.window.view import View
from gridhall_shared import events
from gridhall_shared.text import counted
from gridhall_shared.tournaments import BREAKS


def ordinal(number: int) -> str:
    """Return 1st, 2nd, 3rd and so on."""
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{suffix}"


def is_open(view: View) -> bool:
    """Whether we are in a tournament that is not over."""
    return view.model.tournament is not None and view.model.tournament.phase != "over"


def own_rank(tournament: events.Tournament) -> str:
    """Return our rank and points, if we have entered."""
    you = tournament.you
    return f"{ordinal(you.rank)} of {tournament.entrants}, {counted(you.points, 'point')}" if you else ""


def own_result(tournament: events.Tournament, you: events.Standing) -> str:
    """Return how a tournament ended for us."""
    return f"You finished {own_rank(tournament)}." if you.points else "You scored no points."


def progress(tournament: events.Tournament, view: View) -> str:
    """Return the time left in an arena, or the games played in a league."""
    if (left := view.model.tournament_left(view.now)) is not None:
        return clock(left)
    return f"{tournament.games_played:,} of {tournament.games_total or 0:,}"


def games_left(league: events.Tournament, you: events.Standing) -> int:
    """Return how many games we have yet to play in a league."""
    return max(0, (league.rounds or 0) * (league.entrants - 1) - you.wins - you.draws - you.losses)


def what_is_next(tournament: events.Tournament, view: View) -> str:
    """Return what the player can expect now."""
    you = tournament.you
    if tournament.phase == "over":
        return tournament.final.summary if tournament.final else "The tournament is over."
    if tournament.phase == "waiting":
        if view.model.is_organiser:
            return "Press Start when everybody is in."
        return f"{'You are in. ' if you else ''}{tournament.organiser_name} will start the tournament."
    if tournament.ending:
        return "The last games are being finished."
    if you and you.status == "break":
        return f"{BREAKS[you.break_reason or 'asked']} Press “Come back” to play on."
    if tournament.notice:
        return tournament.notice
    if tournament.waiting_for_count:
        return "Only the games of absent entrants are left."
    if tournament.paused:
        return "The organiser has paused pairing."
    if tournament.final:
        return tournament.final.summary
    if you is None or you.status == "left":
        return f"{counted(tournament.games_played, 'game')} finished so far."
    if tournament.rounds and tournament.entrants > 1 and not games_left(tournament, you):
        return "You have played all your games."
    return "Your next game begins as soon as an opponent is free."
