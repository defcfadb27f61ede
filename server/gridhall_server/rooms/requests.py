"""What each request does to a room."""

from collections.abc import Callable, Collection

from gridhall_server.rooms import host, permissions
from gridhall_server.rooms.room import Room
from gridhall_server.rooms.rounds import Round
from gridhall_shared import requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games import GAMES


def handle(
    room: Room, player: str, request: requests.Request, watchers: Callable[[], Collection[str]], now: int
) -> None:
    """Carry out a player's request. Raises a Refusal."""
    seat = room.seating.seat_of(player)
    if seat is not None and isinstance(request, GAMES[room.options.game].request):
        (room.round or _round_in_play(room)).move(seat, request, now)
        return
    permissions.check(room, player, request)
    match request:
        case requests.Leave():
            if room.seeking and room.round:
                # A round that only passed the time is broken off, and not lost.
                room.round.forfeit(range(len(room.round.players)), "left")
            room.remove([player], None, now)
        case requests.StepOut() if member := room.seating.find(player):
            room.step_out(member.person, now)
        case requests.Start():
            host.start(room, player, now)
        case requests.AddAi(strategy):
            host.add_ai(room, strategy, now)
        case requests.Kick(kicked):
            host.kick(room, player, kicked, now)
        case requests.Configure():
            host.configure(room, request, watchers() if request.locked else (), now)
        case requests.Again(ready):
            room.again(player, ready, now)
        case requests.Resign() if seat is not None:
            _resign(_round_in_play(room), seat)
        case requests.Step():
            _step(_round_in_play(room), now)
        case requests.Pause():
            _pause(room, seat)
        case requests.Resume():
            _resume(room, now)


def _round_in_play(room: Room) -> Round:
    if not room.round or not room.in_play:
        raise Refusal("not_playing", "The round is over." if room.round else "The round has not begun.")
    return room.round


def _resign(round: Round, seat: int) -> None:
    if not round.game.is_in(seat):
        raise Refusal("not_playing", "You are out of this round already.")
    round.forfeit([seat], "resigned")


def _step(round: Round, now: int) -> None:
    if not round.options.step:
        raise Refusal("not_allowed", "This room is not in step mode.")
    if not round.thinking:
        raise Refusal("not_your_turn", "It is not the computer's turn.")
    round.think(now)


def _pause(room: Room, seat: int | None) -> None:
    round = _round_in_play(room)
    if not room.can_pause:
        raise Refusal("not_allowed", "A game among strangers can't be paused.")
    round.pause(by=seat)


def _resume(room: Room, now: int) -> None:
    round = _round_in_play(room)
    if not room.can_pause and round.paused_by is None:
        raise Refusal("not_allowed", "A game among strangers goes on by itself.")
    if round.phase == "paused":
        round.resume(now)
