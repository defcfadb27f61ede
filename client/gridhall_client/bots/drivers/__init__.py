"""The ways to call a bot: in a process of its own, or over HTTP."""
