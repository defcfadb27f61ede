"""Settings as people write them: flags first, then variables, then a file."""

import contextlib
import dataclasses
import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from cyclopts import App, ArgumentCollection, Parameter
from cyclopts.config import Dict

from gridhall_server.failure import Failure
from gridhall_server.settings import UNLIMITED, Limits, Settings
from gridhall_server.store.location import parse_location
from gridhall_shared.errors import Refusal
from gridhall_shared.files import BACKSLASHES, UnreadableFile, data_folder, read_toml, top_level

if TYPE_CHECKING:
    from tomlkit.items import Item

    from gridhall_server.store.database import Database

PREFIX = "GRIDHALL_"
RANGES = {
    "port": (0, 65535),
    "tick_rate": (1, 60),
    "grace_seconds": (0, 86_400),
    "hello_seconds": (0.1, 3600),
    "keep_days": (0, 36_500),
    "max_address_percent": (1, 100),
    "max_chore_percent": (1, 100),
}
TEXT_SETTINGS = {"database", *(each.name for each in dataclasses.fields(Settings) if each.type is str)}
_URL = re.compile(r"(https?|wss?)(://[\w.:\[\]-]+)([\w./~%-]*)", re.IGNORECASE)


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Storage:
    """What the server and the operator's commands both need.

    Args:
        database: A SQLite file, or a postgresql:// URL to join a cluster. By default, in your data folder.
        config: A TOML file of settings, with the flags as its keys.
    """

    database: str = ""
    config: Path | None = None

    def open(self) -> "Database":
        """Return the database."""
        # SQLAlchemy is slow to import, and --help doesn't need it.
        from gridhall_server.store.database import Database

        return Database(self.database.strip() or str(data_folder() / "server.db"))


@contextlib.contextmanager
def opened(storage: Storage | None, *, allow_older: bool = False) -> Iterator["Database"]:
    """Give an operator's command the database, whose errors and refusals become Failures."""
    with contextlib.closing((storage or Storage()).open()) as database, database.explained():
        database.check(allow_older=allow_older)
        try:
            yield database
        except Refusal as refusal:
            raise Failure(refusal.message) from None


def read_settings_file(app: App, commands: tuple[str, ...], arguments: ArgumentCollection) -> None:
    """Fill in what neither a flag nor a variable has set, from the file that --config names."""
    flags = {argument.name: argument for argument in arguments}
    if "--config" not in flags or not (tokens := flags["--config"].tokens):
        return
    path = Path(tokens[0].value).expanduser()
    table = {key.strip().lower().replace("_", "-"): value for key, value in _read_toml(path).items()}
    known = [
        each.name.replace("_", "-")
        for kind in (Storage, Settings, Limits)
        for each in dataclasses.fields(kind)
    ]
    for key in table.keys() - set(known):
        near = difflib.get_close_matches(key, known, n=1)
        advice = f"did you mean {near[0]}?" if near else "gridhall-server --help lists them."
        raise Failure(f"{path} has “{key}”, which is not a setting: {advice}")
    wanted = {key: value for key, value in table.items() if f"--{key}" in flags}
    if isinstance(text := wanted.get("database"), str) and text.strip() and not flags["--database"].tokens:
        wanted["database"] = _beside_file(path, text)
    Dict(wanted, source=str(path), use_commands_as_keys=False)(app, commands, arguments)


def _beside_file(path: Path, database: str) -> str:
    """Resolve a relative database against the settings file, unless the current folder has another one."""
    beside, here = parse_location(database, path.parent), parse_location(database)
    if not (isinstance(beside, Path) and isinstance(here, Path)):
        return database
    if here != beside and here.is_file():
        raise Failure(
            f"In {path}, the database is relative to that file, so it is {beside}. But earlier releases "
            f"would have opened {here}, which exists. Write the full path of the one that you want."
        )
    return f"sqlite:///{beside}"


def _read_toml(path: Path) -> dict[str, object]:
    try:
        items = top_level(read_toml(path))
    except OSError as error:
        raise Failure(f"Can't read the settings file {path}: {error.strerror}.") from None
    except UnreadableFile as error:
        raise Failure(str(error)) from None
    return {key: _as_meant(path, key, item) for key, item in items.items()}


def _as_meant(path: Path, key: str, item: "Item") -> object:
    """Return a setting's value. Text that looks like a number or a date stays as it was typed."""
    value = item.unwrap()
    if isinstance(value, str) and not value.isprintable() and "\\" in item.as_string():
        raise Failure(f"In {path}, a backslash in “{key}” was read as a control character. {BACKSLASHES}")
    is_text = key.strip().lower().replace("-", "_") in TEXT_SETTINGS
    return item.as_string() if is_text and not isinstance(value, str | list | dict) else value


def checked(settings: Settings, limits: Limits) -> tuple[Settings, Limits]:
    """Return the settings tidied, and the limits that apply. Raises a Failure for a value that can't work."""
    numbers = dataclasses.asdict(limits) | {
        name: getattr(settings, name) for name in RANGES if hasattr(settings, name)
    }
    for name, value in numbers.items():
        low, high = RANGES.get(name, (1, UNLIMITED))
        if not low <= value <= high:
            raise Failure(f"--{name.replace('_', '-')} must be from {low:,} to {high:,}, not {value}.")
    tidy = dataclasses.replace(
        settings,
        host=settings.host.strip().strip("[]"),
        public_url=_public_url(settings.public_url.strip()),
        password=settings.password.strip(),
    )
    return tidy, Limits.lifted() if settings.no_rate_limits else limits


def _public_url(text: str) -> str:
    if not text:
        return text
    if not (url := _URL.fullmatch(text)):
        raise Failure("--public-url must be like https://example.org/games/ or ws://192.168.1.20:8765.")
    return f"{url[1]}{url[2]}".lower() + url[3]
