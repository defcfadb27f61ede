"""The journals of long rounds: their parts, and the keyframes from which a replay can begin."""

import msgspec
import sqlalchemy as sa

from gridhall_server.rooms.journal import Journal, JournalEntry, JournalPart, Keyframe
from gridhall_server.rooms.playback import Playback
from gridhall_server.store.tables import journal_parts, keyframes, rounds, upsert
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.rules import rules_for

PARTS_AT_ONCE = 32

_ADD_PART = journal_parts.insert()
_decode_entries = msgspec.json.Decoder(list[JournalEntry]).decode


class _Version(msgspec.Struct):
    version: int


def add(db: sa.Connection, pieces: list[JournalPart | Keyframe]) -> None:
    """Keep parts and keyframes."""
    parts = [each for each in pieces if isinstance(each, JournalPart)]
    if rows := [
        {"round": part.round, "number": part.number, "entries": encode(part.entries)} for part in parts
    ]:
        db.execute(_ADD_PART, rows)
    if rows := [msgspec.structs.asdict(each) for each in pieces if isinstance(each, Keyframe)]:
        db.execute(upsert(db, keyframes).on_conflict_do_nothing(), rows)


def playback(db: sa.Connection, round: events.Round, first: int, frames: int) -> Playback:
    """Return a playback from the last keyframe before `first`, good for `frames`. Raises a Refusal."""
    recipe = db.execute(sa.select(rounds.c.recipe).where(rounds.c.id == round.id)).scalar_one()
    # Before the rest is decoded, since other rules may have other inputs.
    rules_for(round.game, msgspec.json.decode(recipe, type=_Version).version)
    journal = msgspec.json.decode(recipe, type=Journal)
    before = sa.select(keyframes).where(keyframes.c.round == round.id, keyframes.c.frame <= first)
    row = db.execute(before.order_by(keyframes.c.frame.desc()).limit(1)).first()
    keyframe = Keyframe(*row) if row else Keyframe(round.id)
    found, number = Playback(round.game, journal, keyframe), keyframe.part
    parts = (
        sa.select(journal_parts.c.entries)
        .where(journal_parts.c.round == round.id)
        .order_by(journal_parts.c.number)
    )
    while found.needs_entries(keyframe.frame + frames):
        stored = db.scalars(parts.where(journal_parts.c.number >= number).limit(PARTS_AT_ONCE)).all()
        for part in stored:
            found.add_part(_decode_entries(part))
        number += len(stored)
        if len(stored) < PARTS_AT_ONCE:
            found.add_part(journal.entries)
            break
    return found


def delete(db: sa.Connection, round_ids: list[str]) -> None:
    """Delete the parts and keyframes of some rounds."""
    for table in journal_parts, keyframes:
        db.execute(table.delete().where(table.c.round.in_(round_ids)))
