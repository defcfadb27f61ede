"""Sockets, HTTP and discovery."""
