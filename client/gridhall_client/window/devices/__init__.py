"""Speakers, gamepads and the clipboard. The game goes on without any of them."""
