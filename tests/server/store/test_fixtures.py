"""Every release opens what every earlier one stored."""

import csv
import io

import pytest

from gridhall_server.store.database import REVISIONS
from tests.server.store.make_fixture import restore
from tests.server.store.make_tournaments import NEXT_GAMES_MS, answers
from tests.server.tournaments.lesson import FIRST_WINS, table
from tests.support.world import World, play

# The first schema had no tournaments.
WITH_TOURNAMENTS = REVISIONS[1:]


@pytest.mark.parametrize("revision", REVISIONS)
async def test_a_stored_lobby_opens_whole(revision, tmp_path):
    players = restore(f"lobby-{revision}", tmp_path / "old.db")
    world = await World(tmp_path / "old.db").start()
    for seen in players:
        player = await world.player(seen["welcome"]["name"], token=seen["welcome"]["token"])
        assert (player.id, player.code, player.state) == (
            seen["welcome"]["player"],
            seen["code"],
            seen["live"],
        )
        assert cut_to(await player.do("stats"), seen["stats"]) == seen["stats"]
        replay = await player.do("replay", id=seen["replay"])
        assert [snapshot["state"] for snapshot in replay["snapshots"]] == seen["states"]
    await player.do("resume")
    await world.wait(200)
    assert player.state["tick"] == seen["live"]["tick"] + 1
    world.crash()


async def test_of_the_first_schemas_rounds_only_quick_matches_are_listed_to_strangers(tmp_path):
    players = [seen["welcome"]["player"] for seen in restore("lobby-0001", tmp_path / "old.db")]
    world = await World(tmp_path / "old.db").start()
    stranger = await world.player()
    assert [len((await stranger.do("history", player=each))["rounds"]) for each in players] == [1, 1, 0]
    world.crash()


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def cut_to(now, then):
    """Return an answer without the fields and columns that were added after `then` was given."""
    if isinstance(then, dict):
        return {key: cut_to(now[key], value) for key, value in then.items()}
    if isinstance(then, list):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("kind", ["league", "arena"])
@pytest.mark.parametrize("revision", WITH_TOURNAMENTS)
async def test_a_finished_tournament_keeps_its_standings_games_and_names(revision, kind, tmp_path):
    then = restore(f"tournaments-{revision}", tmp_path / "old.db")[kind]
    world = await World(tmp_path / "old.db").start()
    visitor = await world.player()
    now = await answers(visitor, then["tournament"]["code"])
    # Labels are not stored. A game's are those of the standings.
    labels = {line["player"]: line.get("label") for line in then["tournament"]["standings"]}
    for each in (each for game in then["games"] for each in game["players"] if "label" in each):
        each["label"] = labels.get(each["player"], each["label"])
    for part in "tournament", "games":
        assert cut_to(now[part], then[part]) == then[part]
    for part in "standings_csv", "games_csv":
        assert cut_to(rows(now[part]), rows(then[part])) == rows(then[part])
    replay = await visitor.do("replay", id=then["games"][0]["id"])
    assert replay["snapshots"][-1]["outcome"] == then["games"][0]["outcome"]
    world.crash()


@pytest.mark.parametrize("revision", WITH_TOURNAMENTS)
async def test_a_running_league_goes_on(revision, tmp_path):
    then = restore(f"tournaments-{revision}", tmp_path / "old.db")["running"]
    code = then["tournament"]["code"]
    world = await World(tmp_path / "old.db").start()
    now = await answers(await world.player(), code)
    assert cut_to(now["games"], then["games"]) == then["games"]
    people = [await world.player(each["name"], token=each["token"]) for each in then["people"]]
    organiser, leaver, loser, winner, removed = people
    assert [each.last("welcome")["tournament"] for each in people] == [code, None, code, code, None]
    assert await removed.refused("join", code=code) == "not_allowed"
    assert {each.id: {"code": each.code, "state": each.state} for each in (loser, winner)} == then["live"]
    before = table(organiser)
    assert before.keys() == {line["name"] for line in then["tournament"]["standings"]}
    assert (before["Ivo"]["status"], before["Ivo"]["points"], before["Tariq"]["losses"]) == ("left", 2, 1)
    first = min(loser, winner, key=lambda each: each.room["seat"]).last("welcome")["name"]
    await play([loser, winner], *FIRST_WINS[2:])
    await world.wait(NEXT_GAMES_MS)
    assert table(organiser)[first]["points"] == before[first]["points"] + 2
    assert (await leaver.do("join", code=code))["you"]["points"] == 2
    world.crash()
