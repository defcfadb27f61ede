"""Players come, play and go in any order, while the database stalls, refuses and is recovered from."""

import asyncio
import shutil
import sqlite3
import tempfile
from collections import Counter
from pathlib import Path
from unittest import mock

import msgspec
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from gridhall_server.rooms.room import Room
from gridhall_server.tournaments.checkpoint import is_tournament
from gridhall_shared.games.tictactoe import free_places
from tests.support.world import World

PLAYERS = st.integers(0, 3)
GRACE_SECONDS = 3
SHORT_WAITS = {
    "rooms.idlers.COUNT_MS": 1000,
    "rooms.idlers.LONG_COUNT_MS": 2000,
    "rooms.rounds.base.PATIENCE_MS": 3000,
    "rooms.rounds.turns.PATIENCE_MS": 3000,
    "rooms.rounds.turns.FIRST_MOVE_MS": 1000,
    "hosting.dormant.WAIT_MS": 10_000,
}
GAMES = st.sampled_from(
    [
        {"game": "tictactoe", "options": {"turn_seconds": 2}},
        {"game": "tictactoe", "ready": True},
        {"game": "tictactoe", "ai": ["classic"], "public": True},
        {"game": "snake", "options": {"countdown": 0, "width": 10, "height": 10}},
        {"game": "snake", "ai": ["easy"], "options": {"seats": 3, "countdown": 0, "max_ticks": 20}},
        {"game": "snake", "ready": True, "options": {"seats": 4, "countdown": 0, "width": 10}},
        {"game": "snake", "public": True, "options": {"seats": 4, "countdown": 0, "width": 10}},
        {"game": "snake", "ready": True, "options": {"respawn": True, "seats": 3, "max_ticks": 20}},
        {"game": "tictactoe", "ai": ["classic"], "seeking": True, "options": {"step": True}},
    ]
)


