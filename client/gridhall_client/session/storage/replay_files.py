"""Saving and opening `.gridhall` files.

A small file can unpack to a very large one, so it is read and checked a block of frames at a time.
`python -m tests.bench.replay_files` measures what bad files and the longest round cost.
"""

import gc
import gzip
import io
import itertools
import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from gridhall_client.session.sanitize import MAX_FRAMES, clean_text, is_coherent
from gridhall_client.session.storage.files import write_private
from gridhall_client.session.storage.packed_frames import PackedFrames, decode_block
from gridhall_shared import events
from gridhall_shared.codec import UNREADABLE, encode
from gridhall_shared.files import decode_utf8
from gridhall_shared.games.base import State
from gridhall_shared.games.snake import SnakeState
from gridhall_shared.labels import add_labels
from gridhall_shared.text import clean

VERSION = 1
SUFFIX = ".gridhall"
MAX_FILE_BYTES = 2**31
BLOCK_BYTES = 2**16
# Upper bound on the JSON between the starts of two frames.
MAX_PIECE_BYTES = 2**20
# Checking JSON costs one unit of work a byte, plus this much for each value and each snake's path.
VALUE_WORK, PATH_WORK = 9, 70
# The work allowed for a file's first megabyte, and for each byte after it. The real round that compresses
# best (two snakes chasing their tails among six dead ones and 32 beans) needs about 200 a byte.
FIRST_MEGABYTE_WORK = 220 * 2**20
FURTHER_BYTE_WORK = 400

_ALL_BUT_PUNCTUATION = bytes(set(range(256)) - set(b",:[\\"))
_FRAME_START = re.compile(rb'\{\s*"type"\s*:\s*"snapshot"')
_FILE_START = re.compile(rb'\s*\{\s*"format"\s*:\s*"gridhall-replay"\s*,\s*"version"\s*:\s*(\d{1,9})')


class ReplayError(ValueError):
    """A replay can't be opened. The message is a sentence for a person."""


class _NewerVersion(Exception):
    """The file's format is a later release's."""


class _File(msgspec.Struct):
    """A replay file is this, as gzipped JSON."""

    format: Literal["gridhall-replay"]
    version: Annotated[int, msgspec.Meta(le=VERSION)]
    replay: events.Replay


def save_replay(replay: events.Replay, path: Path) -> None:
    """Write a replay file, whose usual ending is `SUFFIX`. Raises OSError."""
    empty = encode(_File("gridhall-replay", VERSION, msgspec.structs.replace(replay, snapshots=[])))
    start, _, end = empty.rpartition(b"[]")
    packed = io.BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=6, mtime=0) as file:
        file.write(start + b"[")
        for number, frame in enumerate(replay.snapshots):
            file.write(b"," + encode(frame) if number else encode(frame))
        file.write(b"]" + end)
    write_private(path, packed.getvalue())


def open_replay(path: Path) -> events.Replay:
    """Read a replay file, packed or not. It has at least one snapshot. Raises ReplayError."""
    name = clean(str(path))
    try:
        with path.open("rb") as file:
            if path.stat().st_size > MAX_FILE_BYTES:
                raise ValueError("it is too large")
            data = file.read()
        if data.startswith(b"\x1f\x8b"):
            replay = _read_packed(data)
        else:
            replay = clean_text(_read_whole(decode_utf8(data, Path(path.name)).encode()))
    except _NewerVersion:
        raise ReplayError(f"{name} was saved by a newer Gridhall: update to open it.") from None
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, *UNREADABLE) as error:
        cause = clean(str(error), 160).removesuffix(".")
        raise ReplayError(f"{name} is not a Gridhall replay, or it is damaged: {cause}.") from None
    except MemoryError:
        raise ReplayError(f"There is not enough memory to open {name}.") from None
    except OSError as error:
        raise ReplayError(f"{name} can't be opened: {error.strerror}.") from None
    # Earlier releases saved no labels.
    add_labels(replay.round.players, replay.round.game)
    return replay


