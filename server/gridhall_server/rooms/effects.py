"""What comes out of a room, for others to carry out."""

from msgspec import Struct

from gridhall_server.rooms.describe import describe
from gridhall_server.rooms.journal import KEYFRAME_EVERY, FinishedRound, Journal, JournalPart, Keyframe
from gridhall_server.rooms.room import Room
from gridhall_server.rooms.rounds import Round
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.colours import SEAT_COLOURS

JOURNAL_PART = 64
ROUND_BYTES, ENTRANT_BYTES, ENTRY_BYTES = 700, 250, 20


class Effects(Struct, gc=False):
    """The effects of one call. If `save` is set, none may be shown before the room is saved."""

    save: bool = False
    # For everybody. `room` is as a watcher sees it.
    room: events.Room | None = None
    snapshot: events.Snapshot | None = None
    # Who is out of the room, and why if they didn't ask for it.
    departures: tuple[tuple[str, str | None], ...] = ()
    # For the store, in the same commit as the room.
    finished: FinishedRound | None = None
    pieces: tuple[JournalPart | Keyframe, ...] = ()

    @property
    def stored_bytes(self) -> int:
        """About how much these effects add to the database for good."""
        size = sum(
            len(each.game) if isinstance(each, Keyframe) else ENTRY_BYTES * len(each.entries)
            for each in self.pieces
        )
        if finished := self.finished:
            size += (
                ROUND_BYTES
                + ENTRANT_BYTES * len(finished.players)
                + ENTRY_BYTES * len(finished.journal.entries)
            )
        return size


def collect_effects(room: Room, now: int) -> Effects | None:
    """Collect what has come of the calls so far. All but a tick must be saved before it is shown."""
    round = room.round
    if round and round.changed:
        round.changed = False
        room.seq += 1
        effects = Effects(round.saves_each_frame, None, round.snapshot(room.seq, now))
        if round.game.outcome and room.recorded < round.number:
            effects.finished = _finish(room, round, round.game.outcome)
        elif len(round.journal) >= JOURNAL_PART or round.frames > round.last_keyframe + KEYFRAME_EVERY:
            effects.pieces = _take_pieces(round)
    elif room.changed:
        effects = Effects()
    else:
        return None
    if room.changed or (round and round.phase != room.shown_phase):
        room.plan(now)
        effects.save = True
        effects.room = describe(room, now)
        effects.departures = tuple(room.departures)
        room.changed, room.departures, room.notes, room.shown_phase = False, [], [], room.phase
    return effects


def _take_pieces(round: Round) -> tuple[JournalPart | Keyframe, ...]:
    """Take what is stored apart from the checkpoint, so that a long round costs no more to save."""
    pieces: list[JournalPart | Keyframe] = []
    if len(round.journal) >= JOURNAL_PART:
        pieces.append(JournalPart(round.id, round.journal_parts, round.journal))
        round.journal = []
        round.journal_parts += 1
    if (frame := round.frames - 1) >= round.last_keyframe + KEYFRAME_EVERY and not round.game.outcome:
        round.last_keyframe = frame
        pieces.append(Keyframe(round.id, frame, round.journal_parts, len(round.journal), encode(round.game)))
    return tuple(pieces)


def _finish(room: Room, round: Round, outcome: events.Outcome) -> FinishedRound:
    results = round.game.results()
    room.count_result(outcome, results)
    players = [
        events.Entrant(
            seat, each.id, each.name, each.tag, each.bot, each.colour or SEAT_COLOURS[seat], *result
        )
        for seat, (each, result) in enumerate(zip(round.players, results, strict=True))
    ]
    journal = Journal(
        round.version, round.options.options, room.options.seed, round.number, round.journal, round.starters
    )
    round.journal = []
    finished = FinishedRound(
        round.id, round.game_name, room.rated, room.ranked, outcome, round.frames, players, journal
    )
    finished.moved, finished.tournament, finished.public = (
        round.moved,
        room.tournament,
        room.public or room.quick,
    )
    finished.friendly, finished.final = room.friendly, room.final
    return finished
