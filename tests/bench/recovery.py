"""From starting a killed server to all of 500 rooms being served: `python -m tests.bench.recovery`."""

import tempfile
import time
from pathlib import Path

from tests.bench.rig import compare, gridhall
from tests.bench.swarm import Swarm


def recover(rooms=500):
    with tempfile.TemporaryDirectory() as folder:
        database, tokens = Path(folder, "gridhall.db"), []
        with Swarm() as swarm, gridhall(database=database) as server:
            for number in range(rooms):
                if number % 2:
                    _, players = swarm.snake_room(server.port, seats=2)
                else:
                    players = swarm.player(server.port), swarm.player(server.port)
                    for player in players:
                        player.ask("quick", "room", game="tictactoe")
                tokens += [player.welcome["token"] for player in players]
        began = time.perf_counter()
        with Swarm() as swarm, gridhall(database=database) as server:
            listening = time.perf_counter() - began
            players = [swarm.connect(server.port) for _ in tokens]
            for player, token in zip(players, tokens, strict=True):
                player.send("hello", protocol=1, name="Player", token=token)
            while not all(player.times for player in players):
                assert time.perf_counter() - began < 60
                swarm.poll(block=True)
            return {
                "listening after s": listening,
                "every player has a snapshot after s": time.perf_counter() - began,
            }


if __name__ == "__main__":
    compare({"500 rooms, 1,000 players": recover}, repeats=3)
