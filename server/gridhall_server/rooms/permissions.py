"""Who may ask what of a room. One check both refuses a request and keeps it out of `room.can`."""

from collections.abc import Iterable

from gridhall_server.rooms.state import RoomState
from gridhall_shared import requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import MoveRequest

HostRequest = requests.Start | requests.Configure | requests.AddAi | requests.Kick | requests.HandOver
_WatcherRequest = requests.Wait | requests.StepOut | requests.HandOver | requests.Leave
_PauseRequest = requests.Pause | requests.Resume

# A request that stands for each action. Its check may depend only on what causes a new `room`, not on ticks.
ACTIONS: dict[str, requests.Request] = {
    "again": requests.Again(),
    "wait": requests.Wait(),
    "step_out": requests.StepOut(),
    "start": requests.Start(),
    "configure": requests.Configure(),
    "change_game": requests.Configure({"seed": None}),
    "add_ai": requests.AddAi(""),
    "kick": requests.Kick(""),
    "hand_over": requests.HandOver(""),
}


def allowed(room: RoomState, players: Iterable[str]) -> dict[str, list[str]]:
    """Return what each of these may do now. It is worked out once for all who have the same role."""
    seating, acting_host = room.seating, room.seating.acting_host
    by_role: dict[tuple[bool, ...], list[str]] = {}
    by_player = {}
    for player in players:
        is_seated, is_member = seating.seat_of(player) is not None, seating.find(player) is not None
        role = is_seated, is_member, player == acting_host, player == seating.host_id
        if role not in by_role:
            by_role[role] = _allowed_to(room, player)
        by_player[player] = by_role[role]
    return by_player


def _allowed_to(room: RoomState, player: str) -> list[str]:
    actions = []
    for action, request in ACTIONS.items():
        try:
            check(room, player, request)
        except Refusal:
            continue
        actions.append(action)
    return actions


def _may_ask_to_begin(room: RoomState) -> bool:
    """Where the last seat begins a round, two people may still say that they would begin without it."""
    return room.asks_ready or (room.options.info.has_choice_of_seats and len(room.seating.people()) > 1)


def check(room: RoomState, player: str, request: requests.Request) -> None:
    """Refuse a request that this player may not make now. Whom or what it names is checked later."""
    seating, game = room.seating, room.options.info
    is_seated, is_host = seating.seat_of(player) is not None, player == seating.acting_host
    needs_host = isinstance(request, HostRequest)
    if not (is_seated or (is_host and needs_host) or isinstance(request, _WatcherRequest)):
        raise Refusal("not_seated", "Watchers can't do that.")
    if (
        isinstance(request, MoveRequest)
        or (isinstance(request, _PauseRequest) and not game.real_time)
        or (isinstance(request, requests.Step) and game.real_time)
        or (isinstance(request, requests.Start) and not (game.has_choice_of_seats or room.asks_ready))
    ):
        raise Refusal("bad_message", f"This room's game has no “{type(request).__name__.lower()}”.")
    if needs_host and not (is_host and room.has_host):
        reason = "Only the host can do that." if room.has_host else "Nobody hosts this room."
        raise Refusal("not_allowed", reason)
    match request:
        case requests.HandOver() if seating.host_id not in (player, ""):
            raise Refusal("not_allowed", "Only the host can hand their role over.")
        case requests.Again() if (
            room.tournament or room.in_play or not (room.round or _may_ask_to_begin(room))
        ):
            raise Refusal("not_allowed" if room.round else "not_playing", "No round has just ended.")
        case requests.Wait() if not seating.find(player):
            room.check_line()
        case requests.StepOut() if is_seated:
            room.check_line()
        case requests.StepOut() if not seating.find(player):
            raise Refusal("not_seated", "You are only watching already.")
        case requests.Start() if room.in_play or (seating.is_full and not room.asks_ready):
            raise Refusal("not_allowed", "There is no empty seat to start without.")
        case requests.Start() if not seating.has_players:
            raise Refusal("not_allowed", "Somebody must have a seat first.")
        case requests.Start() if not (seating.is_full or game.has_choice_of_seats):
            raise Refusal("not_allowed", "This game needs every seat taken.")
        case requests.AddAi() if not room.has_free_seat:
            raise Refusal("room_full", "This room has no free seat.")
        case requests.Configure() if room.in_play:
            if request.public is False and room.public and game.real_time:
                raise Refusal("not_allowed", "A room can become private only between rounds.")
            if request.options or request.game not in (None, game.name):
                raise Refusal("not_allowed", "The game and its options can change only between rounds.")
