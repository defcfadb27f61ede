"""Text that people type: names, chat and room codes."""

import functools
import re
import unicodedata

NAME_LENGTH = 24
CHAT_LENGTH = 300
DEFAULT_NAME = "Player"
# Somebody is most often removed or banned for their name, so this takes its place.
REMOVED_NAME = "Removed"
DELETED_NAME = "Deleted player"

CODE_LENGTH = 6
# No vowels, so that no code is a word, and none of the look-alikes 0/O/Q/D, 1/I/L, 2/Z, 5/S, 8/B, U/V.
CODE_ALPHABET = "34679CFGHJKMNPRTWX"

_BREAKS = re.compile("\r\n|[\t\n\v\f\r\x85\u2028\u2029]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Unicode files these under letters and symbols, but they draw nothing.
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"
# Cyrillic and Greek letters that are drawn like Latin ones, each followed by its Latin twin.
_HOMOGLYPHS = (
    "АAВBЕEКKМMНHОOРPСCТTУYХXЅSІIЈJԚQԜWаaеeоoрpсcуyхxѕsіiјjһhԁdԛqԝwӏl"
    "ΑAΒBΕEΖZΗHΙIΚKΜMΝNΟOΡPΤTΥYΧXαaιiκkνvοoρpυuıiɡg"
)
_TO_LATIN = str.maketrans(_HOMOGLYPHS[::2], _HOMOGLYPHS[1::2])
_SAME_STROKES = str.maketrans("01i|", "olll")
_CODE = re.compile(f"(?<![A-Z0-9])[{CODE_ALPHABET}]{{{CODE_LENGTH}}}(?![A-Z0-9])")


def clean(text: str, length: int = CHAT_LENGTH) -> str:
    """Return one line of at most `length` characters, without control or direction characters."""
    return _CONTROLS.sub("", _BREAKS.sub(" ", text)).strip()[:length].rstrip()


def clean_name(text: str) -> str:
    """Return `text` as a name. One with nothing to see becomes the default name."""
    name = clean(text, NAME_LENGTH)
    return name if any(map(_is_visible, name)) else DEFAULT_NAME


def _is_visible(character: str) -> bool:
    category = unicodedata.category(character)
    return category != "Cf" and category[0] not in "MZ" and character not in _BLANK_LETTERS


@functools.lru_cache(1024)
def name_key(name: str) -> str:
    """Return a key that is equal for names that a reader could take for each other.

    It ignores case, accents, spaces and invisible characters, and merges the common look-alike letters.
    """
    visible = "".join(filter(_is_visible, unicodedata.normalize("NFKD", name)))
    return visible.translate(_TO_LATIN).casefold().translate(_SAME_STROKES).replace("rn", "m")


def clean_code(text: str) -> str:
    """Return a room code as the server knows it, whatever its case, its spaces and the text around it."""
    text = unicodedata.normalize("NFKC", clean(text)).upper()
    found = _CODE.search(text)
    words = re.findall(r"[^\W_]+", text)
    # A code may be typed in groups. Anything longer is a mistyped code, with other words after it.
    return found[0] if found else "".join(words if sum(map(len, words)) <= CODE_LENGTH else words[:1])


def reverse_string(text: str) -> str:
    """Return the words of `text` in reverse order. A final full stop stays last.

    Other punctuation, an ellipsis included, stays with its word.
    """
    text = text.strip()
    stop = "." if text.endswith(".") and not text.endswith("..") else ""
    return " ".join(reversed(text.removesuffix(stop).split())) + stop


def listed(names: list[str]) -> str:
    """Return `Ann, Bo and Cy`."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: int, noun: str) -> str:
    """Return `1 move` or `2,000 moves`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
