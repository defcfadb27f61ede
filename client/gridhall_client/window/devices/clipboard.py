"""The system's clipboard, which pygame and pygame-ce reach in different ways."""

import sys
from typing import Any

import pygame

_KIND = "text/plain;charset=utf-8"
# pygame hands that kind to Windows as its own Unicode text, which is UTF-16 and ends in a NUL.
_ENCODING, _END = ("utf-16-le", "\0") if sys.platform == "win32" else ("utf-8", "")
_scrap: Any = pygame.scrap


def copy(text: str) -> bool:
    """Put `text` on the clipboard, and say whether that worked."""
    try:
        if hasattr(_scrap, "put_text"):
            _scrap.put_text(text)
        else:
            _scrap.init()
            _scrap.put(_KIND, (text + _END).encode(_ENCODING, "replace"))
    except (pygame.error, NotImplementedError, ValueError):
        return False
    return True


def paste() -> str:
    """Return the text on the clipboard, if there is any."""
    try:
        if hasattr(_scrap, "get_text"):
            return str(_scrap.get_text())
        _scrap.init()
        return bytes(_scrap.get(_KIND) or b"").decode(_ENCODING, "replace").partition("\0")[0]
    except (pygame.error, NotImplementedError, ValueError):
        return ""
