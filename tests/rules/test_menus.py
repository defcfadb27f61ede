"""What the menus offer is what the rules accept."""

from typing import get_args

import pytest

from gridhall_shared.games import GAMES
from gridhall_shared.menus import Mode, without_defaults
from gridhall_shared.rules import latest_rules
from gridhall_shared.rules.base import OptionDefaults


@pytest.mark.parametrize("mode", get_args(Mode))
@pytest.mark.parametrize("game", GAMES.values(), ids=list(GAMES))
def test_every_row_starts_on_a_choice_and_every_choice_is_accepted(game, mode):
    preset, defaults = game.preset(mode), OptionDefaults(tournament=mode == "tournament")
    for row in game.menu(mode) if mode != "alone" or 1 in game.seats else ():
        start = preset if row.applies(game.defaults) else row.when
        assert row.chosen(game.defaults | without_defaults(start)), row.title
        for label, values in row.choices:
            chosen = without_defaults(start | values)
            if values.get("respawn"):
                # The pace is steady, whatever it was before.
                chosen["speed_up"] = False
            options = {name: chosen[name] for name in chosen.keys() - {"level", "opponents", "public"}}
            resolved = latest_rules(game.name, options).resolve(options, defaults)
            assert options.items() <= resolved.options.items()
            assert (
                not options.get("respawn") or row.chosen(game.defaults | chosen | resolved.options) == label
            )


def test_a_free_for_all_has_its_own_rows_and_its_board_fits_any_number_of_players():
    for players in range(1, 33):
        asked = {"respawn": True}
        options = latest_rules("snake", asked).resolve(asked, OptionDefaults(players=players)).options
        shown = {
            row.title: row.chosen(options) for row in GAMES["snake"].menu("change") if row.applies(options)
        }
        assert list(shown.items())[:4] == [
            ("Mode", "Free-for-all"),
            ("Speed", "Normal"),
            ("Board", "To fit"),
            ("Length", "3 min"),
        ]
        assert not shown.keys() & {"Players", "Pace"}
