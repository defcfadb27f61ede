"""What `gridhall bot` prints as it plays."""

from collections import Counter
from collections.abc import Callable

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.session.updates import LinkStatus, Update
from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.text import clean, counted

_RESULTS = {"won": "won", "lost": "lost", "draw": "drew", "void": "broken off"}


class MatchReport:
    """A line for each round, and the tally at the end. `on_seated` hears of each new room."""

    def __init__(self) -> None:
        self.results: Counter[str] = Counter()
        self.late = 0
        self.on_seated: Callable[[events.Room], None] = lambda room: None
        self._late_before = 0
        self._slowest = 0.0
        self._is_thinking = False
        self._is_offline = False

    def say(self, text: str) -> None:
        """Print one line."""
        print(clean(text, 500), flush=True)

    def seated(self, room: events.Room) -> None:
        """Tell where the bot sits, so that others can join or watch."""
        waiting = " Waiting for an opponent." if room.phase == "waiting" else ""
        rivals = "".join(f" Playing {each.name}." for each in room.players if each.seat != room.seat)
        self.say(f"In room {room.code}.{rivals if room.tournament else waiting}")
        self.on_seated(room)

    def tournament(self, before: events.Tournament | None, now: events.Tournament) -> None:
        """Tell of the entry, and of the final rank."""
        if now.phase == "over":
            you = now.you
            rank = (
                f": number {you.rank} of {now.entrants}, with {counted(you.points, 'point')}" if you else ""
            )
            self.say(f"{now.name} is over{rank}.")
        elif before is None:
            waiting = " Waiting for the organiser to start." if now.phase == "waiting" else ""
            self.say(f"Entered {now.name}.{waiting}")

    def thinking(self) -> None:
        """Note that the bot was asked for a move."""
        self._is_thinking = True

    def moved(self, seconds: float) -> None:
        """Note how long the move took."""
        self._is_thinking = False
        self._slowest = max(self._slowest, seconds)

    def note(self, update: Update) -> None:
        """Tell of a late turn, news from the server, or a change in the link."""
        match update:
            case events.Late():
                self.late += 1
                if self.late == self._late_before + 1:
                    self.say(f"The turn for tick {update.tick} was late, so the snake went straight on.")
            case events.Notice():
                self.say(update.message)
            case LinkStatus(state="reconnecting") if not self._is_offline:
                self._is_offline = True
                self.say(f"{update.message} Reconnecting.")
            case LinkStatus(state="online") if self._is_offline:
                self._is_offline = False
                self.say("Connected again.")

    def round_over(self, snapshot: events.Snapshot, seat: int) -> None:
        """Tell how a round ended for the bot."""
        state, outcome = snapshot.state, snapshot.outcome or events.Outcome(None, "")
        result = _RESULTS[outcome.result_of(seat, state.ranks()[seat])]
        if outcome.winner is None and state.seats == 1:
            result = "lost"
        reason = GAMES[state.game].endings.get(outcome.reason, "").rstrip(".!").lower()
        details = [reason, *ADAPTERS[state.game].ending(state, seat)]
        if late := self.late - self._late_before:
            details.append(counted(late, "late turn"))
        if self._is_thinking:
            details.append("still thinking when it ended")
        self._late_before, self._is_thinking = self.late, False
        self.results[result] += 1
        told = ", ".join(filter(None, details))
        self.say(f"Round {self.results.total()}: {result}{f' ({told})' if told else ''}.")

    def sum_up(self) -> None:
        """Print the tally, if a round was played."""
        if results := self.results:
            late = f", with {counted(self.late, 'late turn')}" if self.late else ""
            self.say(
                f"Won {results['won']}, drew {results['drew']}, lost {results['lost']}. "
                f"The slowest move took {self._slowest * 1000:.0f} ms{late}."
            )
