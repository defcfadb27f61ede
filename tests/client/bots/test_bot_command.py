"""`gridhall bot`, as it is typed."""

import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from gridhall_client import play
from gridhall_client.bots.commands import read_options
from gridhall_client.bots.match import window
from gridhall_client.session.session import Timing
from gridhall_client.testing import serve

QUICK_SNAKE = "--option lockstep=true --option countdown=0 --option width=8 --option height=8"


def start(*words):
    command = [sys.executable, "-m", "gridhall_client", "bot", *" ".join(words).split()]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def tally(output):
    return tuple(map(int, re.search(r"Won (\d+), drew (\d+), lost (\d+)", output).groups()))


@pytest.mark.parametrize("game", ["snake --option max_ticks=30", "tictactoe"])
def test_with_no_address_it_plays_a_local_ai_without_pygame(write, game):
    write("pygame.py", "raise SystemExit('pygame was imported')")
    with start(f"--game {game} --rounds 2") as bot:
        assert sum(tally(bot.stdout.read())) == 2
    assert bot.returncode == 0


def test_vs_plays_the_servers_ai(gridhall, url):
    status, out, _ = gridhall(f"bot {url} --game tictactoe --strategy perfect --vs perfect --rounds 3")
    assert (status, tally(out)) == (0, (0, 3, 0))


def test_one_bot_creates_a_room_and_another_joins_by_invite_link(gridhall, url):
    with start(url, "--game snake --strategy easy --rounds 3", QUICK_SNAKE) as host:
        code = re.match(r"In room (\w+)\. Waiting", host.stdout.readline())[1]
        link = f"{url.replace('ws', 'http')}/r/{code}"
        status, out, _ = gridhall(f"bot {link} --rounds 3")
        assert tally(host.stdout.read()) == tally(out)[::-1]
    assert (status, host.returncode, sum(tally(out))) == (0, 0, 3)


def test_two_bots_of_one_name_and_home_meet_in_a_quick_match(gridhall, url):
    with start(url, "--game tictactoe --rounds 2") as first:
        waiting = first.stdout.readline()
        status, out, _ = gridhall(f"bot {url} --game tictactoe --rounds 2")
        assert tally(first.stdout.read()) == tally(out)[::-1]
    assert (status, first.returncode, out.split(".")[0]) == (0, 0, waiting.split(".")[0])


def test_a_seed_repeats_the_match_of_a_bot_that_uses_random(gridhall, url, write):
    write("a.py", "import random\ndef choose(view): return random.choice(view.safe_directions() or ['up'])")
    command = f"bot {url} --game snake --strategy a.py --vs easy --rounds 3 {QUICK_SNAKE} --option seed="
    first, again, other = (re.findall("Round.*", gridhall(command + seed)[1]) for seed in "112")
    assert first == again != other


def test_solo_fills_a_board_of_its_own(gridhall, url):
    assert "won (the board is full, length 64" in gridhall(f"bot {url} --strategy solo {QUICK_SNAKE}")[1]


def test_an_exception_shows_its_state_and_can_be_replayed(gridhall, url, write):
    write("limits.py", "LAST = 2")
    write("a.py", "from limits import LAST\ndef go(view):\n    return 1 / (LAST - view.tick) and 'up' or 0")
    status, _, err = gridhall(
        f"bot {url} --game snake --strategy a.py:go --vs easy {QUICK_SNAKE} --option height=20"
    )
    assert status == 1
    assert re.search(r'(?s)^Tick 2: .*\. o \..*a\.py", line 3, in go.*ZeroDivisionError', err)
    assert "gridhall_client" not in err
    again = shlex.split(err.splitlines()[-1])[1:]
    status, out, err = gridhall(*again)
    assert (status, out[:7], err.splitlines()[-1]) == (1, "Tick 2:", "ZeroDivisionError: division by zero")
    write("a.py", "def go(view): return 'left'")
    status, out, _ = gridhall(*again)
    assert (status, out.splitlines()[-1]) == (0, "The bot plays 'left'.")


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("def choose(view): pass", "returned None, but a move is a free place"),
        ("def choose(view): return 1, 1", r"returned \(1, 1\)"),
        ("def choose(view): raise SystemExit(0)", "SystemExit"),
        ("def choose(view) pass", "SyntaxError"),
        ("def move(view): pass", "name one as a.py:move"),
        ("async def choose(view): pass", "plain function"),
    ],
)
def test_a_faulty_bot_is_explained(gridhall, url, write, code, complaint):
    status, _, err = gridhall(f"bot {url} --game tictactoe --vs random --strategy", write("a.py", code))
    assert status == 1
    assert re.search(complaint, err)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("", "Say which game"),
        ("--game snake --strategy perfect", "no strategy for Snake"),
        ("--game snake --strategy gone.py:choose", "no file gone.py"),
        ("--game snake --strategy ~nobody-at-all/a.py", "no file"),
        ("--game snake --vs a.py", "use gridhall arena"),
        ("--game snake --room ABC", "needs the address"),
        ("--game snake --option width", "NAME=VALUE"),
        ("--game tictactoe --strategy http://127.0.0.1:1", "only Snake"),
        ("--replay gone.json", "can't be opened"),
        ("URL --game snake --room ABC --vs easy", "for a new room"),
        ("URL --game snake --room XXXXXX", "room"),
        ("URL --game snake --option width=1", "width"),
        ("URL --game snake --option colour=red", "colour"),
    ],
)
def test_bad_flags_get_one_line(gridhall, url, words, complaint):
    status, out, err = gridhall("bot " + words.replace("URL", url))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert complaint in err


