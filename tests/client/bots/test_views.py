import subprocess
import sys
from pathlib import Path

import pytest

import gridhall_client
from gridhall_client import SnakeView, TicTacToeView, load_view
from gridhall_client.bots.api.saved_views import save_view
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import BadMove, state_of
from gridhall_shared.games.snake import SnakeBody, SnakeState
from gridhall_shared.games.tictactoe import TicTacToeState

SAVED = Path(__file__).with_name("crash-v1.json")
BOARD = TicTacToeState("XX.OO....", ("X", "O"), 1, None)


def board(*snakes, seat=0):
    bodies = [SnakeBody(head, heading, path, alive, 0) for head, heading, path, alive in snakes]
    return SnakeView(SnakeState(7, 125, 6, 6, [(5, 0)], bodies), seat)


@pytest.mark.parametrize(
    ("snakes", "safe"),
    [
        pytest.param([((0, 0), "up", "DD", True)], ["right"], id="walls"),
        pytest.param([((0, 0), "up", "DRU", True)], ["right"], id="a tail leaves"),
        pytest.param([((0, 0), "up", "DRU.", True)], [], id="a doubled tail stays"),
        pytest.param([((0, 0), "up", "DD", True), ((1, 0), "up", "DD", True)], [], id="a rival's head"),
        pytest.param([((0, 0), "up", "DD", True), ((1, 0), "up", "DD", False)], ["right"], id="the dead"),
    ],
)
def test_safe_directions(snakes, safe):
    assert board(*snakes).safe_directions() == safe


def test_a_snake_view_is_from_its_own_seat():
    view = board(((0, 0), "up", "DD", True), ((2, 0), "up", "DD.", True), ((4, 4), "up", "D", False), seat=1)
    assert (view.me.cells, view.me.length) == (((2, 0), (2, 1), (2, 2), (2, 2)), 4)
    assert [snake.seat for snake in view.opponents] == [0]
    assert len(view.snakes) == 3
    assert len(view.free_cells()) == 36 - 2 - 3
    assert view.reachable(view.ahead("left"))[5, 0] == 10
    assert view.reachable(view.ahead("up")) == {}
    assert str(view).splitlines()[1:4] == ["X . @ . . *", "+ . o . . .", "+ . o . . ."]


@pytest.mark.parametrize(("path", "contested"), [("D", False), ("DD", True), ("DDD", True)])
def test_only_a_snake_as_long_as_mine_contests_a_cell(path, contested):
    view = board(((0, 0), "up", "DD", True), ((2, 0), "up", path, True))
    assert view.is_contested((1, 0)) is contested
    assert not view.is_contested((1, 1))


def test_a_tic_tac_toe_view():
    view = TicTacToeView(BOARD, 1)
    assert (view.me, view.opponent) == ("O", "X")
    assert view.free_places() == [(0, 2), (1, 2), (2, 0), (2, 1), (2, 2)]
    assert (view.winning_places("O"), view.winning_places("X")) == ([(1, 2)], [(0, 2)])
    assert ADAPTERS["tictactoe"].checked([1, 2], BOARD) == (1, 2)


@pytest.mark.parametrize("answer", [None, "north", "UP", 4, (0, 0), (3, 0), (0, -1), (1, 2, 3), {}, [[1], 2]])
def test_what_is_no_move(answer):
    for state in (BOARD, state_of(board(((0, 0), "up", "DD", True)))):
        with pytest.raises(BadMove, match="but a move is"):
            ADAPTERS[state.game].checked(answer, state)


def test_changing_a_view_leaves_the_saved_state_alone(tmp_path):
    view = board(((0, 0), "up", "DD", True))
    view.food.clear()
    assert load_view(save_view(view, tmp_path)).food == [(5, 0)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_state_saved_by_the_first_release_opens(tmp_path, encoding):
    (tmp_path / "saved.json").write_text(SAVED.read_text(), encoding=encoding)
    view = load_view("saved.json")
    assert (view.tick, view.me.head, len(view.opponents)) == (4, (1, 2), 1)
    assert save_view(view, tmp_path).read_bytes() == SAVED.read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"version":1', '"version":2', "newer"),
        ('"seat":0', '"seat":5', "no seat 5"),
        ('"tick":4', '"tick":"4"', "Expected `int`.*state.tick"),
        ("{", "", "damaged"),
        ("{", "{\0", "Line 1 of saved.json .* save it as UTF-8"),
    ],
)
def test_a_state_that_cannot_be_opened(write, old, new, complaint):
    with pytest.raises(ValueError, match=complaint):
        load_view(write("saved.json", SAVED.read_text().replace(old, new)))


def test_every_public_name_is_there_and_no_other():
    assert all(getattr(gridhall_client, name) for name in gridhall_client.__all__)
    assert not hasattr(gridhall_client, "view_of")


def test_views_load_without_the_network_or_pygame():
    code = (
        "import sys; from gridhall_client import SnakeView; print({'websockets', 'pygame'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
