"""What a player chose last time, in a small TOML file that they may edit."""

import difflib
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from gridhall_client.session.storage.files import write_private
from gridhall_shared.colours import UnknownColour, parse_colour
from gridhall_shared.files import UnreadableFile, read_toml, top_level
from gridhall_shared.text import DEFAULT_NAME, clean, clean_name

if TYPE_CHECKING:
    from tomlkit.items import Item

VERSION = 1
MAX_PROBLEMS = 3
_ALIASES = {"color": "colour", "mute": "muted"}
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


@dataclass
class Settings:
    """`colour` and `server` are as typed, or empty. `problems` tells of what could not be used.

    `last_room` is an invite link, and `window_size` is like 1280x720.
    """

    name: str = DEFAULT_NAME
    colour: str = ""
    server: str = ""
    muted: bool = False
    fullscreen: bool = False
    name_asked: bool = False
    last_room: str = ""
    window_size: str = ""
    problems: list[str] = field(default_factory=list, compare=False)


_DEFAULTS = {key: value for key, value in asdict(Settings()).items() if key != "problems"}


def settings_path() -> Path:
    """Return where the settings are kept."""
    folder = os.environ.get("GRIDHALL_HOME") or platformdirs.user_config_dir("gridhall", appauthor=False)
    return Path(folder, "settings.toml")


def load_settings() -> Settings:
    """Read the settings. Never raises: a bad value costs only itself, and a bad file gives the defaults."""
    path = settings_path()
    settings = Settings()
    try:
        items = top_level(read_toml(path))
    except FileNotFoundError:
        return settings
    except OSError as error:
        return Settings(problems=[f"{path} can't be read: {error.strerror}."])
    except UnreadableFile as error:
        return Settings(problems=[f"{clean(str(error), 600)} Until then, no setting is used or saved."])
    # A later release may have settings that this one doesn't know.
    is_newer = isinstance(version := items.get("version"), int) and version > VERSION
    for key, item in items.items():
        try:
            _apply(settings, _known_as(key), item, ignore_unknown=is_newer)
        except UnknownColour as error:
            settings.problems.append(f"A setting in {path} was skipped: {error}")
        except ValueError as error:
            settings.problems.append(f"A setting in {path} was skipped: {error}.")
    if len(settings.problems) > MAX_PROBLEMS:
        settings.problems[MAX_PROBLEMS:] = [f"So were {len(settings.problems) - MAX_PROBLEMS} more."]
    settings.name = clean_name(settings.name)
    return settings


def save_settings(settings: Settings) -> bool:
    """Write the settings, and return whether that worked.

    Comments and other keys are kept, and a file that can't be read is left as it is.
    """
    # Imported here, so that a first start doesn't wait for it.
    import tomlkit

    path = settings_path()
    try:
        document = read_toml(path) if path.exists() else tomlkit.parse(f"version = {VERSION}\n")
        spellings = {_known_as(key): key for key in document}
        for key in _DEFAULTS:
            value = getattr(settings, key)
            document[spellings.get(key, key)] = clean(value) if isinstance(value, str) else value
        write_private(path, document.as_string().encode(errors="replace"))
    except (OSError, UnreadableFile):
        return False
    return True


def _known_as(key: str) -> str:
    key = key.strip().lower().replace("-", "_")
    return _ALIASES.get(key, key)


def _apply(settings: Settings, key: str, item: "Item", *, ignore_unknown: bool) -> None:
    value = item.unwrap()
    # A number stays as it was written: the name 1.50 is not 1.5.
    text = value if isinstance(value, str) else item.as_string()
    if isinstance(_DEFAULTS.get(key), str):
        if isinstance(value, list | dict):
            raise ValueError(f"{key} should be text in quotes")
        setattr(settings, key, clean(text))
        if key == "colour" and settings.colour:
            # The text stays, so that saving doesn't erase it.
            parse_colour(settings.colour)
    elif key in _DEFAULTS:
        if (flag := _FLAGS.get(text.lower())) is None:
            raise ValueError(f"{key} should be true or false")
        setattr(settings, key, flag)
    elif key != "version" and not ignore_unknown:
        near = difflib.get_close_matches(key[:40], _DEFAULTS, n=1)
        raise ValueError(f"“{clean(key, 40)}” is no setting" + (f", but “{near[0]}” is" if near else ""))
