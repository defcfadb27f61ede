"""Strategies for Snake."""
