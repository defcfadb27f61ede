"""What the server and its clients agree on. Internal: the public API is `gridhall_client`."""
