"""Reading standard input, and writing a player's files."""

import io
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from gridhall_shared.files import UnreadableFile


def input_lines() -> Iterator[str]:
    """Yield the lines of standard input as they come. Raises UnreadableFile at one that is not text."""
    # Imported here, since most commands read no pipe.
    import webencodings

    if sys.stdin is None:
        return
    # A reader of our own: Python aborts if it exits while a thread is reading `sys.stdin`.
    with suppress(OSError), open(sys.stdin.fileno(), "rb", closefd=False) as source:
        # The library's own streaming would hold back a first line of one character.
        _, encoding = webencodings.decode(source.peek(3), "utf-8")
        for number, line in enumerate(io.TextIOWrapper(source, encoding.name, errors="replace"), start=1):
            if "\ufffd" in line or "\0" in line:
                raise UnreadableFile(f"Line {number} of the input is not UTF-8 text: save it as UTF-8.")
            yield line.removeprefix("\ufeff").removesuffix("\n")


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
