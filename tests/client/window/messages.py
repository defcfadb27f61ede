"""What a server might say, for the tests in which the test plays the server."""

import random
from functools import cache

from msgspec.structs import replace

from gridhall_server.rooms.news import status_of
from gridhall_shared import events
from gridhall_shared.colours import SEAT_COLOURS
from gridhall_shared.dice import Dice
from gridhall_shared.games.tictactoe import TicTacToeState, winning_line
from gridhall_shared.labels import add_labels, tagged
from gridhall_shared.rules.base import OptionDefaults
from gridhall_shared.rules.snake import SnakeGame
from gridhall_shared.rules.snake.free_for_all import FreeForAllGame
from gridhall_shared.strategies import STRATEGIES
from gridhall_shared.text import CODE_ALPHABET

NAMES = ["Otter", "Heron", "Lynx", "Badger", "Wren", "Marten", "Puffin", "Stoat"]
TALK = [(1, "Ready when you are"), (0, "Watch out for the corner this time!"), (1, "No promises")]
OPTIONS = {
    "snake": {
        "seats": 4,
        "width": 32,
        "height": 24,
        "tick_rate": 8,
        "speed_up": True,
        "beans": 4,
        "hunger": 0,
        "late_turns": True,
    },
    "tictactoe": {"mark": "X", "first": "random", "step": False, "turn_seconds": 0},
}


def completed(update):
    """Add the labels, actions and status that a server would, so that a test need not spell them out."""
    match update:
        case events.Room():
            add_labels([*update.played, *update.players, *update.watchers], update.game)
            update = replace(update, acting_host=update.acting_host or update.host_player)
            return replace(update, can=update.can or _usual_actions(update), status=status_of(update, "p0"))
        case events.Tournament():
            own = [update.you] if update.you else []
            add_labels([*update.standings, *update.waiting_for, *own], update.game)
        case events.History() | events.TournamentGames() | events.Replay():
            for each in [update.round] if isinstance(update, events.Replay) else update.rounds:
                add_labels(each.players, each.game)
        case events.Chat() | events.Stats() | events.Leaderboard():
            for each in getattr(update, "ranks", [update]):
                each.label = tagged(each.name, each.tag)
    return update


def _usual_actions(room):
    is_between, is_full = room.phase in ("waiting", "over"), len(room.players) >= room.seats
    is_host = room.host_player == "p0" and not room.tournament
    actions = {
        "wait step_out": room.host_player,
        "again": room.seat is not None and is_between and (room.ready or room.phase == "over"),
        "configure kick hand_over": is_host,
        "change_game": is_host and is_between,
        "add_ai": is_host and is_between and not is_full,
        "start": is_host and is_between and (room.ready if is_full else room.game == "snake"),
    }
    return [action for names, is_allowed in actions.items() if is_allowed for action in names.split()]


def players(count, computers=0, **changes):
    people = [
        events.Player(
            seat, f"p{seat}", NAMES[seat], False, True, f"{0x7F3A + 911 * seat:X}", SEAT_COLOURS[seat]
        )
        for seat in range(count)
    ]
    for player in people[count - computers :]:
        player.name, player.bot, player.ai = "Computer (normal)", True, "normal"
        player.player = f"ai-{player.seat}"
    people[-1] = replace(people[-1], **changes)
    return people


def room(game, seated, options=None, **changes):
    options = OPTIONS[game] | (options or {})
    made = events.Room(
        "K7MXW4", game, 0, 0, options, seated, "playing", len(seated), can_pause=game == "snake"
    )
    if not changes.get("quick"):
        made.host_player = "p0"
    return replace(made, **changes)


@cache
def snake_round(seats=4, ticks=285):
    """Return the boards of a round between computers, by the server's own rules."""
    options = SnakeGame.resolve({"seats": seats, "beans": 9}, OptionDefaults()).options
    game, dice = SnakeGame.begin(options, "26", 1), Dice("7")
    states = [game.view()]
    while len(states) <= ticks and not game.outcome:
        for seat in game.movers():
            game.play(seat, STRATEGIES["snake"]["normal"](states[-1], seat, dice))
        game.tick()
        states.append(game.view())
    return states


@cache
def free_for_all(seats=32, ticks=200, clumsiness=0.1):
    """Return the boards of a free-for-all between players who miss some of their turns."""
    options = FreeForAllGame.resolve({"respawn": True}, OptionDefaults(players=seats)).options
    game, dice, chance = FreeForAllGame.begin(options, "26", 1), Dice("7"), random.Random(1)
    for seat in range(seats):
        game.arrive(seat, is_person=False, is_returning=False)
    states = [game.view()]
    while len(states) <= ticks:
        for seat in game.movers():
            if chance.random() > clumsiness:
                game.play(seat, STRATEGIES["snake"]["easy"](states[-1], seat, dice))
        game.tick()
        states.append(game.view())
    return states


