"""The error that a command ends with."""


class Failure(Exception):
    """A command can't go on. Its text is one sentence that says why, and is all that is shown."""
