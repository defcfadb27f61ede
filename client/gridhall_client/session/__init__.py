"""A client's link to a server, and what it knows from it. Internal: the public API is `gridhall_client`."""
