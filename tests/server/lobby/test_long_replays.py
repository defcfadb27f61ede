"""Any frame of a long round costs about the same."""

from unittest import mock

import pytest

from gridhall_server.rooms.playback import Playback
from gridhall_server.store import journals, tables

EVERY = 20
OPTIONS = {
    "countdown": 0,
    "max_ticks": 230,
    "seed": 3,
    "width": 40,
    "height": 40,
    "tick_rate": 20,
    "speed_up": False,
}


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    for module in "rooms.effects", "lobby.replays":
        monkeypatch.setattr(f"gridhall_server.{module}.KEYFRAME_EVERY", EVERY)
    monkeypatch.setattr("gridhall_server.rooms.effects.JOURNAL_PART", 4)
    monkeypatch.setattr(journals, "PARTS_AT_ONCE", 2)


async def long_round(world):
    """Return a client who saw the round, its id, and each of its frames' states."""
    await world.start(max_address_queries=1000)
    (player,) = await world.table("snake", people=1, ai=["normal"] * 4, options=OPTIONS)
    await player.do("resign")
    await world.wait(12_000)
    assert player.state["tick"] == 230
    return player, player.snapshot["replay"], [each["state"] for each in player.all("snapshot")]


async def steps_for(player, round_id, start, states):
    with mock.patch.object(Playback, "step", autospec=True, side_effect=Playback.step) as step:
        page = await player.do("replay", id=round_id, start=start, count=30)
    assert [each["state"] for each in page["snapshots"]] == states[start : start + 30]
    return step.call_count


def forget_keyframes(world):
    with world.store.database.writing() as db:
        assert db.execute(tables.keyframes.delete()).rowcount > 10


async def test_a_page_begins_at_a_keyframe(world, database):
    player, round_id, states = await long_round(world)
    for start in 231, 0, 19, 20, 21, 139, 205:
        assert await steps_for(player, round_id, start, states) < EVERY + 30


async def test_a_round_without_keyframes_gets_them_when_it_is_first_played(world, database):
    player, round_id, states = await long_round(world)
    forget_keyframes(world)
    assert await steps_for(player, round_id, 231, states) == 231
    for start in range(0, 231, 23):
        assert await steps_for(player, round_id, start, states) < EVERY + 30


async def test_the_asker_is_told_of_a_long_wait_which_others_share_and_a_neighbour_is_spared(world):
    player, round_id, states = await long_round(world)
    neighbour, rival = await world.table("tictactoe")
    await rival.do("resign")
    second = await world.player("Second")
    forget_keyframes(world)
    order = []
    world.on_message = lambda visitor, message: order.append((visitor, message.get("kind", message["type"])))
    with mock.patch.object(Playback, "step", autospec=True, side_effect=Playback.step) as step:
        for asker in player, second:
            asker.post("replay", id=round_id, start=231, count=1)
        await neighbour.do("replay", id=neighbour.snapshot["replay"])
    assert [kind for visitor, kind in order if visitor is player] == ["preparing", "replay"]
    assert next(visitor for visitor, kind in order if kind == "replay") is neighbour
    assert [each.last("replay")["snapshots"][0]["state"] for each in (player, second)] == [states[231]] * 2
    assert step.call_count < 231 + EVERY
