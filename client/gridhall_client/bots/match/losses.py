"""Saving a bot's lost rounds and failures, and the commands that bring them back."""

import os
import re
import shlex
import subprocess
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

from gridhall_client.bots.api.saved_views import save_view
from gridhall_client.bots.errors import Crash
from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.strategy import Source
from gridhall_client.session.storage.replay_files import SUFFIX, save_replay
from gridhall_shared import events
from gridhall_shared.files import data_folder
from gridhall_shared.strategies import REVIEWS

MOST_FILES = 100
MOST_FRAMES = 2001


class Losses:
    """A folder for each bot's name, with its newest files. A long round is saved without its beginning.

    Rounds are saved as the bot saw them, since asking for replays would use up its address's queries.
    """

    def __init__(self, source: Source, name: str) -> None:
        self._source = source
        self._folder = data_folder() / "losses" / ("bot-" + re.sub(r"\W+", "_", name)[:40])
        self._frames: deque[events.Snapshot] = deque(maxlen=MOST_FRAMES)

    def begin(self) -> None:
        """Forget the frames so far."""
        self._frames.clear()

    def add(self, snapshot: events.Snapshot) -> None:
        """Keep a frame. A countdown, a pause and a reconnection repeat the state."""
        if self._frames and self._frames[-1].state == snapshot.state and not snapshot.outcome:
            return
        self._frames.append(snapshot)

    def save_round(self, room: events.Room, seat: int) -> str:
        """Save the round that has just been lost, and return what to do with it. A built-in bot's is not."""
        if self._source.kind == "built-in" or len(self._frames) < 2:
            return ""
        replay = self._replay(room)
        path = self._folder / f"lost-{re.sub(r'[^A-Za-z0-9-]', '', replay.round.id)[:80]}-{seat}{SUFFIX}"
        try:
            save_replay(replay, path)
        except OSError as error:
            return f"The round can't be saved in {self._folder}: {error.strerror}."
        self._remove_old_files()
        if self._source.kind == "url":
            return f"To watch it:\n  {_quoted('replay', str(path))}"
        moment = ["--seat", str(seat), *_losing_tick(replay, seat)]
        return f"To ask the bot about its fatal move:\n  {self._command(path, *moment)}"

    def save_crash(self, crash: Crash) -> str:
        """Save the state, and return the board, the traceback and the command that brings them back."""
        if crash.view is None:
            return str(crash)
        text = f"{crash.view}\n\n{crash}\n\n"
        try:
            path = save_view(crash.view, self._folder)
        except OSError as error:
            return f"{text}The state can't be saved in {self._folder}: {error.strerror}."
        self._remove_old_files()
        return f"{text}The state is saved. To try it again:\n  {self._command(path)}"

    def _command(self, path: Path, *more: str) -> str:
        return _quoted("bot", "--strategy", self._source.text, "--replay", str(path), *more)

    def _replay(self, room: events.Room) -> events.Replay:
        last = self._frames[-1]
        assert last.outcome
        ranks, figures = last.state.ranks(), ADAPTERS[room.game].score_and_length
        players = [
            events.Entrant(
                it.seat,
                it.player,
                it.name,
                it.tag,
                it.bot,
                it.colour,
                ranks[it.seat],
                *figures(last.state, it.seat),
            )
            for it in room.played or room.players
            if it.seat < len(ranks)
        ]
        frames = [
            events.Snapshot(
                last.round, number, "over" if each.outcome else "playing", each.state, each.outcome
            )
            for number, each in enumerate(self._frames)
        ]
        round_id, ended = last.replay or f"{room.code}-{last.round}", int(time.time() * 1000)
        played = events.Round(round_id, room.game, ended, room.rated, last.outcome, len(frames), players)
        played.open_seats = room.open_seats
        return events.Replay(played, room.options, 0, frames)

    def _remove_old_files(self) -> None:
        # Another copy of the bot may be removing them too.
        with suppress(OSError):
            files = [*self._folder.glob(f"lost-*{SUFFIX}"), *self._folder.glob("crash-*.json")]
            for file in sorted(files, key=lambda file: file.stat().st_mtime_ns)[:-MOST_FILES]:
                file.unlink()


def _losing_tick(replay: events.Replay, seat: int) -> list[str]:
    """In a game with a review, the fatal move is the one that gave the round away, and not the last."""
    review = REVIEWS.get(replay.round.game)
    states = [frame.state for frame in replay.snapshots]
    for tick, move in enumerate(review(states) if review else []):
        if move.seat == seat and move.after == "loss":
            return ["--tick", str(tick)]
    return []


def _quoted(*words: str) -> str:
    command = ["gridhall", *words]
    return subprocess.list2cmdline(command) if os.name == "nt" else shlex.join(command)
