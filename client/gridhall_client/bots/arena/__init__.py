"""Tournaments: `gridhall arena`."""
