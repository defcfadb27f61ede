"""Replays of finished rounds: fetched page by page, and kept as files."""

import asyncio
import gzip
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from gridhall_client.session.files import write_private
from gridhall_client.session.sanitize import clean_text, is_coherent
from gridhall_client.session.updates import Link
from gridhall_shared import events, requests
from gridhall_shared.codec import UNREADABLE, encode
from gridhall_shared.files import decode_text
from gridhall_shared.text import clean

if TYPE_CHECKING:
    from gridhall_client.session.connection import Session

VERSION = 1
SUFFIX = ".gridhall"
PAGE = 500
MAX_FILE_BYTES = 2**30


class ReplayError(Exception):
    """A replay can't be fetched or opened. The message is a sentence for a person."""


class _File(msgspec.Struct):
    """A replay file is this, as gzipped JSON. The replay is read last, when its version is known."""

    format: Literal["gridhall-replay"]
    version: int
    replay: msgspec.Raw


def with_page(replay: events.Replay | None, page: events.Replay) -> events.Replay | None:
    """Return `replay` with a page added. A first page begins anew, and one out of place is ignored."""
    if page.start == 0:
        return msgspec.structs.replace(page, snapshots=list(page.snapshots))
    if replay and replay.round.id == page.round.id and page.start == len(replay.snapshots):
        replay.snapshots += page.snapshots
    return replay


def next_page(replay: events.Replay) -> requests.Replay | None:
    """Return the request for the frames that `replay` still lacks, or None if it is whole."""
    have = len(replay.snapshots)
    return requests.Replay(replay.round.id, have, PAGE) if have < replay.round.frames else None


async def fetch_replay(session: "Session", round_id: str) -> events.Replay:
    """Fetch a whole replay, discarding the session's other updates meanwhile. Raises ReplayError."""
    replay: events.Replay | None = None
    request = requests.Replay(round_id, 0, PAGE)
    session.send(request)
    async for update in session:
        match update:
            case events.Replay() if (update.round.id, update.start) == (round_id, request.start):
                replay = with_page(replay, update)
                if replay is None or not update.snapshots:
                    raise ReplayError("The server sent only a part of that replay.")
                if (following := next_page(replay)) is None:
                    return replay
                session.send(request := following)
            case events.Error(code="rate_limited"):
                await asyncio.sleep(0.25)
                session.send(request)
            case events.Error(code="no_such_round" | "unavailable" | "bad_message") | Link(state="failed"):
                raise ReplayError(update.message)
    raise ReplayError("The session ended before the replay had arrived.")


def save_replay(replay: events.Replay, path: Path) -> None:
    """Write a replay file, whose usual ending is `SUFFIX`. Raises OSError."""
    content = encode(_File("gridhall-replay", VERSION, msgspec.Raw(encode(replay))))
    write_private(path, gzip.compress(content, compresslevel=6, mtime=0))


def open_replay(path: Path) -> events.Replay:
    """Read a replay file, packed or not. It has at least one snapshot. Raises ReplayError."""
    name = clean(str(path))
    try:
        file = msgspec.json.decode(decode_text(_unpacked(path)), type=_File)
        if file.version > VERSION:
            raise ReplayError(f"{name} was saved by a newer Gridhall: update to open it.")
        replay = msgspec.json.decode(file.replay, type=events.Replay)
    except (gzip.BadGzipFile, EOFError, zlib.error, *UNREADABLE):
        replay = None
    except OSError as error:
        raise ReplayError(f"{name} can't be opened: {error.strerror}.") from None
    if replay is None or not replay.snapshots or not is_coherent(replay):
        raise ReplayError(f"{name} is not a Gridhall replay, or it is damaged.")
    clean_text(replay)
    return replay


def _unpacked(path: Path) -> bytes:
    with path.open("rb") as file:
        packed = file.peek(2).startswith(b"\x1f\x8b")
        source = gzip.GzipFile(fileobj=file) if packed else file
        chunks: list[bytes] = []
        while len(chunks) < MAX_FILE_BYTES // 2**20 and (chunk := source.read(2**20)):
            chunks.append(chunk)
        return b"".join(chunks)