def open_room(count=32, **changes):
    seated = [
        events.Player(n, f"p{n}", f"{NAMES[n % 8]} {n // 8 or ''}".strip(), False, True, f"{n:04X}", colour)
        for n, colour in enumerate(SEAT_COLOURS[:count])
    ]
    usual = {"seats": 32, "open_seats": True, "ready": True, "can_pause": False}
    return room("snake", seated, {"respawn": True, "seats": 32, "speed_up": False}, **usual | changes)


def with_dead(state, *seats, cause="wall"):
    snakes = [
        replace(each, alive=False, cause=cause) if n in seats else each for n, each in enumerate(state.snakes)
    ]
    return replace(state, snakes=snakes)


def watchers(count, in_line=0, first=2):
    return [
        events.Watcher(f"p{n}", NAMES[n % 8], f"{0x7F3A + 911 * n:X}", n - first < in_line)
        for n in range(first, first + count)
    ]


def party_room(game, seated, watching=(), **changes):
    changes = {"phase": "waiting", "ready": True, "watcher_count": len(watching)} | changes
    return room(game, seated, watchers=list(watching), **changes)


def snapshot(state, phase="playing", outcome=None, seq=1, **more):
    return events.Snapshot(1, seq, phase, state, outcome and events.Outcome(*outcome), **more)


def marks(board, turn, **more):
    line = winning_line(board)
    outcome = (int(board[line[0]] == "O"), "line") if line else None
    state = TicTacToeState(board, ("X", "O"), turn, line)
    return snapshot(state, "over" if line else "playing", outcome, **more)


def played(number=0, game="snake", frames=261):
    entrants = [
        events.Entrant(
            p.seat, p.player, p.name, p.tag, p.bot, p.colour, p.seat + 1, 260 - 17 * number, 24 - number
        )
        for p in players(4 if game == "snake" else 2)
    ]
    ended = 1_798_000_000_000 - number * 4_000_000
    return events.Round(
        f"r{number}", game, ended, number % 2 == 0, events.Outcome(number % 2, "time"), frames, entrants
    )


def stats():
    games = [
        events.GameStats("snake", 1240, 48, 21, 412, 57),
        events.GameStats("tictactoe", None, 12, 5, 0, 0),
    ]
    return events.Stats("p0", NAMES[0], "7F3A", games)


def standing(rank, **changes):
    seat = (rank + 5) % 8
    name = NAMES[seat] + ("" if rank <= 8 else f" {rank // 8 + 1}")
    wins = max(0, 9 - rank)
    line = events.Standing(
        rank, f"p{seat + (rank - 1) // 8 * 8}", name, 2 * wins + 1, wins, 1, 9 - wins, "7F3A"
    )
    line.status = ("break", "playing", "waiting", "playing", "playing")[rank % 5]
    return replace(line, **{"label": name} | changes)


def tournament(phase="running", organiser="p9", count=25, **changes):
    """We are third, unless we organise it."""
    lines = [standing(rank) for rank in range(1, count + 1)]
    lines = [replace(line, status="waiting") for line in lines] if phase == "waiting" else lines
    made = events.Tournament("T7RQ4C", phase, lines, "Class 7b", "tictactoe", "arena", {}, organiser, "Stoat")
    you = replace(lines[2], status="waiting") if organiser != "p0" and count > 2 else None
    usual = {"you": you, "minutes": 10, "left_ms": 272_000, "entrants": count, "games_played": 41}
    return replace(made, **(usual | changes))


def league(phase="running", **changes):
    usual = {"format": "league", "rounds": 1, "minutes": None, "left_ms": None, "games_total": 300}
    return tournament(phase, **(usual | changes))


def public_rooms():
    games, phases = ("snake", "tictactoe"), ["waiting"] * 3 + ["playing"] * 9
    listings = [
        events.Listing(
            f"{CODE_ALPHABET[n]}RTW9{'CFGH'[n % 4]}",
            games[n % 2],
            phase,
            1 + n // 3 % 2,
            2,
            NAMES[1 + n % 7],
            n == 4,
        )
        for n, phase in enumerate(phases)
    ]
    return events.Rooms(listings, 0, len(listings), online=31, live_rooms=17)


def reviewed_round():
    moves = [
        events.ReviewedMove(0, 0, 0, "draw", "draw", [(0, 0)], ["quiet"]),
        events.ReviewedMove(1, 1, 1, "draw", "draw", [(1, 1)], ["quiet"]),
        events.ReviewedMove(0, 0, 1, "draw", "draw", [(0, 1)], ["threat"]),
        events.ReviewedMove(1, 1, 0, "draw", "loss", [(0, 2)], ["block"]),
        events.ReviewedMove(0, 2, 0, "win", "loss", [(0, 2)], ["win"]),
        events.ReviewedMove(1, 1, 2, "win", "win", [(1, 2)], ["win"]),
    ]
    return events.Review("r1", moves)
