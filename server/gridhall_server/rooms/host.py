"""What a room's host can do, once `permissions` has let them. A Refusal comes before any change."""

from collections.abc import Collection

from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.people import ai_person
from gridhall_server.rooms.room import Room
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import Options
from gridhall_shared.text import listed

MAX_BARRED = 100


def start(room: Room, host: str, now: int) -> None:
    """Begin a round without the empty seats, and without waiting for those who are not ready."""
    if member := room.seating.find(host):
        member.again = True
    room.begin_round(now)


def add_ai(room: Room, strategy: str, now: int) -> None:
    """Seat the server's AI."""
    room.options.check_strategy(strategy)
    room.seat(room.seating.new_ai(strategy), ready=True)
    _ask_again(room, "A computer has joined")
    room.after_seating(now)


def kick(room: Room, host: str, player: str, now: int) -> None:
    """Put a player, an AI or a watcher out, and keep them out."""
    if player == host:
        raise Refusal("not_allowed", "You can't kick yourself, but you can leave.")
    if player == room.seating.host_id:
        raise Refusal("not_allowed", "You act for the host, and can't kick them.")
    room.barred = [*room.barred[1 - MAX_BARRED :], player]
    seat, own_seat = room.seating.seat_of(player), room.seating.seat_of(host)
    if (
        room.round
        and seat is not None
        and own_seat is not None
        and room.is_playing(player)
        and not room.is_open
    ):
        # The host goes out of the round too, or they could win it by a kick.
        room.round.forfeit([seat, own_seat], "left")
    room.remove([player], "kicked", now)


def configure(room: Room, request: requests.Configure, watchers: Collection[str], now: int) -> None:
    """Change the room's settings. Those who have watched it are no newcomers to a lock."""
    listed_game = room.options.game if room.public else None
    if request.game and request.game != room.options.game:
        _change_game(room, request.game, request.options or {}, now)
    elif request.options:
        _change_options(room, request.options, now)
    room.public = room.public if request.public is None else request.public
    if room.public and room.options.game != listed_game:
        room.options = room.options.made_public(request.options)
    if request.locked is not None:
        room.locked, room.admitted = request.locked, list(watchers) if request.locked else []
    if request.seeking is not None:
        room.seeking, room.offer = request.seeking, room.offer and request.seeking
    if room.public and (away := [each.person.id for each in room.seating.members() if each.is_away]):
        room.remove(away, None, now)
    room.changed = True


def hand_over(room: Room, player: str) -> None:
    """Make another member the host."""
    if not (member := room.seating.find(player)) or member.person.ai:
        raise Refusal("no_such_player", "Only a person or a bot in this room can be its host.")
    room.seating.host_id, room.changed = player, True


def _change_options(room: Room, asked: Options, now: int) -> None:
    options = room.options.changed(asked)
    is_same_rules = options.rules is room.options.rules
    if not (is_same_rules or "seats" in asked or options.resolved().has_open_seats):
        options = options.changed(_seats_for_the_party(room, options.game))
    seats, taken = options.resolved().seats, len(room.seating.present())
    if seats < taken and is_same_rules:
        raise Refusal("bad_options", f"{taken} seats are taken already.")
    before, after = room.options.resolved().options, options.resolved().options
    room.options = options
    rows = [row for row in options.info.menu("change") if row.chosen(before) != row.chosen(after)]
    # Other rows may have changed only because their defaults follow these.
    asked_for = [row for row in rows if row.chosen(after) and row.choices[0][1].keys() & asked.keys()]
    changes = [f"{row.title} is now {row.chosen(after)}" for row in asked_for]
    _ask_again(room, listed(changes) if changes else "The options have changed")
    if seats != len(room.seating.seats):
        room.seating.most_seats = 0 if "seats" in asked else options.info.seats[-1]
        _reseat(room, now)


def _change_game(room: Room, game: str, asked: Options, now: int) -> None:
    before, options = room.options, _options_for(room, game).changed(asked)
    options.resolved()
    room.options = options
    seats = {"seats": len(room.seating.seats)} if before.info.has_choice_of_seats else {}
    room.other_options[before.game] = before.asked | seats
    levels, strategies = list(before.info.strategies), list(options.info.strategies)
    for _, member in room.seating.taken():
        if member.person.ai:
            level = min(levels.index(member.person.ai), len(strategies) - 1)
            member.person = ai_person(member.person.id, strategies[level])
    _ask_again(room, f"The game is now {options.info.title}", kind="game")
    # Seats follow the party, unless this request has chosen them.
    room.seating.most_seats = 0 if "seats" in asked else options.info.seats[-1]
    _reseat(room, now)


def _options_for(room: Room, game: str) -> RoomOptions:
    """Return a game's options as this room last had them. A new game gets a seat for everybody, if it can."""
    return room.options.for_game(game, room.other_options.get(game, _seats_for_the_party(room, game)))


def _seats_for_the_party(room: Room, game: str) -> Options:
    seats, seating = GAMES[game].seats, room.seating
    wanted = len(seating.taken()) + sum(member.in_line for member in seating.unseated)
    return {"seats": min(max(wanted, 2, seats[0]), seats[-1])} if len(seats) > 1 else {}


def _reseat(room: Room, now: int) -> None:
    room.round = None
    room.seating.next_out = []
    room.seating.resize(room.options.resolved().seats)
    room.after_seating(now)


def _ask_again(room: Room, why: str, kind: str = "options") -> None:
    """Where players say that they are ready, they say it again after the host has changed something."""
    if (
        room.asks_ready
        and not room.in_play
        and (ready := [member for _, member in room.seating.clients() if member.again])
    ):
        room.notes.append(events.News(kind, f"{why}, so everybody gets ready again."))
        for member in ready:
            member.again = False
