"""Any text at all, as pixels.

`Font.render` raises on some characters and draws boxes for many more, so text is first made drawable,
then split into runs, each set in the first font that has its characters.
"""

import bisect
import re
import threading
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path

import font_source_sans_pro
import pygame
import pygame.freetype
from pygame import Surface
from pygame.font import Font

from gridhall_client.window.drawing.theme import Rgb, Weight

# Families that come with Windows, macOS or a Linux desktop, the broadest first.
FALLBACKS = (
    *("segoeui", "dejavusans", "notosans", "arialunicodems", "arialunicode"),
    *("notosanscjksc", "notosanscjkjp", "microsoftyahei", "yugothic", "malgungothic", "pingfangsc"),
    *("hiraginosansgb", "applesdgothicneo", "wenquanyimicrohei", "droidsansfallback"),
    *("nirmalaui", "leelawadeeui", "notosansarabic", "notosanshebrew", "notosansdevanagari", "notosansthai"),
    *("segoeuiemoji", "segoeuisymbol", "applesymbols", "notoemoji", "symbola", "notosanssymbols2", "unifont"),
)
UNKNOWN = "?"
LONGEST = 600
MOST_ACCENTS = 2

_ARABIC = "\u0600-\u065f\u066a-\u06ef\u06fa-\u06ff"
_RIGHT_TO_LEFT = re.compile(f"[\u0590-\u05ff{_ARABIC}]+(?: +[\u0590-\u05ff{_ARABIC}]+)*")
_LOOKUP = threading.Lock()
_AFTER_NAME = re.compile("( #[0-9A-Z]{1,4})?( wins|’s turn: [XO])?$")
_VARIATIONS = re.compile("[\u034f\ufe00-\ufe0f\U000e0100-\U000e01ef]")


@lru_cache(maxsize=2048)
def drawable(text: str) -> str:
    """Return `text` without invisible characters, and with at most MOST_ACCENTS on a letter."""
    kept, accents = [], 0
    for character in unicodedata.normalize("NFC", _VARIATIONS.sub("", text[:LONGEST])):
        category = unicodedata.category(character)
        accents = accents + 1 if category[0] == "M" else 0 if category[0] != "C" else accents
        if character.isspace():
            kept.append(" ")
        elif category[0] != "C" and accents <= MOST_ACCENTS:
            kept.append(character)
    return "".join(kept)


@lru_cache(maxsize=4096)
def width(text: str, size: int, weight: Weight) -> int:
    """Return the width of `text` in pixels."""
    return sum(font.size(run)[0] for font, run in _runs(text, size, weight))


@lru_cache(maxsize=512)
def render(text: str, size: int, weight: Weight, colour: Rgb) -> Surface:
    """Return one line. Its height depends on the size alone, so that no text reaches another line."""
    own = _font(_own_file(weight), size)
    line = Surface((width(text, size, weight), own.get_height()), pygame.SRCALPHA)
    x = 0
    for font, run in _runs(text, size, weight):
        if advance := font.size(run)[0]:
            line.blit(font.render(run, True, colour), (x, own.get_ascent() - font.get_ascent()))
            x += advance
    return line


@lru_cache(maxsize=1024)
def shorten(text: str, size: int, weight: Weight, room: int) -> str:
    """Return `text`, cut to an ellipsis if it is wider than `room` pixels. What follows a name is kept."""
    if width(text, size, weight) <= room:
        return text
    end = "…" + (kept[0] if (kept := _AFTER_NAME.search(text)) else "")
    return text[: _fitting(text, size, weight, room - width(end, size, weight))].rstrip() + end


@lru_cache(maxsize=512)
def wrap(text: str, size: int, weight: Weight, room: int) -> tuple[str, ...]:
    """Break `text` into lines of at most `room` pixels, between words where there are any."""
    lines, rest = [], drawable(text).strip()
    while rest:
        end = max(1, _fitting(rest, size, weight, room))
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return tuple(lines)


def _fitting(text: str, size: int, weight: Weight, room: int) -> int:
    """Return how many characters fit in `room` pixels."""
    lengths = range(1, min(len(text), LONGEST) + 1)
    return bisect.bisect_right(lengths, room, key=lambda length: width(text[:length], size, weight))


def _runs(text: str, size: int, weight: Weight) -> list[tuple[Font, str]]:
    own = _own_file(weight)
    # pygame sets everything from the left, so Hebrew and Arabic are handed over in the order seen.
    seen = _RIGHT_TO_LEFT.sub(lambda match: match[0][::-1], drawable(text))
    runs = []
    for file, characters in groupby(seen, key=lambda character: _file_with(character, own)):
        run = "".join(characters)
        if file is None:
            runs.append((_font(own, size), UNKNOWN * len(run)))
        else:
            runs.append((_font(file, size, arabic=bool(re.search(f"[{_ARABIC}]", run))), run))
    return runs


@cache
def _own_file(weight: Weight) -> str:
    return str(Path(font_source_sans_pro.font_directory, f"SourceSansPro-{weight}.ttf"))


@lru_cache(maxsize=8192)
def _file_with(character: str, own: str) -> str | None:
    if character.isascii() or _has(own, character):
        return own
    return next((file for file in system_fonts() if _has(file, character)), None)


def system_fonts() -> list[str]:
    """Return the files of FALLBACKS. The first call is slow, and may be made early on another thread."""
    with _LOOKUP:
        return _look_up_fonts()


@cache
def _look_up_fonts() -> list[str]:
    return [file for family in FALLBACKS if (file := pygame.font.match_font(family))]


def _has(file: str, character: str) -> bool:
    face = _face(file)
    return face is not None and any(face.get_metrics(character))


@cache
def _face(file: str) -> pygame.freetype.Font | None:
    pygame.freetype.init()
    try:
        face = pygame.freetype.Font(file, 16)
    except (OSError, pygame.error):
        return None
    return face if face.scalable else None


@lru_cache(maxsize=96)
def _font(file: str, size: int, arabic: bool = False) -> Font:
    pygame.font.init()
    font = Font(file, size)
    if arabic:
        font.set_script("Arab")
    return font
