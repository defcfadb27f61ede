"""Storage, on SQLite or PostgreSQL. The functions that take a connection run in the store's threads."""
