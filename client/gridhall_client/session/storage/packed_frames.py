"""A long round's frames, kept compressed in blocks."""

import bisect
import itertools
import operator
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import overload

import msgspec

from gridhall_client.session.sanitize import clean_text
from gridhall_shared.events import Snapshot

decode_block = msgspec.json.Decoder(list[Snapshot]).decode


class PackedFrames(Sequence[Snapshot]):
    """Frames that are decoded a block at a time, when they are wanted.

    A block is a JSON array of frames that have been checked, and `lengths` says how many each has.
    """

    def __init__(self, blocks: Iterable[bytes] = (), lengths: Iterable[int] = ()) -> None:
        self._blocks: list[bytes] = []
        self._starts = [0]
        for block, length in zip(blocks, lengths, strict=True):
            self.add(block, length)

    def add(self, block: bytes, length: int) -> None:
        """Put a block at the end."""
        self._blocks.append(zlib.compress(block, level=1))
        self._starts.append(len(self) + length)

    def __len__(self) -> int:
        return self._starts[-1]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(operator.eq, self, other))

    def __iter__(self) -> Iterator[Snapshot]:
        return itertools.chain.from_iterable(map(_unpack, self._blocks))

    @overload
    def __getitem__(self, index: int) -> Snapshot: ...
    @overload
    def __getitem__(self, index: slice) -> list[Snapshot]: ...
    def __getitem__(self, index: int | slice) -> Snapshot | list[Snapshot]:
        wanted = range(len(self))[index]
        if isinstance(wanted, range):
            return [self[each] for each in wanted]
        block = bisect.bisect_right(self._starts, wanted) - 1
        return _unpack(self._blocks[block])[wanted - self._starts[block]]


# Two blocks, because a frame is drawn together with the next one.
@lru_cache(2)
def _unpack(block: bytes) -> list[Snapshot]:
    frames: list[Snapshot] = clean_text(decode_block(zlib.decompress(block)))
    return frames
