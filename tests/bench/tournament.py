"""An arena of Snake behind one address, with a projector: `python -m tests.bench.tournament`."""

import argparse
import functools
import json
import time

from gridhall_server.hosting.tournament.games import RESULT_MS
from tests.bench.rig import compare, gridhall, percentile
from tests.bench.swarm import ARENA, Swarm

CLASSROOM = "127.3.0.1"
OPTIONS = {key: ARENA[key] for key in ("width", "height", "tick_rate", "speed_up", "countdown")}


class Arena:
    """What the entrants saw. A wait counts from when somebody else is free too."""

    def __init__(self, swarm):
        self.swarm = swarm
        self.free, self.playing, self.could_meet_since = set(), set(), {}
        self.waits, self.gaps, self.results = [], [], set()

    def follow(self, wire):
        player, game = wire.welcome["player"], {}
        self.free.add(player)

        def on_snapshot(data):
            now = time.perf_counter()
            if not game:
                game.update(ends=now + self.swarm.chance.uniform(4, 12), last=None)
                self.waits.append(now - self.could_meet_since.pop(player, now))
                self.free.discard(player)
                self.playing.add(player)
                if len(self.free) < 10:
                    # Whoever is left over may have lost their only possible opponent.
                    self.note_who_could_meet()
            if b'"over"' in data:
                game.clear()
                self._finish(player, json.loads(data), now)
                return
            state = json.loads(data)["state"]
            if game["last"]:
                self.gaps.append((now - game["last"]) * 1000)
            game["last"] = now
            if now > game["ends"]:
                game["ends"] = float("inf")
                wire.send("resign")
            elif state["tick"] % 5 == 4:
                wire.send("turn", direction=["up", "left", "down", "right"][self._corner(wire, state)])

        wire.on_snapshot = on_snapshot

    def _corner(self, wire, state):
        return (state["tick"] // 5 + 2 * json.loads(wire.last_room)["seat"]) % 4

    def _finish(self, player, snapshot, now):
        self.results.add(snapshot["replay"])

        def come_free(_):
            if player in self.playing and not self.is_in_a_game(player, now):
                self.playing.discard(player)
                self.free.add(player)
                self.note_who_could_meet()

        self.swarm.at(now + RESULT_MS / 1000, come_free)

    def is_in_a_game(self, player, since):
        return self.wires[player].times[-1] > since

    def note_who_could_meet(self):
        able = self.free if len(self.free) > 1 else ()
        self.could_meet_since = {each: self.could_meet_since.get(each, time.perf_counter()) for each in able}


def lesson(count, seconds):
    with gridhall() as server, Swarm() as swarm:
        organiser, arena = swarm.player(server.port, CLASSROOM), Arena(swarm)
        code = organiser.ask(
            "create_tournament", "tournament", game="snake", format="arena", options=OPTIONS
        )["code"]
        entrants = [swarm.player(server.port, CLASSROOM) for _ in range(count)]
        arena.wires = {wire.welcome["player"]: wire for wire in entrants}
        for wire in entrants:
            wire.ask("join", "tournament", code=code)
            arena.follow(wire)
        organiser.ask("wall", "wall")
        arena.note_who_could_meet()
        organiser.send("start_tournament")
        began, cpu = time.perf_counter(), server.cpu()
        swarm.run(seconds)
        share = (server.cpu() - cpu) / (time.perf_counter() - began)
        assert not [
            each for wire in entrants for each in wire.others if b"rate_limited" in each or wire.closed
        ]
        return {
            "games": len(arena.results),
            "wait p99 s": percentile(arena.waits, 0.99),
            "wait max s": max(arena.waits),
            "tick gap p99 ms": percentile(arena.gaps, 0.99),
            "tick gap max ms": max(arena.gaps),
            "CPU µs a second, an entrant": share / count * 1e6,
        }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, nargs="+", default=[25, 250])
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    cases = {
        f"{count} entrants": functools.partial(lesson, count, options.seconds) for count in options.entrants
    }
    compare(cases, options.repeats)
