"""Finished rounds: history and replays."""

from collections.abc import Iterable, Iterator

import msgspec
import sqlalchemy as sa

from gridhall_server.rooms.journal import FinishedRound
from gridhall_server.store import journals, standings, tournaments
from gridhall_server.store.players import SELECT_PLAYERS, Player
from gridhall_server.store.tables import (
    appearances,
    players,
    rounds,
    tournament_rounds,
    wall_ms,
)
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.errors import Refusal
from gridhall_shared.labels import add_labels

PAGE = 20
# A page looks at no more of a player's rounds than this, however many of them are private.
SEARCHED_AT_ONCE = 1000
PRUNE_AT_ONCE = 200
READ_AT_ONCE = 500

_ADD_ROUND, _ADD_APPEARANCE = rounds.insert(), appearances.insert()


class _Summary(events.Round):
    """A stored round, whose game may be one that only a newer release has."""

    game: str


_decode_summary = msgspec.json.Decoder(_Summary).decode


def record(db: sa.Connection, finished: list[FinishedRound]) -> None:
    """Keep the rounds, and count them in their players' standings."""
    ended = wall_ms()
    rows, appeared = [], []
    for each in finished:
        summary = events.Round(
            each.id, each.game, ended, each.rated, each.outcome, each.frames, each.players, each.tournament
        )
        summary.friendly, summary.final, summary.open_seats = each.friendly, each.final, each.has_open_seats
        rows.append(
            {"id": each.id, "ended": ended, "summary": encode(summary), "recipe": encode(each.journal)}
        )
        appeared += [
            {"player": entrant.player, "ended": ended, "round": each.id, "public": each.public}
            for entrant in each.clients
        ]
    db.execute(_ADD_ROUND, rows)
    # In a free-for-all, computers may have taken over every seat.
    if appeared:
        db.execute(_ADD_APPEARANCE, appeared)
        standings.count(db, finished, ended)
    tournaments.record(db, finished)


def history(db: sa.Connection, player: str, viewer: str, before: str | None) -> events.History:
    """Return a page of a player's rounds, newest first: the public ones, and those the viewer played."""
    theirs, viewers = appearances.c, appearances.alias().c
    played_too = sa.exists().where(
        viewers.player == viewer, viewers.ended == theirs.ended, viewers.round == theirs.round
    )
    query = (
        sa.select(theirs.ended, theirs.round, theirs.public | played_too)
        .where(theirs.player == player)
        .order_by(theirs.ended.desc(), theirs.round.desc())
        .limit(PAGE + 1 if player == viewer else SEARCHED_AT_ONCE)
    )
    if before is not None:
        ended, _, round_id = before.partition(":")
        if not (ended.isdigit() and len(ended) <= 15):
            raise Refusal("bad_message", "“before” must be the “next” of an earlier page.")
        query = query.where(sa.tuple_(theirs.ended, theirs.round) < (int(ended), round_id))
    searched = db.execute(query).all()
    visible = [(ended, round_id) for ended, round_id, is_visible in searched if is_visible]
    following = None
    if len(visible) > PAGE:
        following = "{}:{}".format(*visible[PAGE - 1])
    elif len(searched) == SEARCHED_AT_ONCE:
        # Only the time is given away, since a private round's id would open its replay.
        following = f"{searched[-1].ended}:"
    page = sa.select(rounds.c.summary).where(rounds.c.id.in_([round_id for _, round_id in visible[:PAGE]]))
    found = db.scalars(page.order_by(rounds.c.ended.desc(), rounds.c.id.desc()))
    return events.History(player, _as_of_today(db, found, viewer), following)


def of_tournament(
    db: sa.Connection, code: str, first: int, count: int, player: str | None = None
) -> tuple[list[events.Round], int | None]:
    """Return a tournament's games, or one player's, from number `first` on, and the next one's number."""
    listed = tournament_rounds.c
    query = (
        sa.select(listed.number, rounds.c.summary)
        .join_from(tournament_rounds, rounds, listed.round == rounds.c.id)
        .where(listed.tournament == code, listed.number >= first)
        .order_by(listed.number)
    )
    if player is not None:
        query = _of_entrant(query.with_only_columns(rounds.c.ended), code, first, player)
    rows = db.execute(query.limit(count + 1)).all()
    games = _as_of_today(db, [row.summary for row in rows[:count]])
    for each in games:
        each.tournament = code
    return games, rows[count].number if len(rows) > count else None


