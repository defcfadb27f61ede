"""How a room changes: people come and go, and one round follows another."""

from collections import Counter
from collections.abc import Collection, Sequence
from hashlib import blake2b
from typing import Self

from msgspec.structs import replace

from gridhall_server.rooms import idlers, open_seats
from gridhall_server.rooms.options import RoomOptions, ServerTiming
from gridhall_server.rooms.people import Edit, Member, Person
from gridhall_server.rooms.rounds import round_type
from gridhall_server.rooms.seats import MAX_UNSEATED, Seating
from gridhall_server.rooms.state import RoomState
from gridhall_shared import events
from gridhall_shared.errors import Refusal
from gridhall_shared.rules.base import Result
from gridhall_shared.text import REMOVED_NAME, counted

# More snapshots than a room can show between two saves, so `seq` never falls after a recovery.
SEQ_LEAP = 1_000_000
# Raise it when an earlier release would misread a checkpoint. That release then leaves the room alone.
CHECKPOINT_FORMAT = 3


class Room(RoomState):
    """A room. Call a method, then see what came of it with `collect_effects`.

    A method that raises a Refusal has changed nothing.
    """

    @classmethod
    def open(cls, id: str, code: str, options: RoomOptions, ais: Sequence[str], timing: ServerTiming) -> Self:
        """Make a room whose seat 0 is left for its host. Raises a Refusal."""
        seats = options.resolved().seats
        if len(ais) >= seats:
            raise Refusal("bad_options", f"This room has {seats} seats, and one is yours: too many AIs.")
        seating = Seating([None] * seats)
        for seat, strategy in enumerate(ais, 1):
            options.check_strategy(strategy)
            seating.sit(seating.new_ai(strategy), ready=True, seat=seat)
        return cls(id, code, options, seating, timing, CHECKPOINT_FORMAT)

    def recover(self, timing: ServerTiming, now: int) -> None:
        """Go on from a checkpoint with the clocks stopped, and a whole grace period for everybody."""
        self.timing = timing
        self.seq += SEQ_LEAP
        self.changed = True
        self.is_watched, self.starts_at, self.count_ms = False, None, None
        for member in self.seating.members():
            member.held_until = None if member.is_away else now + timing.grace_ms
        if self.round:
            self.round.min_tick_ms = timing.min_tick_ms
            self.round.stop_clocks()
            self.round.changed = True

    def admit(self, person: Person) -> Member:
        """Return a person's place in the room, giving them one without a seat if they have none."""
        if member := self.seating.find(person.id):
            return member
        others = [member for _, member in self.seating.taken()] + self.seating.unseated
        is_newcomer = person.id not in self.seating.past_wins
        if self.is_for_strangers and len(others) == 1 and is_newcomer and not self.locked:
            # The tally was against somebody who has gone.
            others[0].wins, self.draws, self.points, self.seating.past_wins = 0, 0, {}, {}
        if (host := self.seating.find(self.seating.host_id)) and not host.is_connected:
            self.came_meanwhile = [*dict.fromkeys([*self.came_meanwhile, person.id])][-MAX_UNSEATED:]
        self.changed = True
        return self.seating.admit(person)

    def seat(self, member: Member, ready: bool) -> None:
        """Give a member a seat, which `has_free_seat` has promised. They come into any round in play."""
        seating, self.changed = self.seating, True
        if self.round and self.in_play:
            seat = open_seats.seat_for(seating, self.round, member.person)
            seating.sit(member, ready=bool(member.person.ai), seat=seat)
            self.round.arrive(
                seat, replace(member.person, colour=seating.seat_colours()[seat]), self.options.seed
            )
            return
        if seating.is_full and (options := self._with_another_seat()):
            self.options = options
            seating.seats.append(None)
        seating.sit(member, ready)

    def join(self, person: Person, now: int) -> None:
        """Seat a player."""
        self.check_free_seat()
        self.seat(self.admit(person), ready=bool(self.round) and not self.asks_ready)
        if self.play_now and self.round:
            # After a restart, a newcomer is not kept waiting for strangers who may never be back.
            self.round.restart_clocks(now)
        self.after_seating(now)

    def get_in_line(self, person: Person, now: int) -> None:
        """Put somebody at the end of the line, unless they have a seat or are in line already."""
        member = self.admit(person)
        if not member.in_line and self.seating.seat_of(person.id) is None:
            self.seating.unseat(member, in_line=True)
        self.changed = True
        self.maybe_start_round(now)

    def step_out(self, person: Person, now: int) -> None:
        """Take a member out of their seat or the line, to watch. They forfeit any round that they are in."""
        if self.round and (seat := self.seating.seat_of(person.id)) is not None:
            self.round.forfeit([seat], "left")
        self.seating.unseat(self.admit(person), in_line=False)
        self.changed = True
        self.maybe_start_round(now)

    def after_seating(self, now: int) -> None:
        """Go on after a change of seats. Unless the room asks who is ready, the last seat begins a round."""
        self.changed = True
        if self.seating.is_full and self.seating.has_players and not (self.asks_ready or self.in_play):
            self.begin_round(now)
        else:
            self.maybe_start_round(now, may_drop_seats=False)

    def rename(self, player: str, name: str) -> None:
        """Show a member under a name that they were given, connected or not."""
        if member := self.seating.find(player):
            self.changed |= member.update_person(replace(member.person, name=name))
        if self.round and any(each.id == player and each.name != name for each in self.round.players):
            self.round.players = [replace(p, name=name) if p.id == player else p for p in self.round.players]
            self.changed = True

    def apply_edit(self, edit: Edit, now: int) -> None:
        """Follow what the operator has done to a player."""
        if edit.is_banned and self.seating.find(edit.player):
            self.remove([edit.player], "kicked", now)
        elif edit.is_name_fixed and not edit.is_banned:
            self.rename(edit.player, edit.name)
        if edit.is_forgotten and self.seating.find(edit.player):
            self.remove([edit.player], None, now)

    def set_round_trip(self, player: str, ms: int | None) -> None:
        """Give the round a player's measured round trip. It has no effects, so it may be set at any time."""
        if self.round and ms is not None and (seat := self.seating.seat_of(player)) is not None:
            self.round.set_round_trip(seat, ms)

    def remove(self, players: Collection[str], reason: str | None, now: int) -> None:
        """Put players out, forfeiting any round that they are in. A room closes when nobody is left."""
        seats = [seat for seat, member in self.seating.taken() if member.person.id in players]
        self.departures += [(player, reason) for player in players]
        self.changed = True
        for member in filter(None, map(self.seating.find, players)):
            self.seating.remove(member)
            if reason == "kicked" and not member.person.ai:
                self.rename(member.person.id, REMOVED_NAME)
        is_empty = not self.seating.members()
        self.closed |= is_empty and not (self.is_watched and self.has_host)
        if self.round:
            if reason == "kicked":
                self.round.disqualify(players)
            self.round.forfeit(seats, "left")
            if is_empty:
                self.round.forfeit(range(len(self.round.players)), "left")
        self.maybe_start_round(now)

    def close(self, now: int) -> None:
        """Put everybody out. A round in play ends with no winner."""
        seated, self.closed = [member.person.id for _, member in self.seating.taken()], True
        self.remove(list(dict.fromkeys(seated + self.players)), "closed", now)

    def again(self, player: str, ready: bool, now: int) -> None:
        """Note or withdraw a wish for the next round, which begins when all have it."""
        if (member := self.seating.find(player)) and member.again != ready:
            member.again, member.missed, self.changed = ready, 0, True
            self.maybe_start_round(now)

    def set_offer(self, offer: bool, now: int) -> None:
        """Show whether somebody else wants a quick match."""
        self.offer, self.changed = offer and self.seeking, True
        if self.offer:
            self.notes.append(events.News("offer", "Somebody else wants a quick match."))

    def begin_round(self, now: int) -> None:
        """Drop any empty seats, and begin a round."""
        seating = self.seating
        if self.is_open:
            seats, players = len(seating.seats), len(seating.present())
            self.options = self.options.for_players(players)
            seating.resize(players)
            seating.resize(seats)
        elif not seating.is_full:
            seating.most_seats = max(seating.most_seats, len(seating.seats))
            self.options = self.options.changed({"seats": len(seating.present())})
            seating.resize(len(seating.present()))
        self.rounds += 1
        self.changed, seating.next_out = True, []
        is_asked = not (self.quick or self.tournament) and (self.asks_ready or self.round is not None)
        unready = [seat for seat, each in seating.taken() if is_asked and not (each.again or each.person.bot)]
        for _, member in seating.taken():
            member.again = False
        colours = seating.seat_colours()
        people = [replace(member.person, colour=colours[seat]) for seat, member in seating.taken()]
        # Whoever has a round's id can replay it, so one id must not give away the next.
        id = blake2b(f"{self.options.secret}/{self.rounds}".encode(), digest_size=10).hexdigest()
        self.round = round_type(self.options.game, self.options.resolved()).begin(
            id, self.rounds, self.options, people, self.timing.min_tick_ms, now
        )
        self.round.unready = unready
        self.pause_for_drops()

    def count_result(self, outcome: events.Outcome, results: Sequence[Result]) -> None:
        """Add the round that has just ended to the tally, and work out who gives way to the line."""
        self.recorded = self.rounds
        if outcome.winner is None:
            self.draws += not outcome.is_void
        elif winner := self.seating.seats[outcome.winner]:
            winner.wins += 1
        if self.round and self.is_open:
            points = Counter(self.points)
            points.update({each.id: got.score for each, got in zip(self.round.players, results, strict=True)})
            known = {*self.seating.past_wins, *self.players, *(each.id for each in self.round.players)}
            self.points = {player: total for player, total in points.items() if player in known}
        self.seating.plan_rotation([result.rank for result in results], outcome.winner)
        absent = set(self.round.unready) - set(self.round.moved) if self.round else set()
        idlers.note_missed(self.seating, absent)
        self.rotation_due = bool(self.seating.unseated or absent)

    def plan(self, now: int) -> None:
        """After a change: see to the host's role, and set the deadlines that keep anybody from stalling."""
        seating = self.seating
        seating.choose_host()
        count_ms = None if self.in_play or self.closed else self._count_ms()
        if count_ms != self.count_ms:
            self.count_ms, self.starts_at = count_ms, None if count_ms is None else now + count_ms
            if count_ms:
                text = f"The round begins in {counted(count_ms // 1000, 'second')}, with whoever has a seat."
                self.notes.append(events.News("starting", text))
        if self.round and self.in_play:
            self.round.set_awaited(any(not each.person.bot for each in seating.line()), now)
        deadlines = [self.starts_at, *(member.held_until for member in seating.members())]
        self.due = min((each for each in deadlines if each is not None), default=None)

    def postpone(self, ms: int) -> None:
        """Give back time that passed while the players could not be told."""
        if self.round and self.round.due is not None:
            self.round.due += ms

    def next_step(self, now: int) -> tuple[int | None, bool]:
        """Return when `advance` is next needed, and whether the round has `work` for spare time."""
        if self.closed or self.rotation_due:
            return None if self.closed else now, False
        due, has_work = None, False
        if round := self.round:
            has_work = bool(round.thinking or round.in_spare_time) and round.has_work(now)
            due = None if has_work else round.due
        if due is None or self.due is None:
            return self.due if due is None else due, has_work
        return min(due, self.due), has_work

    def advance(self, now: int) -> None:
        """Do what is due: a tick, the end of a count, a clock or a grace period, or moving the line."""
        if self.rotation_due:
            self.rotation_due = False
            for member in idlers.unseat_idlers(self.seating):
                self.notes.append(idlers.news_of(member))
                self.changed = True
            self.maybe_start_round(now)
        elif self.due is not None and self.due <= now:
            if self.starts_at is not None and self.starts_at <= now:
                self.begin_round(now)
            else:
                self._end_grace(now)
        elif (round := self.round) and round.due is not None and round.due <= now:
            if (round.thinking or round.in_spare_time) and round.has_work(now):
                return
            round.advance(now)

    def _count_ms(self) -> int | None:
        is_anybody_here = any(member.is_connected for _, member in self.seating.clients())
        if self.is_open and self.round and self.asks_ready and is_anybody_here and not self.is_over_quota:
            return idlers.COUNT_MS
        return idlers.count_for(self.seating) if self.has_host else None

    def _end_grace(self, now: int) -> None:
        """People keep their places in a private room, unless they have dropped out of a round."""
        late = [
            each for each in self.seating.members() if each.held_until is not None and each.held_until <= now
        ]
        for member in late:
            if not (
                self.is_for_strangers
                or self.seeking
                or member.person.bot
                or self.is_playing(member.person.id)
            ):
                member.held_until, member.is_away, member.again = None, True, False
        self.remove([member.person.id for member in late if not member.is_away], None, now)

    def maybe_start_round(self, now: int, may_drop_seats: bool = True) -> None:
        """Resume a round, or move the line and begin the next, if nobody is being waited for any more."""
        seating = self.seating
        if self.closed:
            return
        # After a restart, an open round goes on when half are back.
        may_be_missing = len(list(seating.clients())) // 2 if self.is_open else 0
        if self.round and self.in_play and self._dropped_players() <= may_be_missing:
            self.round.restart_clocks(now)
        if self.in_play or self.recorded == self.rounds:
            self._fill_free_seats()
        if self.recorded < self.rounds:
            return
        self.changed |= seating.seat_the_line([each.id for each in self.round.players] if self.round else [])
        clients = [member for member in seating.present() if not member.person.ai]
        if not (clients and all(map(self._is_ready, clients))):
            return
        if seating.is_full or (self.is_open and (self.round or self.play_now)):
            self.begin_round(now)
        elif self.round and may_drop_seats:
            if self.options.info.has_choice_of_seats and len(seating.present()) > 1:
                self.begin_round(now)
            else:
                self.round, self.changed = None, True

    def _fill_free_seats(self) -> None:
        for member in self.seating.line():
            if self.has_free_seat:
                self.seat(member, ready=False)
        if self.play_now:
            spare, missing = open_seats.spare_computers(self.seating)
            for member in spare:
                if self.round and (seat := self.seating.seat_of(member.person.id)) is not None:
                    self.round.forfeit([seat], "left")
                self.seating.remove(member)
            for level in range(missing):
                strategies = list(self.options.info.strategies)
                self.seat(self.seating.new_ai(strategies[level % 2]), ready=True)

    def _is_ready(self, member: Member) -> bool:
        if not member.is_connected and (self.asks_ready or not self.has_host):
            return False
        return member.again or not (self.round or (self.asks_ready and not self.play_now))

    def _dropped_players(self) -> int:
        clients = (member for _, member in self.seating.clients())
        return sum(not each.is_connected and self.is_playing(each.person.id) for each in clients)

    def pause_for_drops(self) -> None:
        """A round waits for one of two, but not for one of many."""
        dropped, clients = self._dropped_players(), len(list(self.seating.clients()))
        if self.round and self.can_pause and not self.is_open and dropped and 2 * dropped >= clients:
            self.round.pause(by=None)
