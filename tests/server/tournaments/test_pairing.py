"""Pairing and scoring, as pure functions."""

import itertools
import random
import statistics

from hypothesis import example, given, settings
from hypothesis import strategies as st

from gridhall_server.hosting.tournament.games import RESULT_MS
from gridhall_server.tournaments.names import NAMES, friendly_name
from gridhall_server.tournaments.pairing import arena_pairs, league_pairs
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.table import make_table
from gridhall_server.tournaments.tournament import MAX_ENTRANTS

PLAYERS = list("abcdefgh")
GAMES = st.lists(
    st.builds(
        lambda pair, winner: (*pair[:2], winner), st.permutations(PLAYERS), st.sampled_from([0, 1, None])
    ),
    max_size=40,
)
STEP_MS = 500


def scored(games):
    scores = Scores()
    for game in games:
        scores.add_game(*game)
    return scores


def ranked(players, games):
    return [(line.rank, line.player) for line in make_table(players, scored(games)).lines]


class Hall:
    """Entrants who play for ten minutes. `absences` has the spans of time in which some are not there."""

    def __init__(self, count, seed, pairs=arena_pairs, absences=(), seconds=None):
        self.players, self.chance = [str(number) for number in range(count)], random.Random(seed)
        self.scores, self.games, self.longest_wait = Scores(), [], 0
        free, running, company_since = {}, {}, {}
        for now in range(0, 600_000, STEP_MS):
            for pair in [pair for pair, end in running.items() if end <= now]:
                del running[pair]
                self.games.append(pair)
                self.scores.add_game(
                    pair.first, pair.second, self.chance.choice([0, 1, None]), pair.is_friendly
                )
            playing = {player for pair in running for player in pair[:2]}
            away = {str(player) for player, start, length in absences if 0 <= now / 1000 - start < length}
            here = [player for player in self.players if player not in playing | away]
            free = {player: since for player, since in free.items() if player in here}
            free |= {player: now for player in here if player not in free}
            for pair in list(pairs(free, playing, self.scores, now)):
                del free[pair.first], free[pair.second]
                length = seconds(pair) if seconds else None
                running[pair] = (
                    now + RESULT_MS + 1000 * (self.chance.uniform(5, 40) if length is None else length)
                )
            company_since = {each: company_since.get(each, now) for each in free} if len(free) > 1 else {}
            self.longest_wait = max([self.longest_wait, *(now - since for since in company_since.values())])


@given(GAMES)
def test_every_game_gives_two_points_and_their_order_changes_no_rank(games):
    lines = make_table(PLAYERS, scored(games)).lines
    assert sum(line.points for line in lines) == 2 * len(games)
    assert sorted(ranked(PLAYERS, games)) == sorted(ranked(PLAYERS[::-1], games[::-1]))
    assert sorted(line.player for line in lines) == PLAYERS
    for place, (line, following) in enumerate(itertools.pairwise(lines), 2):
        assert (line.points, line.wins, bool(line.games)) >= (
            following.points,
            following.wins,
            bool(following.games),
        )
        assert following.rank in (line.rank, place)


@given(GAMES)
def test_the_games_of_somebody_who_is_not_in_the_table_count_for_nobody(games):
    without = [game for game in games if "a" not in game]
    assert make_table(PLAYERS[1:], scored(games)) == make_table(PLAYERS[1:], scored(without))


@given(GAMES, st.sets(st.sampled_from(PLAYERS)))
def test_a_forfeit_counts_as_the_game_would_have(games, defaulters):
    games = list({frozenset(game[:2]): game for game in games}.values())
    met = {frozenset(game[:2]) for game in games}
    missing = [pair for pair in itertools.permutations(PLAYERS, 2) if frozenset(pair) not in met]
    awarded = [
        (winner, loser, 0) for winner, loser in missing if loser in defaulters and winner not in defaulters
    ]
    lines = make_table(PLAYERS, scored(games), 1, defaulters).lines
    as_played = scored(games + awarded)
    assert all(line.points == as_played[line.player].total.points for line in lines)
    assert all(line.games == len(PLAYERS) - 1 for line in lines if line.player in defaulters)


