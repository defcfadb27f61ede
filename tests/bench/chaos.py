"""Bots play both games and tournaments while servers are killed. Exits 1 if anything that they saw was lost.

    python -m tests.bench.chaos [--bots 200] [--kills 100] [--cluster]

With --cluster there are three nodes behind Caddy; nodes are frozen too, and PostgreSQL is restarted.
"""

import argparse
import asyncio
import contextlib
import os
import random
import signal
import sys
import time
from collections import Counter, deque

from gridhall_client.session.address import parse_address
from gridhall_client.session.session import Session, Timing
from gridhall_client.testing import serve
from gridhall_shared import events, requests
from gridhall_shared.dice import Dice
from gridhall_shared.games.snake import Turn
from gridhall_shared.games.tictactoe import Place, free_places
from gridhall_shared.strategies import STRATEGIES
from tests.bench.ledger import Ledger
from tests.support.cluster import cluster
from tests.support.postgres import Postgres
from tests.support.web import until_health

SNAKE = {"width": 11, "height": 11, "countdown": 0, "speed_up": False, "max_ticks": 60}
FREE_FOR_ALL = {"respawn": True, "countdown": 0, "max_ticks": 40}
ARENA_SIZE = 25
FINISH_SECONDS = 60
# How many of a bot's last messages are printed if it loses its seat.
RECALLED = 40


class Bot:
    """Tic Tac Toe bots go from one quick match to the next. A Snake bot hosts, or joins its `host`."""

    def __init__(self, url, ledger, seed, game, host=None, options=SNAKE):
        self.session = Session(parse_address(url), name=f"Bot {seed}", bot=True, timing=Timing(backoff=0.3))
        self.ledger, self.game, self.host, self.options = ledger, game, host, options
        self.chance, self.dice = random.Random(seed), Dice(str(seed))
        self.player = self.room = self.snapshot = self.decided = None
        self.leaving = self.finishing = False
        self.lately = deque(maxlen=RECALLED)

    @property
    def is_idle(self):
        return self.session.link.state == "online" and (
            not self.room or self.room.phase in ("waiting", "over")
        )

    def recall(self, message):
        self.lately.append((time.monotonic(), message))

    def check_seat(self, is_kept):
        if not is_kept:
            self.ledger.faults["seats lost"] += 1
            lines = (f"{when:.2f} {message!r:.400}" for when, message in self.lately)
            print(f"{self.player} lost a seat:", *lines, sep="\n  ", file=sys.stderr)

    async def watch(self):
        async for update in self.session:
            self.recall(update)
            match update:
                case events.Welcome():
                    self.player, self.token = self.player or update.player, update.token
                    self.ledger.faults["identities lost"] += update.player != self.player
                    if self.room and not self.leaving:
                        self.check_seat(update.room == self.room.code)
                case events.Room():
                    self.room = update
                case events.Left():
                    # With no room, it is only the answer to a repeated `leave`.
                    self.check_seat(self.room is None or self.leaving)
                    self.room, self.snapshot, self.leaving = None, None, False
                case events.Snapshot():
                    self.snapshot = update
                    self.ledger.note(self.player, self.room.code, update)

    async def act(self):
        """Look now and then, and do what is called for. A request that was lost is so made again."""
        while True:
            await asyncio.sleep(self.chance.uniform(0.05, 0.35))
            if self.session.link.state == "online" and (request := self._choose()):
                self.recall(request)
                self.session.send(request)

    def _choose(self):
        if self.leaving:
            return requests.Leave()
        if not self.room:
            return None if self.finishing else self._enter()
        if self.room.phase == "waiting" and self.room.open_seats and not (self.host or self.finishing):
            return requests.Start()
        if self.room.phase == "waiting" or not self.snapshot:
            return None
        if self.snapshot.outcome:
            return None if self.finishing else self._go_on()
        state, seat = self.snapshot.state, self.room.seat
        if self.game == "snake":
            return (
                Turn(STRATEGIES["snake"]["normal"](state, seat, self.dice))
                if state.snakes[seat].alive
                else None
            )
        return Place(*divmod(self.chance.choice(free_places(state.board)), 3)) if state.turn == seat else None

    def _enter(self):
        if self.game == "tictactoe":
            return requests.Quick("tictactoe")
        if not self.host:
            return requests.Create("snake", self.options)
        return requests.Join(self.host.room.code) if self.host.room else None

    def _go_on(self):
        # Once a round: a bot that left after saying `again` might leave the next round.
        if self.decided != self.snapshot.replay:
            self.decided = self.snapshot.replay
            self.leaving = self.game == "tictactoe" and self.chance.random() < 0.1
        return requests.Leave() if self.leaving else requests.Again()


