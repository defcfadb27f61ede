"""`play`, `load_replay` and `gridhall bot --replay`."""

import gzip
import random
import re
import tracemalloc
from pathlib import Path

import msgspec
import pytest

from gridhall_client import connect, load_replay, load_view, play
from gridhall_client.bots.games.base import state_of
from gridhall_client.bots.match.debug import ask_about
from gridhall_client.session.storage.replay_files import save_replay
from gridhall_shared.codec import encode
from tests.client.session.long_rounds import filling_the_board, replay_of

FIXTURES = Path(__file__).parents[1] / "session" / "fixtures"
SMALL = {"width": 8, "height": 8, "max_ticks": 40}


def wander(view):
    return random.choice(view.safe_directions() or ["up"])


def first_free(view):
    return view.free_places()[0]


@pytest.mark.parametrize(
    ("game", "bot", "ai", "options"),
    [
        ("snake", wander, "easy", SMALL | {"lockstep": True, "countdown": 0, "turn_ms": 60_000}),
        ("tictactoe", first_free, "random", {"first": "random"}),
    ],
)
async def test_the_rounds_are_those_of_a_server(url, game, bot, ai, options):
    states, ended = [], 0
    async with connect(url) as client:
        client.send("create", game=game, ai=[ai], options=options | {"seed": 5})
        random.seed("5/1")
        async for message in client:
            if message["type"] == "snapshot":
                states.append(message["state"])
                if client.view:
                    client.play(client.view, bot(client.view))
                elif message["outcome"]:
                    if (ended := ended + 1) == 3:
                        break
                    random.seed(f"5/{ended + 1}")
                    client.send("again")
    rounds = play(bot, ai, rounds=3, seed=5, options=options)
    offline = [state_of(view) for each in rounds for view in each.views()]
    assert msgspec.json.decode(msgspec.json.encode(offline)) == states


def test_a_class_hears_of_each_round_and_the_callers_dice_are_left_alone():
    heard = []

    class Keeper:
        def start(self, view):
            heard.append((id(self), "start", view.round, view.names, view.options["width"], view.outcome))

        choose = staticmethod(wander)

        def end(self, view):
            heard.append((id(self), "end", view.round, view.outcome))

    before = random.getstate()
    rounds = play("normal", Keeper, rounds=2, seed=1, options=SMALL)
    assert random.getstate() == before
    assert len({each[0] for each in heard}) == 1
    assert [each[1:] for each in heard[2:]] == [
        ("start", 2, ["normal", "Keeper"], 8, None),
        ("end", 2, rounds[1].outcome),
    ]


def test_an_array_is_a_move():
    class Array:
        """All of NumPy that matters here."""

        def __init__(self, value):
            self.tolist = lambda: value

    for bot in (lambda view: Array(list(first_free(view))), lambda view: tuple(map(Array, first_free(view)))):
        assert play(bot, "perfect")[0].moves()[0][1] == (0, 0)
    assert play(lambda view: Array("up"), options=SMALL)[0].moves()[0][1] == "up"


@pytest.mark.parametrize(
    ("strategies", "how", "complaint"),
    [
        (["easy", "clever"], {}, "no strategy"),
        (["perfect"], {}, "2 seats"),
        (["easy", 7], {}, "not a function"),
        (["easy"], {"options": {"width": 1}}, "width"),
        (["easy"], {"game": "go"}, "The games are"),
        ([lambda view: None], {}, "returned None"),
    ],
)
def test_what_cannot_be_played(strategies, how, complaint):
    with pytest.raises(ValueError, match=complaint):
        play(*strategies, **how)


def test_a_replay_has_every_move_and_the_fatal_one_even_in_a_corner(tmp_path):
    for last in ("up", "left"):
        made = []

        def into_the_corner(view, last=last, made=made):
            x, y = view.me.head
            made.append("up" if y else "left" if x else last)
            return made[-1]

        play(into_the_corner, seed=1, options=SMALL)[0].save(tmp_path / "lost.gridhall")
        assert [move for _, move in load_replay(tmp_path / "lost.gridhall").moves()] == made


def test_the_fatal_move_of_a_first_release_replay_is_worked_out(tmp_path):
    path = tmp_path / "old.gridhall"
    play(lambda view: "up" if view.me.head[1] or view.tick > 5 else "right", seed=1, options={"height": 8})[
        0
    ].save(path)
    content = gzip.decompress(path.read_bytes())
    assert b'"last_move"' in content
    path.write_bytes(content.replace(b'"last_move"', b'"unknown"'))
    view, move = load_replay(path).moves()[-1]
    assert (view.me.heading, move) == ("right", "up")
    marks = load_replay(FIXTURES / "tictactoe-1.gridhall")
    assert [[move for _, move in marks.moves(seat)] for seat in (0, 1)] == [
        [(0, 0), (0, 1), (0, 2)],
        [(1, 0), (1, 1)],
    ]
    with pytest.raises(ValueError, match="load_replay"):
        load_view(FIXTURES / "snake-1.gridhall")


def test_the_command_asks_a_bot_about_a_moment(gridhall, write):
    (replay,) = play("hard", lambda view: view.me.heading, seed=1, options=SMALL)
    replay.save("lost.gridhall")
    write("a.py", "def choose(view):\n    print('asked', view.seat, view.tick)\n    return 'up'")
    last = replay.views()[-1].tick - 1
    for flags, asked in [("", f"1 {last}"), ("--tick 2", "1 2"), ("--tick 2 --seat 0", "0 2")]:
        status, out, _ = gridhall(f"bot --strategy a.py --replay lost.gridhall {flags}")
        assert (status, out.splitlines()[-2:]) == (0, [f"asked {asked}", "The bot plays 'up'."])
        assert re.search(r"In the round, .* played '\w+'", out)
    for flags, complaint in [("--tick 999", f"from tick 0 to {last}"), ("--seat 2", "no seat 2")]:
        status, _, err = gridhall(f"bot --replay lost.gridhall {flags}")
        assert (status, complaint in err) == (1, True)


def test_views_and_moves_are_sequences_that_hold_no_views(tmp_path):
    save_replay(record := replay_of(filling_the_board, 2000), path := tmp_path / "long.gridhall")
    replay = load_replay(path)
    tracemalloc.start()
    views, moves = replay.views(), replay.moves()
    assert sum(view.tick for view in views[1:]) == sum(range(2000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(encode(record)) / 10
    assert (len(views), len(moves), views[-1].tick, moves[-1][0].tick) == (2000, 1999, 1999, 1998)
    assert [view.tick for view in reversed(views[10:16:2])] == [14, 12, 10]
    assert len(random.sample(moves, 3)) == 3
    with pytest.raises(IndexError):
        views[2000]


def test_a_bot_is_asked_about_a_long_round_in_little_memory(tmp_path, capsys):
    save_replay(replay := replay_of(filling_the_board, 2000), path := tmp_path / "long.gridhall")
    tracemalloc.start()
    ask_about(str(path), "easy", tick=1234, seat=None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "Tick 1234" in capsys.readouterr().out
    assert peak < len(encode(replay)) / 2
