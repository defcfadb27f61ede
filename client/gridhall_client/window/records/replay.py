"""A finished round, played again from the server or from a file."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pygame
from pygame.event import Event

from gridhall_client.session.replay_pages import next_page
from gridhall_client.session.updates import refuses
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.games.adapter import ReplayBoard
from gridhall_client.window.intents import Intent, SaveReplay, Send
from gridhall_client.window.ui.page import board_area, caption, heading
from gridhall_client.window.ui.players import colours, name_tag, reason_text, result_text
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Button, Label, Panel, Paragraph, Picture, Track, Widget, choices
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES

ROWS = 8
SPEEDS = {"½×": 0.5, "1×": 1.0, "2×": 2.0, "4×": 4.0, "8×": 8.0}


class Replay(Scene):
    """Given a round's id, it fetches the frames page by page, and plays as soon as it has the first."""

    def __init__(self, source: events.Replay | str) -> None:
        super().__init__("Position")
        self.online = isinstance(source, str)
        self._id = source if isinstance(source, str) else source.round.id
        self._replay = None if isinstance(source, str) else source
        self._position, self._speed, self._playing, self._dragging = 0.0, 1.0, True, False
        self._updated: float | None = None
        self._asked: requests.Replay | None = None
        self._refusal = ""
        self._board: ReplayBoard | None = None

    def layout(self, view: View) -> Iterator[Widget]:
        replay = self._replay
        title = f"Replay: {GAMES[replay.round.game].title}" if replay else "Replay"
        yield from heading(
            view, f"{title} (friendly, no points)" if replay and replay.round.friendly else title
        )
        if replay and replay.snapshots and self._board:
            controls, rest = board_area(view).cut_bottom(46, 12)
            side, board = rest.cut_right(284, 18)
            states = self._frame(replay).state, self._frame(replay, 1).state
            yield Picture(board, partial(self._board.draw, *states, self._position % 1))
            yield from self._controls(controls, replay)
            yield from self._players(side, replay, self._board, view)
        else:
            yield Label(view.box, self._refusal or "Fetching the replay…", theme.HEADING, "centre")

    def handle(self, event: Event, view: View) -> Sequence[Intent]:
        track = next((control for control in self.controls(view) if isinstance(control, Track)), None)
        if track and event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEMOTION):
            at = view.units.point(event.pos)
            if event.type == pygame.MOUSEBUTTONDOWN:
                self._dragging = event.button == pygame.BUTTON_LEFT and track.box.holds(at)
            if self._dragging:
                self._seek(round(track.share_at(at) * self._length))
        elif event.type == pygame.MOUSEBUTTONUP:
            self._dragging = False
        return super().handle(event, view)

    def press(self, event: Event, view: View) -> Sequence[Intent] | None:
        frame, leap = int(self._position), max(1, self._length // 10)
        places = {pygame.K_HOME: 0, pygame.K_END: self._length}
        places |= {pygame.K_PAGEUP: frame - leap, pygame.K_PAGEDOWN: frame + leap}
        if self.focus == "Position" and event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._playing = False
            self._seek(frame + (1 if event.key == pygame.K_RIGHT else -1))
        elif event.key in places:
            self._seek(places[event.key])
        else:
            return super().press(event, view)
        return []

    def explain(self, error: events.Error) -> str | None:
        # The session reports a damaged page with this code, and without its request.
        if refuses(error, requests.Replay) or error.code == "no_such_round":
            self._refusal = error.message
        return super().explain(error)

    def update(self, view: View) -> Sequence[Intent]:
        fetched = view.model.replay
        if self.online and fetched and fetched.round.id == self._id:
            is_same_game = self._replay and self._replay.round.game == fetched.round.game
            self._replay, self._board = fetched, self._board if is_same_game else None
        elapsed, self._updated = view.now - (self._updated or view.now), view.now
        if (replay := self._replay) and replay.snapshots:
            seated = colours({each.seat: each for each in replay.round.players})
            self._board = self._board or view.games[replay.round.game].replay_board(seated)
            if self._playing and not self._dragging:
                frame_ms = self._board.frame_ms(self._frame(replay).state)
                self._seek(self._position + min(elapsed, 100) * self._speed / frame_ms)
                self._playing = self._position < self._length
            self._board.follow(self._frame(replay).state, view.now)
        wanted = next_page(replay) if replay else requests.Replay(self._id)
        if not self.online or wanted is None or wanted == self._asked:
            return []
        self._asked = wanted
        return [Send(wanted)]

    def redraw_ms(self, view: View) -> float | None:
        if self._board and (self._playing or view.now < self._board.done_at):
            return 0
        return None

    @property
    def _length(self) -> int:
        """The number of the last frame, which may not have arrived yet."""
        return max(1, self._replay.round.frames - 1) if self._replay else 1

    def _frame(self, replay: events.Replay, ahead: int = 0) -> events.Snapshot:
        return replay.snapshots[min(int(self._position) + ahead, len(replay.snapshots) - 1)]

    def _seek(self, position: float) -> None:
        self._position = max(0, min(position, len(self._replay.snapshots) - 1 if self._replay else 0))

    def _toggle(self) -> None:
        if not self._playing and self._position >= self._length:
            self._position = 0
        self._playing = not self._playing

    def _set_speed(self, speed: float) -> None:
        self._speed = speed

    def _controls(self, box: Box, replay: events.Replay) -> Iterator[Widget]:
        toggle, rest = box.cut_left(120, 10)
        speeds, rest = rest.cut_right(284, 18)
        count, track = rest.cut_right(110, 4)
        label, icon = ("Pause", "pause") if self._playing else ("Play", "play")
        yield Button(toggle, "Play or pause", self._toggle, "primary", icon=icon, label=label)
        yield Track(track, "Position", self._toggle, min(1, self._position / self._length))
        yield Label(count, f"{int(self._position)} / {self._length}", theme.NOTE, "right")
        yield from choices(speeds, "Speed", SPEEDS, self._speed, self._set_speed)

    def _players(self, box: Box, replay: events.Replay, board: ReplayBoard, view: View) -> Iterator[Widget]:
        frame, entrants = self._frame(replay), {each.seat: each for each in replay.round.players}

        def name_of(seat: int) -> str:
            return entrants[seat].label if seat in entrants else "Nobody"

        yield Panel(box)
        save, rest = box.inset(14).cut_bottom(44, 8)
        top, *rows = rest.stack(24, *[36] * ROWS, 150)
        seats = [seat for seat in range(frame.state.seats) if seat in entrants]
        if is_crowd := len(entrants) > ROWS:
            seats.sort(key=frame.state.ranks().__getitem__)
        yield caption(top, "Leaders" if is_crowd else "Players")
        for row, seat in zip(rows[:ROWS], seats, strict=False):
            yield name_tag(row, name_of(seat), entrants[seat].bot, *board.player(frame.state, seat))
        if outcome := frame.outcome:
            title, reason = rows[min(ROWS, len(entrants))].moved(0, 14)._replace(h=90).stack(34, 56)
            result = _verdict(replay.round, name_of)
            yield Label(title, result, theme.Style(21, "Bold", theme.MINT))
            yield Paragraph(reason, reason_text(replay.round.game, outcome), theme.NOTE)
        if self.online:
            if review := view.games[replay.round.game].review(self._id, frame.state, name_of):
                yield Button(save.moved(0, -52), "Review", review, icon="eye")
            saving = None if next_page(replay) else SaveReplay(replay)
            yield Button(save, "Save as a file", saving, icon="save")


def _verdict(played: events.Round, name_of: Callable[[int], str]) -> str:
    """Say who won. Somebody who crashed among computers has lost, though the round stopped when they left."""
    people = [each for each in played.players if not each.bot]
    if played.outcome.is_void and len(people) == 1 and people[0].rank > 1:
        return f"{name_of(people[0].seat)} lost"
    return result_text(played.outcome, name_of, None)
