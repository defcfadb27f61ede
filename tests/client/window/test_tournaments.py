import pygame
import pytest
from msgspec.structs import replace

from gridhall_client.session.updates import LinkStatus
from gridhall_client.window.tournament.words import ordinal
from gridhall_shared import events, requests
from gridhall_shared.sharing import CAUTION, MakeOwner, Order
from tests.client.window import screens
from tests.client.window.messages import league, played, standing, tournament


def test_the_lobby_shows_who_is_on_and_public_tournaments(stage):
    screens.lobby_tournaments(stage)
    assert "31 online · 12 rooms" in stage.read()
    assert "Join T9MF3C" not in stage.controls and "Watch T9MF3C" in stage.controls
    stage.click("Join T7RQ4C")
    assert stage.sent()[-1] == requests.Join("T7RQ4C", wait=True)
    stage.click("List rooms")
    assert "12 rooms in use, but none is public." in stage.read()


def test_the_organisers_choices_reach_the_server(stage):
    screens.new_tournament(stage)
    for name in (
        "Game: Tic Tac Toe",
        "Format: League",
        "Rounds: 2",
        "Clock: 10 s",
        "Names: Generated",
        "Title",
    ):
        stage.click(name)
    stage.type("Class 7b")
    stage.press("return")
    wanted = {"rounds": 2, "options": {"turn_seconds": 10}, "name": "Class 7b", "generated_names": True}
    assert stage.sent()[-1] == requests.CreateTournament("tictactoe", "league", **wanted)


def test_a_tournament_can_be_hosted_from_this_computer(stage):
    screens.play(stage)
    for name in ("Host for friends", "A tournament instead", "Open the tournament", "Continue"):
        stage.click(name)
    stage.welcome()
    assert stage.session.server.hosting
    assert (stage.sent()[0].minutes, stage.sent()) == (15, [])


@pytest.mark.parametrize(
    ("clicks", "request_"),
    [
        (["Lock entry"], requests.ConfigureTournament(locked=True)),
        (["Pause pairing"], requests.ConfigureTournament(paused=True)),
        (["Add 5 minutes"], requests.ConfigureTournament(add_minutes=5)),
        (["Allow chat"], requests.ConfigureTournament(chat=False)),
        (["Generated names"], requests.ConfigureTournament(generated_names=True)),
        (["Entrant p1", "Remove", "Remove"], requests.Kick("p1")),
        (["Play too", "Play too"], requests.Join("T7RQ4C")),
        (["End", "End it"], requests.EndTournament(break_off=False)),
    ],
)
def test_the_organisers_tools(stage, clicks, request_):
    screens.keeping_order(stage)
    stage.sent()
    for name in clicks:
        stage.click(name)
    assert (stage.sent(), stage.scene) == ([request_], "TournamentScene")


def test_a_rename_is_sent_and_shows_in_old_chat(stage):
    screens.renaming(stage)
    stage.type("Robin")
    stage.press("return")
    assert stage.sent()[-1] == requests.Rename("p1", "Robin")
    stage.tell(events.Renamed("p1", "Robin"))
    assert "Robin #82C9" in stage.read() and "Heron #82C9" not in stage.read()


def test_an_entrant_sees_the_time_their_rank_and_what_comes_next_but_no_tools(stage):
    screens.between_games(stage)
    assert "4:32 3rd of 25, 13 points Your next game begins" in stage.read()
    assert not {"Entrant p1", "End", "Chat"} & set(stage.controls)
    stage.wait(2000)
    assert "4:30" in stage.read()
    stage.click("Take a break")
    stage.tell(tournament(you=standing(5)))
    assert "You are on a break" in stage.read()
    stage.click("Come back")
    assert stage.sent()[-2:] == [requests.TakeBreak(), requests.TakeBreak(on=False)]


def test_a_game_shows_the_rank_offers_no_rematch_and_gives_way_to_the_standings(stage):
    screens.tournament_game(stage)
    assert "You win!" in stage.read() and "3rd of 25, 13 points" in stage.read()
    assert not {"Play it again", "Change game", "Room", "Chat"} & set(stage.controls)
    stage.tell(tournament())
    assert stage.scene == "TournamentScene"


def test_quitting_a_game_asks_before_it_leaves_the_tournament(stage):
    screens.tournament_game(stage)
    stage.sent()
    stage.press("escape")
    assert "Leave the tournament?" in stage.read() and stage.sent() == []
    stage.click("Leave it")
    assert (stage.scene, stage.sent()[0]) == ("Lobby", requests.Leave())


def test_an_organiser_who_closes_the_window_keeps_their_place(stage):
    screens.keeping_order(stage)
    stage.post(pygame.QUIT)
    stage.app.network.disconnect().result()
    assert stage.session.closed and not stage.session.left


