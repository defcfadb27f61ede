"""The authoritative server. Internal: its public face is `gridhall-server` and the protocol."""
