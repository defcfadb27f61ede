import random
import tomllib
from pathlib import Path

import pytest

from gridhall_client.session.address import Address
from gridhall_client.session.storage.identity import claim_identity
from gridhall_client.session.storage.settings import Settings, load_settings, save_settings, settings_path

FIRST_FORMAT = Path(__file__).parent / "fixtures" / "settings-1.toml"
TEXT = FIRST_FORMAT.read_text(encoding="utf-8")
STORED = Settings("Zoë", "light blue", "192.168.1.20:9000", muted=True)


def load(data):
    settings_path().parent.mkdir(exist_ok=True)
    settings_path().write_bytes(data)
    return load_settings()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(FIRST_FORMAT.read_bytes(), id="as the first release wrote it"),
        pytest.param(TEXT.replace("\n", "\r\n").encode("utf-8-sig"), id="BOM and CRLF"),
        pytest.param(TEXT.replace("\n", "\r").encode(), id="CR"),
        pytest.param(TEXT.encode("utf-16"), id="UTF-16"),
        pytest.param(TEXT.replace("\n", " \t\n\n  ").encode(), id="stray spaces"),
        pytest.param(
            TEXT.replace("colour", "Color").replace("true", '"YES"').encode(), id="case and spelling"
        ),
        pytest.param(TEXT.replace("\n", " # mine\n").encode(), id="comments"),
        pytest.param((TEXT.replace("= 1", "= 7") + "volume = 3\n").encode(), id="from a later release"),
    ],
)
def test_settings_as_people_save_them(data):
    settings = load(data)
    assert (settings, settings.problems) == (STORED, [])
    assert save_settings(settings)
    assert tomllib.loads(settings_path().read_text(encoding="utf-8"))["name"] == "Zoë"
    assert load_settings() == STORED


@pytest.mark.parametrize(
    ("data", "line", "advice"),
    [
        (TEXT.encode("cp1252"), 2, "save it as UTF-8"),
        (TEXT.encode() + b"# caf\xe9\n", 7, "save it as UTF-8"),
        (TEXT.encode() + "muted = true\r\n".encode("utf-16-le"), 7, "save it as UTF-8"),
        (TEXT.encode("utf-16-be"), 1, "save it as UTF-8"),
        (TEXT.replace('blue"', "blue").encode(), 3, "straight quotes"),
        (TEXT.replace('"Zoë"', "“Zoë”").encode(), 2, "straight quotes"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_its_line_and_never_overwritten(data, line, advice):
    settings = load(data)
    (problem,) = settings.problems
    assert problem.startswith(f"Line {line} of {settings_path()} ") and advice in problem
    assert (settings, save_settings(settings), settings_path().read_bytes()) == (Settings(), False, data)


def test_a_key_under_a_table_is_not_the_top_one():
    settings = load(b'name = "Top"\n[other]\nname = "Below"\nmuted = true\n')
    assert settings == Settings("Top")
    assert save_settings(settings)
    assert tomllib.loads(settings_path().read_text())["other"] == {"name": "Below", "muted": True}


def test_a_misspelt_key_is_named():
    (problem,) = load(b'nmae = "Red"').problems
    assert problem.endswith("“nmae” is no setting, but “name” is.")


def test_saving_keeps_comments_and_unknown_keys():
    settings = load(b'# Mine\nname = "Red"  # short\ncolor = "teal" # nice\nvolume = 3\n[later]\nkey = 1\n')
    settings.name = "Blue"
    save_settings(settings)
    text = settings_path().read_text()
    assert text.startswith('# Mine\nname = "Blue"  # short\ncolor = "teal" # nice\nvolume = 3\n')
    assert tomllib.loads(text)["later"] == {"key": 1}


@pytest.mark.parametrize("name", ['A "B" \\ #1', "雪 🐍", "a=b", "[x]", "true"])
def test_what_is_saved_is_read_back(name):
    assert save_settings(Settings(name, "#f00", "[::1]:9000", fullscreen=True))
    assert load_settings() == Settings(name, "#f00", "[::1]:9000", fullscreen=True)


def test_a_bad_value_is_named_and_costs_only_itself():
    settings = load(TEXT.replace("false", '"perhaps"').encode())
    assert settings == STORED
    assert settings.problems == [
        f"A setting in {settings_path()} was skipped: fullscreen should be true or false."
    ]


def test_a_damaged_file_costs_no_identity():
    identity = claim_identity(Address("games.example"))
    identity.update("secret", seated=False)
    identity.release()
    settings = load(random.Random(1).randbytes(20_000))
    assert settings == Settings()
    assert 1 <= len(settings.problems) <= 4
    save_settings(settings)
    assert claim_identity(Address("games.example")).token == "secret"


def test_a_file_that_cannot_be_read_or_written_stops_nothing():
    settings_path().mkdir(parents=True)
    assert "can't be read" in load_settings().problems[0]
    assert not save_settings(Settings())


def test_a_misspelt_colour_is_named_and_kept():
    (path := settings_path()).parent.mkdir(parents=True, exist_ok=True)
    path.write_text('name = "Red"\ncolour = "teal."\n')
    settings = load_settings()
    assert settings.problems == [
        f"A setting in {path} was skipped: “teal.” is not a colour. Did you mean teal?"
    ]
    assert save_settings(settings)
    assert 'colour = "teal."' in path.read_text()
