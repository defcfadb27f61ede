"""The `gridhall-server` command."""

import io
import logging
import os
import re
import sys
from typing import Annotated

from cyclopts import App, Group, Parameter
from cyclopts.config import Env

from gridhall_server.cli.options import PREFIX, Storage, checked, read_settings_file
from gridhall_server.failure import Failure
from gridhall_server.release import RELEASE
from gridhall_server.settings import Limits, Settings
from gridhall_shared.text import clean

app = App(
    name="gridhall-server",
    version=RELEASE,
    config=[Env(PREFIX, command=False, show=False), read_settings_file],
    default_parameter=Parameter(negative=()),
    group_commands=Group("Operator commands, which work through the database", sort_key=1),
)
OPERATOR_COMMANDS = {
    "rooms": "List the live rooms and tournaments.",
    "close": "Close a room, or end a tournament.",
    "players": "List who is connected, or find players.",
    "rename": "Give a player a name that they can't change.",
    "ban": "Ban a player.",
    "unban": "Lift a ban.",
    "admission": "Admit new identities, or stop.",
    "owner": "Print a link that makes an owner, or revoke one.",
    "link": "Print a link to a player who has lost their device.",
    "organiser": "Give a tournament to a player.",
    "forget": "Delete a player's data.",
    "export": "Write a tournament, or some days, as CSV.",
    "backup": "Back up a running server.",
    "restore": "Replace a stopped lobby with a backup.",
    "copy": "Copy the lobby into PostgreSQL.",
}
# By name, so that serving doesn't wait for their imports.
for _name, _help in OPERATOR_COMMANDS.items():
    _module = "export" if _name == "export" else "operator"
    app.command(f"gridhall_server.cli.{_module}:{_name}", name=_name, help=_help)


@app.default
def serve(
    *,
    storage: Storage | None = None,
    settings: Annotated[Settings | None, Parameter(name="*")] = None,
    limits: Annotated[Limits | None, Parameter(name="*", group=Group("Limits", sort_key=2))] = None,
) -> None:
    """Serve Tic Tac Toe and Snake. Every flag is also a variable: --tick-rate is GRIDHALL_TICK_RATE."""
    from gridhall_server.net import server

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("gridhall_server").setLevel(logging.INFO)
    server.run(*checked(settings or Settings(), limits or Limits()), (storage or Storage()).open())


def _command_first(words: list[str]) -> list[str]:
    """Let `--database X rooms` mean `rooms --database X`."""
    flags = 0
    while flags < len(words) and words[flags].partition("=")[0] in ("--database", "--config"):
        flags += 1 if "=" in words[flags] else 2
    is_command = flags < len(words) and words[flags] in OPERATOR_COMMANDS
    return words[flags:] + words[:flags] if is_command else words


def main() -> None:
    """Run the command line, and exit with its status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # Compose files pass a variable on as empty when it is not set, and .env files may end lines in CR.
    for name, value in list(os.environ.items()):
        if name.startswith(PREFIX):
            value = value.strip()
            # Compose reads .env raw, which leaves the quotes around a value.
            if os.getenv(f"{PREFIX}IN_CONTAINER") and (quoted := re.fullmatch(r"""(["'])(.*)\1""", value)):
                value = quoted[2]
            os.environ[name] = value
            if not value:
                del os.environ[name]
    try:
        app(_command_first(sys.argv[1:]))
    except Failure as failure:
        sys.exit(clean(str(failure), 1000))
