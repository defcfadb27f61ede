import shutil
import stat
import sys
from pathlib import Path

import pytest

from gridhall_client.session.address import parse_address
from gridhall_client.session.storage.identity import claim_identity, has_seat

SERVER = parse_address("games.example")


def store(token, address=SERVER, *, seated=False):
    identity = claim_identity(address)
    identity.update(token, seated=seated)
    return identity


def test_each_server_and_role_has_a_token_of_its_own():
    store("secret").release()
    for other in ("games.example:9000", "other.example", "games.example:8765/games"):
        assert claim_identity(parse_address(other)).token is None
    assert claim_identity(SERVER, "bot").token is None
    assert claim_identity(parse_address("HTTP://Games.Example:8765/r/CFG347")).token == "secret"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a user's data folder private instead")
def test_only_the_user_can_read_a_token(home):
    store("secret")
    (file,) = [path for path in home.rglob("*") if path.is_file() and b"secret" in path.read_bytes()]
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert stat.S_IMODE(file.parent.stat().st_mode) == 0o700


def test_clients_that_run_together_differ_and_a_relaunch_takes_the_seated_one():
    first, second = store("first"), store("second", seated=True)
    first.release()
    assert not has_seat(SERVER)
    second.release()
    assert has_seat(SERVER)
    relaunched = [claim_identity(SERVER) for _ in range(3)]
    assert [identity.token for identity in relaunched] == ["second", "first", None]


def test_a_token_of_the_first_release_is_found(home):
    folder = home / "identities" / "42286dd0ae360e5b7c16d7be"
    folder.mkdir(parents=True)
    shutil.copy(Path(__file__).parent / "fixtures" / "identity-1.json", folder / "1.json")
    assert has_seat(SERVER)
    assert claim_identity(SERVER).token == "an-example-token"


@pytest.mark.parametrize(
    ("data", "said"),
    [(b'{"token": "sec', "is damaged"), ('{"token": "secret"}'.encode("utf-16"), "save it as UTF-8")],
)
def test_a_damaged_token_file_is_named_and_kept_and_gives_a_new_identity(home, caplog, data, said):
    store("secret").release()
    (file := next(home.rglob("1.json"))).write_bytes(data)
    assert store("another").token == "another"
    assert (file.read_bytes(), str(file) in caplog.text, said in caplog.text) == (data, True, True)


def test_without_a_usable_folder_the_identity_lasts_for_the_process(home):
    home.write_text("a file is in the way")
    assert store("secret").token == "secret"
