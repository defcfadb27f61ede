"""The window with Nim registered: first without an adapter, then with one."""

import pytest

from gridhall_client.window.games import registry
from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.intents import Send
from gridhall_client.window.room.round import RoundScene, snapshot_of
from gridhall_client.window.ui.widgets import Button, Label
from gridhall_shared import events, requests
from tests.client.window import messages, screens
from tests.client.window.stage import Stage
from tests.third_game.nim import NimState, Take


class NimScene(RoundScene):
    def board(self, box, view):
        pile, take = box.middle(300, 120).rows(2)
        yield Label(pile, f"{snapshot_of(view).state.pile} stones")
        yield Button(take, "Take one", Send(Take(1)))


class NimAdapter(GameAdapter):
    pass


@pytest.fixture(params=[False, True], ids=["no adapter", "adapter"])
def playable(request, monkeypatch):
    if request.param:
        monkeypatch.setitem(registry.ADAPTERS, "nim", NimAdapter)
        monkeypatch.setitem(registry.SCENES, "nim", NimScene)
    return request.param


@pytest.fixture
def stage(playable):
    with Stage((500, 360)) as stage:
        yield stage


def nim_room(**changes):
    return events.Room("K7MXW4", "nim", 0, 0, {"pile": 5}, messages.players(2), host_player="p0", **changes)


def test_the_lobby_lists_it_and_offers_it_only_with_an_adapter(stage, playable):
    screens.lobby(stage)
    stage.tell(events.Rooms([events.Listing("K7MXW4", "nim", "waiting", 1, 2, "Heron")], 0, 1))
    assert "Nim with Heron" in stage.read()
    assert {"Quick Nim" in stage.controls, "Join K7MXW4" in stage.controls} == {playable}
    stage.click("Leaderboards")
    stage.click("Game: Nim")
    assert stage.sent()[-1] == requests.Leaderboard("nim")


def test_history_shows_it_and_its_replay_opens(stage):
    screens.lobby(stage)
    stage.click("Your rounds")
    played = messages.played(game="nim", frames=1)
    stage.tell(events.History("p0", [played], None))
    assert "NIM" in stage.read() and "Won Nim against Heron" in stage.read()
    stage.click("Replay r0")
    stage.tell(
        events.Replay(played, {}, 0, [messages.snapshot(NimState(0, None), "over", (0, "last_stone"))])
    )
    assert "Otter wins" in stage.read() and "The last stone is taken." in stage.read()


def test_its_room_draws_and_plays_through_the_adapter(stage, playable):
    screens.lobby(stage)
    stage.tell(nim_room(can=["configure"]))
    assert "5 stones" in stage.read()
    stage.click("Options")
    assert "Pile" in stage.read()
    stage.tell(nim_room(phase="playing"), messages.snapshot(NimState(5, 0)))
    assert ("5 stones" if playable else "can't draw this game") in stage.read()
    for name in ["Take one"] if playable else ["Quit", "Leave"]:
        stage.click(name)
    assert (Take(1) if playable else requests.Leave()) in stage.sent()


@pytest.mark.parametrize("playable", [True], indirect=True)
def test_the_menus_explain_it_and_set_it_up(stage):
    screens.introduction(stage)
    assert "Nim" in stage.read()
    for name in ("Back", "Play", "Against the computer", "Game: Nim", "Pile: Large", "Start"):
        stage.click(name)
    stage.welcome()
    assert stage.sent() == [requests.Create("nim", {"pile": 21}, ["one"])]
