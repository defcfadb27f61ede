import io
import os
import subprocess
import sys

import pytest
from rich.console import Console

from gridhall_client.text.games.snake.board import draw_board
from gridhall_client.text.keyboard import split_keys
from gridhall_shared import requests
from gridhall_shared.games.snake import SnakeBody, SnakeState
from tests.client.session.helpers import Mock, Player, room, snapshot
from tests.client.text.helpers import Terminal

SNAKES = [SnakeBody((2, 0), "right", "LL", True, 0), SnakeBody((0, 3), "up", "DD", False, 0)]


def test_keys_as_terminals_send_them():
    assert split_keys("\x1b[A\x1bOB\x1b[1;2CW \x1b[5~\xe0K\x00Hq") == [
        "up", "down", "right", "w", " ", "left", "up", "q"
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("size", "colours", "second_line"),
    [
        ((14, 10), None, "|[][]:>    ()|"),
        ((13, 10), "256", "▀" * 6),
        ((14, 5), "256", "▀" * 6),
        ((14, 9), None, None),
        ((14, 4), "256", None),
    ],
)
def test_the_board_is_as_large_as_fits(size, colours, second_line):
    terminal = Console(
        file=io.StringIO(), width=size[0], height=size[1], color_system=colours, no_color=False
    )
    lines = draw_board(SnakeState(0, 125, 6, 6, [(5, 0)], SNAKES), ["#00ff00", "#0000ff"], 0, terminal)
    assert (lines[1].plain if lines else None) == second_line
    assert not any("2" in line.plain for line in lines)


async def test_a_turn_names_the_tick_on_the_screen():
    snake = {"head": [2, 0], "heading": "right", "path": "LL", "alive": True, "score": 7}
    state = {
        "game": "snake",
        "tick": 7,
        "tick_ms": 125,
        "width": 6,
        "height": 6,
        "food": [],
        "snakes": [snake],
    }
    said = {"type": "chat", "player": "p2", "name": "Blue", "label": "Blue #7F3A", "text": "[bold]Hi"}
    async with (
        Mock(quick=[room(game="snake"), snapshot(state=state)], turn=[said]) as server,
        Terminal(server.address, draws=True, mode="quick", game="snake") as red,
    ):
        await red.sees("Arrows or WASD steer")
        red.press("s")
        await red.sees("Blue #7F3A says: [bold]Hi")
        red.press("q")
    assert server.got("turn") == [{"type": "turn", "direction": "down", "seen": 7}]


async def test_a_round_ends_with_the_ranking_and_each_death(server_address):
    async with Player(server_address, "Blue") as blue:
        blue.send(requests.Create("snake", {"countdown": 0, "lockstep": True, "turn_ms": 60_000}))
        code = (await blue.until(lambda model: model.room)).room.code
        async with Terminal(server_address, draws=True, mode="join", room=code, name="Red") as red:
            await red.sees("Red (you): length 3")
            red.press("p")
            await red.sees("Red paused")
            blue.send(requests.Resign())
            await red.sees("\nYou win!\n1. Red (you): length 3\n2. Blue [1]: length 3, resigned\n")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_real_terminal_takes_arrow_keys_and_is_restored(server_address):
    import termios

    ours, theirs = os.openpty()
    before = termios.tcgetattr(theirs)
    command = [sys.executable, "-m", "gridhall_client", "text", str(server_address), "--alone"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100", "LINES": "30"}

    def read_up_to(text):
        seen = b""
        while text not in seen:
            seen += os.read(ours, 65536)
        return seen

    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
        read_up_to(b"Q quits. Ranked.")
        os.write(ours, b"\x1b[A")
        read_up_to(b"/\\")
        os.write(ours, b"q")
        assert b"\x1b[?1049l" in read_up_to(b"Game over!")
    assert (process.returncode, termios.tcgetattr(theirs)) == (0, before)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(("score", "verdict"), [(2, "You lose."), (9, "It is a draw.")])
async def test_a_draw_is_one_only_for_the_last_snakes_to_crash(score, verdict):
    snake = {"head": [2, 0], "heading": "right", "path": "LL", "alive": False, "cause": "wall", "score": 9}
    board = {"game": "snake", "tick": 10, "tick_ms": 125, "width": 6, "height": 6, "food": []}
    state = board | {"snakes": [snake | {"score": score}, snake, snake]}
    over = snapshot(state=state, phase="over", outcome={"winner": None, "reason": "draw"})
    async with (
        Mock(quick=[room(game="snake", phase="over"), over]) as server,
        Terminal(server.address, draws=True, mode="quick", game="snake") as red,
    ):
        await red.sees(verdict)


async def test_a_free_for_all_that_does_not_fit_shows_the_standings_and_says_so():
    snakes = [
        {"head": [2, n], "heading": "right", "path": "LL", "alive": True, "score": n} for n in range(32)
    ]
    board = {"width": 64, "height": 64, "food": [], "snakes": snakes}
    state = {"game": "snake", "tick": 7, "tick_ms": 125, "ticks_left": 800} | board
    async with (
        Mock(quick=[room(game="snake"), snapshot(state=state)]) as server,
        Terminal(server.address, draws=True, mode="quick", game="snake") as red,
    ):
        await red.sees("1:40 left. 0 points, number 32 of 32.")
        await red.sees("No room for the board.")
        await red.sees("1. Player 32 [32]: 31 points")
        red.press("q")