def test_option_values_are_told_by_their_looks():
    pairs = ["a=11", "b = True", "tick-rate=2.5", "d=X", "e=NaN", 'f="1"']
    assert read_options(pairs) == {"a": 11, "b": True, "tick_rate": 2.5, "d": "X", "e": "NaN", "f": "1"}


def test_watch_opens_a_window_on_the_room(gridhall, url, write, monkeypatch):
    write("window.py", "import sys, pathlib; pathlib.Path('opened').write_text(' '.join(sys.argv[1:]))")
    monkeypatch.setitem(os.environ, "SDL_VIDEODRIVER", "dummy")
    monkeypatch.setattr(window, "OPENING_SECONDS", 0)
    monkeypatch.setattr(window, "TURN_SECONDS", 0)
    fake = SimpleNamespace(
        Popen=lambda words, **how: subprocess.Popen([words[0], "window.py", *words[2:]], **how), DEVNULL=None
    )
    monkeypatch.setattr(window, "subprocess", fake)
    status, out, _ = gridhall(f"bot {url} --game tictactoe --vs random --watch")
    code = re.match(r"In room (\w+)", out)[1]
    assert status == 0
    assert Path("opened").read_text() == f"-m gridhall_client {url[5:]} --room {code} --watch"


def test_a_bot_is_loaded_on_the_thread_that_calls_it(gridhall, url, write):
    code = """
        import sqlite3
        book = sqlite3.connect(":memory:")
        def choose(view): return book.execute("select ?, ?", view.free_places()[0]).fetchone()
    """
    assert gridhall(f"bot {url} --game tictactoe --vs random --strategy", write("a.py", code))[0] == 0


@pytest.mark.parametrize("name", ["a.py", "a.py:Agent", "a.py:agent", "a.py:agent.choose"])
def test_a_class_an_object_or_a_method_plays(gridhall, url, write, name):
    code = """
        class Agent:
            def choose(self, view): return view.free_places()[0]
            def end(self, view): print("ended", view.round, view.outcome.reason)
        agent = Agent()
    """
    write("a.py", code)
    status, out, _ = gridhall(f"bot {url} --vs perfect --rounds 2 --strategy {name}")
    assert (status, tally(out)) == (0, (0, 0, 2))
    assert ("ended 2 line" in out) == (name != "a.py:agent.choose")


CAFE = "def choose(view):\r\n\r\n    raise ValueError('café')\r\n"


@pytest.mark.parametrize("data", [CAFE.encode("utf-8-sig"), f"# coding: cp1252\r\n{CAFE}".encode("cp1252")])
def test_a_bot_file_is_read_as_python_reads_it(gridhall, url, data):
    Path("a.py").write_bytes(data)
    err = gridhall(f"bot {url} --vs random --strategy a.py")[2]
    assert "    raise ValueError('café')\nValueError: café" in err


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (CAFE.encode("cp1252"), 3),
        (CAFE.encode("utf-16"), 1),
        (CAFE.encode() + "x = 4\r\n".encode("utf-16-le"), 4),
    ],
)
def test_a_bot_file_that_python_refuses_is_explained(gridhall, url, data, line):
    Path("a.py").write_bytes(data)
    status, _, err = gridhall(f"bot {url} --vs random --strategy a.py")
    assert status == 1
    assert re.search(rf"Line {line} of .*a\.py .* save it as UTF-8", err)


def test_pings_do_not_disturb_a_seeded_bot(gridhall, url, write, monkeypatch):
    monkeypatch.setattr("gridhall_client.bots.match.play.Timing", lambda **_: Timing(ping=0))
    write("a.py", "import random\ndef choose(view): return random.choice(view.safe_directions() or ['up'])")
    out = gridhall(f"bot {url} --strategy a.py --vs normal {QUICK_SNAKE} --option seed=3 --rounds 2")[1]
    rounds = play("a.py", "normal", rounds=2, seed=3, options={"width": 8, "height": 8})
    assert re.findall(r"(\d+) moves?\)", out) == [str(each.views()[-1].me.score) for each in rounds]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
@pytest.mark.parametrize(("presses", "reason"), [(1, "line"), (2, "left")])
async def test_ctrl_c_finishes_a_rated_round_unless_it_is_pressed_twice(presses, reason):
    async with serve() as server:
        rival = await server.client("Rival", bot=True)
        await rival.send("quick", game="tictactoe")
        with start(server.url, "--strategy perfect --rounds 0") as bot:
            snapshot = await rival.expect("snapshot")
            if snapshot["state"]["turn"] == 0:
                await rival.send("place", row=0, col=1)
            snapshot = await rival.expect("snapshot", state={"turn": 0})
            bot.send_signal(signal.SIGINT)
            while "Press Ctrl-C again" not in (line := bot.stdout.readline()):
                assert line
            if presses == 2:
                bot.send_signal(signal.SIGINT)
                snapshot = await rival.expect("snapshot", phase="over")
            while not snapshot["outcome"]:
                if snapshot["state"]["turn"] == 0:
                    worst = next(
                        n for n in (1, 3, 5, 7, 0, 2, 6, 8, 4) if snapshot["state"]["board"][n] == "."
                    )
                    await rival.send("place", row=worst // 3, col=worst % 3)
                snapshot = await rival.expect("snapshot")
            assert ("Round 1: won" in bot.stdout.read()) == (presses == 1)
        assert (bot.returncode, snapshot["outcome"]["reason"]) == (130, reason)
