"""Where rooms and players are: in memory for a lone server, in the database for a cluster."""

import asyncio
from collections import defaultdict

from gridhall_server.rooms.room import Room
from gridhall_server.store import directory as shared
from gridhall_server.store.directory import DirectoryEntry, Listings, Location
from gridhall_server.store.store import Store
from gridhall_server.tournaments.describe import listing_of
from gridhall_server.tournaments.tournament import Tournament
from gridhall_shared.events import Listing, TournamentListing

EMPTY_ENTRY = DirectoryEntry((), None, None)
# Ends the name of the queue of those who play the computer while they wait. Nobody is seated with them.
SEEKING = "/seeking"


def queue_for(game: str, bot: bool) -> str:
    """Name a quick-match queue."""
    return f"{game}/{'bots' if bot else 'people'}"


def wanting_a_match(listings: Listings, queue: str) -> int:
    """Count those who wait in a queue, or play the computer meanwhile."""
    return listings.queues.get(queue, 0) + listings.queues.get(queue + SEEKING, 0)


def entry_of(room: Room) -> DirectoryEntry | None:
    """Return who has a place in the room, its listing and its queue, unless it is closed."""
    if room.closed:
        return None
    if room.tournament:
        # Its players have their places in the tournament.
        return EMPTY_ENTRY
    seats, game = [seat for _, seat in room.seating.clients()], room.options.game
    listing, queue = None, None
    if room.public and (host := room.seating.host):
        taken, count = len(room.seating.taken()), max(len(room.seating.seats), room.seating.most_seats)
        name, player = ("", "") if room.play_now else (host.person.name, host.person.id)
        listing = Listing(
            room.code, game, room.phase, taken, count, name, room.locked, room.is_open, room.play_now, player
        )
    if room.quick and room.phase == "waiting" and len(seats) == 1 and seats[0].is_connected:
        queue = queue_for(game, seats[0].person.bot)
    elif room.seeking and len(members := room.seating.members()) == 1 and members[0].is_connected:
        queue = queue_for(game, members[0].person.bot) + SEEKING
    return DirectoryEntry(tuple(room.players), listing, queue)


def tournament_entry(tournament: Tournament) -> DirectoryEntry | None:
    """Return who has a place in the tournament and how it is listed, unless it is over."""
    if tournament.phase == "over":
        return None
    return DirectoryEntry(
        tuple(tournament.players), None, None, listing_of(tournament) if tournament.public else None
    )


class Directory:
    """A lone server's: there are no rooms elsewhere to find, and nothing to reserve.

    In a cluster, every await may raise a Refusal.
    """

    def __init__(self) -> None:
        self._with_seat: dict[str, Listing] = {}
        self._without: dict[str, Listing] = {}
        self._tournaments: dict[str, TournamentListing] = {}
        self._queues: defaultdict[str, dict[str, None]] = defaultdict(dict)

    def update(self, code: str, before: DirectoryEntry, after: DirectoryEntry) -> None:
        """Take note that one of this server's rooms has committed a change."""
        if before.queue != after.queue:
            if before.queue:
                self._queues[before.queue].pop(code, None)
            if after.queue:
                self._queues[after.queue][code] = None
        for listings in self._with_seat, self._without:
            if after.listing and (listings is self._with_seat) == after.listing.has_seat:
                listings[code] = after.listing
            else:
                listings.pop(code, None)
        if after.tournament:
            self._tournaments[code] = after.tournament
        else:
            self._tournaments.pop(code, None)

    async def locate(self, code: str) -> Location | None:
        """Find a room that this server doesn't have."""

    async def seat_of(self, player: str) -> Location | None:
        """Find a seat that this server doesn't have."""

    async def reserve(self, code: str, player: str) -> bool:
        """Reserve a code and the host's seat, and say whether the code was free."""
        return True

    async def claim(self, code: str, player: str) -> None:
        """Reserve a seat as the player's only one."""

    async def match(self, queue: str, player: str, code: str) -> Location | None:
        """Find the room that has waited longest, or else reserve `code`. None if that is in use."""
        return Location(next(iter(self._queues[queue]), code))

    async def withdraw(self, queue: str, code: str) -> None:
        """Take a room out of its queue."""
        self._queues[queue].pop(code, None)

    async def older_vacancy(self, code: str) -> str | None:
        """Return the address of another node with a room that has waited longer in the same queue."""

    async def give_up(self, code: str) -> None:
        """Leave a room for any node to adopt."""

    async def listings(self) -> Listings:
        """Return every public room and tournament, and the length of each queue."""
        rooms = [*self._with_seat.values(), *self._without.values()]
        queues = {queue: len(codes) for queue, codes in self._queues.items()}
        return Listings(rooms, list(self._tournaments.values()), queues)


class ClusterDirectory(Directory):
    """The directory is in the database. Entries reach it in the same commit as their rooms."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._listings = Listings([], [], {})
        self._reading = asyncio.Lock()
        self._reads_begun = self._last_read = 0

    def update(self, code: str, before: DirectoryEntry, after: DirectoryEntry) -> None:
        return None

    async def locate(self, code: str) -> Location | None:
        return await self._store.write(lambda db: shared.locate(db, self._store.node, code))

    async def seat_of(self, player: str) -> Location | None:
        return await self._store.write(lambda db: shared.seat_of(db, self._store.node, player))

    async def reserve(self, code: str, player: str) -> bool:
        return await self._store.write(lambda db: shared.reserve(db, self._store.node, code, player))

    async def claim(self, code: str, player: str) -> None:
        await self._store.write(lambda db: shared.claim(db, code, player))

    async def match(self, queue: str, player: str, code: str) -> Location | None:
        return await self._store.write(lambda db: shared.match(db, self._store.node, queue, player, code))

    async def withdraw(self, queue: str, code: str) -> None:
        await self._store.write(lambda db: shared.withdraw(db, code))

    async def older_vacancy(self, code: str) -> str | None:
        return await self._store.read(lambda db: shared.older_vacancy(db, self._store.node, code))

    async def give_up(self, code: str) -> None:
        await self._store.write(lambda db: shared.give_up(db, code))

    async def listings(self) -> Listings:
        # All who ask during one read share the next read, so each gets a fresh list at no extra cost.
        asked_after = self._reads_begun
        async with self._reading:
            if self._last_read <= asked_after:
                self._reads_begun += 1
                self._listings = await self._store.read(shared.read_listings)
                self._last_read = self._reads_begun
        return self._listings
