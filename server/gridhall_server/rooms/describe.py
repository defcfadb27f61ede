"""A room as the protocol shows it."""

from gridhall_server.rooms.people import Member
from gridhall_server.rooms.state import RoomState
from gridhall_shared import events
from gridhall_shared.colours import SEAT_COLOURS


def describe(room: RoomState, now: int) -> events.Room:
    """Return the room as somebody without a seat sees it. Of the watchers, it knows only its members."""
    seating, options = room.seating, room.options
    colours = seating.seat_colours()
    unseated = sorted(seating.unseated, key=lambda member: not member.in_line)
    return events.Room(
        code=room.code,
        game=options.game,
        seat=None,
        host=seating.host_seat,
        options=options.resolved().options | {"seeded": options.chosen_seed is not None},
        players=[_player(seat, member, colours[seat], now) for seat, member in seating.taken()],
        phase=room.phase,
        seats=len(seating.seats),
        public=room.public,
        locked=room.locked,
        quick=room.quick,
        rated=room.rated,
        ranked=room.ranked,
        can_pause=room.can_pause,
        draws=room.draws,
        rounds=room.rounds,
        seq=room.seq,
        clock_ms=room.round.clock_ms(now) if room.round else None,
        ready=room.asks_ready,
        host_player=host.person.id if room.has_host and (host := seating.host) else None,
        watchers=[_watcher(member) for member in unseated],
        watcher_count=len(unseated),
        played=_played(room, now),
        tournament=room.tournament,
        friendly=room.friendly,
        news=room.notes,
        acting_host=(seating.acting_host or None) if room.has_host else None,
        starts_ms=None if room.starts_at is None else max(0, room.starts_at - now),
        seeking=room.seeking,
        offer=room.offer,
        open_seats=room.is_open,
        play_now=room.play_now,
        points=room.points if room.is_open and not room.in_play else {},
    )


def _player(seat: int, member: Member, colour: str, now: int) -> events.Player:
    person = member.person
    return events.Player(
        seat=seat,
        player=person.id,
        name=person.name,
        bot=person.bot,
        connected=member.is_connected,
        tag=person.tag,
        colour=colour,
        ai=person.ai,
        wins=member.wins,
        again=member.again,
        grace_ms=None if member.held_until is None else max(0, member.held_until - now),
    )


def _watcher(member: Member) -> events.Watcher:
    person = member.person
    return events.Watcher(
        person.id, person.name, person.tag, member.in_line, member.is_connected, member.wins
    )


def _played(room: RoomState, now: int) -> list[events.Player]:
    """Until somebody leaves a round, `players` says the same."""
    if not room.round or (room.in_play and len(room.seating.taken()) == len(room.round.players)):
        return []
    played = []
    for seat, person in enumerate(room.round.players):
        member = room.seating.find(person.id) or Member(person, room.seating.past_wins.get(person.id, 0))
        played.append(_player(seat, member, person.colour or SEAT_COLOURS[seat], now))
    return played
