"""Getting back to the moment at which a bot failed or lost: `gridhall bot --replay`."""

import os
from pathlib import Path

from gridhall_client.bots.api.replay import Replay, load_replay
from gridhall_client.bots.api.saved_views import is_saved_view, load_view
from gridhall_client.bots.errors import BotError, catching
from gridhall_client.bots.games.base import View, state_of
from gridhall_client.bots.strategy import Source, find_source, load


def ask_about(
    path: str, strategy: str | None, tick: int | None, seat: int | None, password: str | None = None
) -> None:
    """Show a saved state or a moment of a replay, and ask the bot about it. Raises BotError or Crash."""
    try:
        is_view = os.path.isfile(path) and is_saved_view(Path(path))  # noqa: PTH113
        found = load_view(path) if is_view else load_replay(path, password=password)
        source = find_source(strategy, found.game if isinstance(found, Replay) else state_of(found).game)
        if isinstance(found, Replay):
            first, view, played = _moment(found, source, tick, seat)
        elif tick is not None or seat is not None:
            raise BotError(f"{path} holds one state. --tick and --seat are for a replay of a whole round.")
        else:
            first, view, played = found, found, None
    except OSError as error:
        raise BotError(f"{path} can't be opened: {error.strerror}.") from None
    except ValueError as error:
        raise BotError(str(error)) from None
    bot = load(source)
    print(f"{view}\n", flush=True)
    if played is not None:
        print(f"In the round, {view.names[view.seat]} in seat {view.seat} played {played!r}.", flush=True)
    with catching(view):
        bot.begin(first, None)
        if view.outcome:
            bot.end(view)
        else:
            print(f"The bot plays {bot.choose(view)!r}.")


def _moment(replay: Replay, source: Source, tick: int | None, seat: int | None) -> tuple[View, View, object]:
    """Return the seat's first view, the one that is asked for, and the move that was made in it."""
    seats = [seat] if seat is not None else _likeliest_seats(replay, source)
    ticks = []
    for each in seats:
        found = None
        for view, move in replay.moves(each):
            ticks.append(view.tick)
            if tick in (None, view.tick):
                found = view, move
        if found:
            return replay.views(each)[0], *found
    if not ticks:
        raise BotError("No move was made there.")
    who = "Nobody" if seat is None else f"Seat {seat} has not"
    raise BotError(f"{who} moved at tick {tick}. The moves are from tick {min(ticks)} to {max(ticks)}.")


def _likeliest_seats(replay: Replay, source: Source) -> list[int]:
    """Return the seats: first one with the bot's name, then the losers."""
    folder_and_name = f"{source.path.parent.name}/{source.name}"
    return sorted(
        range(len(replay.names)),
        key=lambda seat: (
            replay.names[seat] not in (source.name, folder_and_name),
            seat == replay.outcome.winner,
        ),
    )
