"""What can go wrong with a bot."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path

from gridhall_client.bots.games.base import BadMove, View


class BotError(Exception):
    """A command can't go on. The message is for a person."""


class Crash(Exception):
    """A bot gave no move. The message is its traceback, or a sentence that says what it did instead."""

    def __init__(self, message: str, view: View | None = None) -> None:
        super().__init__(message)
        self.view = view


@contextlib.contextmanager
def catching(view: View | None) -> Iterator[None]:
    """Turn whatever a bot's code raises into a Crash, without Gridhall's own frames.

    That includes sys.exit().
    """
    try:
        yield
    except BotError:
        raise
    except BadMove as error:
        raise Crash(str(error), view) from error
    except BaseException as error:
        trace = error.__traceback__
        while trace and _is_ours(trace.tb_frame.f_code.co_filename):
            trace = trace.tb_next
        raise Crash("".join(traceback.format_exception(type(error), error, trace)).rstrip(), view) from error


def format_bots_frames(stack: traceback.StackSummary) -> str:
    """Return a stack as a traceback shows it, without Gridhall's own frames."""
    return "".join(traceback.format_list([each for each in stack if not _is_ours(each.filename)])).rstrip()


def _is_ours(filename: str) -> bool:
    return (
        filename.startswith("<frozen")
        or filename == contextlib.__file__
        or Path(filename).is_relative_to(Path(__file__).parent)
    )
