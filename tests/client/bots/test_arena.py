import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from gridhall_client import load_view
from gridhall_client.bots.arena.names import unique_names
from gridhall_client.bots.arena.round_robin import claim_folder, schedule
from gridhall_client.bots.arena.standings import wilson
from gridhall_client.bots.strategy import find_source
from gridhall_client.session.storage.replay_files import open_replay

RANDOM = "import random\ndef choose(view): return random.choice(list({*view.safe_directions()}) or ['up'])"


def test_every_pair_plays_the_same_boards_from_both_seats():
    pairings = schedule(["a", "b", "c"], 4, seed=0)
    boards = {pairing.seed for pairing in pairings}
    assert len(boards) == 2
    pairs = ["ab", "ba", "ac", "ca", "bc", "cb"]
    assert sorted((it.seed, "".join(it.bots)) for it in pairings) == sorted(
        (b, p) for b in boards for p in pairs
    )
    assert boards.isdisjoint(pairing.seed for pairing in schedule(["a", "b"], 4, seed=1))


@pytest.mark.parametrize(
    ("share", "trials", "interval"), [(0.5, 100, (0.4038, 0.5962)), (0, 10, (0, 0.2775))]
)
def test_wilson_intervals(share, trials, interval):
    assert wilson(share, trials) == pytest.approx(interval, abs=1e-4)


def test_a_seed_repeats_a_tournament_and_its_replays_open(gridhall, write):
    command = f"arena {write('a.py', RANDOM)} easy --rounds 6 --option max_ticks=60 --json"
    first, again = (json.loads(gridhall(f"{command} --replays out --jobs {jobs}")[1]) for jobs in (1, 2))
    for duel in again["duels"]:
        duel["replay"] = str(Path("out", Path(duel["replay"]).relative_to("out/run-2")))
    assert (first["duels"], first["standings"]) == (again["duels"], again["standings"])
    for duel in first["duels"]:
        replay = open_replay(Path(duel["replay"]))
        winner = replay.round.outcome.winner
        assert [player.name for player in replay.round.players] == duel["bots"]
        assert duel["winner"] == (None if winner is None else duel["bots"][winner])
        assert [frame.state.tick for frame in replay.snapshots] == list(range(duel["moves"] + 1))


def test_a_second_arena_leaves_the_first_ones_replays_alone(gridhall):
    command = "arena perfect random --rounds 2 --replays out --seed"
    gridhall(f"{command} 1")
    first = {file: file.read_bytes() for file in Path("out").glob("*.gridhall")}
    assert str(Path("out/run-2")) in gridhall(f"{command} 2")[1]
    assert {file: file.read_bytes() for file in Path("out").glob("*.gridhall")} == first
    assert len(first) == len(list(Path("out/run-2").glob("*.gridhall"))) == 2


def test_arenas_that_start_together_get_a_folder_each(tmp_path):
    with claim_folder(tmp_path) as first, claim_folder(tmp_path) as second:
        assert (first, second) == (tmp_path, tmp_path / "run-2")


def test_bots_that_hang_crash_or_die_lose_and_stop_nothing(gridhall, write):
    bots = [
        write("hangs.py", "def choose(view):\n    while view.tick: pass\n    return 'up'"),
        write("raises.py", "def choose(view):\n    print('noise')\n    raise ValueError('\\x1b[2J\\ud800')"),
        write("dies.py", "import os\ndef choose(view): os._exit(3)"),
    ]
    status, out, _ = gridhall("arena easy --rounds 1 --move-ms 500 --replays out --json", *bots)
    results = json.loads(out)
    assert status == 0
    scores = {line["bot"]: (line["wins"], line["losses"], line["faults"]) for line in results["standings"]}
    losers = dict.fromkeys(["raises", "dies"], (0, 3, 3))
    assert scores == {"easy": (3, 0, 0), "hangs": (2, 1, 1), **losers}
    faults = {fault["bot"]: fault for duel in results["duels"] for fault in duel["faults"]}
    assert faults["hangs"]["message"].startswith("The bot gave no move within 500 ms. It was here:")
    assert faults["hangs"]["message"].endswith("line 2, in choose\n    while view.tick: pass")
    assert load_view(faults["hangs"]["state"]).tick == 1
    assert faults["raises"]["message"].endswith("ValueError: [2J?")
    assert Path("out/raises.log").read_text().split() == ["noise"] * 3