def _of_entrant(times: sa.Select[int], code: str, first: int, player: str) -> sa.Select[int, bytes]:
    """Select from the player's rounds between the first and last of `times`, and read no other game."""
    listed, theirs = tournament_rounds.c, appearances.c
    start, end = (
        times.order_by(None).order_by(order).limit(1).correlate(None).scalar_subquery()
        for order in (listed.number, listed.number.desc())
    )
    number = sa.select(listed.number).where(listed.round == theirs.round, listed.tournament == code)
    summary = sa.select(rounds.c.summary).where(rounds.c.id == theirs.round)
    return (
        sa.select(number.scalar_subquery().label("number"), summary.scalar_subquery().label("summary"))
        .select_from(appearances)
        .where(theirs.player == player, theirs.ended.between(start, end), number.scalar_subquery() >= first)
        .order_by(theirs.ended, "number")
    )


def between(db: sa.Connection, start: int, end: int) -> Iterator[events.Round]:
    """Yield the rounds that ended from one time until another, oldest first."""
    query = (
        sa.select(rounds.c.summary)
        .where(rounds.c.ended >= start, rounds.c.ended < end)
        .order_by(rounds.c.ended)
    )
    for rows in db.scalars(query.execution_options(yield_per=READ_AT_ONCE)).partitions():
        yield from _as_of_today(db, rows)


def _as_of_today(db: sa.Connection, summaries: Iterable[bytes], viewer: str = "") -> list[events.Round]:
    """Give the players today's names: the tournament's, or else their own.

    A private tournament's code lets anybody in, so only a `viewer` who played the round gets it.
    """
    found: list[events.Round] = [_decode_summary(row) for row in summaries]
    ids = list({entrant.player for each in found for entrant in each.players})
    today: dict[str, Player] = {}
    for start in range(0, len(ids), READ_AT_ONCE):
        query = SELECT_PLAYERS.where(players.c.id.in_(ids[start : start + READ_AT_ONCE]))
        today |= {row.id: Player(*row) for row in db.execute(query)}
    loaded = {code: tournaments.load(db, code) for code in {each.tournament for each in found} if code}
    for each in found:
        tournament = loaded.get(each.tournament or "")
        for entrant in each.players:
            player = today.get(entrant.player)
            if tournament:
                entrant.name = tournament.shown(entrant.player).name
            elif player and (player.name_fixed or player.banned or not each.tournament):
                entrant.name = player.shown_name
        add_labels(each.players, each.game)
        if not ((tournament and tournament.public) or any(viewer == one.player for one in each.players)):
            each.tournament = None
    return found


def summary(db: sa.Connection, round_id: str) -> events.Round:
    """Return a round without its journal. Raises a Refusal."""
    if not (row := db.scalar(sa.select(rounds.c.summary).where(rounds.c.id == round_id))):
        raise Refusal("no_such_round", "That round is not kept on this server.")
    return _as_of_today(db, [row])[0]


def prune(db: sa.Connection, before: int) -> bool:
    """Delete some rounds that ended before a time, and say whether there may be more. Standings stay."""
    oldest = sa.select(rounds.c.summary).where(rounds.c.ended < before).order_by(rounds.c.ended)
    old = [_decode_summary(row) for row in db.scalars(oldest.limit(PRUNE_AT_ONCE))]
    if not old:
        return False
    keys = [{"p": entrant.player, "e": each.ended, "r": each.id} for each in old for entrant in each.players]
    match = (
        column == sa.bindparam(name) for column, name in zip(appearances.primary_key, "per", strict=True)
    )
    db.execute(appearances.delete().where(*match), keys)
    ids = [each.id for each in old]
    journals.delete(db, ids)
    tournaments.forget_rounds(db, ids)
    db.execute(rounds.delete().where(rounds.c.id.in_(ids)))
    return len(old) == PRUNE_AT_ONCE
