"""What clients saw, written down as they saw it, and held against what the server keeps."""

import json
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
    "seq fell", "Snake over a second back", "two owners", "points fell", "points wrong", "tournaments lost",
    "replays differ",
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
        self.tournament_games = 0
        self._points = {}
        self.free_for_alls = 0
        self._last_boards = {}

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
            if snapshot.outcome.reason == "points":
                self._last_boards[snapshot.replay] = json.loads(encode(state))

    def note_standings(self, player, tournament):
        for line in tournament.standings:
            key = player, tournament.code, line.player
            self.faults["points fell"] += line.points < self._points.get(key, 0)
            self._points[key] = line.points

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
        """Ask the server for everything, once every round has ended. `players` has a client for each id."""
        rounds, standings = {}, {}
        for player, own_client in players.items():
            history = await self._history(own_client)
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
            board = (await self._final_state(client, stored))["board"] if stored else "." * 9
            self.faults["moves lost"] += sum(board[place] != mark for place, mark in moves)
        for round_id, state in self._last_boards.items():
            self.free_for_alls += 1
            replayed = await self._final_state(client, rounds[round_id]) if round_id in rounds else None
            self.faults["replays differ"] += replayed != state
        for key, rating in ratings_from(rounds.values()).items():
            self.faults["ratings wrong"] += standings[key]["rating"] != rating
        for code in {code for _, code, _ in self._points}:
            await self._audit_points(client, code, rounds.values())

    async def _audit_points(self, client, code, rounds):
        """Hold a finished tournament's standings against the rounds in its entrants' histories."""
        points = Counter()
        for each in (each for each in rounds if each["tournament"] == code and not each["friendly"]):
            winner, reason = each["outcome"].values()
            self.tournament_games += 1
            for entrant in each["players"]:
                points[entrant["player"]] += (
                    2 if winner == entrant["seat"] else winner is None and reason != "left"
                )
        await client.send("watch", code=code)
        final = await client.expect("tournament")
        self.faults["tournaments lost"] += final["phase"] != "over"
        self.faults["points wrong"] += sum(
            line["points"] != points[line["player"]] for line in final["standings"]
        )
        self.faults["points fell"] += sum(
            seen > points[player] for (_, seen_in, player), seen in self._points.items() if seen_in == code
        )

    async def _history(self, client):
        rounds, page = [], {"next": None}
        while not rounds or page["next"]:
            await client.send("history", before=page["next"])
            if not (page := await client.expect("history"))["rounds"]:
                break
            rounds += page["rounds"]
        return rounds

    async def _final_state(self, client, stored):
        await client.send("replay", id=stored["id"], start=stored["frames"] - 1)
        return (await client.expect("replay"))["snapshots"][0]["state"]


def ratings_from(rounds):
    """Work out the ratings afresh, counting each rated round once."""
    model, met = BradleyTerryFull(), Counter()
    skills = defaultdict(lambda: (model.mu, model.sigma))
    for each in sorted((each for each in rounds if each["rated"]), key=lambda each: each["ended"]):
        keys = [(entrant["player"], each["game"]) for entrant in each["players"]]
        ranks = [entrant["rank"] for entrant in each["players"]]
        after = model.rate([[model.rating(*skills[key])] for key in keys], ranks=ranks)
        weight = 0.7 ** min(30, met[frozenset(keys)])
        met[frozenset(keys)] += 1
        for key, (new,) in zip(keys, after, strict=True):
            mu, sigma = skills[key]
            skills[key] = mu + weight * (new.mu - mu), sigma + weight * (new.sigma - sigma)
    return {key: max(0, round(1000 + 40 * (mu - 3 * sigma))) for key, (mu, sigma) in skills.items()}
