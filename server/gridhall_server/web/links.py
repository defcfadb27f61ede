"""Links that were mistyped, or that a chat has damaged."""

import re
from urllib.parse import unquote

from gridhall_shared.text import CODE_ALPHABET, CODE_LENGTH

_CODE = f"[{CODE_ALPHABET}]{{{CODE_LENGTH}}}"
_FLAGS = re.IGNORECASE | re.ASCII
_WITH_A_TAIL = re.compile(rf"/(?:(?:r|tv)/{_CODE}|replay/[0-9a-f]+)(?P<tail>/.+)", _FLAGS)
_BARE_CODE = re.compile(rf"(?P<code>{_CODE})\W*", _FLAGS)
_PUNCTUATION = re.compile(r"\W+")


def meant_by(raw_path: str) -> str | None:
    """Return the relative address of the page that a path was meant for, if it is not one itself.

    Only the path's form counts. No code is looked up, so the answer tells a guesser nothing.
    """
    if found := _WITH_A_TAIL.search(raw_path):
        name = raw_path[: found.start("tail")].rpartition("/")[2]
        return "../" * found["tail"].count("/") + name
    last = unquote(raw_path.rpartition("/")[2])
    if found := _BARE_CODE.fullmatch(last):
        return f"r/{found['code'].upper()}"
    return "./" if _PUNCTUATION.fullmatch(last) else None
