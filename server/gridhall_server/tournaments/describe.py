"""A tournament as the protocol shows it."""

from collections.abc import Collection, Mapping

from gridhall_server.tournaments.final import Final
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.table import Line
from gridhall_server.tournaments.tournament import Entry, Tournament
from gridhall_shared import events
from gridhall_shared.labels import add_labels
from gridhall_shared.text import REMOVED_NAME, counted

AWAITED_SHOWN = 10


def describe(
    tournament: Tournament, scores: Scores, rooms: Mapping[str, str], connected: Collection[str]
) -> events.Tournament:
    """Return the tournament with all its standings. `rooms` has the room of each entrant who is in one."""
    table, options = tournament.table or tournament.make_table(scores), tournament.options
    standings = [
        _standing(tournament, line, rooms.get(line.player), line.player in connected) for line in table.lines
    ]
    add_labels(standings, options.game)
    awaited = []
    if tournament.rounds and tournament.wait_ms is not None:
        to_play = set(tournament.yet_to_play(scores))
        awaited = [
            each for each in standings if each.status not in ("waiting", "playing") and each.player in to_play
        ]
    return events.Tournament(
        code=tournament.code,
        phase=tournament.phase,
        standings=standings,
        name=tournament.name,
        game=options.game,
        format="league" if tournament.rounds else "arena",
        options=options.resolved().options,
        organiser=tournament.organiser.id,
        organiser_name=tournament.organiser.name,
        minutes=tournament.minutes,
        rounds=tournament.rounds,
        left_ms=tournament.left_ms if tournament.minutes else None,
        ending=tournament.ending,
        entrants=len(standings),
        games_played=table.games_played,
        games_total=table.games_total,
        public=tournament.public,
        locked=tournament.locked,
        paused=tournament.paused,
        chat=tournament.chat,
        generated_names=tournament.generated_names,
        waiting_for=awaited[:AWAITED_SHOWN],
        waiting_for_count=len(awaited),
        for_bots=tournament.for_bots,
        has_final=tournament.has_final,
        final=_final(tournament.final, scores, standings) if tournament.final else None,
    )


def listing_of(tournament: Tournament) -> events.TournamentListing:
    """Return the tournament's line in the lobby."""
    return events.TournamentListing(
        tournament.code,
        tournament.options.game,
        tournament.name,
        "league" if tournament.rounds else "arena",
        tournament.phase,
        len(tournament.counted),
        tournament.locked,
    )


def _final(final: Final, scores: Scores, standings: list[events.Standing]) -> events.Final:
    labels = {line.player: line.label for line in standings}
    one, other = (labels.get(player, REMOVED_NAME) for player in final.players)
    score = final.score(scores)
    winner, loser = (one, other) if final.winner == final.players[0] else (other, one)
    won, lost = max(score.wins, score.losses), min(score.wins, score.losses)
    drawn = f", with {counted(score.draws, 'draw')}" if score.draws else ""
    if labels.keys().isdisjoint(final.players):
        summary = "Both finalists were removed."
    elif not final.winner:
        summary = f"The final is between {one} and {other}. It stands at {score.wins}–{score.losses}{drawn}."
    elif final.is_walkover:
        summary = f"{winner} won the final, since {loser} was not there to play it out."
    elif won == lost:
        summary = f"The final ended {won}–{lost}{drawn}, so {winner} stays ahead of {loser}."
    else:
        summary = f"{winner} won the final against {loser} by {won}–{lost}{drawn}."
    sides = zip(final.players, (one, other), (score.wins, score.losses), strict=True)
    return events.Final([events.Finalist(*side) for side in sides], score.draws, final.winner, summary)


def _standing(tournament: Tournament, line: Line, room: str | None, is_connected: bool) -> events.Standing:
    entry, person = tournament.entries[line.player], tournament.shown(line.player)
    return events.Standing(
        line.rank,
        line.player,
        person.name,
        line.points,
        line.wins,
        line.draws,
        line.losses,
        person.tag,
        person.bot,
        _status(entry, room is not None, is_connected or tournament.phase == "over"),
        room,
        line.forfeits_won,
        line.forfeits_lost,
        entry.break_reason,
    )


def _status(entry: Entry, is_playing: bool, is_connected: bool) -> events.EntrantStatus:
    if entry.withdrawn:
        return "left"
    if is_playing:
        return "playing"
    if not is_connected:
        return "away"
    return "break" if entry.on_break else "waiting"
