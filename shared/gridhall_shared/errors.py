"""Refusals: the typed answer to anything that the server will not do."""

from typing import Literal

ErrorCode = Literal[
    "bad_message",
    "bad_options",
    "hello_first",
    "unsupported_protocol",
    "bad_token",
    "bad_secret",
    "bad_password",
    "banned",
    "no_such_room",
    "no_such_round",
    "no_such_player",
    "room_full",
    "already_in_room",
    "not_seated",
    "not_allowed",
    "not_playing",
    "not_your_turn",
    "out_of_range",
    "cell_taken",
    "rate_limited",
    "server_full",
    "unavailable",
    "replaced",
]


class Refusal(Exception):
    """A request was refused, and nothing changed. `message` and `instead` are those of the `error` event."""

    def __init__(self, code: ErrorCode, message: str, instead: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.instead = instead
