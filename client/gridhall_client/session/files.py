"""Where a player's files live, and how they are read and written."""

import codecs
import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import platformdirs

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def data_folder() -> Path:
    """Return the folder for tokens and the local server's database."""
    return Path(os.environ.get("GRIDHALL_HOME") or platformdirs.user_data_dir("gridhall", appauthor=False))


def settings_folder() -> Path:
    """Return the folder for what a player may edit."""
    return Path(os.environ.get("GRIDHALL_HOME") or platformdirs.user_config_dir("gridhall", appauthor=False))


def _wide_encoding(data: bytes) -> str | None:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data[:2].count(0) == 1:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return encoding


def input_lines() -> Iterator[str]:
    """Yield the lines of standard input as they come, in any encoding that `decode_text` reads."""
    if sys.stdin is None:
        return
    # A reader of our own: Python aborts if it exits while a thread is reading `sys.stdin`.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as source:
        wide = _wide_encoding(source.peek(4))
        for line in io.TextIOWrapper(source, wide or "latin-1", errors="replace"):
            yield (line if wide else _decode_narrow(line.encode("latin-1"))).removesuffix("\n")


def decode_text(data: bytes) -> str:
    """Return the text of a file in whichever encoding an editor saved it."""
    encoding = _wide_encoding(data)
    return data.decode(encoding, errors="replace") if encoding else _decode_narrow(data)


def _decode_narrow(data: bytes) -> str:
    try:
        return data.decode().lstrip("\ufeff")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def write_private(path: Path, data: bytes) -> None:
    """Replace a file whole or not at all, readable by its owner alone. Raises OSError."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
