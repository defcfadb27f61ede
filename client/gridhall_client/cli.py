"""The `gridhall` command. Each subcommand imports what it needs when it runs, to start quickly."""

import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import App, Parameter, Token

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_shared.files import UnreadableFile
from gridhall_shared.games import GAMES
from gridhall_shared.text import clean, clean_code, reverse_string

Password = Annotated[str | None, Parameter(env_var="GRIDHALL_PASSWORD", help="The server's password.")]
CaFile = Annotated[
    Path | None,
    Parameter(env_var="GRIDHALL_CA_FILE", help="The certificate (PEM) of a private authority to trust."),
]


class _Misuse(Exception):
    """Flags that don't go together."""


def _any_case(*choices: str) -> Parameter:
    """Read one of `choices`, however it is capitalised."""

    def convert(_: object, tokens: Sequence[Token]) -> str:
        typed = tokens[0].value.strip().lower()
        for choice in choices:
            if choice.lower() == typed:
                return choice
        raise ValueError(f"Choose from {', '.join(choices)}.")

    return Parameter(converter=convert)


Game = Annotated[str | None, _any_case(*GAMES)]
Level = Annotated[str | None, _any_case(*(name for game in GAMES.values() for name in game.strategies))]
Mark = Annotated[Literal["X", "O"] | None, _any_case("X", "O")]
First = Annotated[Literal["X", "O", "random"] | None, _any_case("X", "O", "random")]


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
        room: Join the room or tournament with this code.
        watch: Watch that room instead of taking a seat.
    """
    trust(ca_file)
    code = _room_code(parse_address(address) if address is not None else None, room, watch=watch)
    from gridhall_client.window.devices.display import NoDisplay
    from gridhall_client.window.launch import launch

    try:
        return launch(address, password, code, watch)
    except NoDisplay:
        print("There is no display to open a window on, so here is Gridhall in the terminal.")
        return text(address, room=room, watch=watch, password=password)


@app.command
def text(
    address: str | None = None,
    /,
    *,
    game: Game = None,
    two_players: bool = False,
    alone: bool = False,
    ai: Level = None,
    mark: Mark = None,
    first: First = None,
    room: str | None = None,
    watch: bool = False,
    host: bool = False,
    public: bool = False,
    quick: bool = False,
    list: bool = False,
    leaderboard: bool = False,
    name: str | None = None,
    password: Password = None,
    ca_file: CaFile = None,
) -> int:
    """Play in the terminal. It asks for whatever the flags don't say.

    Args:
        address: A host, host:port, URL or invite link. Without one, play on this computer.
        game: tictactoe or snake.
        two_players: Take turns at this keyboard.
        alone: Play Snake alone.
        ai: Play the computer: random, classic or perfect at Tic Tac Toe; easy, normal or hard at Snake.
        mark: Your mark.
        first: The mark that starts.
        room: Join the room or tournament with this code.
        watch: Watch that room instead of taking a seat.
        host: Open a room for a friend.
        public: Open a room that anybody on the server may join.
        quick: Play whoever is waiting on the server.
        list: Print the server's public rooms.
        leaderboard: Print the game's leaderboards.
        name: The name that others see.
    """
    from gridhall_client.session.storage.settings import load_settings
    from gridhall_client.text.app import run
    from gridhall_client.text.plan import Mode, Plan

    trust(ca_file)
    server = parse_address(address) if address is not None else None
    code = _room_code(server, room, watch=watch)
    modes: dict[Mode, object] = {"two": two_players, "computer": ai, "host": host or public, "quick": quick}
    modes |= {"alone": alone, "rooms": list, "leaderboard": leaderboard}
    modes["watch" if watch else "join"] = code
    chosen = [mode for mode, given in modes.items() if given]
    if len(chosen) > 1:
        raise _Misuse(
            "Choose one of --two-players, --alone, --ai, --host, --quick, --list, --leaderboard, or a room."
        )
    if (quick or list) and server is None:
        raise _Misuse(f"--{'quick' if quick else 'list'} needs the address of a server.")
    if game and ai and ai not in GAMES[game].strategies:
        raise _Misuse(f"The computer plays {GAMES[game].title} as {', '.join(GAMES[game].strategies)}.")
    if game and ((alone and 1 not in GAMES[game].seats) or (two_players and game != "tictactoe")):
        raise _Misuse(f"--{'alone' if alone else 'two-players'} is not for {GAMES[game].title}.")
    settings = load_settings()
    for problem in settings.problems:
        _fail(problem)
    mode = chosen[0] if chosen else None
    return run(
        Plan(server, mode, ai, mark, first, code, name or settings.name, password, game, public, settings)
    )


@app.command
def reverse(*words: Annotated[str, Parameter(allow_leading_hyphen=True)]) -> int:
    """Print the words of a text in reverse order.

    Args:
        words: The text. Without it, each line of standard input is reversed.
    """
    from gridhall_client.session.storage.files import input_lines

    for line in [" ".join(words)] if words else input_lines():
        print(reverse_string(line), flush=True)
    return 0


@app.command
def replay(file: str, /, *, password: Password = None, ca_file: CaFile = None) -> int:
    """Watch a replay in the window.

    Args:
        file: A replay's file, or its link.
    """
    from gridhall_client.session.replay_links import find_replay
    from gridhall_client.session.storage.replay_files import ReplayError
    from gridhall_client.window.devices.display import NoDisplay
    from gridhall_client.window.launch import launch

    trust(ca_file)
    try:
        return launch(None, None, replay=find_replay(file, password))
    except ReplayError as error:
        return _fail(str(error))
    except NoDisplay:
        return _fail("There is no display to show the replay on.")


def _room_code(server: Address | None, room: str | None, *, watch: bool) -> str | None:
    if server is None and room is not None:
        raise _Misuse("--room needs the address of the server that has the room.")
    code = clean_code(room or "") or (server.code if server else None)
    if code is None and (watch or room is not None):
        raise _Misuse("Which room? Add --room CODE, or give an invite link.")
    return code


def trust(ca_file: Path | None) -> None:
    """Pass the flag on as its variable, which every session of this process and its children reads."""
    if ca_file:
        os.environ["GRIDHALL_CA_FILE"] = str(ca_file)


def _fail(message: str) -> int:
    print(clean(message, 1000), file=sys.stderr)
    return 1


def main() -> None:
    """Run the command line, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or a file can hold any text, whatever the locale says.
            keep = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keep else "utf-8", errors="replace")
    try:
        app(sys.argv[1:])
    except (BadAddress, UnreadableFile, _Misuse) as error:
        sys.exit(_fail(str(error)))
    except BrokenPipeError:
        # Whoever read our output has gone. Python would try to flush it once more on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
