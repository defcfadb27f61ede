"""Work on files, which is done off the drawing thread. Each task returns the intents that follow it."""

import itertools
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs

from gridhall_client.session.storage.files import write_private
from gridhall_client.session.storage.replay_files import SUFFIX, ReplayError, open_replay, save_replay
from gridhall_client.session.storage.settings import Settings, save_settings, settings_path
from gridhall_client.window.intents import Intent, Notify
from gridhall_client.window.records.replay import Replay
from gridhall_client.window.ui.scene import Go
from gridhall_shared import events
from gridhall_shared.files import data_folder


def store(settings: Settings) -> list[Intent]:
    """Save the settings."""
    return [] if save_settings(settings) else [Notify(f"{settings_path()} can't be written.", bad=True)]


def open_file(path: Path) -> list[Intent]:
    """Show a replay file."""
    try:
        return [Go(Replay(open_replay(path)))]
    except ReplayError as error:
        return [Notify(str(error), bad=True)]


def save_file(replay: events.Replay) -> list[Intent]:
    """Save a replay."""
    return _save(
        _download_path(f"{replay.round.game}-{replay.round.id}", SUFFIX), partial(save_replay, replay)
    )


def save_csv(name: str, text: str) -> list[Intent]:
    """Save a table under a name that is not taken, since an earlier file may have been edited."""
    paths = (_download_path(f"{name}-{n}" if n > 1 else name, ".csv") for n in itertools.count(1))
    # Excel reads UTF-8 only after a byte order mark.
    data = text.removeprefix("\ufeff").encode("utf-8-sig", "replace")
    return _save(next(path for path in paths if not path.exists()), lambda path: write_private(path, data))


def _download_path(name: str, suffix: str) -> Path:
    """Return a path among the player's downloads, if they have such a folder."""
    downloads = platformdirs.user_downloads_path()
    folder = downloads if downloads.is_dir() else data_folder() / "replays"
    # The name comes from the server, so it must not be able to name another folder.
    return folder / (re.sub(r"[^A-Za-z0-9-]", "", name)[-80:] + suffix)


def _save(path: Path, write: Callable[[Path], object]) -> list[Intent]:
    try:
        write(path)
    except OSError as error:
        return [Notify(f"{path} can't be written: {error.strerror}.", bad=True)]
    return [Notify(f"Saved as {path}")]