def test_a_table_is_fetched_in_pieces_and_saved_for_excel_beside_an_older_file(stage, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_downloads_path", lambda: tmp_path)
    (tmp_path / "T7RQ4C-games.csv").write_text("edited")
    screens.podium(stage)
    assert "You finished 3rd of 25" in stage.read()
    stage.click("Save games as CSV")
    stage.sent()
    stage.tell(events.Export("T7RQ4C", "games", 0, "\ufeffname\r\n", 7))
    assert (stage.sent(), stage.toast) == ([requests.Export("T7RQ4C", "games", 7)], None)
    stage.tell(events.Export("T7RQ4C", "games", 7, "Zoë\r\n", 3))
    assert "1 row so far" in stage.read() and stage.sent() == [requests.Export("T7RQ4C", "games", 3)]
    stage.tell(events.Export("T7RQ4C", "games", 3, "", None))
    stage.app._worker.submit(int).result()
    assert (tmp_path / "T7RQ4C-games-2.csv").read_bytes() == "\ufeffname\r\nZoë\r\n".encode()
    assert (tmp_path / "T7RQ4C-games.csv").read_text() == "edited"


def test_a_pupil_is_told_why_they_are_on_a_break_and_how_long_the_league_waits(stage):
    screens.league_waits(stage)
    assert "because you made no move in your last game." in stage.read()
    assert "The league is waiting for you, Lynx, Stoat 2 and 9 more. It ends in 0:45." in stage.read()
    assert stage.app.redraw_at <= stage.now + 1001
    stage.wait(2000)
    assert "It ends in 0:43." in stage.read()
    stage.click("Leave")
    assert "you forfeit your unplayed games" in stage.read()


def test_closing_the_window_in_a_league_asks_first_unless_the_server_is_gone(stage):
    screens.league_waits(stage)
    stage.post(pygame.QUIT)
    assert "you forfeit your unplayed games" in stage.read()
    stage.tell(LinkStatus("failed"))
    stage.post(pygame.QUIT)
    assert not stage.app.running


def test_the_organiser_can_wait_longer_only_while_a_league_waits(stage):
    screens.waiting_longer(stage)
    assert "waiting for Lynx. Its clock stands still while pairing is paused." in stage.read()
    stage.click("Add 5 minutes")
    assert stage.sent()[-1] == requests.ConfigureTournament(add_minutes=5)
    stage.tell(league(organiser="p0"))
    assert "Add 5 minutes" not in stage.controls
    stage.click("End")
    assert "are on a break forfeit their unplayed games" in stage.read()


def test_forfeits_are_shown_and_nobody_stands_on_the_podium_without_points(stage):
    screens.forfeits(stage)
    text = stage.read()
    assert "1 won by forfeit" in text and "1 lost by forfeit" in text
    assert (text.count("Puffin"), text.count("Stoat")) == (2, 1)
    you = standing(1, points=0, wins=0, draws=0, losses=0)
    stage.tell(tournament("over", count=1, standings=[you], you=you))
    assert "Nobody scored a point." in stage.read() and "You scored no points." in stage.read()


@pytest.mark.parametrize(("other", "times_shown"), [(2, 2), (9, 1)])
def test_of_those_without_points_only_a_finalist_stands_on_the_podium(stage, other, times_shown):
    screens.between_games(stage)
    first, second = standing(1), standing(2, points=0)
    finalists = [events.Finalist(each.player, each.label, 0) for each in (first, standing(other))]
    final = events.Final(finalists, 0, first.player, "The final is over.")
    stage.tell(league("over", count=2, standings=[first, second], final=final))
    assert stage.read().count(second.label) == times_shown


@pytest.mark.parametrize(
    ("ending", "meanwhile", "button"),
    [(False, {"ending": True}, "End it"), (True, {}, "Break them off")],
)
def test_ending_does_what_its_question_said_whatever_happened_meanwhile(stage, ending, meanwhile, button):
    screens.lobby(stage)
    stage.tell(tournament(organiser="p0", ending=ending))
    stage.click("End")
    stage.tell(tournament(organiser="p0", **meanwhile))
    stage.click(button)
    assert stage.sent()[-1] == requests.EndTournament(break_off=ending)


def test_games_are_fetched_by_next_and_only_as_pages_are_turned(stage):
    screens.podium(stage)
    stage.click("Games and replays")
    rounds = [played(n, "tictactoe") for n in range(22)]
    stage.sent()
    stage.tell(events.TournamentGames("T7RQ4C", 0, [replace(rounds[0], friendly=True), *rounds[1:15]], 900))
    assert stage.read().count("Friendly, no points") == 1 and stage.sent() == []
    stage.click("Next")
    assert stage.sent() == [requests.TournamentGames("T7RQ4C", 900)]
    stage.tell(events.TournamentGames("T7RQ4C", 900, rounds[15:], None))
    stage.click("Next")
    assert "21 to 22" in stage.read() and "Replay r21" in stage.controls


def test_ordinals():
    assert " ".join(map(ordinal, (1, 2, 3, 4, 11, 12, 21, 113))) == "1st 2nd 3rd 4th 11th 12th 21st 113th"


@pytest.mark.parametrize("size", [(800, 600), (1000, 720), (600, 1000)])
def test_a_host_reads_the_whole_caution_before_inviting_over_the_internet(size, stage):
    screens.hosted_tournament(stage)
    stage.resize(size)
    note = next(w for w in stage.app.scene.widgets(stage.app.view) if CAUTION in getattr(w, "text", ""))
    assert len(stage.app.view.units.wrap(note.text, note.style, note.box.w)) <= 2
    stage.click("Invite over the internet")
    assert (stage.scene, stage.app.network._local.orders) == ("Internet", [MakeOwner("p0"), Order("tunnel")])
