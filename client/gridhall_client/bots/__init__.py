"""Headless players. Internal: the public API is `gridhall_client`."""
