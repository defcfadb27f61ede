"""Players, codes, matchmaking and records: everything between a connection and a room."""
