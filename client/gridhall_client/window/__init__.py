"""The pygame window. Internal: it is opened with the `gridhall` command."""

import os

# pygame and SDL read these as they load, so they are set before any module here imports them.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
os.environ.setdefault("SDL_IME_SHOW_UI", "1")
