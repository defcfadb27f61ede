"""The state that a bot failed on, saved in a file so that the failure can be reproduced."""

import hashlib
import os
from pathlib import Path
from typing import Any, Literal

import msgspec

from gridhall_client.bots.games import ViewData
from gridhall_client.bots.games.base import View
from gridhall_shared.codec import UNREADABLE, encode
from gridhall_shared.files import decode_utf8
from gridhall_shared.text import clean

VERSION = 1
MAX_FILE_BYTES = 2**20


class _Header(msgspec.Struct):
    """A file has these, and the fields of ViewData."""

    format: Literal["gridhall-view"]
    version: int


def save_view(view: View, folder: Path) -> Path:
    """Write a view to a file named after its content, so none replaces another. Raises OSError."""
    fields = msgspec.to_builtins(_Header("gridhall-view", VERSION)) | msgspec.to_builtins(ViewData.of(view))
    content = encode(fields) + b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"crash-{hashlib.sha256(content).hexdigest()[:8]}.json"
    path.write_bytes(content)
    return path


def is_saved_view(path: Path) -> bool:
    """Say whether a file looks like a saved view rather than a replay. Raises OSError."""
    with path.open("rb") as file:
        start = file.read(MAX_FILE_BYTES)
    return not start.startswith(b"\x1f\x8b") and b"gridhall-view" in start


def load_view(path: str | os.PathLike[str]) -> Any:
    """Return the view that was saved when a bot failed. Raises OSError, or ValueError for another file."""
    with Path(path).open("rb") as file:
        content = file.read(MAX_FILE_BYTES)
    if content.startswith(b"\x1f\x8b"):
        raise ValueError(f"{path} is a replay of a whole round: open it with load_replay.")
    text = decode_utf8(content, Path(path))
    try:
        if msgspec.json.decode(text, type=_Header).version > VERSION:
            raise ValueError(f"{path} was saved by a newer Gridhall: update to open it.")
        data = msgspec.json.decode(text, type=ViewData)
        if data.seat < data.state.seats:
            return data.view()
        cause = f"there is no seat {data.seat}"
    except UNREADABLE as error:
        cause = clean(str(error), 160)
    raise ValueError(f"{path} is not a view that a Gridhall bot saved, or it is damaged: {cause}.")
