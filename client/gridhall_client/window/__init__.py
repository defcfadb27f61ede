"""The pygame window. Internal: it is opened with the `gridhall` command."""

import os
from pathlib import Path

from gridhall_client.window.errors import NoDisplay as NoDisplay

# pygame and SDL read these as they load, so they are set before any module here imports them.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
os.environ.setdefault("SDL_IME_SHOW_UI", "1")


def run(
    address: str | None,
    *,
    password: str | None,
    room: str | None = None,
    watch: bool = False,
    replay: Path | None = None,
) -> int:
    """Show the window until it is closed, and return the exit status. Raises NoDisplay and BadAddress."""
    from gridhall_client.window.launch import launch

    return launch(address, password, room, watch, replay)
