import re

import pygame
import pytest

from gridhall_client.session.storage.replay_files import open_replay
from gridhall_client.window.drawing import theme
from gridhall_shared import events, requests
from tests.client.window import messages, screens


def frame(stage):
    return int(re.search(r"(\d+) / \d+", stage.read())[1])


def watch(stage, ms):
    for _ in range(ms // 50):
        stage.wait(50)
    return frame(stage)


def finish_file_task(stage):
    stage.app._worker.submit(int).result()
    stage.wait()


def test_leaderboards_keep_bots_and_solo_apart_and_turn_pages(stage):
    screens.leaderboards(stage)
    assert "Lynx #8658" in stage.read()
    stage.sent()
    for name in ("Next", "Players: Bots", "Game: Snake alone"):
        stage.click(name)
    asked = [("people", 8), ("bots", 0), ("solo_bots", 0)]
    assert stage.sent() == [requests.Leaderboard("snake", *each) for each in asked]
    assert "Lynx" not in stage.read()


def test_a_line_of_a_leaderboard_leads_to_that_players_rounds(stage):
    screens.leaderboards(stage)
    stage.click("Player p2")
    assert stage.sent()[-2:] == [requests.Stats("p2"), requests.History("p2")]


def test_history_fetches_older_rounds_as_pages_are_turned(stage):
    screens.lobby(stage)
    stage.click("Your rounds")
    stage.tell(events.History("p0", [messages.played(n) for n in range(10)], "cursor"))
    stage.sent()
    stage.click("Next")
    assert stage.sent() == [requests.History(before="cursor")]
    stage.tell(events.History("p0", [messages.played(10)], None))
    assert [name for name in stage.controls if "Replay" in name] == ["Replay r8", "Replay r9", "Replay r10"]


def test_a_replay_pauses_seeks_and_changes_speed(stage):
    screens.replay(stage)
    stage.press("home")
    normal = watch(stage, 1000)
    stage.click("Play or pause")
    assert watch(stage, 500) == normal == 8
    stage.press("right")
    assert frame(stage) == 9
    stage.click("Position")
    assert frame(stage) == pytest.approx(len(messages.snake_round()) / 2, abs=2)
    stage.press("home", "space")
    stage.click("Speed: 4×")
    assert watch(stage, 1000) == pytest.approx(4 * normal, abs=4)


def test_a_replay_comes_in_pages(stage):
    screens.history(stage)
    stage.click("Replay r0")
    frames = [messages.snapshot(state) for state in messages.snake_round()[:20]]
    stage.tell(events.Replay(messages.played(frames=50), {}, 0, frames))
    assert stage.sent()[-1].start == 20
    stage.press("end")
    assert frame(stage) == 19


def test_a_saved_replay_opens_when_dropped_on_the_window(stage, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    screens.replay(stage)
    stage.click("Save as a file")
    finish_file_task(stage)
    (path,) = tmp_path.iterdir()
    assert open_replay(path) == stage.app.view.model.replay
    stage.press("escape")
    stage.post(pygame.DROPFILE, file=str(path))
    finish_file_task(stage)
    assert (stage.scene, frame(stage)) == ("Replay", 0)


def test_another_file_dropped_on_the_window_is_refused(stage):
    stage.post(pygame.DROPFILE, file=__file__)
    finish_file_task(stage)
    assert "is not a Gridhall replay" in stage.toast


def test_an_open_leaderboard_is_kept_current_and_explains_a_rating(stage):
    screens.leaderboards(stage)
    assert "only in quick matches" in stage.read()
    stage.sent()
    stage.wait(5000)
    assert stage.sent() == [requests.Leaderboard("snake")]


def test_an_open_history_is_kept_current_and_names_computers_by_level(stage):
    screens.history(stage)
    stage.draw()
    stage.wait(10_000)
    assert stage.sent()[-1] == requests.History()
    newest = messages.played(20, "tictactoe")
    newest.players[1].name, newest.players[1].player = "Computer (perfect)", "ai-0001"
    stage.tell(events.History("p0", [newest, messages.played(0)], None))
    assert [name for name in stage.controls if "Replay" in name] == ["Replay r20", "Replay r0"]
    assert "against Computer (Hard)" in stage.read()


def test_the_solo_leaderboard_offers_a_round_on_this_server(stage):
    screens.leaderboards(stage)
    for name in ("Game: Snake alone", "Play alone", "Start"):
        stage.click(name)
    (create,) = [each for each in stage.sent() if isinstance(each, requests.Create)]
    assert (create.options["seats"], len(stage.sessions)) == (1, 1)


def test_a_replay_that_reaches_its_last_move_goes_on_to_draw_it(stage):
    screens.history(stage)
    stage.click("Replay r1")
    frames = [messages.marks("XX.OO....", 0), messages.marks("XXXOO....", None)]
    stage.tell(events.Replay(messages.played(1, "tictactoe", frames=2), {}, 0, frames))
    for _ in range(40):
        stage.wait(60)
        picture = stage.draw()
    assert pygame.mask.from_threshold(picture, theme.HIGHLIGHT, (1, 1, 1)).count() > 1000


def test_history_goes_on_past_a_page_of_private_rounds(stage):
    screens.leaderboards(stage)
    stage.click("Player p2")
    stage.tell(events.History("p2", [], "cursor"))
    assert stage.sent()[-1] == requests.History("p2", "cursor")
    stage.tell(events.History("p2", [], None))
    assert "No round is public." in stage.read()
