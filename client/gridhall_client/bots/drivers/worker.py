"""A bot's own process: a line of JSON in for each call, and one out for each answer."""

import os
import signal
import sys
import threading
import time
import traceback
from queue import SimpleQueue
from typing import BinaryIO, Literal

import msgspec

from gridhall_client.bots.errors import BotError, Crash, catching, format_bots_frames
from gridhall_client.bots.games import ViewData
from gridhall_client.bots.strategy import LoadedStrategy, find_source, load
from gridhall_shared.codec import encode
from gridhall_shared.games.base import Move

MAX_CRASH_CHARACTERS = 5000
# After its command has ended, a bot has this long to finish its call, and then to save and exit.
FINISH_SECONDS = 1.0
EXIT_SECONDS = 20.0
# In place of a call, this line asks a busy bot for its `stack`.
WHERE = b"where\n"


class Call(msgspec.Struct, omit_defaults=True):
    """A method to call with a view. `begin` brings the round's seed."""

    method: Literal["begin", "choose", "end"]
    view: ViewData
    seed: str | None = None


class Answer(msgspec.Struct, omit_defaults=True):
    """A move, or why the call failed. The first answer is sent when the bot has loaded."""

    move: Move | None = None
    crash: str | None = None
    has_memory: bool = False
    stack: str = ""


def main(text: str, game: str) -> None:
    """Answer calls until there are no more, and then exit in the ordinary way, so that atexit runs."""
    # The pipes get other descriptors, so that a bot's print() goes to its log and input() finds nothing.
    pipe, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    calls: SimpleQueue[bytes | None] = SimpleQueue()
    finished = threading.Event()
    threading.Thread(target=_read, args=(pipe, answers, calls, finished), daemon=True).start()
    try:
        strategy = load(find_source(text, game or None))
    except (BotError, Crash) as crash:
        answers.write(_failure(crash))
        return
    answers.write(encode(Answer(has_memory=strategy.has_memory)) + b"\n")
    for call in map(msgspec.json.Decoder(Call).decode, iter(calls.get, None)):
        answers.write(_answer(strategy, call))
    finished.set()


def _answer(strategy: LoadedStrategy, call: Call) -> bytes:
    view, move = call.view.view(), None
    try:
        with catching(view):
            if call.method == "choose":
                move = strategy.choose(view)
            elif call.method == "begin":
                strategy.begin(view, call.seed)
            else:
                strategy.end(view)
    except Crash as crash:
        return _failure(crash)
    return encode(Answer(move)) + b"\n"


def _failure(error: Exception) -> bytes:
    return encode(Answer(crash=_shortened(str(error)))) + b"\n"


def _shortened(text: str) -> str:
    return text[-MAX_CRASH_CHARACTERS:].encode(errors="replace").decode()


def _read(
    pipe: BinaryIO, answers: BinaryIO, calls: SimpleQueue[bytes | None], finished: threading.Event
) -> None:
    """Pass the calls on. The pipe closes however the command ends, so a hung bot can't outlive it."""
    for line in pipe:
        if line == WHERE:
            frames = traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0])
            answers.write(encode(Answer(stack=_shortened(format_bots_frames(frames)))) + b"\n")
        else:
            calls.put(line)
    calls.put(None)
    if finished.wait(FINISH_SECONDS):
        time.sleep(EXIT_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    main(*sys.argv[1:])
