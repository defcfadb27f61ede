import pygame
import pytest

from gridhall_client.session.updates import Refused
from gridhall_client.window.drawing import theme
from gridhall_client.window.games.tictactoe import board
from gridhall_client.window.games.tictactoe.review import BETTER
from gridhall_shared import events, requests
from gridhall_shared.games.tictactoe import Place
from tests.client.window import screens
from tests.client.window.messages import marks, players, room

NORMAL = {"ai": "classic", "name": "Computer (classic)"}


@pytest.fixture
def game(stage):
    screens.coin_toss(stage)
    stage.wait(1000)
    stage.sent()
    return stage


def ink(stage, colour):
    paper = stage.draw().subsurface((150, 150, 700, 560))
    return pygame.mask.from_threshold(paper, colour, (4, 4, 4)).count()


def growth(stage, colour, step, steps):
    amounts = []
    for _ in range(steps):
        amounts.append(ink(stage, colour))
        stage.wait(step)
    return amounts


def test_free_places_show_their_numbers_as_on_a_keypad(game):
    assert "7 8 9 4 5 6 1 2 3" in game.read()
    game.tell(marks("X........", 1, seq=2))
    assert "7 8" not in game.read()
    assert "8 9 4 5 6 1 2 3" in game.read()


def test_play_by_click_number_keypad_and_arrows(game):
    game.click_at(board.places(game.controls["Board"].box)[5].centre)
    game.press("7", "[3]", "up", "left", "return")
    assert game.sent() == [Place(*place) for place in [(1, 2), (0, 0), (2, 2), (1, 1)]]


def test_no_place_and_a_taken_place_get_different_messages(game):
    game.press("0")
    assert game.toast == "There is no place 0: choose 1 to 9."
    game.press("5")
    game.tell(events.Error("cell_taken", "That place is already taken."))
    assert game.toast == "Place 5 is already taken."


def test_the_grid_marks_and_winning_line_are_drawn_little_by_little(stage):
    screens.lobby(stage)
    stage.tell(room("tictactoe", players(2)), marks("." * 9, 0))
    drawings = [growth(stage, theme.INK, 110, 7)]
    stage.tell(marks("X........", 1, seq=2))
    drawings.append(growth(stage, theme.MARK_INKS["X"], 90, 5))
    stage.tell(marks("X..O.....", 0, seq=3))
    drawings.append(growth(stage, theme.MARK_INKS["O"], 90, 5))
    stage.tell(marks("XX.OO....", 0, seq=4))
    stage.wait(2000)
    stage.tell(marks("XXXOO....", None, seq=5))
    stage.wait(360)
    drawings.append(growth(stage, theme.HIGHLIGHT, 90, 5))
    for amounts in drawings:
        assert amounts == sorted(set(amounts))


def test_the_coin_toss_is_announced(game):
    assert "Coin toss: you start." in game.read()


def test_the_computers_move_comes_a_beat_after_ours(game):
    game.tell(marks("....X....", 1, seq=2), marks("O...X....", 0, seq=3))
    game.wait(700)
    assert ink(game, theme.MARK_INKS["X"]) > 0 == ink(game, theme.MARK_INKS["O"])
    assert "Computer (Normal)’s turn" in game.read()
    game.wait(500)
    assert ink(game, theme.MARK_INKS["O"]) > 0
    assert "Your turn" in game.read()


@pytest.mark.parametrize("how", ["space", "5", "Board", "Let it move"])
def test_in_step_mode_any_key_or_click_lets_the_computer_move(game, how):
    game.tell(
        room("tictactoe", players(2, 1, **NORMAL), {"step": True}),
        marks("....X....", 1, seq=2, awaits_step=True),
    )
    game.wait(5000)
    assert game.sent() == []
    (game.click if how[0].isupper() else game.press)(how)
    assert game.sent() == [requests.Step()]


def test_the_result_and_tally_wait_for_the_pen(game):
    game.tell(marks("OO.XX.X..", 1, seq=2))
    game.tell(
        room("tictactoe", players(2, 1, wins=17, **NORMAL), phase="over"), marks("OOOXX.X..", None, seq=3)
    )
    assert "17" not in game.read()
    assert "Computer (Normal) wins" not in game.read()
    game.wait(2000)
    assert "17" in game.read()
    assert "Computer (Normal) wins" in game.read()
    game.press("return")
    assert game.sent() == [requests.Again()]


def test_the_clock_runs_down(stage):
    screens.tictactoe(stage)
    stage.wait(3000)
    assert "18 s" in stage.read()


def test_the_other_players_wish_for_a_rematch_shows(stage):
    screens.tictactoe_over(stage)
    assert "Heron is ready." in stage.read()


def test_a_game_can_be_stopped_at_any_time(game):
    game.click("Resign")
    assert "You lose it to Computer (Normal)." in game.read() and game.sent() == []
    game.click("Resign")
    game.click("Quit")
    assert game.sent() == [requests.Resign(), requests.Leave()]
    assert game.scene == "Front"


def test_a_refusal_of_a_move_goes_when_the_board_changes(game):
    game.tell(Refused("not_your_turn", "It is not your turn.", request=Place(1, 1)))
    assert game.toast == "It is not your turn."
    game.tell(marks("O........", 0, seq=2))
    assert game.toast is None


def test_a_computers_level_is_called_as_in_the_menu(game):
    game.tell(room("tictactoe", players(2, 1, ai="perfect", name="Computer (perfect)")))
    assert "Hard" in game.read() and "perfect" not in game.read()


def test_a_review_opens_at_the_first_mistake_and_shows_the_better_place(stage):
    screens.review(stage)
    assert requests.Review("r1") in stage.sent()
    for words in (
        "2 of 6 moves",
        "Heron place 4 draw to loss",
        "Otter place 1 win to loss",
        "Place 9 blocks a line.",
    ):
        assert words in stage.read()
    assert ink_anywhere(stage, BETTER) > 1000
    stage.press("down")
    assert "Place 1 turns a win into a loss Better: Place 9 completes a line." in stage.read()
    stage.click("Move 2")
    assert "Heron can hold the draw." in stage.read()
    assert ink_anywhere(stage, BETTER) == 0


def ink_anywhere(stage, colour):
    return pygame.mask.from_threshold(stage.draw(), colour, (1, 1, 1)).count()


def test_a_guests_move_is_theirs_before_their_own_connection_has_heard_of_the_room(stage):
    for name in ("Play", "Two at this keyboard", "Game: Tic Tac Toe", "Start"):
        stage.click(name)
    guest = stage.sessions[-1]
    guest.waiting.append(events.Welcome(1, "p1", "Guest", "token", None, "B0B0"))
    stage.welcome()
    stage.tell(room("tictactoe", players(2)), marks("X........", turn=1))
    stage.sent()
    stage.press("5")
    assert (stage.sent(), guest.sent[-1]) == ([], Place(1, 1))
