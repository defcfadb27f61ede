"""Where Gridhall keeps things, and reading text files. No encoding is ever guessed."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

if TYPE_CHECKING:
    from tomlkit import TOMLDocument
    from tomlkit.items import Item

BACKSLASHES = "Put text with backslashes, such as a Windows path, in single quotes: 'C:\\games\\lobby.db'."
_LINE_END = re.compile(r"\r\n?|\n")


class UnreadableFile(ValueError):
    """A file's text can't be read. The message names the file and the line, and says what to do."""


def data_folder() -> Path:
    """Return the folder for tokens and databases."""
    return Path(os.environ.get("GRIDHALL_HOME") or platformdirs.user_data_dir("gridhall", appauthor=False))


def decode_utf8(data: bytes, path: Path) -> str:
    """Return the text of a file that must be UTF-8. Raises UnreadableFile."""
    return _decoded(path, lambda: data.decode("utf-8-sig"))


def read_toml(path: Path) -> "TOMLDocument":
    """Read a file that people edit: UTF-8, or UTF-16 with its mark. Raises OSError or UnreadableFile."""
    data = path.read_bytes()
    # Imported here, so that a start with no such file doesn't wait for them.
    import tomlkit
    import webencodings

    text = _LINE_END.sub("\n", _decoded(path, lambda: webencodings.decode(data, "utf-8", errors="strict")[0]))
    try:
        return tomlkit.parse(text)
    except (tomlkit.exceptions.TOMLKitError, RecursionError) as error:
        number = getattr(error, "line", 0)
        line = "".join(text.split("\n")[number - 1 : number])
        advice = BACKSLASHES if "\\" in line else 'A line is like name = "text", with straight quotes.'
        where = f"Line {number} of {path}" if number else path
        raise UnreadableFile(f"{where} is not valid TOML: {str(error).rstrip('.')}. {advice}") from None


def top_level(document: "TOMLDocument") -> dict[str, "Item"]:
    """Return a document's own keys with their values as written. A [table] is one value."""
    return {key.key: item for key, item in document.body if key is not None}


def _decoded(path: Path, decode: Callable[[], str]) -> str:
    try:
        # Zeros are what UTF-16 without its mark looks like, as when PowerShell's >> adds a line.
        readable, zero, _ = decode().partition("\0")
        if not zero:
            return readable
    except UnicodeDecodeError as error:
        readable = error.object[: error.start].decode(error.encoding).partition("\0")[0]
    line = len(_LINE_END.findall(readable)) + 1
    raise UnreadableFile(f"Line {line} of {path} is not UTF-8 text: check that line, and save it as UTF-8.")
