"""Tournaments' results, and the tournaments that are over. One that runs is saved like a room."""

from collections.abc import Collection

import sqlalchemy as sa

from gridhall_server.rooms.checkpoint import Unreadable
from gridhall_server.rooms.journal import FinishedRound
from gridhall_server.rooms.people import Person
from gridhall_server.store import given_names, players
from gridhall_server.store.tables import (
    organisers,
    rooms,
    tournament_members,
    tournament_pairs,
    tournament_rounds,
    tournaments,
    upsert,
    wall_ms,
)
from gridhall_server.store.tables import players as identities
from gridhall_server.tournaments.checkpoint import decode_tournament
from gridhall_server.tournaments.describe import describe, listing_of
from gridhall_server.tournaments.scoring import PairResults, Scores
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared import events
from gridhall_shared.codec import encode

PAGE = 20

_PAIRS = tournament_pairs.c
_SELECT_PAIRS = sa.select(*(_PAIRS[field] for field in PairResults._fields))
# Only the tournament's own node writes its rows, so no other can take the same number.
_ADD_ROUND = sa.text(
    "INSERT INTO tournament_rounds (tournament, number, round)"
    " SELECT :tournament, COALESCE(MAX(number) + 1, 0), :round"
    " FROM tournament_rounds WHERE tournament = :tournament"
).bindparams(sa.bindparam("tournament", type_=sa.Text), sa.bindparam("round", type_=sa.Text))
_SUMS = ", ".join(
    f"{each} = tournament_pairs.{each} + excluded.{each}" for each in ("wins", "draws", "losses")
)
_COUNT = sa.text(
    "INSERT INTO tournament_pairs (tournament, player, opponent, wins, draws, losses, last_seat)"
    " VALUES (:tournament, :player, :opponent, :wins, :draws, :losses, :last_seat)"
    f" ON CONFLICT (tournament, player, opponent) DO UPDATE SET {_SUMS}, last_seat = excluded.last_seat"
)


def record(db: sa.Connection, finished: list[FinishedRound]) -> None:
    """List those rounds that are a tournament's games, and count their points."""
    if games := [each for each in finished if each.tournament and not each.outcome.is_void]:
        db.execute(_ADD_ROUND, [{"tournament": each.tournament, "round": each.id} for each in games])
    if rows := [
        PairResults.of_game(each.players[0].player, each.players[1].player, each.outcome.winner)._asdict()
        | {"tournament": each.tournament}
        for each in games
        if not each.friendly
    ]:
        db.execute(_COUNT, rows)


def keep_final(db: sa.Connection, code: str, checkpoint: bytes) -> None:
    """Keep a tournament that is over."""
    db.execute(tournaments.insert().values(code=code, ended=wall_ms(), checkpoint=checkpoint))


def rename_in_final(db: sa.Connection, code: str, player: str, name: str) -> None:
    """Give an entrant of a finished tournament another name, in place of any generated one too."""
    is_this = tournaments.c.code == code
    tournament = decode_tournament(
        db.execute(sa.select(tournaments.c.checkpoint).where(is_this).with_for_update()).scalar_one()
    )
    tournament.rename(player, name, alias_too=True)
    db.execute(tournaments.update().where(is_this).values(checkpoint=encode(tournament)))


def add_members(db: sa.Connection, code: str, members: Collection[str]) -> None:
    """Take note of some who have organised or entered a tournament."""
    rows = [{"player": each, "code": code, "came": wall_ms()} for each in members]
    db.execute(upsert(db, tournament_members).on_conflict_do_nothing(), rows)


def of_player(db: sa.Connection, player: str, offset: int) -> events.Tournaments:
    """Return a page of the tournaments that a player has run or played in, newest first."""
    theirs = tournament_members.c
    query = (
        sa.select(theirs.code, theirs.came)
        .where(theirs.player == player)
        .order_by(theirs.came.desc(), theirs.code)
    )
    rows, listed = db.execute(query.offset(offset).limit(PAGE + 1)).all(), []
    for code, came in rows[:PAGE]:
        # Somebody who was removed, or who only ran it for a while, is not to find it here.
        if (found := load(db, code)) and (player == found.organiser.id or player in found.entries):
            line = listing_of(found)
            facts = line.game, line.name, line.format, line.phase, line.entrants
            listed.append(events.OwnTournament(code, *facts, came, player == found.organiser.id))
    return events.Tournaments(offset, listed, offset + PAGE if len(rows) > PAGE else None)


def is_kept(db: sa.Connection, code: str) -> bool:
    """Say whether a finished tournament has this code."""
    return db.scalar(sa.select(tournaments.c.code).where(tournaments.c.code == code)) is not None


def scores(db: sa.Connection, code: str, of: list[str] | None = None) -> Scores:
    """Return a tournament's results: all of them, or those `of` some players."""
    query = _SELECT_PAIRS.where(_PAIRS.tournament == code)
    if of is not None:
        query = query.where(_PAIRS.player.in_(of) | _PAIRS.opponent.in_(of))
    return Scores(map(PairResults._make, db.execute(query).all()))


def count_pairs(db: sa.Connection, code: str) -> int:
    """Count the rows that `scores` would read."""
    return db.execute(sa.select(sa.func.count()).where(_PAIRS.tournament == code)).scalar_one()


def load(db: sa.Connection, code: str) -> Tournament | None:
    """Return a tournament, over or not, brought up to date with names and bans."""
    stored = db.scalar(sa.select(tournaments.c.checkpoint).where(tournaments.c.code == code))
    try:
        tournament = decode_tournament(
            stored or db.scalar(sa.select(rooms.c.checkpoint).where(rooms.c.code == code)) or b""
        )
    except Unreadable:
        return None
    apply_edits(db, tournament)
    return tournament


def apply_edits(db: sa.Connection, tournament: Tournament) -> None:
    """Apply what its organiser and the operator have done to its players since it was saved."""
    handed_to = players.SELECT_PLAYERS.join(organisers, organisers.c.player == identities.c.id)
    if row := db.execute(handed_to.where(organisers.c.code == tournament.code)).first():
        tournament.hand_over(Person(row.id, row.name, row.bot))
    for player, name in given_names.find(db, tournament.organisers, list(tournament.entries)).items():
        tournament.rename(player, name, alias_too=False)
    for each in players.edited_among(db, [tournament.organiser.id, *tournament.entries]):
        tournament.apply_edit(each)


def described(db: sa.Connection, tournament: Tournament) -> events.Tournament:
    """Return a stored tournament with its standings."""
    return describe(tournament, Scores() if tournament.table else scores(db, tournament.code), {}, ())


def final(db: sa.Connection, code: str, player: str) -> events.Tournament | None:
    """Return the final standings as a player gets them, if the tournament is over."""
    if not (is_kept(db, code) and (tournament := load(db, code))):
        return None
    event = described(db, tournament)
    event.you = next((line for line in event.standings if line.player == player), None)
    return event


def forget(db: sa.Connection, code: str) -> None:
    """Delete the results of a tournament that is not kept."""
    for table in tournament_rounds, tournament_pairs:
        db.execute(table.delete().where(table.c.tournament == code))
    for table in tournament_members, organisers:
        db.execute(table.delete().where(table.c.code == code))


def forget_rounds(db: sa.Connection, round_ids: list[str]) -> None:
    """Take rounds that are being deleted off their tournaments' lists. Their points stay."""
    db.execute(tournament_rounds.delete().where(tournament_rounds.c.round.in_(round_ids)))