def test_ties_go_to_wins_then_to_the_games_between_those_level_then_to_fewer_games():
    def order(*games):
        return [each for each in ranked("abxy", games) if each[1] in "ab"]

    assert order(("a", "x", None), ("a", "x", None), ("b", "y", 0))[0] == (1, "b")
    assert order(("a", "b", 1), ("a", "x", 0), ("b", "y", 1), ("y", "x", 0)) == [(2, "b"), (3, "a")]
    assert order(("a", "x", 0), ("b", "x", 0), ("a", "y", 1), ("y", "x", 0)) == [(2, "b"), (3, "a")]
    assert order(("a", "x", 0), ("b", "y", 0)) == [(1, "a"), (1, "b")]
    assert order(("b", "x", 1)) == [(2, "b"), (3, "a")]


@given(GAMES, st.permutations(PLAYERS))
def test_who_has_waited_longest_gets_the_least_met_and_then_the_nearest(games, free):
    scores = scored(games)
    pairs = [pair[:2] for pair in league_pairs(free, scores, rounds=99)]
    assert sorted(itertools.chain(*pairs)) == PLAYERS
    (opponent,) = set(pairs[0]) - {free[0]}
    first = scores[free[0]]
    costs = {
        each: (first.met(each), abs(scores[each].total.points - first.total.points)) for each in free[1:]
    }
    assert costs[opponent] == min(costs.values())


@settings(max_examples=20, deadline=None)
@given(st.integers(2, 8), st.integers(1, 4), st.integers())
def test_a_league_has_every_pair_meet_from_either_side_in_turn(count, rounds, seed):
    chance = random.Random(seed)
    hall = Hall(
        count,
        seed,
        pairs=lambda free, _playing, scores, _now: league_pairs(free, scores, rounds),
        seconds=lambda _: chance.uniform(1, 5),
    )
    assert not any(hall.scores.games_left(hall.players, rounds).values())
    for pair in itertools.combinations(hall.players, 2):
        firsts = [game.first for game in hall.games if set(game[:2]) == set(pair)]
        assert len(firsts) == rounds
        assert all(one != next_one for one, next_one in itertools.pairwise(firsts))


@settings(max_examples=40, deadline=None)
@given(
    st.integers(3, 30),
    st.integers(),
    st.lists(
        st.tuples(st.integers(0, 29), st.just(0) | st.integers(0, 600), st.integers(1, 600)), max_size=20
    ),
)
@example(4, 0, [(3, 0, 300)])
@example(6, 0, [(5, 0, 480)])
def test_whatever_the_arrivals_and_breaks_two_free_entrants_wait_ten_seconds_at_most(count, seed, absences):
    assert RESULT_MS + Hall(count, seed, absences=absences).longest_wait <= 10_000


def test_a_newcomer_does_not_keep_the_others_from_playing_for_points():
    scores = scored([(*pair, 0) for pair in itertools.combinations("abc", 2)] * 4 + [("c", "a", 0)])
    assert list(arena_pairs({"a": 0, "b": 0}, ["c", "new"], scores, now=0)) == [("b", "a", False)]


@settings(max_examples=20, deadline=None)
@given(st.integers(2, 8), st.integers())
def test_an_arena_leaves_nobody_out(count, seed):
    hall = Hall(count, seed)
    assert min(hall.scores[player].total.games for player in hall.players) >= hall.scores.games / count


@settings(max_examples=40, deadline=None)
@given(st.integers(3, 30), st.integers(), st.sampled_from([{"1"}, {"0", "1"}]))
def test_a_friend_who_loses_at_once_gives_no_more_points_than_the_others(count, seed, quick_games):
    hall = Hall(count, seed, seconds=lambda pair: 0 if quick_games <= set(pair) else None)
    with_friend, *with_others = map(hall.scores["0"].met, hall.players[1:])
    assert with_friend <= max(with_others) + 1
    assert with_friend <= statistics.fmean(with_others) + 2


def test_there_is_a_friendly_name_for_every_entrant():
    taken = set()
    for number in range(MAX_ENTRANTS):
        taken.add(friendly_name(str(number), taken))
    assert len(taken) == MAX_ENTRANTS
    assert max(map(len, NAMES)) <= 24
