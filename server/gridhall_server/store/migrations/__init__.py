"""Alembic migrations. Each file in `versions` is named `r<revision>_<what>.py`."""
