"""A round of Snake."""

import math
from collections.abc import Iterator, Sequence
from functools import partial

import pygame
from pygame.event import Event

from gridhall_client.window.devices.keyboard import ARROWS
from gridhall_client.window.drawing import Box, Canvas, theme
from gridhall_client.window.games.snake import labels, sidebar
from gridhall_client.window.games.snake.board import Glide, Grid, SnakeBoard
from gridhall_client.window.games.snake.motion import Motion
from gridhall_client.window.games.snake.result import ResultCard
from gridhall_client.window.games.snake.state import own_seats, skins_of, state_of
from gridhall_client.window.intents import Intent, Send, Sound
from gridhall_client.window.room.next_round import AGAIN, next_round_note
from gridhall_client.window.room.round import RoundScene, is_solo_on_a_server, snapshot_of
from gridhall_client.window.room.scene import room_of
from gridhall_client.window.ui.page import dialog
from gridhall_client.window.ui.players import dropped
from gridhall_client.window.ui.widgets import Button, Kind, Label, Overlay, Picture, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.games.snake import STEPS, Direction, SnakeState, Turn

# Scancodes, so that the keys are ZQSD on a French keyboard.
WASD: dict[int, Direction] = {
    pygame.KSCAN_W: "up",
    pygame.KSCAN_A: "left",
    pygame.KSCAN_S: "down",
    pygame.KSCAN_D: "right",
}
ARROW_KEYS = {key: way for key, step in ARROWS.items() for way in STEPS if STEPS[way] == step}
PAD: dict[Direction, int] = {"up": 1, "left": 3, "down": 4, "right": 5}
PAUSE_KEYS = (pygame.K_SPACE, pygame.K_p, pygame.K_PAUSE)
ECHO_MS = 220
# The session notices a stalled link sooner. This is for a server that answers, but whose ticks have stopped.
OVERDUE_MS = 500
# The server makes up for a round trip of up to this long.
LATE_TURN_MS = 250
DEATH_NOTICE_MS = 4000
RANKED = "This round counts for the leaderboard."
NOT_RANKED = "This round does not count for the leaderboard: its options are not the standard ones."


