import pygame
import pytest
import segno

from gridhall_client.session.address import Address
from gridhall_client.session.updates import LinkStatus, Refused
from gridhall_client.window.intents import Connect
from gridhall_client.window.ui.widgets import Label
from gridhall_shared import events, requests
from gridhall_shared.games.snake import Turn
from tests.client.window import messages, screens
from tests.client.window.messages import players, room


def test_the_room_list_is_followed_paged_and_asked_for_again_after_a_room(stage):
    screens.lobby(stage)
    assert stage.sent() == [requests.List(follow=True)]
    stage.click("Next")
    assert stage.sent() == [requests.List(8, follow=True)]
    stage.click("Join 3RTW9C")
    stage.tell(room("snake", players(1), phase="waiting", seats=2))
    stage.click("Leave")
    stage.tell(events.Left())
    assert stage.sent() == [
        requests.Join("3RTW9C", wait=True),
        requests.Leave(),
        requests.List(8, follow=True),
    ]


def test_a_room_in_play_can_be_watched_or_lined_up_for_and_a_locked_one_cannot(stage):
    screens.lobby(stage)
    assert "Watch 7RTW9H" in stage.controls
    assert stage.controls["Join 7RTW9H"].label == "Line up"
    assert not {"Join 9RTW9C", "Watch 9RTW9C"} & set(stage.controls)


def test_a_name_is_sent_once_it_is_typed_and_not_letter_by_letter(stage):
    screens.profile(stage)
    stage.sent()
    stage.click("Name")
    for letter in "Wilhelmina":
        stage.type(letter)
    assert stage.sent() == []
    stage.press("return")
    assert stage.sent() == [requests.Profile("Wilhelmina")]


def test_a_public_room_is_not_offered_privacy_during_a_round_of_snake(stage):
    screens.countdown(stage)
    stage.tell(room("snake", players(4, 1), public=True))
    stage.click("Room")
    stage.click("Options")
    assert "Entry: Locked" in stage.controls
    assert "Room: Private" not in stage.controls


def test_a_move_to_another_quick_match_room_shows_its_round_and_none_of_the_old_chat(stage):
    screens.tictactoe_over(stage)
    stage.tell(room("tictactoe", players(1), phase="waiting", seats=2, quick=True))
    assert "Looking for an opponent" in stage.read()
    stage.tell(events.Chat("p1", "Heron", "farewell"))
    stage.tell(room("tictactoe", players(2), code="DDDDDD", quick=True), messages.marks("." * 9, 0))
    shown = stage.read()
    assert "DDDDDD" in shown and "Your turn" in shown and "farewell" not in shown


def test_quick_match_offers_the_computer(stage):
    screens.quick_match(stage)
    stage.sent()
    stage.press("return")
    options = {"width": 32, "height": 24, "tick_rate": 8, "speed_up": True}
    assert stage.sent() == [requests.Create("snake", options, ["easy"], seeking=True)]


@pytest.mark.parametrize(
    ("clicks", "request_"),
    [
        (["Add Hard"], requests.AddAi("hard")),
        (["Manage p1", "Kick"], requests.Kick("p1")),
        (["Manage p1", "Make host"], requests.HandOver("p1")),
        (["Options", "Game: Tic Tac Toe"], requests.Configure(game="tictactoe")),
        (["Options", "Late turns: Don't count"], requests.Configure({"late_turns": False})),
        (["Step out"], requests.StepOut()),
        (["Lock"], requests.Configure(locked=True)),
        (["Start now"], requests.Start()),
        (["Options", "Speed: Slow"], requests.Configure({"tick_rate": 5})),
        (["Options", "Room: Public"], requests.Configure(public=True)),
        (["Mute p1"], requests.Mute("p1")),
        (["Name, colour", "gold", "Done"], requests.Profile(colour="#ffd700")),
    ],
)
def test_the_hosts_tools(stage, clicks, request_):
    screens.waiting(stage)
    stage.sent()
    for name in clicks:
        stage.click(name)
    assert stage.sent() == [request_]


def test_a_guest_has_none_of_the_hosts_tools(stage):
    screens.waiting(stage)
    stage.tell(room("snake", players(4), phase="waiting", seats=6, host=1, host_player="p1"))
    assert not {"Manage p1", "Lock", "Options", "Start now", "Add Easy"} & set(stage.controls)


@pytest.mark.parametrize(
    ("host", "warning"),
    [
        ("192.168.1.20", "Only for this network"),
        ("localhost", "Only for this computer"),
        ("games.example", ""),
    ],
)
def test_the_invitation_says_how_far_its_address_reaches(stage, monkeypatch, host, warning):
    copied = []
    monkeypatch.setattr("gridhall_client.window.devices.clipboard.copy", copied.append)
    stage.app.perform([Connect(Address(host))])
    stage.welcome()
    stage.tell(room("snake", players(1), phase="waiting", seats=2))
    assert warning in " ".join(stage.read().split())
    assert ("open it to the internet" in stage.read()) == bool(warning)
    stage.click("Copy link")
    assert copied == [f"http://{host}:8765/r/K7MXW4"]


