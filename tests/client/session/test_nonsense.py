import copy
import random

import msgspec

from gridhall_client.session.model import Model
from gridhall_client.session.sanitize import read_event
from gridhall_client.session.updates import THIN_AFTER, Backlog
from gridhall_shared import events
from tests.client.session.helpers import Mock, Player, error, room, snapshot, welcome

ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\u202e\r\n\x00"
NONSENSE = [
    "",
    "null",
    "[" * 5000,
    b"\xff\xfe\x00",
    '{"type": "chat", "player": "p", "name": "\\ud800", "text": ""}',
    '{"type": "late", "tick": ' + "9" * 5000 + "}",
    {"type": "from the future"},
    {"type": "room"},
    room(seat=7),
    room(options={"turn_seconds": "soon"}),
    snapshot("XXXXXXXXXXXX"),
    snapshot(turn=5),
    snapshot(phase="over"),
    snapshot(phase="over", outcome={"winner": 6, "reason": "line"}),
]


def mutations(messages, count, seed=0):
    """Yield messages with one value, at any depth, swapped for an odd one."""
    dice = random.Random(seed)
    odd = [None, -1, 0, 1, 7, 2**53, 1.5, True, "", ESCAPES, "x" * 5000, "over", "waiting", "snake", [], {}]
    for _ in range(count):
        message = holder = copy.deepcopy(dice.choice(messages))
        while True:
            key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not (isinstance(holder[key], dict | list) and holder[key] and dice.random() < 0.8):
                break
            holder = holder[key]
        holder[key] = dice.choice(odd)
        yield message


SAMPLES = [
    welcome(alternates=["ws://127.0.0.1:1"]),
    room(options={"later": "option"}),
    snapshot("XO.......", clock_ms=5),
    snapshot("XXXOO....", None, phase="over", outcome={"winner": 0, "reason": "resigned"}),
    error("not_allowed"),
    {"type": "chat", "player": "p2", "name": "Blue", "text": "Hello"},
    {"type": "notice", "kind": "restarting", "message": "Soon."},
    {
        "type": "rooms",
        "rooms": [{"code": "C", "game": "snake", "phase": "over", "players": 1, "seats": 2, "host": "Blue"}],
    },
]


def strings(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list | tuple):
        return [text for item in value for text in strings(item)]
    return [value] if isinstance(value, str) else []


async def test_nonsense_is_skipped_and_the_link_stays_up():
    hello = [*NONSENSE, welcome(room="CCCCCC"), room(), *NONSENSE, snapshot("X........")]
    async with Mock(hello=hello) as server, Player(server.address) as red:
        await red.sees("X........")
        assert red.links == ["connecting", "online"]
        assert len(red.seen(events.Room)) == len(red.seen(events.Snapshot)) == 1


def test_no_field_of_any_message_brings_a_control_character_in():
    model, accepted = Model(), 0
    for message in mutations(SAMPLES, 3000):
        if event := read_event(msgspec.json.encode(message)):
            accepted += 1
            model.apply(event, 0)
            assert all(
                text.isprintable() and len(text) <= 1000 for text in strings(msgspec.to_builtins(event))
            )
    assert accepted > 300


def test_unread_updates_stay_bounded_but_keep_every_end_and_the_latest_board():
    backlog = Backlog()
    backlog.put(read_event(msgspec.json.encode(room())))
    for seq in range(1, 5001):
        end = {"phase": "over", "outcome": {"winner": 0, "reason": "line"}} if seq % 1000 == 500 else {}
        backlog.put(read_event(msgspec.json.encode(snapshot(seq=seq, **end))))
    first, *snapshots = backlog.take_all()
    assert isinstance(first, events.Room) and len(snapshots) < 2 * THIN_AFTER
    assert [each.seq for each in snapshots if each.outcome] == [500, 1500, 2500, 3500, 4500]
    assert snapshots[-1].seq == 5000


def test_every_list_skips_the_items_of_an_unknown_game():
    listing = SAMPLES[-1]["rooms"][0]
    record = dict.fromkeys(("rating", "rounds", "wins", "best_score", "best_length"), 1) | {"game": "snake"}
    played = {"id": "r", "game": "snake", "ended": 1, "rated": False, "frames": 1, "players": []}
    played["outcome"] = {"winner": None, "reason": "draw"}
    for field, item, rest in [
        ("rooms", listing, {"type": "rooms"}),
        ("games", record, {"type": "stats", "player": "p", "name": "Red", "tag": ""}),
        ("rounds", played, {"type": "history", "player": "p", "next": None}),
    ]:
        model = Model()
        model.apply(read_event(msgspec.json.encode(rest | {field: [item | {"game": "go"}, item]})), 0)
        assert [each.game for each in getattr(getattr(model, rest["type"]), field)] == ["snake"]


def test_a_tournaments_name_is_cleaned_but_not_cut_like_a_players():
    name = "The spring league of class 7B in room 12, on Friday mornings"
    line = events.Standing(1, "p1", name, 0, 0, 0, 0)
    held = events.Tournament(
        "T7RQ4C", "running", [line], f"\x07{name}", "tictactoe", "arena", {}, "p2", "Stoat"
    )
    listing = events.TournamentListing("T7RQ4C", "tictactoe", name, "arena", "running", 1)
    tournament = read_event(msgspec.json.encode(held))
    rooms = read_event(msgspec.json.encode(events.Rooms([], 0, 0, tournaments=[listing])))
    assert (tournament.name, rooms.tournaments[0].name) == (name, name)
    assert tournament.standings[0].name == name[:24].strip()
