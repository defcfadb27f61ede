"""An input counts only for what the player saw, and what can't be taken back asks first."""

from unittest import mock

import pygame
import pytest
from msgspec.structs import replace

from gridhall_client.session.updates import LinkStatus
from gridhall_client.window.drawing import text
from gridhall_client.window.ui.guard import MOMENT_MS, TYPING_MS
from gridhall_shared import events, requests
from gridhall_shared.games.snake import Turn
from gridhall_shared.games.tictactoe import Place
from tests.client.window import screens
from tests.client.window.messages import marks, players, room, snake_round, snapshot, standing, tournament

DOWN = LinkStatus("reconnecting", "The connection was lost.")


def look(stage, ms=MOMENT_MS):
    stage.draw()
    stage.wait(ms)


def write(stage, words):
    """Type as a keyboard does, with a key and then its letter."""
    for letter in words:
        stage.post(pygame.KEYDOWN, key=ord(letter), scancode=0, mod=0)
        stage.type(letter)
        stage.wait(200)


def begin(stage, game, number=2):
    board = marks("." * 9, 0) if game == "tictactoe" else snapshot(snake_round()[0])
    stage.tell(room(game, players(2 if game == "tictactoe" else 4)), replace(board, round=number))


def pair(stage, code="K7MXW4", **changes):
    game = room("tictactoe", players(2), code=code, tournament="T7RQ4C", host_player=None)
    stage.tell(game, marks("." * 9, 0), tournament(you=standing(3, room=code), **changes))


def acts(stage):
    return [each for each in stage.sent() if not isinstance(each, requests.Stats | requests.List)]


def room_over_a_game(stage):
    screens.tictactoe_over(stage)
    stage.click("Room")


def chatty_tournament(stage):
    screens.lobby(stage)
    stage.tell(tournament(chat=True))


@pytest.mark.parametrize(
    ("way", "round_begins"),
    [
        (screens.waiting, lambda stage: begin(stage, "snake")),
        (screens.snake_over, lambda stage: begin(stage, "snake")),
        (screens.tictactoe_over, lambda stage: begin(stage, "tictactoe")),
        (room_over_a_game, lambda stage: begin(stage, "tictactoe")),
        (chatty_tournament, lambda stage: pair(stage, chat=True)),
    ],
)
def test_a_line_goes_out_whole_when_a_round_begins_in_the_middle_of_it(stage, way, round_begins):
    way(stage)
    write(stage, "tbest")
    round_begins(stage)
    write(stage, " of 5")
    stage.press("return")
    assert acts(stage) == [requests.Chat("best of 5")]


def test_the_rest_of_a_name_is_no_move_when_a_round_has_closed_its_field(stage):
    screens.party(stage)
    stage.click("Name, colour")
    write(stage, "jo")
    begin(stage, "tictactoe")
    write(stage, " m 7")
    assert not [each for each in acts(stage) if isinstance(each, Place)] and not stage.app.settings.muted
    stage.wait(TYPING_MS)
    stage.press("7")
    assert acts(stage) == [Place(0, 0)]


def test_arrows_steer_from_an_empty_chat_box_but_not_from_a_line(stage):
    screens.snake(stage)
    write(stage, "ta")
    stage.press("left", "delete")
    assert acts(stage) == []
    stage.press("left")
    assert [(type(each), each.direction) for each in acts(stage)] == [(Turn, "left")]


def test_a_double_click_does_not_reach_the_next_screen(stage):
    screens.lobby(stage)
    stage.click("Leaderboards")
    stage.hurry()
    look(stage)
    stage.click("Back")
    look(stage, MOMENT_MS - 1)
    stage.click("Back")
    assert stage.scene == "Lobby"
    stage.wait(1)
    stage.click("Back")
    assert stage.scene == "Front"


@pytest.mark.parametrize("press", [lambda stage: stage.click("Ready"), lambda stage: stage.press("return")])
def test_a_second_press_does_not_undo_ready(stage, press):
    screens.party(stage)
    stage.hurry()
    look(stage)
    press(stage)
    stage.tell(replace(stage.app.view.model.room, players=[replace(each, again=True) for each in players(2)]))
    look(stage, 100)
    press(stage)
    assert acts(stage) == [requests.Again()]
    stage.wait(MOMENT_MS)
    press(stage)
    assert acts(stage) == [requests.Again(ready=False)]


def test_a_click_misses_a_row_that_has_just_moved(stage):
    screens.keeping_order(stage)
    stage.hurry()
    look(stage)
    stage.tell(tournament(organiser="p0", standings=tournament().standings[1:]))
    look(stage, 100)
    stage.click("Entrant p1")
    assert stage.scene == "TournamentScene"


