"""What `--strategy` names: a built-in strategy, a function or class in a file, or a Battlesnake's URL."""

import inspect
import operator
import os
import random
import re
import reprlib
import sys
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from gridhall_client.bots.errors import BotError, Crash, catching
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import View, state_of
from gridhall_shared.dice import Dice
from gridhall_shared.files import UnreadableFile, decode_utf8
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import Move
from gridhall_shared.strategies import STRATEGIES, Strategy

DEFAULT_FUNCTION = "choose"
OTHER_LANGUAGES = (
    "A bot in another language can enter as a Battlesnake: start it as a web server, and give its URL "
    "in place of the file. It can also join a tournament on a server by itself, as examples/bot.js does."
)
_URL = re.compile(r"(?i)https?://(?:[^/]*@)?([^/?#]*)")


@dataclass(frozen=True)
class Source:
    """Where a bot's moves come from. `text` is as it was typed, and `name` is what others see."""

    kind: Literal["built-in", "file", "url"]
    text: str
    name: str
    path: Path = Path()
    function: str = DEFAULT_FUNCTION


def built_ins(game: str) -> dict[str, Strategy]:
    """Return the server's strategies, and those that only a bot can play."""
    return STRATEGIES[game] | ADAPTERS[game].bot_strategies()


def game_of_strategies(texts: list[str]) -> str | None:
    """Return the game that these strategies are for, if one of them is built in or a Battlesnake."""
    games = [game for game in reversed(ADAPTERS) if built_ins(game).keys() & texts]
    return games[0] if games else "snake" if any(map(_URL.match, texts)) else None


def find_source(text: str | None, game: str | None) -> Source:
    """Read a strategy's name, `FILE.py[:NAME]` or a URL, and run none of it. Raises BotError.

    Without a text it is the game's default. Without a game, that is settled once the bot has a seat.
    """
    text = text or (ADAPTERS[game].default_strategy if game else "")
    if not text or (game and text in built_ins(game)):
        return Source("built-in", text, text or "Bot")
    if url := _URL.match(text):
        if game != "snake":
            raise BotError("A Battlesnake plays only Snake.")
        return Source("url", text, url[1])
    file, _, function = text.rpartition(":")
    if not (file and all(part.isidentifier() for part in function.split("."))) or function.endswith(".py"):
        file, function = text, DEFAULT_FUNCTION
    # Unlike the methods of Path, these two raise nothing for an unknown user or an overlong name.
    path = Path(os.path.expanduser(file))  # noqa: PTH111
    if os.path.isfile(path):  # noqa: PTH113
        name = path.stem if function == DEFAULT_FUNCTION else f"{path.stem}:{function}"
        return Source("file", text, name, path, function)
    if path.suffix == ".py":
        raise BotError(f"There is no file {path}.")
    known = ", ".join(name for each in ([game] if game else ADAPTERS) for name in built_ins(each))
    raise BotError(
        f"“{text}” is no strategy{f' for {GAMES[game].title}' if game else ''}. Give {known}, "
        "or a function of your own as mybot.py:choose."
    )


class LoadedStrategy:
    """A function, a class or object with `choose`, or a built-in strategy's name. Raises BotError.

    Its methods pass on whatever the bot raises. `has_memory` says that it is more than a plain function.
    """

    def __init__(self, target: Any) -> None:
        self.dice = Dice(str(random.getrandbits(64)))
        self.has_memory = not (isinstance(target, str) or inspect.isfunction(target))
        self._built_in = target if isinstance(target, str) else None
        owner: Any = None
        if hasattr(target, "choose"):
            owner = target() if inspect.isclass(target) else target
        # A built-in strategy is looked up at its first move, when the game is known.
        self._choose: Any = owner.choose if owner is not None else target if self._built_in is None else None
        self._start, self._end = getattr(owner, "start", None), getattr(owner, "end", None)
        if self._built_in is None and (inspect.isclass(self._choose) or not callable(self._choose)):
            raise BotError(f"{reprlib.repr(target)} is not a function, and has no method choose.")
        for function in filter(inspect.iscoroutinefunction, (self._choose, self._start, self._end)):
            raise BotError(f"{function.__name__} must be a plain function: write def, not async def.")

    def begin(self, view: View, seed: str | None) -> None:
        """Begin a round. A seed makes the moves repeatable, also those that use the `random` module."""
        if seed is not None:
            self.dice = Dice(seed)
            random.seed(seed)
        if self._start:
            self._start(view)

    def choose(self, view: View) -> Move:
        """Return the bot's move. Raises BadMove if its answer is not a legal one."""
        state = state_of(view)
        if self._built_in is None:
            return ADAPTERS[state.game].checked(self._choose(view), state)
        if self._choose is None:
            self._choose = built_ins(state.game)[self._built_in or ADAPTERS[state.game].default_strategy]
        move: Move = self._choose(state, view.seat, self.dice)
        return move

    def end(self, view: View) -> None:
        """Show the bot the last view of a round."""
        if self._end:
            self._end(view)


def load(source: Source) -> LoadedStrategy:
    """Load a built-in strategy or a file's into this process. Raises Crash or BotError."""
    if source.kind == "url":
        raise BotError("A Battlesnake can play only in gridhall bot and gridhall arena.")
    try:
        with catching(None):
            return LoadedStrategy(
                source.text if source.kind == "built-in" else _find(source, _import(source.path))
            )
    except (BotError, Crash) as error:
        is_unreadable = isinstance(error.__cause__, SyntaxError | UnreadableFile)
        if is_unreadable and source.path.suffix.lower() != ".py":
            raise BotError(f"{source.path} is not a Python file. {OTHER_LANGUAGES}") from None
        raise


def _import(path: Path) -> ModuleType:
    """Import a file as `python FILE` would find its neighbours, under a name that hides no module."""
    path = path.resolve()
    name = f"gridhall_bot_{path.stem}".replace(".", "_")
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    # Last, so that a bot called random.py doesn't stand in for the standard library.
    sys.path.append(str(path.parent))
    # Compiled afresh: cached bytecode misses an edit made within the same second.
    exec(compile(_source_text(path), str(path), "exec", dont_inherit=True), vars(module))
    return module


def _source_text(path: Path) -> str:
    """Read a file as Python does. Raises BotError for one that Python would refuse."""
    data = path.read_bytes()
    try:
        if b"\0" in data:
            raise UnicodeError
        return decode_source(data)
    except (SyntaxError, UnicodeError):
        # Python's own error names neither the line nor what to do.
        try:
            decode_utf8(data, path)
        except UnreadableFile as error:
            raise BotError(str(error)) from error
        raise


def _find(source: Source, module: ModuleType) -> object:
    own = {name: it for name, it in vars(module).items() if getattr(it, "__module__", "") == module.__name__}
    classes = [it for it in own.values() if inspect.isclass(it) and hasattr(it, "choose")]
    with suppress(AttributeError):
        if not isinstance(found := operator.attrgetter(source.function)(module), str):
            return found
    if source.function == DEFAULT_FUNCTION and len(classes) == 1:
        return classes[0]
    hint = f" It has {', '.join(own)}: name one as {source.path}:{next(iter(own))}." if own else ""
    raise BotError(f"{source.path} has no function “{source.function}”.{hint}")
