"""What the menus offer is what the rules accept."""

from typing import get_args

import pytest

from gridhall_shared.games import GAMES
from gridhall_shared.menus import Mode
from gridhall_shared.rules import latest_rules
from gridhall_shared.rules.base import OptionDefaults


@pytest.mark.parametrize("mode", get_args(Mode))
@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_every_row_starts_on_a_choice_and_every_choice_is_accepted(game, mode):
    preset, defaults = game.preset(mode), OptionDefaults(tournament=mode == "tournament")
    for row in game.menu(mode) if mode != "alone" or 1 in game.seats else ():
        assert row.chosen(game.defaults | preset), row.title
        for _, values in row.choices:
            chosen = preset | values
            options = {name: chosen[name] for name in chosen.keys() - {"level", "opponents", "public"}}
            resolved = latest_rules(game.name).resolve(options, defaults)
            assert options.items() <= resolved.options.items()
