"""Everything that a client knows, built from a session's updates. Times are in milliseconds."""

import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

from gridhall_client.session.address import Address, BadAddress, parse_address
from gridhall_client.session.renaming import NameChange, rename_in
from gridhall_client.session.replay_pages import with_page
from gridhall_client.session.updates import LinkStatus, RoundTrip, Update
from gridhall_shared import events

CHAT_LINES = 200
# The latest of each of these is in the field that is named after its `type`.
_Answer = events.Rooms | events.Leaderboard | events.Stats | events.History | events.Review | events.Export
_KEPT_WHOLE = _Answer | events.TournamentGames | events.Error | events.Notice | events.LinkDevice


@dataclass
class Model:
    """The latest of each thing that the server said. It enforces no rule and predicts nothing.

    `previous` is the snapshot before `snapshot` in the same round. `left` is why we are in no room:
    its reason is kicked, closed, lost (the seat went while we were away), or None. A reader may set
    `error`, `notice` or `left` back to None once it has shown them.
    """

    link: LinkStatus = field(default_factory=lambda: LinkStatus("connecting"))
    round_trip_ms: float | None = None
    me: events.Welcome | None = None
    # Where the host has opened the server to the internet.
    public_address: Address | None = None
    room: events.Room | None = None
    left: events.Left | None = None
    snapshot: events.Snapshot | None = None
    snapshot_at: float = 0
    previous: events.Snapshot | None = None
    clock_deadline: float | None = None
    start_deadline: float | None = None
    grace_deadlines: dict[int, float] = field(default_factory=dict)
    # The chat, with the room's news between its lines.
    log: deque[events.Chat | str] = field(default_factory=lambda: deque(maxlen=CHAT_LINES))
    muted: set[str] = field(default_factory=set)
    rooms: events.Rooms | None = None
    leaderboard: events.Leaderboard | None = None
    stats: events.Stats | None = None
    history: events.History | None = None
    replay: events.Replay | None = None
    review: events.Review | None = None
    # It stays when it is over, until we leave or enter something else.
    tournament: events.Tournament | None = None
    tournament_at: float = 0
    tournament_games: events.TournamentGames | None = None
    export: events.Export | None = None
    link_device: events.LinkDevice | None = None
    error: events.Error | None = None
    notice: events.Notice | None = None
    _catching_up: bool = False

    @property
    def live(self) -> bool:
        """Whether the board is current: the link is up, and has brought a snapshot since it was down."""
        return self.link.state == "online" and not self._catching_up

    @property
    def seat(self) -> int | None:
        """Our seat, or None for a watcher and outside a room."""
        return self.room.seat if self.room else None

    @property
    def phase(self) -> events.Phase | None:
        """The phase of our room, or None outside one."""
        if self.room is None:
            return None
        return self.snapshot.phase if self.snapshot else "waiting"

    @property
    def players(self) -> dict[int, events.Player]:
        """Those on the board, by seat. They may have left their seats since."""
        return {each.seat: each for each in self.room.played or self.room.players} if self.room else {}

    @property
    def place_in_line(self) -> int:
        """Our place in the line for a seat, from 1, or 0 if we are not in it."""
        line = [each.player for each in self.room.watchers if each.in_line] if self.room else []
        return line.index(self.me.player) + 1 if self.me and self.me.player in line else 0

    @property
    def is_counting(self) -> bool:
        """Whether some time in the room is running out: a clock, a grace period or the count to a round."""
        return bool(self.clock_deadline or self.start_deadline or self.grace_deadlines)

    @property
    def chat(self) -> list[events.Chat]:
        """What people have said."""
        return [line for line in self.log if isinstance(line, events.Chat)]

    @property
    def board_seat(self) -> int | None:
        """Our seat in the round on show. After it the line may have moved, so it can differ from `seat`."""
        if self.room and self.room.played and self.me:
            return next((each.seat for each in self.room.played if each.player == self.me.player), None)
        return self.seat

    @property
    def is_organiser(self) -> bool:
        """Whether we organise the tournament that we are in."""
        return self.tournament is not None and self.is_me(self.tournament.organiser)

    def is_me(self, player: str | None) -> bool:
        """Say whether a player's id is ours."""
        return self.me is not None and self.me.player == player

    def can(self, action: str) -> bool:
        """Say whether the server lets us do this in our room now."""
        return self.room is not None and action in self.room.can

    def name_of(self, seat: int) -> str:
        """Return the label of the player in a seat."""
        return player.label if (player := self.players.get(seat)) else f"Player {seat + 1}"

    def wording(self, news: events.News) -> str:
        """Return a piece of news as we are told it, which may be not at all."""
        return news.own_text if self.is_me(news.player) else news.text

    def clock_left(self, now: float) -> float | None:
        """Return the time left on the countdown or the turn clock, if one is running."""
        return None if self.clock_deadline is None else max(0, self.clock_deadline - now)

    def status(self, now: float) -> str:
        """Return what our next round is waiting for, and when it begins in any case."""
        status = self.room.status if self.room else ""
        if self.start_deadline is None:
            return status
        return (
            f"The round begins in {max(0, math.ceil((self.start_deadline - now) / 1000))} s. {status}".strip()
        )

    def pause_limit(self, now: float) -> str:
        """Return a sentence on when a pause ends by itself, if it does."""
        if self.phase != "paused" or (left := self.clock_left(now)) is None:
            return ""
        return f"Somebody is in line, so the pause ends in {math.ceil(left / 1000)} s."

    def grace_left(self, seat: int, now: float) -> float | None:
        """Return the time that a dropped player has left to come back."""
        return max(0, self.grace_deadlines[seat] - now) if seat in self.grace_deadlines else None

    def tournament_left(self, now: float) -> float | None:
        """Return the time left in an arena."""
        if self.tournament is None or self.tournament.left_ms is None:
            return None
        elapsed = now - self.tournament_at if self.tournament.phase == "running" else 0
        return max(0, self.tournament.left_ms - elapsed)

    def wait_left(self, now: float) -> float | None:
        """Return the time until a league that waits for absent entrants ends, if that clock runs."""
        if self.tournament is None or self.tournament.wait_ms is None:
            return None
        return max(0, self.tournament.wait_ms - (now - self.tournament_at))

    def apply(self, update: Update, now: float) -> None:
        """Apply an update that arrived at `now`."""
        match update:
            case events.Snapshot():
                self._show(update, now)
            case RoundTrip():
                known = update.ms if self.round_trip_ms is None else self.round_trip_ms
                self.round_trip_ms = known + (update.ms - known) / 4
            case LinkStatus():
                self.link = update
            case events.Welcome():
                if self.room and self.room.tournament and update.tournament and update.room is None:
                    self._forget_room()
                self.me, self._catching_up = update, self.room is not None
                self.public_address, self.muted = _address(update.public_address), set(update.muted)
                if self.notice and self.notice.kind == "restarting":
                    self.notice = None
            case events.PublicAddress():
                self.public_address = _address(update.url)
            case events.Profile() if self.me:
                self.me.name = update.name
            case events.Owner() if self.me:
                self.me.owner = update.owner
            case events.Room():
                self._enter(update, now)
            case events.Tournament():
                self._follow(update, now)
            case events.Left():
                self.tournament = None
                self._forget_room()
                self.left = update
            case events.Chat():
                self.log.append(update)
            case events.RecentChat():
                # The latest news stays, since it tells what happened while we were away.
                news = list(takewhile(lambda line: isinstance(line, str), reversed(self.log)))
                self.log = deque([*update.lines, *reversed(news)], CHAT_LINES)
            case events.Renamed() | events.Removed():
                self._rename(update)
            case events.Muted():
                self.muted = set(update.players)
            case events.Replay():
                self.replay = with_page(self.replay, update)
            case _ if isinstance(update, _KEPT_WHOLE):
                setattr(self, str(update.__struct_config__.tag), update)

    def _rename(self, change: NameChange) -> None:
        silenced = change.player if isinstance(change, events.Removed) else None
        # News may have the old name in its text, so it goes.
        self.log = deque((line for line in self.chat if line.player != silenced), CHAT_LINES)
        rename_in([*self.log, self.room, self.tournament, self.tournament_games, self.replay], change)
        if isinstance(change, events.Removed):
            rename_in([self.leaderboard, self.stats, self.history], change)
        elif change.tournament is None:
            rename_in([self.leaderboard, self.stats, self.history, self.me], change)

    def _follow(self, tournament: events.Tournament, now: float) -> None:
        room, you = self.room, tournament.you
        # No `left` comes when a game's room closes. Our row may be older than a game just begun.
        is_done = room and room.phase == "over" and (you is None or you.room != room.code)
        if is_done or (room and tournament.phase == "over"):
            self._forget_room()
        self.tournament, self.tournament_at, self.left = tournament, now, None

    def _enter(self, room: events.Room, now: float) -> None:
        if self.tournament and self.tournament.code != room.tournament:
            self.tournament = None
            self._forget_room()
        if self.room and self.room.code != room.code:
            self._forget_room()
        # A window shows who is ready beside their seat, and the count in its status.
        told = (news for news in room.news if news.kind not in ("ready", "starting"))
        self.log += filter(None, map(self.wording, told))
        self.room, self.left = room, None
        if self.notice and self.notice.kind == "unavailable":
            self.notice = None
        if room.phase == "waiting" or (self.snapshot and not self._fits(self.snapshot)):
            self._forget_round()
        self.start_deadline = None if room.starts_ms is None else now + room.starts_ms
        self.grace_deadlines = {p.seat: now + p.grace_ms for p in room.players if p.grace_ms is not None}
        if self.snapshot and self.snapshot.seq == room.seq:
            self._set_clock(room.clock_ms, now)

    def _show(self, snapshot: events.Snapshot, now: float) -> None:
        if self.room is None or not self._fits(snapshot):
            return
        same_round = self.snapshot is not None and self.snapshot.round == snapshot.round
        # After a reconnection the snapshot before is too old to animate from.
        self.previous = self.snapshot if same_round and not self._catching_up else None
        self.snapshot, self.snapshot_at, self._catching_up = snapshot, now, False
        # A snapshot that is sent again has its original clock, and the room has the current one.
        from_room = self.room.seq == snapshot.seq and self.room.clock_ms is not None
        self._set_clock(self.room.clock_ms if from_room else snapshot.clock_ms, now)

    def _fits(self, snapshot: events.Snapshot) -> bool:
        room = self.room
        return bool(
            room and snapshot.state.game == room.game and (self.board_seat or 0) < snapshot.state.seats
        )

    def _set_clock(self, left: int | None, now: float) -> None:
        self.clock_deadline = None if left is None else now + left

    def _forget_round(self) -> None:
        self.snapshot = self.previous = self.clock_deadline = None
        self._catching_up = False

    def _forget_room(self) -> None:
        self._forget_round()
        self.room, self.start_deadline, self.grace_deadlines = None, None, {}
        # A tournament's chat goes on from one game to the next.
        if self.tournament is None:
            self.log.clear()


def _address(url: str | None) -> Address | None:
    with suppress(BadAddress):
        return parse_address(url or "")
    return None
