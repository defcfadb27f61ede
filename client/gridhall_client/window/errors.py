"""Errors that can be caught without importing pygame."""


class NoDisplay(Exception):
    """There is no screen to open a window on."""
