"""A room that stays together: being ready, the line, watchers, and closing the window."""

import pygame
import pytest

from gridhall_shared import events, requests
from tests.client.window import messages, screens
from tests.client.window.messages import marks, party_room, players, room, watchers


def test_everybody_sees_whom_the_room_waits_for_and_ready_can_be_taken_back(stage):
    screens.party(stage)
    assert "Waiting for Heron." in stage.read()
    stage.sent()
    stage.press("return")
    seated = players(2)
    seated[0].again = True
    stage.tell(party_room("tictactoe", seated))
    assert stage.controls["Ready"].label == "Ready"
    stage.click("Ready")
    stage.click("Start now")
    assert stage.sent() == [requests.Again(), requests.Again(ready=False), requests.Start()]


def test_an_arrival_or_a_change_of_game_leaves_the_options_and_the_chat_as_they_are(stage):
    screens.tictactoe_over(stage)
    stage.click("Change game")
    news = [events.News("seated", "Lynx has joined.", "p2")]
    stage.tell(party_room("snake", players(2), seats=4), party_room("snake", players(3), seats=4, news=news))
    assert stage.scene == "RoomOptions" and "Speed: Slow" in stage.controls
    stage.click("Done")
    assert "No promises" in stage.read() and "Lynx has joined." in stage.read()


def test_seat_0_of_a_tournaments_game_is_not_called_the_host(stage):
    screens.party(stage)
    game = room("tictactoe", players(2), seat=None, host_player=None, tournament="T7RQ4C")
    stage.tell(events.Welcome(1, "p5", "Marten", "token", "K7MXW4"), game, marks("X........", 1))
    stage.click("Room")
    assert "Otter" in stage.read() and "host" not in stage.read().replace("The server's host", "").split()


def test_the_loser_sees_their_result_and_their_place_in_line_and_enter_does_not_cost_it(stage):
    screens.rotation(stage)
    assert "Heron wins You are next in line. Waiting for Lynx and Heron." in stage.read()
    assert "Otter 0 wins you" in stage.read()
    stage.sent()
    stage.press("return")
    assert stage.sent() == []
    assert "Change game" in stage.controls


def test_whoever_takes_the_losers_seat_is_not_told_that_they_lost(stage):
    screens.rotation(stage)
    stage.tell(events.Welcome(1, "p2", "Lynx", "token", "K7MXW4"))
    after = [players(3)[2], players(2)[1]]
    after[0].seat = 0
    stage.tell(
        party_room("tictactoe", after, phase="over", played=players(2)), marks("XX.OOOX..", None, seq=2)
    )
    assert stage.app.view.seats == []
    assert stage.controls["Play it again"].label == "I'm ready"


def test_a_watcher_gets_in_line_during_a_round(stage):
    screens.watching(stage)
    stage.click("Get in line")
    assert stage.sent()[-1] == requests.Wait()
    stage.tell(room("snake", players(4)[1:], seat=None, seats=4, watchers=watchers(1, 1, 0), watcher_count=1))
    assert "number 1 in line" in stage.read()


def test_watchers_are_listed_by_name_and_can_be_kicked_on_any_page(stage):
    screens.party(stage)
    assert (
        "WATCHING: 7" in stage.read() and "next Lynx" in stage.read() and "2 in line Badger" in stage.read()
    )
    for name in ("Next", "Manage p8", "Kick"):
        stage.click(name)
    assert stage.sent()[-1] == requests.Kick("p8")


def test_a_watcher_whose_name_looks_like_a_players_gets_a_tag(stage):
    screens.party(stage)
    stage.tell(party_room("tictactoe", players(2), [events.Watcher("p9", "Her0n\u200b", "ABCD")]))
    assert "Heron #82C9" in stage.read() and "#ABCD" in stage.read()


@pytest.mark.parametrize(("way", "asks"), [("snake", True), ("snake_over", False), ("coin_toss", False)])
def test_closing_asks_only_in_a_round_with_others(stage, way, asks):
    screens.SCREENS[way](stage)
    stage.post(pygame.QUIT)
    assert stage.app.running == asks


def test_cancelling_returns_to_the_round_which_has_been_paused(stage):
    screens.closing(stage)
    assert stage.sent()[-1] == requests.Pause()
    stage.press("return")
    assert (stage.app.running, stage.scene) == (True, "SnakeScene")


def test_the_lobby_has_the_servers_name(stage):
    screens.lobby(stage)
    stage.tell(events.Welcome(1, "p0", "Otter", "token", None, server="Room 12"))
    assert "Room 12" in stage.read() and "192.168" not in stage.read()


def test_name_and_colour_opens_at_the_name_and_previews_the_snake_as_it_is(stage):
    screens.lobby(stage)
    stage.tell(room("snake", players(2, colour="#ff0000"), phase="waiting", seat=1, seats=3))
    stage.click("Name, colour")
    assert stage.app.scene.focus == "Name"
    stage.click("Colour")
    for typed in ("", messages.SEAT_COLOURS[0]):
        stage.type(typed)
        assert pygame.mask.from_threshold(stage.draw(), (255, 0, 0), (1, 1, 1)).count() > 2000
    assert "Otter has that colour" in stage.read()


def test_the_host_is_told_what_a_kick_during_a_round_costs(stage):
    screens.tictactoe(stage)
    stage.click("Room")
    stage.click("Manage p1")
    assert "out of the round too" in stage.read()