def test_files_that_cannot_be_loaded_are_all_refused_before_any_duel(gridhall, write):
    Path("bot.exe").write_bytes(b"MZ\x90\0")
    bots = (
        write("jsbot.js", "const a = 1;"),
        write("broken.py", "def choose(view) pass"),
        write("empty.py", ""),
    )
    status, out, err = gridhall("arena easy bot.exe --replays out", *bots)
    assert (status, out, list(Path("out").glob("*.gridhall"))) == (1, "", [])
    program, script, broken, empty, end = err.split("\n\n")
    assert all("not a Python file" in each and "Battlesnake" in each for each in (program, script))
    assert ("SyntaxError" in broken, "has no function" in empty, "No duel" in end) == (True, True, True)


def test_tic_tac_toe_as_csv_keeps_a_name_from_being_a_formula(gridhall, write):
    write("=1+1.py", "def choose(view): return view.free_places()[0]")
    status, out, err = gridhall("arena perfect =1+1.py --rounds 10 --csv")
    best, worst = csv.DictReader(out.splitlines())
    assert (status, best["bot"], best["losses"], worst["bot"], worst["wins"]) == (
        0,
        "perfect",
        "0",
        "'=1+1",
        "0",
    )
    assert "10 of 10 duels played" in err


def test_the_table_shows_names_as_text_and_tells_twins_apart(gridhall, write):
    name = write("[red]a.py", RANDOM)
    out = gridhall("arena --rounds 2 --jobs 1 --option max_ticks=5", name, name)[1]
    assert ("[red]a  " in out, "[red]a (2)" in out, "95% interval" in out) == (True, True, True)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("easy", "two bots"),
        ("easy gone.py", "no file"),
        ("easy perfect", "no strategy for Tic Tac Toe"),
        ("easy hard --csv --json", "not both"),
        ("easy hard --option seats=3", "sets seats itself"),
        ("easy hard --option width=2", "width"),
        ("easy hard --replays file/out", "can't use"),
    ],
)
def test_bad_flags_get_one_line(gridhall, write, words, complaint):
    write("file", "")
    status, out, err = gridhall(f"arena {words}")
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert complaint in err


KEEPER = """
import atexit, pathlib

class Keeper:
    def __init__(self):
        self.seen = []
        atexit.register(lambda: pathlib.Path("saved").write_text(" ".join(self.seen)))
    def choose(self, view):
        return view.free_places()[0]
    def end(self, view):
        self.seen.append(f"{view.names[1 - view.seat]}:{view.outcome.winner == view.seat}")
"""


def test_a_class_remembers_a_whole_arena_and_saves_at_the_end(gridhall, write):
    out = gridhall(
        "arena random", write("keeper.py", KEEPER), "perfect", "--rounds", "3", "--jobs", "3", "--json"
    )[1]
    own = [duel for duel in json.loads(out)["duels"] if "keeper" in duel["bots"]]
    rivals = ["random"] * 3 + ["perfect"] * 3
    assert Path("saved").read_text().split() == [
        f"{rival}:{duel['winner'] == 'keeper'}" for rival, duel in zip(rivals, own, strict=True)
    ]


def test_bots_of_one_name_are_named_by_their_folders(write):
    for folder in ("two", "three"):
        Path(folder).mkdir()
        write(f"{folder}/bot.py", RANDOM)
    texts = ["two/bot.py", "three/bot.py", "easy", "http://127.0.0.1:1/a", "http://127.0.0.1:1/b"]
    names = unique_names([find_source(text, "snake") for text in texts])
    assert list(names) == ["two/bot", "three/bot", "easy", "127.0.0.1:1/a", "127.0.0.1:1/b"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_ctrl_c_prints_the_standings_so_far(write):
    code = """
        import os, signal
        rounds = 0
        def choose(view):
            global rounds
            rounds += view.tick < 2
            if rounds == 3 and view.tick < 2:
                os.kill(os.getppid(), signal.SIGINT)
            return view.free_places()[0]
    """
    command = [
        "-m",
        "gridhall_client",
        "arena",
        write("a.py", code),
        "perfect",
        "--jobs",
        "1",
        "--rounds",
        "5000",
    ]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True)
    assert (done.returncode, "95% interval" in done.stdout, "was stopped with 4,99" in done.stdout) == (
        130,
        True,
        True,
    )


def test_a_hung_bot_ends_when_its_arena_does_without_asking_for_its_parent(write):
    """On Windows the parent's id never changes. Here too the parent lives on, and only the pipe closes."""
    write("hangs.py", "print('loading', flush=True)\nwhile True: pass")
    command = [sys.executable, "-m", "gridhall_client.bots.drivers.worker", "hangs.py", "snake"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as worker:
        assert worker.stderr.readline().strip() == b"loading"
        worker.stdin.close()
        assert worker.wait(60) == 1
