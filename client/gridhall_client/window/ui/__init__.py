"""Widgets, and the scene that they are laid out in."""
