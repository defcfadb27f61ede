"""What clients saw, written down as they saw it, and held against what the server keeps."""

import time
from collections import Counter, defaultdict

from openskill.models import BradleyTerryFull

from gridhall_shared.codec import encode

# Whoever takes a room over adds this to its `seq`, so the quotient tells its owners apart.
SEQ_LEAP = 1_000_000
# What an owner sent just before it lost a room may still be on its way for this long.
IN_FLIGHT_SECONDS = 0.5
FAULTS = (
    "moves lost", "results lost", "counted twice", "ratings wrong", "identities lost", "seats lost",
    "seq fell", "Snake over a second back", "two owners",
)  # fmt: skip


class Ledger:
    def __init__(self):
        self.faults = Counter(dict.fromkeys(FAULTS, 0))
        self.moves = defaultdict(set)
        self.results = {}
        self.snake_ticks = 0
        self.deepest_rollback_ms = 0
        self._last = {}
        self._contents = {}
        self._owners = {}

    def note(self, player, code, snapshot):
        state, key = snapshot.state, (code, snapshot.round)
        self._note_owner(code, snapshot)
        if before := self._last.get((player, code)):
            self.faults["seq fell"] += snapshot.seq < before.seq
            if hasattr(state, "tick") and snapshot.round == before.round:
                lost_ms = (before.state.tick - state.tick) * state.tick_ms
                self.deepest_rollback_ms = max(self.deepest_rollback_ms, lost_ms)
                self.faults["Snake over a second back"] += lost_ms > 1000
                self.snake_ticks += lost_ms < 0
        self._last[player, code] = snapshot
        if hasattr(state, "board"):
            self.moves[key] |= {(place, mark) for place, mark in enumerate(state.board) if mark != "."}
        if snapshot.outcome:
            result = snapshot.replay, snapshot.outcome.winner, snapshot.outcome.reason
            self.faults["results lost"] += self.results.setdefault(key, result) != result

    def _note_owner(self, code, snapshot):
        content, owner, now = hash(encode(snapshot)), snapshot.seq // SEQ_LEAP, time.monotonic()
        newest, since = self._owners.setdefault(code, (owner, now))
        if owner > newest:
            self._owners[code] = owner, now
        is_stale = owner < newest and now - since > IN_FLIGHT_SECONDS
        self.faults["two owners"] += (
            is_stale or self._contents.setdefault((code, snapshot.seq), content) != content
        )

    async def audit(self, client, players):
        """Ask the server for everything, once every round has ended."""
        rounds, standings = {}, {}
        for player in players:
            history = await self._history(client, player)
            rounds |= {each["id"]: each for each in history}
            await client.send("stats", player=player)
            games = (await client.expect("stats"))["games"]
            standings |= {(player, game["game"]): game for game in games}
            counts = {
                len(history),
                len({each["id"] for each in history}),
                sum(game["rounds"] for game in games),
            }
            self.faults["counted twice"] += len(counts) > 1
        for round_id, *outcome in self.results.values():
            self.faults["results lost"] += (
                list(rounds.get(round_id, {}).get("outcome", {}).values()) != outcome
            )
        for key, moves in self.moves.items():
            stored = rounds.get(self.results.get(key, [None])[0])
            board = await self._final_board(client, stored) if stored else "." * 9
            self.faults["moves lost"] += sum(board[place] != mark for place, mark in moves)
        for key, rating in ratings_from(rounds.values()).items():
            self.faults["ratings wrong"] += standings[key]["rating"] != rating

    async def _history(self, client, player):
        rounds, page = [], {"next": None}
        while not rounds or page["next"]:
            await client.send("history", player=player, before=page["next"])
            if not (page := await client.expect("history"))["rounds"]:
                break
            rounds += page["rounds"]
        return rounds

    async def _final_board(self, client, stored):
        await client.send("replay", id=stored["id"], start=stored["frames"] - 1)
        return (await client.expect("replay"))["snapshots"][0]["state"]["board"]


def ratings_from(rounds):
    """Work out the ratings afresh, counting each rated round once."""
    model = BradleyTerryFull()
    skills = defaultdict(model.rating)
    for each in sorted((each for each in rounds if each["rated"]), key=lambda each: each["ended"]):
        keys = [(entrant["player"], each["game"]) for entrant in each["players"]]
        after = model.rate(
            [[skills[key]] for key in keys], ranks=[entrant["rank"] for entrant in each["players"]]
        )
        skills.update({key: skill for key, (skill,) in zip(keys, after, strict=True)})
    return {key: max(0, round(1000 + 40 * skill.ordinal())) for key, skill in skills.items()}
