"""The one place where a server's messages are checked and their text made safe to show."""

from typing import Any

import msgspec

from gridhall_shared import events
from gridhall_shared.codec import decode_event
from gridhall_shared.game_types import GameName
from gridhall_shared.games import GAMES
from gridhall_shared.games.snake import MAX_TICKS, SnakeState
from gridhall_shared.text import CHAT_LENGTH, NAME_LENGTH, clean, clean_name

# The longest round has a frame for each tick, and one for each time that somebody comes or goes.
MAX_FRAMES = 2 * MAX_TICKS
_LENGTHS = {"token": 1000, "url": 500, "host": NAME_LENGTH, "tag": NAME_LENGTH, "code": 40, "label": 40}


def read_event(data: bytes | str) -> events.Event | None:
    """Decode a server's message and clean its text. One that makes no sense gives None."""
    event = decode_event(data)
    if event is None:
        return None
    if not is_coherent(event):
        # Somebody is waiting for a replay, and has to be told.
        is_replay = isinstance(event, events.Replay)
        return events.Error("no_such_round", "The server's replay is damaged.") if is_replay else None
    clean_text(event)
    return event


def is_coherent(event: events.Event) -> bool:
    """Whether the parts of a well-typed message agree, so that no seat or option is out of range."""
    match event:
        case events.Snapshot(outcome=outcome):
            if outcome is None:
                return event.phase not in ("over", "waiting")
            return event.phase == "over" and (outcome.winner or 0) < event.state.seats
        case events.Room():
            seats = [player.seat for player in event.players] + [event.seat or 0]
            fits = max(seats) < max(GAMES[event.game].seats[-1], GAMES[event.game].most_seats)
            return fits and _options_fit(event.game, event.options)
        case events.Tournament():
            return _options_fit(event.game, event.options)
        case events.Wall():
            return all(is_coherent(board.snapshot) for board in event.boards)
        case events.Replay(round=played):
            end = event.start + len(event.snapshots)
            is_page = event.start < end <= played.frames or event.start == end >= played.frames
            return (
                is_page
                and played.frames <= MAX_FRAMES
                and _options_fit(played.game, event.options)
                and all(is_coherent(frame) and frame.state.game == played.game for frame in event.snapshots)
            )
    return True


def _options_fit(game: GameName, options: dict[str, Any]) -> bool:
    schema = GAMES[game].options
    try:
        msgspec.convert({name: options[name] for name in schema.__struct_fields__ if name in options}, schema)
    except msgspec.ValidationError:
        return False
    return True


def clean_text(value: Any, field: str = "") -> Any:
    """Clean every string in `value`, structs in place, so that a new field can't be forgotten."""
    match value:
        case str():
            return clean_name(value) if field == "name" else clean(value, _LENGTHS.get(field, CHAT_LENGTH))
        case events.Export():
            # The table goes to a file as it is, and is never shown.
            value.code = clean(value.code, _LENGTHS["code"])
        case SnakeState():
            # This runs for every tick, and the schema leaves no other free text in it.
            for snake in value.snakes:
                snake.cause = snake.cause and clean(snake.cause)
        case msgspec.Struct():
            has_title = isinstance(value, events.Tournament | events.TournamentListing)
            for name in value.__struct_fields__:
                if (part := getattr(value, name)) is not None and not isinstance(part, int):
                    # A tournament's name may be longer than a player's.
                    kind = "title" if has_title and name == "name" else name
                    msgspec.structs.force_setattr(value, name, clean_text(part, kind))
        case list():
            return [clean_text(item, field) for item in value]
        case dict():
            return {clean(k): clean_text(v) for k, v in value.items() if not isinstance(v, list | dict)}
    return value
