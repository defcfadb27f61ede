"""Seats in a round that people may join at any time, and the computers of a `play_now` room."""

from gridhall_server.rooms.people import Member, Person
from gridhall_server.rooms.rounds import Round
from gridhall_server.rooms.seats import Seating

# Computers fill a `play_now` room to this many players.
FILL_TO = 6


def seat_for(seating: Seating, round: Round, person: Person) -> int:
    """Return the seat that the player had in this round, or else one that nobody had, or the least missed."""
    free = [seat for seat, member in enumerate(seating.seats) if not member]
    had = {seat: round.players[seat] for seat in free if seat < len(round.players)}
    # Computers share their seats, or each person who came and went would leave one more in the standings.
    own = [seat for seat, last in had.items() if last.id == person.id or (last.ai and person.ai)]
    if own or len(round.players) < len(seating.seats):
        return own[0] if own else len(round.players)
    ranks = round.game.view().ranks()
    return max(free, key=lambda seat: (bool(round.players[seat].ai), ranks[seat]))


def spare_computers(seating: Seating) -> tuple[list[Member], int]:
    """Return the computers that should give way, and how many more are needed."""
    computers = [member for _, member in seating.taken() if member.person.ai]
    wanted = max(0, FILL_TO - len(list(seating.clients())))
    return computers[wanted:], wanted - len(computers)