def test_a_repeated_enter_places_no_mark_and_a_repeated_escape_leaves_no_room(stage):
    screens.tictactoe_over(stage)
    stage.click("Replay")
    stage.hurry()
    look(stage)
    stage.press("escape", "escape")
    assert stage.scene == "TicTacToeScene"
    stage.sent()
    begin(stage, "tictactoe")
    look(stage, 100)
    stage.press("return")
    assert acts(stage) == []
    stage.wait(MOMENT_MS)
    stage.press("return")
    assert acts(stage) == [Place(1, 1)]


def test_the_menus_at_home_and_steering_never_wait(stage):
    stage.hurry()
    stage.press("return", "return", "return")
    stage.welcome()
    stage.sent()
    begin(stage, "snake")
    stage.click("Up")
    stage.press("left")
    assert [each.direction for each in acts(stage)] == ["up", "left"]


@pytest.mark.parametrize(
    ("way", "button", "words"),
    [
        (screens.tictactoe, "Resign", "You lose it to Heron."),
        (screens.tictactoe, "Quit", "the round counts as lost"),
        (screens.renaming, "Remove", "Heron #7F3A can't come back"),
        (screens.keeping_order, "Play too", "You enter Class 7b"),
        (screens.other_device, "Sign out other devices", "will need a new link"),
        (screens.internet_on, "Stop", "The link stops working"),
    ],
)
def test_what_cannot_be_taken_back_asks_first_and_enter_declines(stage, way, button, words):
    way(stage)
    stage.sent()
    stage.click(button)
    assert words in stage.read()
    stage.press("return")
    assert stage.scene != "Confirm" and acts(stage) == []


def test_the_question_before_leaving_stays_while_games_come_and_go(stage):
    screens.between_games(stage)
    stage.click("Leave")
    for code in "K7MXW4", "K7MXW6":
        pair(stage, code)
        assert "Leave the tournament?" in stage.read() and "Your turn" in stage.read()
        stage.tell(replace(stage.app.view.model.room, phase="over"), tournament())
        assert "Leave the tournament?" in stage.read() and "Your turn" not in stage.read()
    stage.click("Leave it")
    assert acts(stage) == [requests.Leave()]


def test_the_question_before_resigning_goes_with_its_round(stage):
    screens.tictactoe(stage)
    stage.click("Resign")
    begin(stage, "tictactoe")
    assert stage.scene == "TicTacToeScene"


def test_without_a_link_a_form_and_a_line_stay_and_a_wait_is_announced(stage):
    screens.renaming(stage)
    stage.tell(DOWN)
    stage.type("Anna")
    stage.press("return")
    assert "Anna" in stage.read() and stage.scene == "ManageEntrant"
    stage.press("escape")
    write(stage, "thello")
    stage.press("return")
    assert stage.controls["Chat"].editor.text == "hello"
    for name in "Leave", "Leave it", "Quick Snake":
        stage.click(name)
    assert "as soon as the connection is back" in stage.toast


def test_back_retraces_the_way_to_a_replay(stage):
    screens.leaderboards(stage)
    stage.click("Player p2")
    stage.tell(events.History("p2", [screens.played(n) for n in range(12)], None))
    for name in "Next", "Replay r9", "Back":
        stage.click(name)
    assert "Replay r9" in stage.controls
    stage.click("Back")
    assert "Player p2" in stage.controls


def test_advice_is_whole_in_the_smallest_window(stage):
    screens.league_waits(stage)
    stage.resize((800, 600))
    with mock.patch.object(text, "render", side_effect=text.render) as render:
        stage.draw()
    assert "to play on." in " ".join(call.args[0] for call in render.call_args_list)


def test_no_name_is_asked_for_where_names_are_generated(stage):
    stage.nameless.add("T7RQ4C")
    screens.join(stage)
    stage.type(screens.SERVER.invite("T7RQ4C"))
    stage.press("return")
    stage.welcome()
    assert requests.Join("T7RQ4C", wait=True) in stage.sent()


def test_a_tournaments_game_has_no_tally_and_a_shorter_clock_hides_the_grace(stage):
    screens.tournament_game(stage)
    assert "0 wins" not in stage.read() and "Draws" not in stage.read()
    away = room("tictactoe", players(2, connected=False, grace_ms=59_000), code="K7MXW6", tournament="T7RQ4C")
    stage.tell(away, marks("X........", 1, clock_ms=21_000))
    stage.wait(1000)
    assert "but the clock runs on" in stage.read() and "20 s" in stage.read() and "58" not in stage.read()
