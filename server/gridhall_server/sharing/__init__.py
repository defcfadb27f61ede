"""Inviting over the internet: a Cloudflare quick tunnel, or a public address that the host has."""
