"""What `gridhall bot` prints as it plays."""

import sys
from collections import Counter
from collections.abc import Callable

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.session.updates import LinkStatus, Update
from gridhall_shared import events
from gridhall_shared.games import GAMES
from gridhall_shared.text import clean, counted

_RESULTS = {"won": "won", "lost": "lost", "draw": "drew", "void": "broken off"}
# A bot is often late once this many of its turns were, and this share of them.
OFTEN_LATE_TURNS, OFTEN_LATE_SHARE = 3, 0.1


class MatchReport:
    """A line for each round, and the tally at the end. `on_seated` hears of each new room."""

    def __init__(self) -> None:
        self.results: Counter[str] = Counter()
        self.late = 0
        self.failures = 0
        self.was_interrupted = False
        self.on_seated: Callable[[events.Room], None] = lambda room: None
        self._late_before = 0
        self._slowest = 0.0
        self._turns = 0
        # The time that the last move took and that its room waited, and their sums over the late turns.
        self._took_ms = self._waited_ms = self._late_took_ms = self._late_waited_ms = 0.0
        self._late_when_told = 0
        self._is_thinking = False
        self._is_offline = False

    def say(self, text: str) -> None:
        """Print one line."""
        print(clean(text, 500), flush=True)

    def advise(self, text: str) -> None:
        """Print a command, if there is one. It is not cleaned, which could change a path."""
        if text:
            print(text, flush=True)

    def failed(self, text: str) -> None:
        """Print the report of a failure."""
        self.failures += 1
        self._is_thinking = False
        print(text, file=sys.stderr, flush=True)

    def seated(self, room: events.Room) -> None:
        """Tell where the bot sits, so that others can join or watch."""
        waiting = " Waiting for an opponent." if room.phase == "waiting" else ""
        rivals = "".join(f" Playing {each.name}." for each in room.players if each.seat != room.seat)
        self.say(f"In room {room.code}.{rivals if room.tournament else waiting}")
        self.on_seated(room)

    def tournament(self, before: events.Tournament | None, now: events.Tournament) -> None:
        """Tell of the entry, of games that the server holds back, of the final, and of the final rank."""
        if before is None and now.phase != "over":
            waiting = " Waiting for the organiser to start." if now.phase == "waiting" else ""
            self.say(f"Entered {now.name}.{waiting}")
        if now.notice and now.notice != (before and before.notice):
            self.say(now.notice)
        if now.final and now.final.summary != (before and before.final and before.final.summary):
            self.say(now.final.summary)
        if now.phase == "over":
            you = now.you
            rank = (
                f": number {you.rank} of {now.entrants}, with {counted(you.points, 'point')}" if you else ""
            )
            self.say(f"{now.name} is over{rank}.")

    def thinking(self) -> None:
        """Note that the bot was asked for a move."""
        self._is_thinking = True

    def moved(self, seconds: float, waited_ms: int) -> None:
        """Note how long the move took, and how long the room waits for one."""
        self._turns += 1
        self._took_ms, self._waited_ms = seconds * 1000, waited_ms
        self._is_thinking = False
        self._slowest = max(self._slowest, seconds)

    def note(self, update: Update) -> None:
        """Tell of a late turn, news from the server, or a change in the link."""
        match update:
            case events.Late():
                self.late += 1
                self._late_took_ms += self._took_ms
                self._late_waited_ms += self._waited_ms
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

    def round_over(self, snapshot: events.Snapshot, seat: int) -> str:
        """Tell how a round ended for the bot, and return the word for that."""
        state, outcome = snapshot.state, snapshot.outcome or events.Outcome(None, "")
        result = _RESULTS[outcome.result_of(seat, state.ranks()[seat])]
        if outcome.winner is None and state.seats == 1:
            result = "lost"
        reason = GAMES[state.game].endings.get(outcome.reason, "").rstrip(".!").lower()
        if outcome.reason == "last_alive" and result != "won":
            reason = ""  # Those words describe the winner.
        details = [reason, *ADAPTERS[state.game].ending(state, seat)]
        if late := self.late - self._late_before:
            details.append(counted(late, "late turn"))
        if self._is_thinking:
            details.append("still thinking when it ended")
        self._late_before, self._is_thinking = self.late, False
        self.results[result] += 1
        told = ", ".join(filter(None, details))
        self.say(f"Round {self.results.total()}: {result}{f' ({told})' if told else ''}.")
        if not self._late_when_told:
            self._tell_if_often_late()
        return result

    def sum_up(self) -> None:
        """Print the tally, if a round was played."""
        if results := self.results:
            late = f", with {counted(self.late, 'late turn')}" if self.late else ""
            failed = f" The bot failed {counted(self.failures, 'time')}." if self.failures else ""
            self.say(
                f"Won {results['won']}, drew {results['drew']}, lost {results['lost']}. "
                f"The slowest move took {self._slowest * 1000:.0f} ms{late}.{failed}"
            )
            self._tell_if_often_late()

    def _tell_if_often_late(self) -> None:
        if self.late < max(OFTEN_LATE_TURNS, OFTEN_LATE_SHARE * self._turns, self._late_when_told + 1):
            return
        self._late_when_told = self.late
        took, waited = self._late_took_ms / self.late, self._late_waited_ms / self.late
        advice = (
            f"Make it faster, and practise in gridhall arena with --move-ms {waited:.0f}."
            if took > waited / 2
            else "So the time went on the way: the network is slow, or a computer is busy."
        )
        self.say(
            f"The bot is often late: {self.late} of its {self._turns} turns came after their tick. "
            f"They took it {took:.0f} ms on average, and the room waited {waited:.0f} ms. {advice}"
        )
