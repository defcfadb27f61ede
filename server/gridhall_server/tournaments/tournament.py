"""A tournament's settings and entrants, and what its organiser can do."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from gridhall_server.rooms.options import RoomOptions
from gridhall_server.rooms.people import Edit, Person
from gridhall_server.rooms.room import CHECKPOINT_FORMAT
from gridhall_server.tournaments.final import Final
from gridhall_server.tournaments.names import friendly_name
from gridhall_server.tournaments.scoring import Scores
from gridhall_server.tournaments.table import Table, find_defaulters, make_table
from gridhall_shared import events, requests
from gridhall_shared.errors import Refusal
from gridhall_shared.games import GAMES
from gridhall_shared.rules.base import OptionDefaults
from gridhall_shared.text import DEFAULT_NAME, REMOVED_NAME, clean, counted

MAX_ENTRANTS = 500
MAX_BARRED = 500
# Entrants of one name who never played and are gone. A program that loses its token leaves many.
MAX_ABSENT_NAMESAKES = 3
MAX_FORMER_ORGANISERS = 10
NAME_LENGTH = 60
MAX_GAMES = 1_000_000
MINUTE_MS = 60_000


class Entry(Struct, omit_defaults=True, gc=False):
    """An entrant. `person` has the name that they entered with or were given, whatever it is elsewhere."""

    person: Person
    # Shown in place of that name while the tournament has generated names.
    alias: str | None = None
    on_break: bool = False
    break_reason: events.BreakReason | None = None
    # They have left, and keep their line in the standings.
    withdrawn: bool = False
    # They count as removed, until the ban is lifted.
    banned: bool = False
    # While they can't be paired: how many games the tournament had had when they went.
    absent_since: int | None = None


class Tournament(Struct, omit_defaults=True, tag="tournament", tag_field="kind"):
    """A method that raises a Refusal has changed nothing. The fields are the checkpoint.

    Results are not among them: each is stored with its round, in one commit.
    """

    code: str
    name: str
    options: RoomOptions
    organiser: Person
    format: int
    # An arena has `minutes`, and a league `rounds`.
    minutes: int | None = None
    rounds: int | None = None
    phase: events.TournamentPhase = "waiting"
    left_ms: int = 0
    # No more games begin, and it is over when those in play have ended.
    ending: bool = False
    # Whether the organiser has sent `end_tournament`, as opposed to the time having run out.
    end_asked: bool = False
    # Set while a league has only the games of absent entrants left. At 0 it ends.
    wait_ms: int | None = None
    # Set when it is over.
    table: Table | None = None
    entries: dict[str, Entry] = {}
    barred: list[str] = []
    # Those who left before the start, and whom a lock doesn't keep out.
    former: list[str] = []
    organiser_left: bool = False
    # Those who have handed it over, the latest last. The names that they gave still hold.
    former_organisers: list[str] = []
    public: bool = False
    locked: bool = False
    paused: bool = False
    chat: bool = False
    generated_names: bool = False
    has_final: bool = False
    # Set once the league's own games are over.
    final: Final | None = None

    @classmethod
    def open(
        cls, code: str, asked: requests.CreateTournament, organiser: Person, tick_rate: int, secret: str
    ) -> Self:
        """Make a tournament that waits for entrants. Raises a Refusal."""
        is_arena = asked.format == "arena"
        if (asked.rounds if is_arena else asked.minutes) is not None:
            raise Refusal("bad_options", "An arena lasts for “minutes”, and a league for “rounds”.")
        if is_arena and asked.final:
            raise Refusal("bad_options", "Only a league can end with a final.")
        defaults = OptionDefaults(tick_rate, tournament=True, paced=asked.for_bots)
        usual = GAMES[asked.game].presets.get("bots", {}) if asked.for_bots else {}
        options = RoomOptions(asked.game, {}, defaults, secret).changed(usual | (asked.options or {}))
        if options.resolved().seats != 2:
            raise Refusal("bad_options", "A tournament's games are duels: they have 2 seats.")
        name = clean(asked.name or "", NAME_LENGTH) or f"{options.info.title} {asked.format}"
        opened = cls(code, name, options, organiser, CHECKPOINT_FORMAT)
        opened.minutes, opened.rounds = (asked.minutes or 10, None) if is_arena else (None, asked.rounds or 1)
        opened.left_ms = (opened.minutes or 0) * MINUTE_MS
        opened.public, opened.chat, opened.generated_names = asked.public, asked.chat, asked.generated_names
        opened.has_final = asked.final
        return opened

    @property
    def players(self) -> list[str]:
        """The ids of those who have a place in the tournament, to which `hello` returns them."""
        is_apart = not (self.organiser_left or self.is_entered(self.organiser.id))
        return [self.organiser.id, *self.entered] if is_apart else self.entered

    @property
    def entered(self) -> list[str]:
        """The ids of those who have entered and not left."""
        return [player for player, entry in self.entries.items() if not entry.withdrawn]

    @property
    def organisers(self) -> list[str]:
        """The ids of those who have run it, with the present organiser last."""
        return [*self.former_organisers, self.organiser.id]

    @property
    def counted(self) -> dict[str, Entry]:
        """The entrants whose games count."""
        return {player: entry for player, entry in self.entries.items() if not entry.banned}

    @property
    def for_bots(self) -> bool:
        """Whether its games wait for bots, and are slowed down for those who watch."""
        return self.options.defaults.paced

    def shown(self, player: str) -> Person:
        """Return somebody who has played here, as the tournament shows them."""
        if not (entry := self.entries.get(player)) or entry.banned:
            return Person(player, REMOVED_NAME)
        return (
            replace(entry.person, name=entry.alias) if self.generated_names and entry.alias else entry.person
        )

    def make_table(self, scores: Scores, is_played_out: bool = False) -> Table:
        """Rank the entrants. Once a league is over or played out, that includes its forfeits."""
        if self.final:
            return self.final.table(self.counted)
        if not self.rounds:
            return make_table(self.counted, scores)
        absent_since = {player: entry.absent_since for player, entry in self.counted.items()}
        has_forfeits = is_played_out or self.phase == "over"
        defaulters = find_defaulters(absent_since, scores, self.rounds) if has_forfeits else ()
        table = make_table(absent_since, scores, self.rounds, defaulters)
        to_play = sum(scores.games_left(self.entered, self.rounds).values()) // 2
        table.games_total = table.games_played + to_play
        return table

    def yet_to_play(self, scores: Scores) -> list[str]:
        """Return the entrants of a league who have games left, in it or in its final."""
        if final := self.final:
            is_over = final.is_decided(scores) or not self.counted.keys() >= set(final.players)
            return [] if is_over else list(final.players)
        return [player for player, left in scores.games_left(self.entered, self.rounds or 0).items() if left]

    def begin_final(self, scores: Scores) -> bool:
        """Go on from a league that is played out to its final. Returns False if none is to come."""
        if not self.has_final or self.final or not scores.games or len(self.counted) < 2:
            return False
        self.final, self.wait_ms = Final.after(self.make_table(scores, is_played_out=True), scores), None
        return True

    def is_entered(self, player: str) -> bool:
        """Say whether somebody has entered and not left."""
        return player in self.entries and not self.entries[player].withdrawn

    def check_barred(self, player: str) -> None:
        """Refuse somebody whom the organiser has removed."""
        if player in self.barred:
            raise Refusal("not_allowed", "The organiser has removed you from this tournament.")

    def making_way_for(self, person: Person, is_spare: Callable[[str], bool]) -> list[str]:
        """Return the spare entrants whom a newcomer replaces: older namesakes, or anybody if it is full."""
        if person.id in self.entries:
            return []
        spare = {player: entry.person.name for player, entry in self.entries.items() if is_spare(player)}
        # Where names are generated, all people have the default one.
        if person.bot or person.name != DEFAULT_NAME:
            namesakes = [player for player, name in spare.items() if name == person.name]
            if older := namesakes[:-MAX_ABSENT_NAMESAKES]:
                return older
        if spare and len(self.entries) >= MAX_ENTRANTS:
            counts = Counter(spare.values())
            return [max(reversed(spare), key=lambda player: counts[spare[player]])]
        return []

    def check_entry(self, player: str, replaces: bool = False) -> None:
        """Refuse somebody who may not enter. A lock keeps out only those who are new."""
        self.check_barred(player)
        if self.ending:
            raise Refusal("not_allowed", "This tournament is ending, but you can watch.", ("watch",))
        if player in self.entries:
            return
        if self.final:
            raise Refusal("not_allowed", "This league's final has begun, but you can watch.", ("watch",))
        if self.locked and player != self.organiser.id and player not in self.former:
            raise Refusal(
                "not_allowed", "The organiser has locked this tournament, but you can watch.", ("watch",)
            )
        if replaces:
            return
        if len(self.entries) >= MAX_ENTRANTS:
            raise Refusal(
                "room_full",
                f"This tournament has all its {MAX_ENTRANTS} entrants, but you can watch.",
                ("watch",),
            )
        if (self.rounds or 0) * math.comb(len(self.entries) + 1, 2) > MAX_GAMES:
            reason = f"With one more entrant this league would have over {counted(MAX_GAMES, 'game')}"
            raise Refusal("room_full", f"{reason}, but you can watch.", ("watch",))

    def enter(self, person: Person, is_name_fixed: bool = False) -> None:
        """Add an entrant, or take one back. A name that the operator has fixed is never hidden."""
        if entry := self.entries.get(person.id):
            entry.withdrawn = entry.banned = False
            self.set_break(person.id, False)
            return
        self.entries[person.id] = Entry(person, alias=person.name if is_name_fixed else None)
        if self.generated_names:
            self._generate_name(person.id)

    def set_break(self, player: str, on: bool, reason: events.BreakReason | None = None) -> None:
        """Stop or resume pairing an entrant. There is a `reason` if they didn't ask for it."""
        if entry := self.entries.get(player):
            entry.on_break, entry.break_reason = on, reason

    def leave(self, player: str) -> None:
        """Take away somebody's place. Once it has begun, an entrant keeps their points."""
        self.organiser_left |= player == self.organiser.id
        if self.phase == "waiting":
            self.forget(player)
        elif player in self.entries:
            self.entries[player].withdrawn = True

    def forget(self, player: str) -> None:
        """Take somebody who has not played off the standings. They may enter again."""
        if self.entries.pop(player, None) and player not in self.former:
            self.former = [*self.former[1 - MAX_ENTRANTS :], player]

    def remove(self, player: str) -> None:
        """Take somebody off the standings, and keep them out. Their games count for nobody."""
        self.entries.pop(player, None)
        self.organiser_left |= player == self.organiser.id
        self.barred = [*self.barred[1 - MAX_BARRED :], player]

    def rename(self, player: str, name: str, alias_too: bool) -> None:
        """Give an entrant, or the organiser, another name."""
        if entry := self.entries.get(player):
            entry.person = replace(entry.person, name=name)
            entry.alias = name if alias_too else entry.alias
        if player == self.organiser.id:
            self.organiser = replace(self.organiser, name=name)

    def hand_over(self, organiser: Person) -> None:
        """Make somebody else the organiser. They get a place here when they next enter or watch."""
        if organiser.id != self.organiser.id:
            self.former_organisers = [each for each in self.organisers if each != organiser.id][
                -MAX_FORMER_ORGANISERS:
            ]
            self.organiser = self.shown(organiser.id) if organiser.id in self.counted else organiser
            self.organiser_left = True
            self.barred = [player for player in self.barred if player != organiser.id]

    def apply_edit(self, edit: Edit) -> None:
        """Follow what the operator has done to a player. A ban after the end hides only their name."""
        player, name, is_name_fixed, is_banned, is_forgotten = edit
        if is_forgotten and self.phase != "over":
            self.leave(player)
        if entry := self.entries.get(player):
            if entry.banned and not is_banned:
                # Their games count again, so a final table is out of date.
                entry.banned, self.table = False, None
            elif is_banned and self.phase != "over":
                entry.banned = True
        if is_banned and self.phase == "over":
            self.rename(player, REMOVED_NAME, alias_too=True)
        elif is_banned:
            self.leave(player)
        elif is_name_fixed:
            self.rename(player, name, alias_too=True)
        if player == self.organiser.id and (is_banned or self.organiser.name == REMOVED_NAME):
            self.organiser = replace(self.organiser, name=REMOVED_NAME if is_banned else name)

    def start(self) -> None:
        """Begin pairing."""
        if self.phase != "waiting":
            raise Refusal("not_allowed", "The tournament has begun already.")
        if self.rounds and len(self.entries) < 2:
            raise Refusal("not_allowed", f"A league needs 2 entrants, and has {len(self.entries)}.")
        self.phase = "running"

    def end(self, break_off: bool | None) -> bool:
        """Begin no more games, and say whether those in play are to be broken off."""
        is_second_time, self.ending, self.end_asked = self.end_asked, True, True
        return is_second_time if break_off is None else break_off

    def finish(self, scores: Scores) -> None:
        """Fix the final standings. Nobody has forfeited a game of a league that never began."""
        if self.phase == "waiting":
            self.table = self.make_table(scores)
        if self.final:
            is_waiting = self.wait_ms is not None
            remaining = self.counted.keys() & self.final.players
            here = {each for each in remaining if not is_waiting or self.entries[each].absent_since is None}
            self.final.finish(scores, here or remaining)
        self.phase, self.left_ms, self.wait_ms = "over", 0, None
        self.table = self.table or self.make_table(scores)

    def configure(self, request: requests.ConfigureTournament) -> None:
        """Change the settings that the request names. The clocks must be up to date."""
        if request.add_minutes:
            self._add_minutes(request.add_minutes)
        for setting in "public", "locked", "paused", "chat", "generated_names":
            if (value := getattr(request, setting)) is not None:
                setattr(self, setting, value)
        for player in self.entries if request.generated_names else ():
            self._generate_name(player)

    def _add_minutes(self, minutes: int) -> None:
        most = counted(requests.MAX_MINUTES, "minute")
        if self.minutes is not None:
            if self.minutes + minutes > requests.MAX_MINUTES:
                raise Refusal("bad_options", f"An arena lasts {most} at most.")
            self.minutes += minutes
            self.left_ms += minutes * MINUTE_MS
            self.ending = self.end_asked = False
        elif self.wait_ms is None or self.ending:
            raise Refusal("bad_options", "Time can be added to a league only while it waits for somebody.")
        elif self.wait_ms + minutes * MINUTE_MS > requests.MAX_MINUTES * MINUTE_MS:
            raise Refusal("bad_options", f"A league waits {most} at most.")
        else:
            self.wait_ms += minutes * MINUTE_MS

    def _generate_name(self, player: str) -> None:
        if not (entry := self.entries[player]).alias:
            taken = {other.alias or other.person.name for other in self.entries.values()}
            entry.alias = friendly_name(f"{self.code}/{player}", taken)