class LobbyMachine(RuleBasedStateMachine):
    def __init__(self, template):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.world = World(shutil.copy(template, Path(self.folder.name, "gridhall.db")))
        self.world.on_message = self.witness
        self.disk = sqlite3.connect(self.world.database)
        self.runner = asyncio.Runner()
        self.faults = []
        self.results, self.seqs, self.boards = {}, {}, {}

    def do(self, action=lambda: None):
        async def act():
            if asyncio.iscoroutine(result := action()):
                await result
            await self.world.settle()

        self.runner.run(act())

    def stored_rooms(self):
        rows = [row for (row,) in self.disk.execute("SELECT checkpoint FROM rooms") if not is_tournament(row)]
        return {room.code: room for room in (msgspec.json.decode(row, type=Room) for row in rows)}

    def witness(self, visitor, message):
        # An assertion raised in here would be caught as the room's own failure.
        try:
            self.check_saved(visitor, message)
        except Exception as fault:
            self.faults.append(fault)

    def check_saved(self, visitor, message):
        if message["type"] == "welcome":
            assert self.disk.execute("SELECT 1 FROM players WHERE id = ?", [message["player"]]).fetchone()
        elif message["type"] == "room":
            stored = self.stored_rooms().get(message["code"])
            seated = [seat.person.id for _, seat in stored.seating.taken()] if stored else None
            assert seated == [each["player"] for each in message["players"]] or not stored
            assert stored or all(each["ai"] for each in message["players"])
        elif message["type"] == "tournament":
            query = "SELECT count(*) FROM tournament_rounds WHERE tournament = ?"
            assert message["games_played"] <= self.disk.execute(query, [message["code"]]).fetchone()[0]
        elif message["type"] == "snapshot":
            self.check_snapshot(visitor.code, message)

    def check_snapshot(self, code, snapshot):
        assert snapshot["seq"] >= self.seqs.get(code, 0)
        self.seqs[code] = snapshot["seq"]
        key = code, snapshot["round"]
        if snapshot["outcome"]:
            row = self.disk.execute(
                "SELECT summary FROM rounds WHERE id = ?", [snapshot["replay"]]
            ).fetchone()
            assert msgspec.json.decode(row[0])["outcome"] == snapshot["outcome"]
            assert self.results.setdefault(key, snapshot["outcome"]) == snapshot["outcome"]
        else:
            assert key not in self.results
        if board := snapshot["state"].get("board"):
            assert all(old in (".", new) for old, new in zip(self.boards.get(key, board), board, strict=True))
            assert snapshot["outcome"] or self.stored_rooms()[code].round.game["board"] == board
            self.boards[key] = board

    @initialize()
    def start(self):
        async def greet():
            await self.world.start(grace_seconds=GRACE_SECONDS)
            self.players = [await self.world.player() for _ in range(4)]
            self.tokens = [player.token for player in self.players]

        self.do(greet)

    def post(self, number, type, **fields):
        """Send a request, first coming back if need be."""

        def send():
            if self.players[number].closed:
                self.reconnect(number)
            self.players[number].post(type, ref=len(self.players[number].sent), **fields)

        self.do(send)

    def reconnect(self, number):
        self.players[number] = self.world.connect()
        self.players[number].post("hello", protocol=1, name="Player", token=self.tokens[number])

    @rule(host=PLAYERS, guest=PLAYERS, asked=GAMES)
    def create_and_invite(self, host, guest, asked):
        self.post(host, "create", **asked)
        self.enter(guest, "join", host)

    @rule(number=PLAYERS, way=st.sampled_from(["join", "watch"]), friend=PLAYERS)
    def enter(self, number, way, friend):
        self.post(number, way, code=self.players[friend].code if self.players[friend].all("room") else "NONE")

    @rule(numbers=st.lists(PLAYERS, min_size=1, max_size=3), game=st.sampled_from(["tictactoe", "snake"]))
    def quick(self, numbers, game):
        for number in numbers:
            self.post(number, "quick", game=game)

    @rule(choice=st.integers(0, 8), times=st.integers(1, 3))
    def everybody_moves(self, choice, times):
        for number in [0, 1, 2, 3] * times:
            state = self.players[number].state if self.players[number].all("snapshot") else {}
            if free := free_places(state.get("board", "")):
                self.post(
                    number, "place", row=free[choice % len(free)] // 3, col=free[choice % len(free)] % 3
                )
            else:
                self.post(number, "turn", direction=["up", "left", "down", "right"][choice % 4])

    @rule(
        number=PLAYERS,
        type=st.sampled_from(
            ["leave", "resign", "again", "again", "pause", "resume", "start", "wait", "step_out", "play_now"]
        ),
    )
    def ask(self, number, type):
        self.post(number, type)

    @rule(host=PLAYERS, game=st.sampled_from(["tictactoe", "snake"]))
    def change_game(self, host, game):
        self.post(host, "configure", game=game)

    @rule(number=PLAYERS, friend=PLAYERS)
    def get_in_line(self, number, friend):
        if self.players[friend].all("room"):
            self.post(number, "join", code=self.players[friend].code, wait=True)

    @rule(
        organiser=PLAYERS,
        game=st.sampled_from(["tictactoe", "snake"]),
        format=st.sampled_from(["arena", "league"]),
    )
    def hold_a_tournament(self, organiser, game, format):
        self.post(organiser, "leave")
        self.post(organiser, "create_tournament", game=game, format=format)
        for tournament in self.players[organiser].all("tournament")[-1:]:
            for number in range(4):
                self.post(number, "join", code=tournament["code"])
        self.post(organiser, "start_tournament")

    @rule(number=PLAYERS, type=st.sampled_from(["end_tournament", "take_break", "wall"]))
    def ask_of_a_tournament(self, number, type):
        self.post(number, type)

    @rule(host=PLAYERS, other=PLAYERS, type=st.sampled_from(["kick", "hand_over"]))
    def pick_on(self, host, other, type):
        self.post(host, type, player=self.players[other].client.person.id)

    @rule(host=PLAYERS, locked=st.booleans())
    def lock(self, host, locked):
        self.post(host, "configure", locked=locked)

    @rule(first=PLAYERS, second=PLAYERS)
    def two_who_want_to_play_get_a_round_whatever_the_others_do(self, first, second):
        self.world.stalled = False
        self.do(self.world.beat)
        two = [self.players[first], self.players[second]]
        runner = two[0].client.room
        if (
            first == second
            or any(each.closed or each.client.room is not runner for each in two)
            or not runner
        ):
            return
        if runner.room.tournament or (runner.room.quick and any(each.room["seat"] is None for each in two)):
            return
        if (
            runner.room.is_open
            and runner.room.in_play
            and any(runner.room.is_playing(each.id) for each in two)
        ):
            return
        before = runner.room.rounds - runner.room.is_open
        for _ in range(60):
            for number, each in zip((first, second), two, strict=True):
                if runner.room.rounds > before and each.id in [one.id for one in runner.room.round.players]:
                    return
                wanted = ["wait"] if each.room["seat"] is None else ["again", "start"]
                if runner.room.is_playing(each.id):
                    self.post(number, "resign")
                elif actions := [action for action in wanted if action in each.room["can"]]:
                    for action in actions:
                        self.post(number, action)
            self.do(lambda: self.world.wait(500))
        raise AssertionError(f"No round began: {two[0].room}")

    @rule(number=PLAYERS)
    def drop(self, number):
        self.do(self.players[number].close)

    @rule(number=PLAYERS)
    def resume(self, number):
        self.do(lambda: self.reconnect(number))

    @rule(ms=st.sampled_from([130, 700, 2100, 3500]))
    def time_passes(self, ms):
        self.do(lambda: self.world.wait(ms))

    @rule()
    def the_database_stalls_or_catches_up(self):
        self.world.stalled = not self.world.stalled
        self.do()

    @rule()
    def the_database_refuses(self):
        self.world.stalled = False
        with mock.patch.object(self.world.store.database, "writing", side_effect=sqlite3.OperationalError):
            self.do(self.world.beat)

    @rule()
    def crash_and_recover(self):
        self.do(lambda: self.world.start(grace_seconds=GRACE_SECONDS))

    @invariant()
    def nothing_was_shown_before_it_was_saved_or_taken_back(self):
        if self.faults:
            raise self.faults[0]

    @invariant()
    def a_player_has_one_seat(self):
        for rooms in (
            self.stored_rooms().values(),
            [live.room for live in self.world.registry.rooms.values() if live._gate == "open"],
        ):
            seats = Counter(player for room in rooms if not room.tournament for player in room.players)
            assert set(seats.values()) <= {1}

    @invariant()
    def the_index_has_each_players_one_committed_place(self):
        registry = self.world.registry
        runners = [*registry.rooms.values(), *registry.tournaments.values()]
        places = [(player, runner) for runner in runners for player in runner.entry.players]
        assert len(places) == len(registry.places) and dict(places) == registry.places

    @invariant()
    def requests_are_answered_once_and_in_order(self):
        for visitor in self.world.visitors:
            asked = [each["ref"] for each in visitor.sent if "ref" in each]
            answered = [each["ref"] for each in visitor.heard if "ref" in each]
            assert answered == asked[: len(answered)]
            assert answered == asked or visitor.closed or self.world.stalled

    @invariant()
    def a_connected_member_can_act_as_host(self):
        for runner in self.world.registry.rooms.values():
            people = [each.person.id for each in runner.room.seating.people()]
            assert not people or runner.room.seating.acting_host in people

    @invariant()
    def a_round_has_one_result(self):
        appearances = dict(self.disk.execute("SELECT player, count(*) FROM appearances GROUP BY player"))
        assert (
            dict(self.disk.execute("SELECT player, sum(rounds) FROM standings GROUP BY player"))
            == appearances
        )

    def teardown(self):
        try:
            if self.world.lobby:
                self.check_that_no_room_leaks()
        finally:
            self.do(self.world.crash)
            self.runner.close()
            self.disk.close()
            self.folder.cleanup()

    def check_that_no_room_leaks(self):
        self.world.stalled = False
        self.do(self.world.beat)
        for visitor in self.world.visitors:
            self.do(visitor.close)
        registry = self.world.registry
        with mock.patch("gridhall_server.hosting.tournament.runner.ABANDONED_MS", 0):
            self.do(lambda: self.world.wait(GRACE_SECONDS * 1000 + (4000 if registry.tournaments else 1000)))
        assert not registry.tournaments
        assert all(each.room.is_dormant and each.wake_time is None for each in registry.rooms.values())
        self.world.now += SHORT_WAITS["hosting.dormant.WAIT_MS"]
        self.do(registry.dormant.sweep)
        assert not (
            registry.rooms or registry.places or registry.online or self.stored_rooms() or self.faults
        )


def test_the_invariants_hold(empty_sqlite, caplog, monkeypatch):
    for name, ms in SHORT_WAITS.items():
        monkeypatch.setattr(f"gridhall_server.{name}", ms)
    run_state_machine_as_test(
        lambda: LobbyMachine(empty_sqlite), settings=settings(max_examples=60, stateful_step_count=40)
    )
    assert not [record for record in caplog.records if record.exc_info]
