"""A mistake costs one game, and every loss can be brought back."""

import asyncio
import re
import shlex
from pathlib import Path

import pytest

from gridhall_client import load_replay
from gridhall_client.bots.match import losses
from gridhall_client.session import replay_links
from gridhall_client.session.address import BadAddress, parse_replay_link
from gridhall_client.testing import serve
from gridhall_shared.files import data_folder

SNAKE = "--option lockstep=true --option countdown=0 --option width=8 --option height=8"
MISTAKES = {
    "[][0]": "IndexError",
    "return 9, 9": "returned (9, 9)",
    "return object()": "returned <object",
    "sys.exit()": "SystemExit",
    "os._exit(0)": "process ended",
    "while True: pass": "in choose\n    while True: pass",
    "time.sleep(999)": "in choose\n    time.sleep(999)",
}


def fails_once(mistake):
    return f"""
        import os, sys, time
        def choose(view):
            if not os.path.exists("failed"):
                open("failed", "w").close()
                {mistake}
            return view.free_places()[0]
    """


def commands(output):
    return [shlex.split(line)[1:] for line in output.splitlines() if line.startswith("  gridhall ")]


@pytest.mark.parametrize(("mistake", "report"), MISTAKES.items())
def test_a_mistake_costs_one_round(gridhall, url, write, mistake, report):
    write("a.py", fails_once(mistake))
    status, out, err = gridhall(f"bot {url} --strategy a.py --vs perfect --rounds 2 --option turn_seconds=2")
    first, second = re.findall("Round .*", out)
    assert (status, report in err, "failed 1 time" in out) == (1, True, True)
    assert (first[:13], "three in a row" in second or "board is full" in second) == ("Round 1: lost", True)
    assert gridhall(*commands(err)[0])[1].splitlines()[-1].startswith("The bot plays")


@pytest.mark.parametrize("mistake", ["[][0]", "while True: pass"])
async def test_a_mistake_costs_one_game_of_a_league(gridhall, write, mistake):
    write("a.py", fails_once(mistake))
    async with serve("--no-rate-limits") as server:
        teacher = await server.client("Teacher", bot=True)
        options = {"turn_seconds": 2}
        await teacher.send("create_tournament", game="tictactoe", format="league", rounds=3, options=options)
        code = (await teacher.expect("tournament"))["code"]
        await teacher.send("join", code=code)
        bot = asyncio.create_task(
            asyncio.to_thread(gridhall, f"bot {server.url} --room {code} --strategy a.py")
        )
        await teacher.expect("tournament", entrants=2)
        await teacher.send("start_tournament")
        reasons, rooms = [], []
        while len(reasons) < 3:
            message = await teacher.receive()
            if message["type"] == "room":
                rooms.append(message)
            elif message["type"] == "snapshot" and message["outcome"]:
                reasons.append(message["outcome"]["reason"])
            elif message["type"] == "snapshot" and message["state"]["turn"] == rooms[-1]["seat"]:
                if len(reasons) == 1:
                    await teacher.send("resign", code=rooms[0]["code"])
                row, col = divmod(message["state"]["board"].rindex("."), 3)
                await teacher.send("place", row=row, col=col)
        status, out, _ = await bot
    assert reasons == ["resigned" if "[" in mistake else "timeout", "line", "line"]
    assert (status, "is over: number" in out) == (1, True)


def test_lost_rounds_are_kept_within_a_bound_and_their_command_runs(gridhall, url, write, monkeypatch):
    monkeypatch.setenv("GRIDHALL_HOME", str(Path("Ann's files").absolute()))
    monkeypatch.setattr(losses, "MOST_FILES", 2)
    monkeypatch.setattr(losses, "MOST_FRAMES", 4)
    name = write("my $bot.py", "def choose(view):\n    print('asked', view.tick)\n    return view.me.heading")
    status, out, _ = gridhall(f"bot {url} --vs hard --rounds 3 {SNAKE} --option seed=1 --strategy", name)
    printed = commands(out)
    assert (status, len(printed), len(list(data_folder().glob("losses/*/*")))) == (0, 3, 2)
    assert len(load_replay(printed[-1][4]).views()) == 4
    status, again, _ = gridhall(*printed[-1])
    assert (status, re.findall("asked.*", again)) == (0, re.findall("asked.*", out)[-1:])


def test_names_in_any_script_keep_their_losses_apart(gridhall, url, write):
    write("a.py", "def choose(view): return view.me.heading")
    for name in "Змея", "Удав":
        gridhall(f"bot {url} --vs hard {SNAKE} --option seed=1 --strategy a.py --name {name}")
    assert sorted(file.parent.name for file in data_folder().glob("losses/*/*")) == ["bot-Змея", "bot-Удав"]


def test_the_fatal_move_of_tic_tac_toe_is_the_one_that_gave_the_round_away(gridhall, url, write):
    write("a.py", "def choose(view): return next(p for p in view.free_places() if sum(p) % 2)")
    out = gridhall(f"bot {url} --vs perfect --strategy a.py --option first=O")[1]
    (command,) = commands(out)
    review = load_replay(command[4]).moves()
    assert int(command[-1]) < review[-1][0].tick
    assert gridhall(*command)[0] == 0


@pytest.mark.parametrize(
    ("text", "server"),
    [
        ("https://games.example/replay/ab12-3", "https://games.example"),
        ("Look: <https://games.example/school/replay/replay/ab12-3>.", "https://games.example/school/replay"),
        ("http://10.0.0.2:8765/replay/ab12-3/?from=chat#top", "10.0.0.2"),
        ("(games.example/replay/ab12-3).", "https://games.example"),
        ("localhost:9000/replay/ab12-3.", "localhost:9000"),
        ("'http://[::1]:9000/replay/ab12-3'", "[::1]:9000"),
    ],
)
def test_a_link_is_read_as_it_is_pasted(text, server):
    address, round_id = parse_replay_link(text)
    assert (str(address), round_id) == (server, "ab12-3")


def test_a_path_is_no_link_and_another_link_is_refused():
    paths = ("out/replay/ab12", "v1.2/replay/a.gridhall", "./replay/a", "/tmp/a.b/replay/a", "C:/replay/a")
    assert [parse_replay_link(path) for path in paths] == [None] * 5
    with pytest.raises(BadAddress, match="not a replay's link"):
        parse_replay_link("https://games.example/r/CFG347")


async def test_a_replay_is_fetched_by_its_link(gridhall, monkeypatch):
    shown = []
    monkeypatch.setattr("gridhall_client.window.launch.launch", lambda *_, replay: shown.append(replay) or 0)
    monkeypatch.setattr(replay_links, "PAGE", 3)
    async with serve("--password", "open") as server:
        player = await server.client("Ann", password="open")
        await player.send("create", game="snake", options={"seats": 1, "tick_rate": 60, "countdown": 0})
        over = await player.expect("snapshot", phase="over")
        link = f"{server.url.replace('ws', 'http')}/games/replay/{over['replay']}"
        ticks = [view.tick for view in load_replay(f"{link}.", password="open").views()]
        assert ticks == list(range(over["state"]["tick"] + 1))
        assert "Ann in seat 0 played" in gridhall(f"bot --replay {link} --password open")[1]
        assert (gridhall(f"replay {link} --password open")[0], len(shown[0].snapshots)) == (0, len(ticks))
        for words, complaint in [(link, "--password"), (f"{link}0 --password open", "not kept")]:
            for command in ("replay", "bot --replay"):
                status, _, err = gridhall(f"{command} {words}")
                assert (status, complaint in err, err.count("\n")) == (1, True, 1)
