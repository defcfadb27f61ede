"""CSV, and the operator's commands beside a tournament."""

from datetime import date, timedelta
from unittest import mock

import pytest

from gridhall_server.cli import operator
from gridhall_server.cli.export import export
from gridhall_server.cli.options import Storage
from gridhall_server.failure import Failure
from gridhall_server.store import export as csv_tables
from tests.server.tournaments.lesson import begin, download, finish, rows, table

NAMES = {"Åsa 蛇": "Åsa 蛇", '=HYPERLINK("x")': '\'=HYPERLINK("x")', "a;-1+2": "a;'-1+2", "@b, c": "'@b, c"}


async def test_csv_keeps_accents_runs_no_formula_and_is_the_same_from_the_terminal(
    world, database, tmp_path, monkeypatch
):
    monkeypatch.setattr(csv_tables, "CSV_PAGE", 1)
    world.lobby.login.public_address.start("http://games.example")
    organiser, entrants = await begin(world, 4)
    code, storage = organiser.last("tournament")["code"], Storage(database=database)
    for entrant, name in zip(entrants, NAMES, strict=True):
        await organiser.do("rename", player=entrant.id, name=name)
    await finish(entrants)
    standings, games = [await download(organiser, code, each) for each in ("standings", "games")]
    shown = list(NAMES.values())
    assert [(row[0], row[1], row[3]) for row in rows(standings)] == [
        ("Rank", "Name", "Points"),
        *zip("1133", (shown[0], shown[2], shown[1], shown[3]), "2200", strict=True),
    ]
    assert sorted((row[2], row[4], row[6], row[7]) for row in rows(games)[1:]) == sorted(
        [(shown[0], shown[1], shown[0], "line"), (shown[2], shown[3], shown[2], "line")]
    )
    assert all(row[-1] == f"http://games.example/replay/{row[8]}" for row in rows(games)[1:])
    export(code.lower(), folder=tmp_path, storage=storage)
    assert [(tmp_path / f"{code}-{each}.csv").read_bytes().decode() for each in ("standings", "games")] == [
        standings,
        games,
    ]
    with pytest.raises(Failure, match="exists already"):
        export(code, folder=tmp_path, storage=storage)
    today, day = date.today(), timedelta(1)
    export(first=today - day, last=today + day, folder=tmp_path / "days", storage=storage)
    export(first=today + 2 * day, last=today + 2 * day, folder=tmp_path / "days", storage=storage)
    tables = [rows(path.read_bytes().decode()) for path in sorted((tmp_path / "days").iterdir())]
    assert [len(each) for each in tables] == [3, 5, 1, 1]
    assert sorted(tables[1]) == sorted(rows(standings))
    assert await organiser.refused("export", code="NONE", table="games") == "no_such_room"


async def test_the_operators_rename_shows_in_past_rounds_open_chats_and_a_held_seat(world, database):
    rude, other = await world.table("tictactoe")
    await rude.do("resign")
    await rude.drop()
    operator.rename(rude.id, "Polite", storage=Storage(database=database))
    await world.wait(1500)
    assert [each["name"] for each in other.all("renamed")] == ["Polite"]
    assert other.room["players"][0]["name"] == "Polite"
    assert (await other.do("history"))["rounds"][0]["players"][0]["name"] == "Polite"


async def test_the_operator_renames_and_bans_entrants_and_ends_a_tournament(world, database, capsys):
    organiser, entrants = await begin(world, 4)
    code, storage = organiser.last("tournament")["code"], Storage(database=database)
    operator.rooms(storage=storage)
    assert [line.split()[2] for line in capsys.readouterr().out.splitlines()[1:]] == [
        "tournament",
        "game",
        "game",
    ]
    operator.rename(entrants[0].id, "Polite", storage=storage)
    operator.ban(entrants[3].id, storage=storage)
    await world.wait(2000)
    assert {name: line["points"] for name, line in table(organiser).items()} == {
        "P2": 0,
        "Polite": 0,
        "P1": 0,
    }
    operator.close(code, storage=storage)
    await world.wait(1000)
    assert organiser.last("tournament")["phase"] == "over"
    operator.rename(entrants[2].id, "Later", storage=storage)
    await organiser.do("watch", code=code)
    assert "Later" in table(organiser)


async def test_players_shows_who_is_connected(world, database, capsys):
    def connected():
        operator.players(storage=Storage(database=database))
        return [line.split()[2] for line in capsys.readouterr().out.splitlines() if "connected" in line]

    world.store.database.own()
    await world.player("Here")
    gone = await world.player("Gone")
    await world.wait(500)
    await gone.drop()
    await world.wait(500)
    assert connected() == ["Here"]
    world.crash()
    assert connected() == []


async def test_entrants_whose_game_the_operator_closes_stay_in_the_tournament(world, database):
    organiser, entrants = await begin(world, 2)
    closed = entrants[0].code
    operator.close(closed, storage=Storage(database=database))
    await world.wait(2000)
    assert [each.all("left") for each in entrants] == [[], []]
    assert closed not in world.registry.rooms
    assert entrants[0].code == entrants[1].code != closed
    assert [line["points"] for line in table(organiser).values()] == [0, 0]


async def test_entrants_whose_game_fails_stay_in_the_tournament(world, expects_traceback):
    _, entrants = await begin(world, 2)
    failed = entrants[0].code
    with mock.patch("gridhall_server.lobby.in_room.handle", side_effect=ZeroDivisionError):
        await entrants[0].ask("resign")
    await world.wait(2000)
    assert [each.all("left") for each in entrants] == [[], []]
    assert entrants[0].code == entrants[1].code != failed


async def test_a_rename_reaches_the_game_after_a_crash_between_the_two_commits(world, database):
    organiser, entrants = await begin(world, 2)
    with mock.patch("gridhall_server.hosting.tournament.games._rename"):
        await organiser.do("rename", player=entrants[0].id, name="Polite")
    assert "Polite" not in [each["name"] for each in entrants[1].room["players"]]
    await world.start()
    rival = await world.back(entrants[1])
    await world.wait(500)
    assert sorted(each["name"] for each in rival.room["players"]) == ["P1", "Polite"]
