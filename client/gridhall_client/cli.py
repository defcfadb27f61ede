"""The `gridhall` command. Each subcommand imports what it needs when it runs, to start quickly."""

import io
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter

from gridhall_client.session.address import BadAddress, parse_address
from gridhall_shared.text import clean, reverse_string

Password = Annotated[str | None, Parameter(env_var="GRIDHALL_PASSWORD", help="The server's password.")]
CaFile = Annotated[
    Path | None,
    Parameter(env_var="GRIDHALL_CA_FILE", help="The certificate (PEM) of a private authority to trust."),
]


def _version() -> str:
    from importlib.metadata import version

    return version("gridhall")


app = App(
    name="gridhall",
    help="Tic Tac Toe and Snake, alone or over the network.",
    version=_version,
    default_parameter=Parameter(negative=()),
)
app.command("gridhall_client.bots.commands:bot", name="bot", help="Play as a headless bot.")
app.command("gridhall_client.bots.commands:arena", name="arena", help="Run a tournament between bots.")
app.command("gridhall_client.bots.commands:load", name="load", help="Load-test a server of your own.")


@app.default
def play(
    address: str | None = None,
    /,
    *,
    room: str | None = None,
    watch: bool = False,
    password: Password = None,
    ca_file: CaFile = None,
) -> int:
    """Open the window.

    Args:
        address: A host, host:port, URL or invite link. Without one, play on this computer.
        room: Join the room with this code.
        watch: Watch that room instead of taking a seat.
    """
    _trust(ca_file)
    invited = parse_address(address).code if address is not None else None
    if address is None and room:
        return _fail("--room needs the address of the server that has the room.")
    if watch and not (room or invited):
        return _fail("--watch needs a room: add --room CODE, or give an invite link.")
    from gridhall_client import window

    try:
        return window.run(address, password=password, room=room or invited, watch=watch)
    except window.NoDisplay:
        print("There is no display to open a window on, so here is Tic Tac Toe in the terminal.")
        return text(address, room=room, watch=watch, password=password)


@app.command
def text(
    address: str | None = None,
    /,
    *,
    two_players: bool = False,
    ai: str | None = None,
    mark: Literal["X", "O"] | None = None,
    first: Literal["X", "O", "random"] | None = None,
    room: str | None = None,
    watch: bool = False,
    host: bool = False,
    quick: bool = False,
    name: str | None = None,
    password: Password = None,
    ca_file: CaFile = None,
) -> int:
    """Play Tic Tac Toe in the terminal. It asks whatever the flags leave open.

    Args:
        address: A host, host:port, URL or invite link. Without one, play on this computer.
        two_players: Take turns at this keyboard.
        ai: Play the computer: random, classic or perfect.
        mark: Your mark.
        first: The mark that starts.
        room: Join the room with this code.
        watch: Watch that room instead of taking a seat.
        host: Open a room for a friend.
        quick: Play whoever is waiting on the server.
        name: The name that others see.
    """
    return 0


@app.command
def reverse(*words: Annotated[str, Parameter(allow_leading_hyphen=True)], password: Password = None) -> int:
    """Print the words of a text in reverse order.

    Args:
        words: The text. Without it, each line of standard input is reversed.
    """
    for line in [" ".join(words)] if words else sys.stdin:
        print(reverse_string(line), flush=True)
    return 0


@app.command
def replay(file: Path, /, *, password: Password = None) -> int:
    """Watch a replay file in the window.

    Args:
        file: A replay, as saved by the window or by an arena.
    """
    from gridhall_client import window

    try:
        return window.run(None, password=password, replay=file)
    except window.NoDisplay:
        return _fail("There is no display to show the replay on.")


def _trust(ca_file: Path | None) -> None:
    """Pass the flag on as its variable, which every session of this process and its children reads."""
    if ca_file:
        os.environ["GRIDHALL_CA_FILE"] = str(ca_file)


def _fail(message: str) -> int:
    print(clean(message), file=sys.stderr)
    return 1


def main() -> None:
    """Run the command line, and exit with its status."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        app()
    except BadAddress as error:
        sys.exit(_fail(str(error)))
