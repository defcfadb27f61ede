"""Keyboards, speakers, gamepads and the clipboard."""
