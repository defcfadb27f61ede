"""Settings, and the operator's commands on a running lobby."""

import contextlib
import dataclasses
import sys
from unittest import mock

import pytest

from gridhall_server import cli
from gridhall_server.settings import Limits, Settings
from gridhall_server.store import tables
from gridhall_server.store.database import Database
from gridhall_server.store.players import Player
from tests.support.world import World, play

FILE = 'tick_rate = 12\nPassword = "Sésame"\n\n# Behind Caddy\ntrusted-proxy = ["10.0.0.1"]\nmax-rooms = 7\n'


@pytest.fixture
def run(monkeypatch, capsys):
    """Run the command, and return what it printed or why it failed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["gridhall-server", *map(str, arguments)])
        with pytest.raises(SystemExit) as raised:
            cli.main()
        return raised.value.code or capsys.readouterr().out

    return run


@pytest.fixture
def served(run):
    """Return the settings and limits that a server would start with."""

    def served(*arguments):
        with mock.patch("gridhall_server.net.server.run") as serve:
            assert run(*arguments) == ""
        return serve.call_args.args[:2]

    return served


@pytest.mark.parametrize("kind", [Settings, Limits])
def test_every_flag_is_also_a_variable(kind, served, monkeypatch):
    wanted = {}
    for field in dataclasses.fields(kind):
        default = getattr(kind(), field.name)
        text, wanted[field.name] = {
            bool: ("1", True),
            str: ("ws://a", "ws://a"),
            list: ("a b", ["a", "b"]),
        }.get(type(default), ("9", 9))
        monkeypatch.setenv(f"GRIDHALL_{field.name.upper()}", f"{text}\r")
    assert kind(**wanted) in served()


def test_a_flag_beats_a_variable_which_beats_the_file(served, tmp_path, monkeypatch):
    (file := tmp_path / "lobby.toml").write_text("port = 1\ntick-rate = 1\nkeep-days = 1\nname = 'File'")
    for name, value in {"CONFIG": str(file), "PORT": "2", "TICK_RATE": "2", "NAME": ""}.items():
        monkeypatch.setenv(f"GRIDHALL_{name}", value)
    settings, _ = served("--port", 3)
    assert (settings.port, settings.tick_rate, settings.keep_days, settings.name) == (3, 2, 1, "File")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", " \r\n", "\r"])
def test_a_settings_file_is_read_as_editors_save_it(served, tmp_path, encoding, ending):
    (file := tmp_path / "lobby.toml").write_bytes(FILE.replace("\n", ending).encode(encoding))
    settings, limits = served("--config", file)
    assert (settings.tick_rate, settings.password, settings.trusted_proxy, limits.max_rooms) == (
        12,
        "Sésame",
        ["10.0.0.1"],
        7,
    )


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("pasword = 'x'", "did you mean password?"),
        ("port = 1\nn\0a\0m\0e\0", "save it as UTF-8"),
        ("port = 1\n[old]\nport = 2", "“old”, which is not a setting"),
        ("name = “Club”", "straight quotes"),
        (r'database = "C:\Users\me\lobby.db"', "in single quotes"),
        (r'database = "C:\temp\new.db"', "in single quotes"),
        ("tick-rate = 61", "--tick-rate must be from 1 to 60, not 61."),
        ("max-rooms = 0", "--max-rooms must be from 1"),
        ("public-url = 'example.org'", "--public-url must be like"),
        ("trusted-proxy = ['caddy']", "--trusted-proxy needs an address"),
        ("database = 'mysql://db'", "must be a file's path, or a URL"),
    ],
)
def test_a_bad_setting_is_named(run, tmp_path, text, said):
    (file := tmp_path / "lobby.toml").write_text(text)
    assert said in run("--config", file, "--host", "127.0.0.1", "--port", 0, "--stop-with-stdin")


def test_one_windows_1252_byte_is_refused_by_its_line(run, tmp_path):
    (file := tmp_path / "lobby.toml").write_bytes('password = "süß"\r\n'.encode() + b"# caf\xe9\r\n")
    assert run("rooms", "--config", file) == (
        f"Line 2 of {file} is not UTF-8 text: check that line, and save it as UTF-8."
    )


@pytest.mark.parametrize("written", ["gridhall.db", "sqlite:///gridhall.db"])
def test_a_relative_database_is_beside_the_settings_file(run, sqlite, tmp_path, monkeypatch, written):
    add_players(sqlite, {"000000000000beef": "Otter"})
    (file := tmp_path / "lobby.toml").write_text(f"database = '{written}'")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    for folder, config in (tmp_path, "lobby.toml"), (elsewhere, "../lobby.toml"), (elsewhere, file):
        monkeypatch.chdir(folder)
        assert "Otter" in run("players", "--config", config)

    add_players("gridhall.db", {"000000000000beef": "Seal"})
    said = run("players", "--config", file)
    assert (sqlite in said, str(elsewhere / "gridhall.db") in said, "full path" in said) == (True, True, True)
    assert "Seal" in run("players", "--config", file, "--database", "gridhall.db")


def test_no_rate_limits_lifts_every_limit(served):
    assert min(dataclasses.astuple(served("--no-rate-limits")[1])) >= 10**9


async def test_the_operator_lists_rooms_and_closes_one(world, database, run):
    host, guest = await world.table("tictactoe")
    await guest.do("profile", name="[red]Guest[/]")
    row = run("rooms", "--database", database).splitlines()[1]
    assert row.split()[:4] == [host.code, "tictactoe", "private", "playing"]
    assert "[red]Guest[/]" in row
    assert run("close", "NOSUCH", "--database", database) == "There is no room NOSUCH."
    run("close", host.code.lower(), "--database", database)
    await world.beat()
    assert host.last("left")["reason"] == guest.last("left")["reason"] == "closed"
    assert run("--database", database, "rooms") == "No room is open.\n"


async def test_the_operator_renames_bans_and_unbans(world, database, run):
    host, guest = await world.table("tictactoe")
    await world.player("Guest 1")
    assert "More than one" in run("ban", "Guest 1", "--database", database)
    assert guest.id in run("players", "guest", "--database", database)
    run("rename", f"#{guest.last('welcome')['tag']}", "Polite", "--database", database)
    await world.beat()
    assert host.room["players"][1]["name"] == (await guest.do("profile", name="Rude"))["name"] == "Polite"
    run("ban", guest.id, "--database", database)
    await world.beat()
    assert (guest.last("error")["code"], guest.closed, host.snapshot["outcome"]["winner"]) == (
        "banned",
        True,
        0,
    )
    assert await world.connect().refused("hello", protocol=1, name="A", token=guest.token) == "banned"
    run("unban", "Polite", "--database", database)
    assert (await world.back(guest)).last("welcome")["name"] == "Polite"


async def test_the_operator_stops_admitting_new_identities(world, database, run):
    known = await world.player()
    run("admission", "closed", "--database", database)
    assert await world.connect().refused("hello", protocol=1, name="A") == "server_full"
    await world.back(known)
    run("admission", "open", "--database", database)
    await world.player()


async def check_whole(world, copied, make_copy):
    """Fill a lobby, copy it, and find everything in the copy."""
    players = [await world.player(), await world.player()]
    for player in players:
        await player.do("quick", game="tictactoe")
    replay = (await players[1].do("resign"))["replay"]
    for player in players:
        await player.do("again")
    await play(players, 4)
    await world.table("snake", people=1, public=True)

    async def view(player):
        asked = {
            "history": {},
            "stats": {},
            "list": {},
            "leaderboard": {"game": "tictactoe"},
            "replay": {"id": replay},
        }
        answers = [await player.do(type, **fields) for type, fields in asked.items()]
        # These counts are of the moment, and a cluster's are a heartbeat old.
        return [player.state, *(answer | {"online": None, "live_rooms": None} for answer in answers)]

    before = await view(players[0])
    assert "3 players, 1 round and 2 live rooms" in make_copy()
    other = await World(copied).start()
    assert await view(await other.back(players[0])) == before
    other.crash()


async def test_a_backup_of_a_running_server_holds_the_whole_lobby(world, database, run, tmp_path):
    file = tmp_path / "backup.db"
    await check_whole(world, file, lambda: run("backup", file, "--database", database))
    assert "exists already" in run("backup", file, "--database", database)


async def test_a_restored_backup_holds_the_whole_lobby(world, run, tmp_path, postgres):
    def back_up_and_restore():
        run("backup", tmp_path / "backup.db", "--database", world.database)
        return run("restore", tmp_path / "backup.db", "--database", url)

    url = postgres.new_database()
    await check_whole(world, url, back_up_and_restore)
    assert "holds a lobby already" in run("restore", tmp_path / "backup.db", "--database", url)


def test_restore_says_where_the_replaced_lobby_is(run, sqlite, tmp_path):
    add_players(sqlite, {"000000000000beef": "Otter"})
    run("backup", tmp_path / "backup.db", "--database", sqlite)
    add_players(sqlite, {"000000000000feed": "Seal"})
    said = run("--database", sqlite, "restore", tmp_path / "backup.db")
    assert said.startswith("Restored 1 player, 0 rounds and 0 live rooms")
    assert "Seal" not in run("players", "--database", sqlite)
    assert "Seal" in run("players", "--database", said.rpartition(" kept as ")[2].removesuffix(".\n"))


async def test_a_sqlite_lobby_is_copied_into_postgresql_whole(world, postgres, run):
    url = postgres.new_database()
    await check_whole(world, url, lambda: run("copy", url, "--database", world.database))
    assert "holds a lobby already" in run("copy", url, "--database", world.database)


@pytest.mark.parametrize("typed", ["12.50", "1_000", "+5", "0x10", "1e3", "true", "2026-01-31"])
def test_text_that_looks_like_something_else_stays_as_typed(served, tmp_path, typed):
    (file := tmp_path / "lobby.toml").write_text(
        f"name = {typed}\npassword = {typed} # note", encoding="utf-8"
    )
    settings, _ = served("--config", file)
    assert (settings.name, settings.password) == (typed, typed)


async def test_the_operator_finds_a_player_however_the_name_is_typed(world, database, run):
    player, _ = await world.player("Éclair"), await world.player("Other")
    tag = player.last("welcome")["tag"]
    for typed in "éclair", "E\u0301CLAIR", f"Éclair #{tag}", f"éclair#{tag.lower()}", tag, player.id:
        assert player.id in run("players", typed, "--database", database)
        assert run("ban", typed, "--database", database) == f"Éclair #{tag} is banned.\n"


def add_players(database, names):
    """Store players with chosen ids, the last one as the newest."""
    with contextlib.closing(Database(database)) as opened:
        opened.migrate()
        with opened.writing() as db:
            for created, (player, name) in enumerate(names.items()):
                row = Player(player, name, bot=False)._asdict()
                db.execute(tables.players.insert(), row | {"token_hash": player.encode(), "created": created})


def test_a_name_is_never_taken_for_somebody_elses_tag_or_id(sqlite, run):
    add_players(sqlite, {"000000000000beef": "Innocent", "1111111111111111": "Beef"})
    assert "More than one" in run("ban", "beef", "--database", sqlite)
    assert run("ban", "#beef", "--database", sqlite) == "Innocent #BEEF is banned.\n"
    assert "Innocent" not in run("players", "ef", "--database", sqlite)


def test_players_says_when_there_are_more(sqlite, run):
    add_players(sqlite, {f"{number:016}": "Otter" if number else "Seal" for number in range(51)})
    assert "There are more" in run("players", "--database", sqlite)
    found = run("players", "otter", "--database", sqlite)
    assert (found.count("Otter"), "There are more" in found) == (50, False)


async def test_files_are_written_under_the_home_folder_where_the_shell_leaves_the_tilde(
    world, run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(home := tmp_path / "me"))
    assert "Wrote" in run("backup", "~/new/my port=1.db", "--database", world.database)
    run(
        "export",
        "--from",
        "2026-01-01",
        "--to",
        "2026-01-01",
        "--folder",
        "~/new",
        "--database",
        world.database,
    )
    assert sorted(path.name for path in (home / "new").iterdir()) == [
        "2026-01-01-to-2026-01-01-games.csv",
        "2026-01-01-to-2026-01-01-standings.csv",
        "my port=1.db",
    ]


async def test_any_days_can_be_exported_and_a_refused_export_writes_nothing(world, run, tmp_path):
    host, _ = await world.table("tictactoe")
    await host.do("resign")
    flags = "--from", "0001-01-01", "--to", "9999-12-31", "--folder", tmp_path, "--database", world.database
    run("export", *flags)
    games, standings = sorted(tmp_path.glob("*.csv"))
    assert "resigned" in games.read_text(encoding="utf-8")
    standings.unlink()
    assert "exists already" in run("export", *flags)
    assert not standings.exists()
