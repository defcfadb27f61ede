"""docs/bots.md, run as a reader would run it."""

import asyncio
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import gridhall_client
from gridhall_client import testing
from gridhall_client.bots.games.base import View
from gridhall_client.cli import app

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/bots.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(f"(?s)```{language}\n(.*?)```", PAGE)


@pytest.fixture(autouse=True)
def _examples_at_hand(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)


def test_the_page_shows_the_examples_as_they_are():
    assert sorted(blocks("python")) == sorted(path.read_text() for path in ROOT.glob("examples/*.py"))


def test_the_page_names_the_whole_public_api():
    names = [*gridhall_client.__all__, *testing.__all__]
    for kind in (
        gridhall_client.SnakeView,
        gridhall_client.TicTacToeView,
        View,
        gridhall_client.Replay,
        testing.Server,
        testing.Client,
    ):
        names += [name for name in vars(kind) if not name.startswith("_")]
    assert [name for name in names if not re.search(rf"[`.]{name}\b", PAGE)] == []


@pytest.mark.parametrize("command", [block.strip() for block in blocks("sh") if "--rounds 200" not in block])
def test_a_command_runs(gridhall, command):
    status, out, _ = gridhall(command.removeprefix("gridhall "))
    assert status == 0
    assert re.search(r"Won \d|rank,bot", out)


@pytest.mark.parametrize("command", blocks("text"))
def test_a_command_that_needs_more_than_the_page_is_well_formed(command):
    assert app.parse_args(shlex.split(command)[1:], exit_on_error=False)[0].__name__ == command.split()[1]


def test_the_hungry_bot_beats_easy(gridhall):
    out = gridhall("arena hungry_bot.py easy --rounds 30 --csv")[1]
    _, best, *_, low, _ = out.splitlines()[1].split(",")
    assert (best, float(low) > 0.5) == ("hungry_bot", True)


def test_the_searching_bot_beats_normal():
    options = {"width": 11, "height": 11, "hunger": 100, "max_ticks": 600}
    rounds = gridhall_client.play("searching_bot.py", "normal", rounds=10, seed=0, options=options)
    winners = [each.outcome.winner for each in rounds]
    assert winners.count(0) > winners.count(1)


def test_the_learning_bot_learns():
    wins = re.findall(r"Won (\d+)", subprocess.check_output([sys.executable, "learning_bot.py"], text=True))
    assert int(wins[-1]) > int(wins[0]) + 50


def test_the_polite_bot():
    assert "Good game!" in subprocess.check_output([sys.executable, "polite_bot.py"], text=True)


def node():
    """Return the command for a Node that has WebSocket."""
    version = shutil.which("node") and subprocess.check_output(["node", "--version"], text=True)
    numbers = tuple(map(int, re.findall(r"\d+", version or "")))
    if numbers < (20, 10):
        pytest.skip("Node 20.10 or newer is not installed")
    return ["node"] if numbers >= (22,) else ["node", "--experimental-websocket"]


async def test_the_javascript_bot_plays_a_league_and_is_the_same_player_after_a_restart():
    async def start(*words, password="open"):
        environment = os.environ | {"GRIDHALL_PASSWORD": password}
        return await asyncio.create_subprocess_exec(
            *node(), "bot.js", server.url, *words, stdout=subprocess.PIPE, env=environment
        )

    async with testing.serve("--password", "open") as server:
        teacher = await server.client("Teacher", password="open")
        options = {"lockstep": True, "countdown": 0, "max_ticks": 30, "width": 11, "height": 11}
        await teacher.send("create_tournament", game="snake", format="league", rounds=2, options=options)
        code = (await teacher.expect("tournament"))["code"]
        for refused in (await start(code, password="wrong"), await start("XXXXXX")):
            assert await refused.wait() == 1
        killed = await start(code, "Ann")
        await teacher.expect("tournament", entrants=1)
        killed.kill()
        await killed.wait()
        bots = [await start(code, name) for name in ("Ann", "Bo")]
        await teacher.expect("tournament", entrants=2)
        await teacher.send("start_tournament")
        final = await teacher.expect("tournament", phase="over", timeout=30)
        assert [await bot.wait() for bot in bots] == [0, 0]
        await teacher.send("tournament_games", code=code)
        games = (await teacher.expect("tournament_games"))["rounds"]
    assert (final["entrants"], len(games)) == (2, 2)
    assert max(player["length"] for game in games for player in game["players"]) > 3


def test_the_test():
    assert "1 passed" in subprocess.check_output([sys.executable, "-m", "pytest", "test_match.py"], text=True)
