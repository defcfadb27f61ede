"""Going on without somebody who is connected and does nothing."""

from collections.abc import Collection

from gridhall_server.rooms.people import Member
from gridhall_server.rooms.seats import Seating
from gridhall_shared import events

COUNT_MS = 10_000
# When those who want to play are not most of the room, and have no host among them to start the round.
LONG_COUNT_MS = 60_000
MAX_MISSED_ROUNDS = 2


def count_for(seating: Seating) -> int | None:
    """Return how long to count between rounds before one begins without everybody being ready, if at all."""
    people = [
        each for each in seating.people() if each.in_line or seating.seat_of(each.person.id) is not None
    ]
    willing = [each for each in people if each.again or each.in_line]
    if len(willing) < 2:
        return None
    if len(people) >= 3 and 2 * len(willing) > len(people) and any(each.again for each in willing):
        return COUNT_MS
    is_host_willing = any(each.again and each.person.id == seating.acting_host for each in willing)
    return None if is_host_willing and not seating.is_full else LONG_COUNT_MS


def note_missed(seating: Seating, absent_seats: Collection[int]) -> None:
    """Count the round that has just ended against those who were not ready for it and made no move."""
    for seat, member in seating.clients():
        member.missed = member.missed + 1 if seat in absent_seats else 0


def unseat_idlers(seating: Seating) -> list[Member]:
    """Have those who have missed too many rounds watch, and return them. They lose the host's role too."""
    idlers = [member for _, member in seating.clients() if member.missed >= MAX_MISSED_ROUNDS]
    for member in idlers:
        member.missed = 0
        seating.unseat(member, in_line=False)
    others = [each for each in seating.people() if all(each is not idler for idler in idlers)]
    if others and any(member.person.id == seating.host_id for member in idlers):
        seating.host_id = others[0].person.id
    return idlers


def news_of(idler: Member) -> events.News:
    """Say why somebody has lost their seat."""
    player, name = idler.person.id, idler.person.name
    own_text = "You missed two rounds, so you are watching now. Get in line to play again."
    return events.News("watching", f"{name} missed two rounds, and is watching.", player, name, own_text)