def test_players_of_one_name_are_told_apart(stage):
    screens.waiting(stage)
    stage.tell(room("snake", players(3, name="Otter", tag="B0B0"), phase="waiting", seats=4))
    assert "Otter #B0B0" in stage.read()


def test_a_muted_players_lines_go_and_can_be_had_back(stage):
    screens.waiting(stage)
    assert "No promises" in stage.read()
    stage.tell(events.Muted(["p1"]))
    assert "No promises" not in stage.read()
    stage.click("Unmute")
    assert stage.sent()[-1] == requests.Mute("p1", muted=False)


def test_a_message_being_typed_survives_the_start_of_a_round(stage):
    screens.waiting(stage)
    stage.press("t")
    stage.type("good lu")
    stage.tell(room("snake", players(4)), messages.snapshot(messages.snake_round()[0]))
    stage.sent()
    stage.press("w")
    stage.type("ck")
    stage.press("return", "w")
    assert stage.sent() == [requests.Chat("good luck"), Turn("up", seen=0)]


def test_a_server_without_chat_shows_no_field(stage):
    screens.waiting(stage)
    stage.tell(events.Welcome(1, "p0", "Otter", "token", "K7MXW4", chat=False))
    assert "Chat" not in stage.controls


def test_being_kicked_returns_to_the_lobby_from_wherever_we_are(stage):
    screens.options(stage)
    stage.tell(events.Left("kicked"))
    assert (stage.scene, stage.toast) == ("Lobby", "The host has put you out.")


def test_quit_works_while_the_link_is_down(stage):
    screens.reconnecting(stage)
    stage.click("Quit")
    stage.click("Leave")
    assert stage.scene == "Lobby"


def test_a_board_is_live_again_only_after_a_fresh_snapshot(stage):
    screens.tictactoe(stage)
    stage.tell(LinkStatus("stalled"))
    assert "Reconnecting…" in stage.read()
    stage.tell(events.Welcome(1, "p0", "Otter", "token", "K7MXW4"), LinkStatus("online"))
    assert "Reconnecting…" in stage.read()
    assert "Board" not in stage.controls
    stage.tell(messages.marks("X.O.X.O..", 0, seq=5))
    assert "Reconnecting" not in stage.read()


def test_an_opponents_drop_counts_down(stage):
    screens.paused(stage)
    assert "Badger lost the connection, and has 42 s" in stage.read()
    stage.wait(10_000)
    assert "has 32 s" in stage.read()


def test_a_room_that_the_server_would_not_let_us_leave_shows_again(stage):
    screens.waiting(stage)
    stage.click("Leave")
    stage.tell(Refused("unavailable", "The server can't save just now.", request=requests.Leave()))
    assert stage.scene == "Overview"


def test_escape_does_not_stop_a_server_that_friends_are_on(stage):
    stage.app.perform([Connect("hosting")])
    stage.welcome()
    stage.press("escape", "escape")
    assert (stage.scene, stage.session.closed) == ("Lobby", False)
    stage.click("Stop")
    assert "Stop your server?" in stage.read() and not stage.session.closed
    stage.click("Stop")
    assert stage.scene == "Front"


@pytest.mark.parametrize("size", [(800, 600), (1280, 720)])
def test_the_widest_code_and_address_are_shown_whole(stage, size):
    stage.resize(size)
    stage.app.perform([Connect(Address("192.168.200.200", 50000))])
    stage.welcome()
    stage.tell(room("snake", players(1), phase="waiting", seats=2, code="WWWWWW"))
    view = stage.app.view
    labels = [each for each in stage.app.scene.layout(view) if type(each) is Label]
    assert {"WWWWWW", "http://192.168.200.200:50000/r/WWWWWW"} <= {label.text for label in labels}
    assert all(view.units.width(label.text, label.style) <= label.box.w for label in labels)


@pytest.mark.parametrize("size", [(800, 600), (1280, 720), (2560, 1440)])
def test_the_qr_code_on_the_screen_is_that_of_the_invite_link(stage, size):
    stage.resize(size)
    screens.waiting(stage)
    wanted = [list(line) for line in segno.make_qr("http://192.168.1.20:8765/r/K7MXW4", error="m").matrix]
    for _ in ("in the room", "enlarged"):
        dark = pygame.mask.from_threshold(stage.draw(), (0, 0, 0), (1, 1, 1))
        first, *others = dark.get_bounding_rects()
        code = first.unionall(others)
        module, rest = divmod(code.w, len(wanted))
        assert module >= 3 and rest == 0
        places = range(0, code.w, module)
        assert [[dark.get_at((code.x + x, code.y + y)) for x in places] for y in places] == wanted
        stage.click("Enlarge the QR code" if stage.scene == "Overview" else "Back")
