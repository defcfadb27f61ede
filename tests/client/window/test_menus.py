from unittest import mock

import pygame
import pytest

from gridhall_client.session.address import Address
from gridhall_client.session.storage.settings import Settings, load_settings
from gridhall_client.session.updates import LinkStatus
from gridhall_client.window.devices import display
from gridhall_client.window.devices.display import window_size
from gridhall_client.window.loop import Loop
from gridhall_shared import events, requests
from tests.client.window import screens
from tests.client.window.messages import players, room
from tests.client.window.stage import Stage


def shows(stage, colour):
    return pygame.mask.from_threshold(stage.draw(), colour, (1, 1, 1)).count() > 2000


def test_the_front_screen_offers_play_introduction_and_quit(stage):
    stage.press("down", "return")
    assert "each move scores a point" in stage.read()
    stage.press("escape", "escape", "down", "return")
    assert not stage.app.running


def test_three_presses_of_enter_start_a_game(stage):
    stage.press("return", "return", "return")
    stage.welcome()
    (create,) = stage.sent()
    assert (create.game, create.ai) == ("snake", ["easy"])
    assert not stage.session.server.hosting


@pytest.mark.parametrize(
    ("typed", "colour"),
    [("Light Blue", "#add8e6"), ("light-blue", "#add8e6"), (" RED ", "#ff0000"), ("#f00", "#ff0000")],
)
def test_a_typed_colour_is_previewed_and_sent(stage, typed, colour):
    stage.press("return", "return")
    stage.type("Anna")
    assert not shows(stage, pygame.Color(colour)) and "is not a colour" not in stage.read()
    stage.click("Colour")
    stage.type(typed)
    assert shows(stage, pygame.Color(colour))
    stage.press("return")
    assert stage.session.arguments["colour"] == colour


def test_a_misspelt_colour_gets_a_suggestion_that_enter_takes(stage):
    screens.setup_alone(stage)
    assert "Did you mean green?" in stage.read()
    stage.press("return")
    assert not stage.sessions
    stage.press("return")
    assert stage.session.arguments["colour"] == "#008000"


def test_a_swatch_picks_its_colour(stage):
    screens.setup_snake(stage)
    stage.click("hot pink")
    assert shows(stage, pygame.Color("hotpink"))


def test_the_choices_for_tic_tac_toe_reach_the_server(stage):
    screens.setup_tictactoe(stage)
    for name in ("Difficulty: Hard", "Your mark: O", "Computer: Step by step", "Start"):
        stage.click(name)
    stage.welcome()
    options = {"mark": "O", "first": "random", "step": True}
    assert stage.sent() == [requests.Create("tictactoe", options, ["perfect"])]


def test_name_colour_server_and_mute_are_remembered():
    with Stage() as stage:
        screens.join(stage)
        stage.type(" HTTP://Games.Example:9000/r/k7mxw4 ")
        for field, text in (("Name", "Zoë"), ("Colour", "teal")):
            stage.click(field)
            stage.type(text)
        stage.press("return")
        stage.welcome()
        assert stage.session.server == Address("games.example", 9000)
        assert requests.Join("K7MXW4", wait=True) in stage.sent()
        stage.press("m")
    assert load_settings() == Settings("Zoë", "teal", "games.example:9000", muted=True)


def test_a_bad_address_is_explained_and_not_dialled(stage):
    screens.join(stage)
    stage.type("192.168.1")
    stage.press("return")
    assert "four numbers" in stage.toast
    assert not stage.sessions


def test_a_server_nearby_is_joined_with_a_click(stage):
    screens.join(stage)
    stage.click("Attic at 10.0.0.7:9000")
    stage.click("Continue")
    assert stage.session.server == Address("10.0.0.7", 9000)


def test_a_failure_is_shown_and_can_be_tried_again(stage):
    screens.failure(stage)
    assert "Nothing is listening" in stage.read()
    stage.press("return")
    stage.welcome()
    assert (len(stage.sessions), stage.scene) == (2, "Lobby")


def test_a_password_is_asked_for_and_never_shown(stage):
    screens.password(stage)
    assert "secret" not in stage.read()
    stage.press("return")
    assert stage.session.arguments["password"] == "secret"
    stage.tell(LinkStatus("failed", "", "bad_password"))
    assert "not the password" in stage.read()


def test_being_replaced_in_a_game_says_so(stage):
    screens.snake(stage)
    stage.tell(LinkStatus("failed", "You are playing in another window.", "replaced"))
    assert "another window" in stage.read()
    stage.press("escape")
    assert stage.scene == "Front"


def test_a_notice_is_shown(stage):
    screens.lobby(stage)
    stage.tell(events.Notice("new_identity", "You are a new player here."))
    assert "You are a new player here." in stage.read()


def test_mute_silences_every_sound(stage):
    stage.click("Play")
    assert stage.sounds == ["click"]
    stage.press("m")
    stage.click("Back")
    assert stage.sounds == ["click"]


