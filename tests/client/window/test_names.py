from unittest import mock

import pytest

from gridhall_client.window import launch
from gridhall_shared import events, requests
from tests.client.window.messages import NAMES
from tests.client.window.screens import SCREENS, between_games

# These show people's names. The lobby's list has no ids in it, and the server sends it again.
WITH_NAMES = [
    "party", "review", "keeping_order", "renaming", "tournament_game", "league_waits", "podium",
    "tournament_games", "leaderboards", "history", "replay",
]  # fmt: skip


@pytest.mark.parametrize("is_removed", [False, True], ids=["renamed", "removed"])
@pytest.mark.parametrize("screen", WITH_NAMES)
def test_an_old_name_goes_from_an_open_screen_at_once(stage, screen, is_removed):
    SCREENS[screen](stage)
    assert any(name in stage.read() for name in NAMES[1:])
    players = [f"p{number}" for number in range(1, 32)]
    stage.tell(*(events.Removed(each) if is_removed else events.Renamed(each, "Robin") for each in players))
    text = stage.read()
    assert ("Removed" if is_removed else "Robin") in text
    assert [name for name in NAMES[1:] if name in text] == []
    assert not (is_removed and "No promises" in text)


def test_an_organisers_rename_leaves_our_own_name_alone(stage):
    between_games(stage)
    name = stage.app.settings.name
    stage.tell(events.Renamed("p0", "Robin", "T7RQ4C"))
    assert "Robin" in stage.read()
    assert (stage.app.view.model.me.name, stage.app.settings.name) == ("Otter", name)
    assert not any(isinstance(request, requests.Profile) for request in stage.sent())


@pytest.mark.parametrize("watch", [False, True], ids=["joining", "watching"])
def test_a_newcomer_is_asked_for_a_name_unless_they_came_to_watch(stage, watch):
    with mock.patch.multiple(
        launch, App=lambda *_, **__: stage.app, Loop=mock.DEFAULT, open_display=mock.DEFAULT
    ):
        launch.launch("192.168.1.20", None, "K7MXW4", watch)
    assert ("What is your name?" in stage.read()) != watch
    assert bool(stage.sessions) == watch