class SnakeScene(RoundScene):
    """The board glides towards the latest snapshot. A turn names the tick that the player was looking at."""

    def __init__(self) -> None:
        super().__init__()
        self._board, self._motion = SnakeBoard(), Motion()
        self._deaths: list[tuple[int, float]] = []
        self._result = ResultCard()
        self._echoes: dict[int, tuple[Direction, float]] = {}
        self._heard: events.Snapshot | None = None
        self._count = 0
        self._board_box: Box | None = None

    def still_in(self, view: View) -> list[int]:
        snakes = state_of(view).snakes
        return [] if snapshot_of(view).outcome else [seat for seat in own_seats(view) if snakes[seat].alive]

    def is_stale(self, view: View) -> bool:
        options = room_of(view).options
        wait = options.get("turn_ms", 1000) if options.get("lockstep") else 0
        overdue = view.now - view.model.snapshot_at > max(wait, state_of(view).tick_ms) + OVERDUE_MS
        return super().is_stale(view) or (snapshot_of(view).phase == "playing" and overdue)

    def board(self, box: Box, view: View) -> Iterator[Widget]:
        line, box = box.cut_bottom(24, 4)
        snapshot, grid = snapshot_of(view), Grid.fit(view.units, box, state_of(view))
        glide, self._board_box = self._motion.glide(view.now), grid.floor
        yield Picture(grid.box, partial(self._paint, glide, view))
        yield from self._labels(grid, glide, view)
        words, urgent = self._status(view)
        yield Label(line, words, theme.NOTE.tinted(theme.GOLD) if urgent else theme.SMALL, "centre")
        if snapshot.phase == "countdown":
            yield from labels.countdown(grid, glide, view)
        elif snapshot.phase == "paused" and not view.is_covered:
            yield Overlay(grid.box, 130)
            yield from self._pause_card(box, view)
        if snapshot.phase != "paused":
            yield from self._card(box, view)

    def side(self, box: Box, view: View) -> Iterator[Widget]:
        pad, rest = box.cut_bottom(122 if view.seats else -12, 12)
        buttons, rest = rest.cut_bottom(44, 12)
        yield from self._players(rest, view)
        pause, leave = buttons.columns(2, 8)
        paused = snapshot_of(view).phase == "paused"
        label, icon = ("Resume", "play") if paused else ("Pause", "pause")
        yield Button(pause, "Pause", self._pausing(view), icon=icon, label=label)
        yield Button(leave, "Quit", self.quitting(view))
        lit = [direction for direction, at in self._echoes.values() if view.now - at < ECHO_MS]
        for direction, index in PAD.items() if view.seats else ():
            steer = partial(self._steer, view, view.seats[0], direction) if self.still_in(view) else None
            kind: Kind = "primary" if direction in lit else "plain"
            place = pad.grid(3, 2, 8)[index]
            yield sidebar.PadButton(place, direction.title(), steer, kind, icon=direction)

    def press(self, event: Event, view: View) -> Sequence[Intent] | None:
        arrow, letter = ARROW_KEYS.get(event.key), WASD.get(event.scancode)
        if (direction := arrow or letter) and self.still_in(view) and snapshot_of(view).phase != "paused":
            self.focus = None
            return self._steer(view, view.seats[-1 if arrow else 0], direction)
        if arrow and self._result.is_fresh(view):
            # The key was meant for the snake, and would now carry the focus to Quit.
            return []
        pausing = self._pausing(view)
        if pausing and event.key in PAUSE_KEYS and not (self.focus and event.key == pygame.K_SPACE):
            return [pausing]
        return super().press(event, view)

    def escape(self, view: View) -> Sequence[Intent]:
        pausing = self._pausing(view) if self.still_in(view) and snapshot_of(view).phase != "paused" else None
        return [*super().escape(view), pausing] if pausing else super().escape(view)

    def update(self, view: View) -> Sequence[Intent]:
        intents = self._result.update(view, bool(self.still_in(view)))
        snapshot, before = snapshot_of(view), self._heard
        self._motion.follow(state_of(view), view.model.snapshot_at, view.model.previous is not None)
        wanted = "Resume" if snapshot.phase == "paused" else AGAIN if self._result.shown else None
        if wanted != self._home:
            self.suggest(wanted)
        count = math.ceil((view.model.clock_left(view.now) or 0) / 1000)
        if count != self._count and count and snapshot.phase == "countdown":
            intents.append(Sound("count"))
        if before and before is not snapshot and isinstance(before.state, SnakeState):
            pairs = list(enumerate(zip(before.state.snakes, state_of(view).snakes, strict=False)))
            died = [seat for seat, (was, now) in pairs if was.alive and not now.alive]
            grew = [seat for seat, (was, now) in pairs if was.alive and now.length > was.length]
            self._deaths += [(seat, view.now) for seat in died]
            intents += _sounds(before, snapshot, died, grew, view.seats)
        self._heard, self._count = snapshot, count
        return intents

    def moving_part(self, view: View) -> Box | None:
        return self._board_box if snapshot_of(view).phase == "playing" and not self.is_stale(view) else None

    def redraw_ms(self, view: View) -> float | None:
        moving = snapshot_of(view).phase in ("countdown", "playing") and not self.is_stale(view)
        if moving or self._motion.is_moving(view.now):
            return 0
        return 100 if view.model.is_counting or self._result.is_fresh(view) else None

    def _labels(self, grid: Grid, glide: Glide, view: View) -> Iterator[Widget]:
        """Lay out who is who, while that does not get in the player's way."""
        snapshot = snapshot_of(view)
        if snapshot.phase == "countdown" or not (self.still_in(view) or snapshot.outcome):
            yield from labels.names(grid, glide, view)

    def _card(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out what is said in the middle of the board, after a death or the end."""
        return self._result.layout(box, view)

    def _players(self, box: Box, view: View) -> Iterator[Widget]:
        """Lay out the players, and the chat under them."""
        players, chat = box.cut_top(sidebar.player_list_height(view), 12)
        yield from sidebar.player_list(players, view, self._result.best)
        yield from self.chat(chat, view)

    def _steer(self, view: View, seat: int, direction: Direction) -> list[Intent]:
        self._echoes[seat] = direction, view.now
        if seat not in self.still_in(view):
            return []
        if not state_of(view).snakes[seat].alive:
            return [Send(Turn(direction), seat)]
        expires = None
        if _has_late_turns(view) and snapshot_of(view).phase == "playing":
            expires = view.now + (view.model.round_trip_ms or LATE_TURN_MS) + 2 * state_of(view).tick_ms + 50
        return [Send(Turn(direction, seen=self._motion.steer(seat, direction, view.shown_at, expires)), seat)]

    def _pausing(self, view: View) -> Send | None:
        snapshot = snapshot_of(view)
        if not (view.seats and room_of(view).can_pause) or snapshot.outcome:
            return None
        return Send(requests.Resume() if snapshot.phase == "paused" else requests.Pause())

    def _pause_card(self, box: Box, view: View) -> Iterator[Widget]:
        by = snapshot_of(view).paused_by
        who = "" if by is None or by in view.seats else f"{view.model.name_of(by)} paused the game. "
        words = dropped(view) or who + (view.model.pause_limit(view.now) or "It goes on after a countdown.")
        resume = self._pausing(view)
        buttons = [("Go on without them" if dropped(view) else "Resume", resume)] if resume else []
        yield from dialog(view, box, "Paused", words, buttons)

    def _status(self, view: View) -> tuple[str, bool]:
        """Return the line under the board, and whether it is more than a hint."""
        trip, tick, over = view.model.round_trip_ms or 0, state_of(view).tick_ms, snapshot_of(view).outcome
        if news := dropped(view) or (over and next_round_note(view)):
            return news, True
        if snapshot_of(view).phase == "countdown" and is_solo_on_a_server(view):
            return (RANKED if room_of(view).ranked else NOT_RANKED), True
        if deaths := self._recent_deaths(view):
            return deaths, True
        allowance = LATE_TURN_MS if _has_late_turns(view) else 0
        if trip > max(tick, allowance) and view.seats and view.server != "private":
            return f"With a round trip of {trip:.0f} ms, turns may land late: try a slower game.", True
        if not self.still_in(view):
            return "", False
        steering = "Arrows or WASD steer" if len(view.seats) == 1 else "You have WASD, the guest the arrows"
        return f"{steering}{' · Space pauses' if room_of(view).can_pause else ''} · Esc stops", False

    def _recent_deaths(self, view: View) -> str:
        snakes, name_of = state_of(view).snakes, view.model.name_of
        seats = [seat for seat, at in self._deaths if view.now - at < DEATH_NOTICE_MS and seat < len(snakes)]
        told = [f"{name_of(seat)} {snakes[seat].fate(name_of)}." for seat in seats[-3:]]
        return "" if snapshot_of(view).outcome else " ".join(told)

    def _paint(self, glide: Glide, view: View, canvas: Canvas, box: Box) -> None:
        self._board.draw(canvas, box, glide, skins_of(view))
        grid = Grid.fit(canvas.units, box, glide.state)
        for seat, (direction, at) in self._echoes.items():
            if view.now - at < ECHO_MS and seat in self.still_in(view) and glide.state.snakes[seat].alive:
                head, (dx, dy) = grid.at(glide.head(seat)), STEPS[direction]
                reach = head.w * 0.6 + 10
                with canvas.within(grid.floor):
                    canvas.icon(head.moved(dx * reach, dy * reach), direction, theme.WHITE, 22)


def _has_late_turns(view: View) -> bool:
    options = room_of(view).options
    return bool(options.get("late_turns")) and not options.get("lockstep")


def _sounds(
    before: events.Snapshot, after: events.Snapshot, died: list[int], grew: list[int], own: Sequence[int]
) -> list[Sound]:
    """Return the one sound for what has happened to our snakes between two snapshots, if any."""
    happened = {
        "win": after.outcome and not before.outcome and after.outcome.winner in own,
        "go": (before.phase, after.phase) == ("countdown", "playing"),
        "crash": any(seat in own for seat in died),
        "eat": any(seat in own for seat in grew),
    }
    return [Sound(tune) for tune, did in happened.items() if did][:1]