class Entrant(Bot):
    """Plays Tic Tac Toe in the arena of its `host`. The host organises it, and plays too."""

    tournament = None

    @property
    def is_idle(self):
        return self.session.link.state == "online" and (
            not self.tournament or self.tournament.phase == "over"
        )

    async def watch(self):
        async for update in self.session:
            self.recall(update)
            match update:
                case events.Welcome():
                    self.player, self.token = self.player or update.player, update.token
                    if self.tournament and not (self.host or self).finishing:
                        self.check_seat(update.tournament == self.tournament.code)
                    elif self.tournament and not update.tournament:
                        # It ended while this bot was away.
                        self.tournament.phase = "over"
                case events.Tournament():
                    self.tournament = update
                    self.ledger.note_standings(self.player, update)
                case events.Room():
                    self.snapshot = self.snapshot if self.room and self.room.code == update.code else None
                    self.room = update
                case events.Snapshot():
                    self.snapshot = update
                    self.ledger.note(self.player, self.room.code, update)

    def _choose(self):
        if not (tournament := self.tournament):
            if self.host:
                return requests.Join(self.host.tournament.code) if self.host.tournament else None
            return requests.CreateTournament("tictactoe", "arena", minutes=600, options={"turn_seconds": 60})
        if tournament.phase == "over":
            return None
        if not self.host and self.finishing and not tournament.ending:
            # Its result is unknown after a crash, and a second one would break off the games.
            self.tournament.ending = True
            return requests.EndTournament()
        if not (tournament.you or tournament.ending):
            return requests.Join(tournament.code)
        if not self.host and tournament.phase == "waiting":
            return requests.StartTournament()
        return super()._choose() if self.snapshot and not self.snapshot.outcome else None


async def kill(node, postgres):
    await node.kill()
    await node.restart()


async def kill_for_long(node, postgres):
    await node.kill()
    await asyncio.sleep(7)
    await node.restart()


async def freeze(node, postgres):
    os.kill(node.pid, signal.SIGSTOP)
    try:
        await asyncio.sleep(8)
    finally:
        os.kill(node.pid, signal.SIGCONT)


async def upgrade(node, postgres):
    await node.restart()


async def restart_database(node, postgres):
    await asyncio.to_thread(postgres.stop, "immediate")
    await asyncio.sleep(6)
    await asyncio.to_thread(postgres.start)


async def finish(bots):
    """Let the rounds in play end, so that each is in the record."""
    for bot in bots:
        bot.finishing = True
    async with asyncio.timeout(FINISH_SECONDS):
        calm = 0
        while calm < 5:
            await asyncio.sleep(0.1)
            calm = calm + 1 if all(bot.is_idle for bot in bots) else 0


async def connect_as(nodes, token):
    """Return a client on the node that welcomes this player."""
    for node in nodes:
        client = await node.connect()
        await client.send("hello", protocol=1, name="Bot", token=token)
        if (await client.receive())["type"] == "welcome":
            return client
    raise AssertionError("No node has the player.")


async def storm(url, nodes, postgres, *, count, troubles, seed):
    """Return the ledger of `count` bots, and a quarter as many entrants, after the troubles."""
    chance, ledger, bots = random.Random(seed), Ledger(), []
    for number in range(count):
        host = bots[-1] if number % 4 == 3 else None
        game, options = "tictactoe" if number % 4 < 2 else "snake", FREE_FOR_ALL if number % 8 > 5 else SNAKE
        bots.append(Bot(url, ledger, seed * count + number, game, host, options))
    for number in range(count // 4):
        host = bots[count + number - number % ARENA_SIZE] if number % ARENA_SIZE else None
        bots.append(Entrant(url, ledger, -seed * count - number, "tictactoe", host))
    tasks = [asyncio.create_task(job()) for bot in bots for job in (bot.watch, bot.act)]
    try:
        await asyncio.gather(*(bot.session.connect() for bot in bots))
        for trouble in troubles:
            await asyncio.sleep(chance.uniform(0.2, 2.5))
            await trouble(chance.choice(nodes), postgres)
        await finish(bots)
        assert not [task.result() for task in tasks if task.done()], "A bot's session ended."
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*(bot.session.close(leave=False) for bot in bots))
    await until_health(nodes[0].url, 200)
    # A private round is listed only to its players.
    players = {bot.player: await connect_as(nodes, bot.token) for bot in bots}
    await ledger.audit(await nodes[0].client("Auditor"), players)
    ledger.faults["tracebacks"] = sum(node.log.count("Traceback") for node in nodes)
    return ledger


async def main(options):
    async with contextlib.AsyncExitStack() as stack:
        if options.cluster:
            postgres = stack.enter_context(Postgres(durable=True))
            url, nodes = await stack.enter_async_context(
                cluster(postgres.new_database(), "--no-rate-limits", behind_caddy=True)
            )
            kinds = [kill, freeze, kill_for_long, upgrade, restart_database]
        else:
            server = await stack.enter_async_context(serve("--no-rate-limits"))
            postgres, url, nodes, kinds = None, server.url, [server], [kill]
        troubles = [kinds[number % len(kinds)] for number in range(options.kills)]
        ledger = await storm(url, nodes, postgres, count=options.bots, troubles=troubles, seed=options.seed)
        print(*(node.log for node in nodes if "Traceback" in node.log), end="", file=sys.stderr)
    seen = {
        "moves seen": sum(map(len, ledger.moves.values())),
        "results seen": len(ledger.results),
        "tournament games": ledger.tournament_games,
        "Snake ticks seen": ledger.snake_ticks,
        "free-for-alls replayed": ledger.free_for_alls,
        "deepest Snake rollback, ms": ledger.deepest_rollback_ms,
    }
    done = Counter(each.__name__.replace("_", " ") for each in troubles)
    for name, value in {**done, **seen, **ledger.faults}.items():
        print(f"{name:28}{value:>10,}")
    return int(ledger.faults.total() > 0 or not ledger.moves)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--kills", type=int, default=100, help="how many troubles")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cluster", action="store_true")
    sys.exit(asyncio.run(main(parser.parse_args())))
