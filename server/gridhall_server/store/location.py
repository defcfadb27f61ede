"""Reading where a database is: a SQLite file, or anything that PostgreSQL's own client accepts."""

import os
import re
from pathlib import Path

from gridhall_server.failure import Failure

# A host's own values beat these.
POSTGRES_DEFAULTS = {
    "connect_timeout": "2",
    "tcp_user_timeout": "4000",
    "keepalives_idle": "2",
    "keepalives_interval": "1",
    "keepalives_count": "2",
    "application_name": "gridhall",
}
_VARIABLES = {"connect_timeout": "PGCONNECT_TIMEOUT", "application_name": "PGAPPNAME"}
_KEYWORDS = re.compile(r"(?:^|\s)(host|hostaddr|port|dbname|user|password|service|sslmode)\s*=")
_MISTYPED_URL = re.compile(r"\w\w://|^\W*postgres(ql)?:", re.IGNORECASE)
# The password runs to the last @ that is not in the query.
_CREDENTIALS = re.compile(r"([^:/?]*):((?:(?!\?\w+=).)*)@(.*)", re.DOTALL)
_NEEDS_ESCAPE = re.compile(r"[@/?# ]|%(?![0-9a-fA-F]{2})")
_UNREADABLE = "The database must be a file's path, or a URL like postgresql://user:password@host/name."


def parse_location(text: str, folder: Path = Path()) -> Path | dict[str, str]:
    """Return a SQLite file's path, from `folder`, or the arguments for PostgreSQL. Raises a Failure."""
    text = text.strip()
    url = re.fullmatch(r"(\w+)(?:\+\w+)?://(.*)", text, re.DOTALL)
    if not url:
        if _KEYWORDS.search(text):
            return _postgres(text)
        if _MISTYPED_URL.search(text):
            # As a file's name, it would start an empty lobby and show the password.
            raise Failure(_UNREADABLE)
        return (folder / Path(text).expanduser()).resolve()
    scheme, rest = url[1].lower(), url[2]
    if scheme == "sqlite" and rest.startswith("/"):
        return (folder / Path(rest[1:]).expanduser()).resolve()
    if scheme not in ("postgres", "postgresql"):
        raise Failure(_UNREADABLE)
    if found := _CREDENTIALS.fullmatch(rest):
        # People paste a password as it is. Unescaped, part of it would be taken for the host, and shown.
        password = _NEEDS_ESCAPE.sub(lambda match: f"%{ord(match[0]):02X}", found[2])
        rest = f"{found[1].replace('@', '%40')}:{password}@{found[3]}"
    return _postgres(f"postgresql://{rest}")


def name_of(location: Path | dict[str, str]) -> str:
    """Return what messages call the database. It holds no password."""
    if isinstance(location, Path):
        return str(location)
    user = f"{location['user']}@" if "user" in location else ""
    port = f":{location['port']}" if "port" in location else ""
    host = location.get("host") or location.get("hostaddr", "")
    return f"postgresql://{user}{host}{port}/{location.get('dbname', '')}"


def _postgres(text: str) -> dict[str, str]:
    # Imported here, since most servers use SQLite.
    import psycopg.conninfo

    try:
        given = psycopg.conninfo.conninfo_to_dict(text)
    except (psycopg.Error, UnicodeError):
        # libpq's own message may quote the password.
        raise Failure(f"PostgreSQL can't read that database's address. {_UNREADABLE}") from None
    defaults = {
        key: value for key, value in POSTGRES_DEFAULTS.items() if _VARIABLES.get(key, "") not in os.environ
    }
    return defaults | {key: str(value) for key, value in given.items()}