def _read_whole(text: bytes) -> events.Replay:
    """Decode and check a file's JSON. Raises ValueError."""
    _check_version(text)
    replay = msgspec.json.decode(text, type=_File).replay
    if not (replay.snapshots and is_coherent(replay)):
        raise ValueError("it has no frames, or its parts disagree")
    _board_of(replay.snapshots)
    return replay


def _read_packed(data: bytes) -> events.Replay:
    """Check every frame, and only then keep them. Raises ValueError."""
    # Frames hold no cycles, and looking for some would take a third of the time.
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        replay, lengths = _check_packed(data)
    finally:
        if was_collecting:
            gc.enable()
    clean_text(replay)
    if lengths:
        blocks = map(_as_array, itertools.islice(_pieces(data), 1, 1 + len(lengths)))
        last = replay.snapshots
        replay.snapshots = PackedFrames(itertools.chain(blocks, [encode(last)]), [*lengths, len(last)])
    return replay


def _check_packed(data: bytes) -> tuple[events.Replay, list[int]]:
    """Return the replay with its last frames only, and how many each earlier block has. Raises ValueError."""
    work = FIRST_MEGABYTE_WORK + FURTHER_BYTE_WORK * max(0, len(data) - 2**20)
    pieces = _within_budget(_pieces(data), work)
    first, last = next(pieces), next(pieces, b"")
    lengths, boards, count = [], set(), 0
    for piece in pieces:
        frames, last = decode_block(_as_array(last)), piece
        boards.add(_board_of(frames))
        lengths.append(len(frames))
        if (count := count + len(frames)) > MAX_FRAMES:
            raise ValueError("it has more frames than a round can")
    # Without the blocks between them, the first and the last piece are a whole file.
    replay = _read_whole(first + last)
    if boards - {_board_of(replay.snapshots)} or count + len(replay.snapshots) > replay.round.frames:
        raise ValueError("its frames don't fit its round")
    return replay, lengths


def _pieces(data: bytes) -> Iterator[bytes]:
    """Unpack a file, cutting it where its first frame begins, and then between frames. Raises ValueError."""
    piece = b""
    with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        _check_version(file.peek(100))
        while chunk := file.read(BLOCK_BYTES):
            if frame := _FRAME_START.search(chunk):
                yield piece + chunk[: frame.start()]
                piece = chunk[frame.start() :]
            elif len(piece := piece + chunk) > MAX_PIECE_BYTES:
                raise ValueError("a part of it is too large")
    yield piece


def _within_budget(pieces: Iterator[bytes], work: int) -> Iterator[bytes]:
    for piece in pieces:
        punctuation = piece.translate(None, _ALL_BUT_PUNCTUATION)
        # A backslash could spell that key in another way.
        paths = piece.count(b'"path"') + punctuation.count(b"\\")
        work -= len(piece) + VALUE_WORK * len(punctuation) + PATH_WORK * paths
        if work < 0:
            raise ValueError("it unpacks to more than a round does")
        yield piece


def _as_array(piece: bytes) -> bytes:
    return b"[%b]" % piece.rstrip().removesuffix(b",")


def _board_of(frames: Sequence[events.Snapshot]) -> tuple[str, int | None]:
    """Return the game and the seats, if they are fixed. Raises ValueError unless the frames agree."""
    boards = {(frame.state.game, _fixed_seats(frame.state)) for frame in frames}
    if len(boards) != 1 or not all(map(is_coherent, frames)):
        raise ValueError("its frames disagree")
    return boards.pop()


def _fixed_seats(state: State) -> int | None:
    return None if isinstance(state, SnakeState) and state.is_free_for_all else state.seats


def _check_version(start: bytes) -> None:
    if (found := _FILE_START.match(start)) and int(found[1]) > VERSION:
        raise _NewerVersion
