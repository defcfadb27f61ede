"""Playing a finished round again from its journal."""

from typing import Any

import msgspec

from gridhall_server.rooms.journal import Journal, JournalEntry, Keyframe, SeatChange
from gridhall_shared.codec import encode
from gridhall_shared.events import Snapshot
from gridhall_shared.games import GAMES
from gridhall_shared.rules import rules_for


class Playback:
    """Steps through a round from a keyframe. A frame is the start, a tick, a change of seats or a turn.

    Give it the journal's parts from the keyframe's on, for as long as `needs_entries`.
    """

    def __init__(self, game: str, journal: Journal, keyframe: Keyframe) -> None:
        rules = rules_for(game, journal.version)
        self.journal = journal
        self.frame = keyframe.frame
        self._start = keyframe
        self._real_time = GAMES[game].real_time
        self._game: Any = (
            msgspec.json.decode(keyframe.game, type=rules)
            if keyframe.game
            else rules.begin(journal.options, journal.seed, journal.number)
        )
        if journal.starters and not keyframe.game:
            journal.starters.apply_to(self._game)
        self._entries: list[JournalEntry] = []
        self._part_lengths: list[int] = []
        self._next_entry = keyframe.entry

    def needs_entries(self, last_frame: int) -> bool:
        """Say whether the entries so far may end before `last_frame`."""
        return not self._entries or self._entries[-1].tick <= self._game.ticks + last_frame - self.frame

    def add_part(self, entries: list[JournalEntry]) -> None:
        """Take the journal's next part."""
        self._entries += entries
        self._part_lengths.append(len(entries))

    def snapshot(self) -> Snapshot:
        """Return the current frame, whose number is its `seq`."""
        game = self._game
        phase: Any = "over" if game.outcome else "playing"
        return Snapshot(self.journal.number, self.frame, phase, game.view(), game.outcome)

    def keyframe(self) -> Keyframe:
        """Return the current frame as a keyframe."""
        part, entry = self._start.part, self._next_entry
        for length in self._part_lengths[:-1]:
            if entry < length:
                break
            part, entry = part + 1, entry - length
        return Keyframe(self._start.round, self.frame, part, entry, encode(self._game))

    def step(self) -> None:
        """Go to the next frame."""
        game, entries = self._game, self._entries
        self.frame += 1
        while self._next_entry < len(entries) and (entry := entries[self._next_entry]).tick == game.ticks:
            self._next_entry += 1
            if isinstance(entry.input, SeatChange):
                entry.input.apply_to(game)
                return
            if entry.late:
                game.play_late(entry.seat, entry.input, entry.late)
            else:
                game.play(entry.seat, entry.input)
            if not self._real_time:
                return
        game.tick()
