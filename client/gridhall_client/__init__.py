"""Gridhall's clients."""