@pytest.mark.parametrize("muted", [False, True])
def test_the_audio_device_is_opened_on_entering_a_room_unless_muted(muted):
    with Stage(settings=Settings(muted=muted)) as stage:
        screens.lobby(stage)
        assert not stage.speaker.open.called
        stage.tell(room("snake", players(1), phase="waiting"))
        assert stage.speaker.open.called != muted


def test_a_field_edits_unicode_with_an_input_method(stage):
    screens.play(stage)
    stage.click("Name")
    stage.type("Zoë m")
    stage.press("m", "backspace")
    stage.post(pygame.TEXTEDITING, text="にほ", start=0, length=0)
    assert "Zoë にほ" in stage.read()
    stage.press("backspace")
    stage.type("日本")
    stage.press("home", "delete")
    assert (stage.app.settings.name, stage.app.settings.muted) == ("oë 日本", False)


def test_pasted_text_becomes_one_clean_line_within_the_limit(stage, monkeypatch):
    monkeypatch.setattr("gridhall_client.window.devices.clipboard.paste", lambda: " a\r\nb\0" + "c" * 9999)
    screens.play(stage)
    stage.click("Name")
    stage.press("v", mod=pygame.KMOD_CTRL)
    assert stage.app.settings.name.startswith("a bccc")
    assert len(stage.app.settings.name) <= 24


def test_shortcuts_work_on_a_keyboard_with_another_alphabet(stage, monkeypatch):
    monkeypatch.setattr("gridhall_client.window.devices.clipboard.paste", lambda: "Выдра")
    screens.play(stage)
    stage.click("Name")
    stage.post(pygame.KEYDOWN, key=ord("м"), scancode=pygame.KSCAN_V, mod=pygame.KMOD_CTRL)
    assert stage.app.settings.name == "Выдра"


def test_a_new_player_is_asked_for_a_name_once_and_arrives_with_it(stage):
    screens.ask_name(stage)
    assert not stage.sessions
    stage.press("return")
    stage.welcome()
    assert stage.session.arguments["name"] == "Otter"
    assert stage.sent()[0].ready


def test_somebody_who_gave_no_name_is_not_asked_again():
    with Stage() as stage:
        screens.play(stage)
        for name in ("Host for friends", "Start", "Continue"):
            stage.click(name)
    with Stage(settings=load_settings()) as stage:
        screens.join(stage)
        stage.click("Attic at 10.0.0.7:9000")
        assert stage.scene == "Connecting"


@pytest.mark.parametrize("colour", ["", "teal"])
def test_arrows_lead_from_the_colour_box_to_the_other_game(colour):
    with Stage(settings=Settings(colour=colour)) as stage:
        stage.press("return", "return")
        stage.click("Colour")
        stage.press("home", "left", *["up"] * 3)
        assert stage.app.scene.focus == "Game: Tic Tac Toe"


@pytest.mark.parametrize(("clicks", "shown", "sent"), [([], "60 s", None), (["Clock: Off"], "Off", 0)])
def test_a_public_room_shows_the_servers_clock_and_sends_only_a_chosen_one(stage, clicks, shown, sent):
    screens.lobby(stage)
    for name in ("New room", "Game: Tic Tac Toe", "Room: Public", *clicks):
        stage.click(name)
    assert stage.controls[f"Clock: {shown}"].kind == "chosen"
    stage.click("Start")
    assert stage.sent()[-1].options.get("turn_seconds") == sent


def test_the_front_screen_offers_the_last_room_only_while_it_is_open(stage):
    screens.waiting(stage)
    stage.tell(events.Left())
    stage.open_rooms.add("K7MXW4")
    stage.click("Back")
    assert "Back to room K7MXW4" in stage.read()
    stage.open_rooms.clear()
    stage.wait(20_000)
    assert "Last room" not in stage.controls
    stage.open_rooms.add("K7MXW4")
    stage.wait(20_000)
    stage.click("Last room")
    stage.welcome()
    assert (stage.session.server, stage.sent()[0]) == (screens.SERVER, requests.Join("K7MXW4", wait=True))


@pytest.mark.parametrize(
    ("remembered", "size"),
    [
        ("900x700", (900, 700)),
        ("2400 × 1300", (2400, 1300)),
        ("3x3", (480, 346)),
        ("5000x700", (1280, 720)),
        ("large", (1280, 720)),
        ("", (1280, 720)),
    ],
)
def test_a_remembered_size_is_used_if_a_monitor_has_room_for_it(remembered, size):
    assert window_size(remembered, [(1920, 1080), (2560, 1440)]) == size


def test_full_screen_names_no_size_so_that_it_fits_whichever_monitor_the_window_is_on(stage):
    pygame.display.set_mode((640, 360))
    with mock.patch.object(display, "_window") as window, mock.patch("gc.freeze"):
        loop = Loop(stage.app)
        for _ in range(2):
            stage.press("f11")
            loop.step()
    assert window.return_value.mock_calls == [
        mock.call.set_fullscreen(desktop=True),
        mock.call.set_windowed(),
    ]
