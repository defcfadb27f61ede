"""Counting rooms, tournaments and the AI's seats, in all and for the address that opened each."""

from collections import Counter
from collections.abc import Callable

from gridhall_server.allowances import OverLimit, is_within_share
from gridhall_server.hosting.client import Client
from gridhall_server.limits import AddressUsage
from gridhall_server.rooms.room import Room
from gridhall_server.settings import Limits


class Quotas:
    """What was loaded from the database counts for no address.

    `give_way` closes the room or tournament with a code if it has been abandoned, and says whether it has.
    """

    def __init__(self, limits: Limits, give_way: Callable[[str], bool]) -> None:
        self._limits = limits
        self._give_way = give_way
        self._openers: dict[str, AddressUsage] = {}
        self._tournaments: set[str] = set()
        # The number of AIs in every room, by code.
        self._ais: dict[str, int] = {}

    @property
    def has_space(self) -> bool:
        """Whether the server could take one more room."""
        return len(self._ais) < self._limits.max_rooms

    def check_tournament(self, client: Client) -> None:
        """Refuse if one more tournament would be too many."""
        sizes, most = dict.fromkeys(client.address.tournaments, 1), self._limits.max_address_tournaments
        refusal = OverLimit(
            "--max-address-tournaments", "Too many tournaments from your address are open. End one first."
        )
        self._make_space(client, client.address.tournaments, sizes, 1, most, refusal)
        if len(self._tournaments) >= self._limits.max_tournaments:
            message = "This server has no space for another tournament. Try later."
            raise OverLimit("--max-tournaments", message, "server_full")

    def check_room(self, client: Client) -> None:
        """Refuse if one more room would be too many."""
        if not self.has_space:
            message = "This server has no space for another room. Join one, or try later."
            raise OverLimit("--max-rooms", message, "server_full")
        sizes, most = dict.fromkeys(client.address.rooms, 1), self._limits.max_address_rooms
        refusal = OverLimit("--max-address-rooms", "Too many rooms have been opened from your address.")
        self._make_space(client, client.address.rooms, sizes, 1, most, refusal)

    def check_ais(self, client: Client, more: int) -> None:
        """Refuse if that many more AI seats would be too many."""
        if not more:
            return
        if sum(self._ais.values()) + more > self._limits.max_ais:
            message = "This server's AI is in too many games. Try again in a while."
            raise OverLimit("--max-ais", message, "server_full")
        sizes = {code: self._ais[code] for code in client.address.rooms if self._ais[code]}
        refusal = OverLimit("--max-address-ais", "The AI is in too many games from your address.")
        self._make_space(client, client.address.rooms, sizes, more, self._limits.max_address_ais, refusal)

    def count_tournament(self, code: str, organiser: Client | None) -> None:
        """Count a new tournament."""
        self._tournaments.add(code)
        if organiser:
            self._openers[code] = organiser.address
            organiser.address.tournaments[code] = organiser.hello_name

    def count(self, room: Room, opener: Client | None = None) -> None:
        """Count a new room, or a change to one."""
        self._ais[room.code] = sum(bool(seat.person.ai) for _, seat in room.seating.taken())
        if opener:
            self._openers[room.code] = opener.address
            opener.address.rooms[room.code] = opener.hello_name

    def release(self, code: str) -> None:
        """Count a room or a tournament no longer."""
        self._tournaments.discard(code)
        self._ais.pop(code, None)
        if address := self._openers.pop(code, None):
            address.rooms.pop(code, None)
            address.tournaments.pop(code, None)

    def _make_space(
        self,
        client: Client,
        names: dict[str, str],
        sizes: dict[str, int],
        more: int,
        most: int,
        refusal: OverLimit,
    ) -> None:
        """Raise `refusal` unless the client may have `more`. The dicts are by code, oldest first."""
        total = sum(sizes.values())
        if is_within_share(total, most - total - more):
            return
        held: Counter[str] = Counter()
        for code, size in sizes.items():
            held[names[code]] += size

        def fits() -> bool:
            left = most - held.total()
            return left >= more and is_within_share(held[client.hello_name], left)

        if fits():
            return
        # Nobody makes way for a heavier user. Among equals the newest goes, which a loop has just left.
        own = held[client.hello_name]
        heavier = [code for code in reversed(sizes) if held[names[code]] >= own]
        for code in sorted(heavier, key=lambda code: -held[names[code]]):
            if self._give_way(code):
                client.address.report(refusal.limit, repr(names[code]))
                held[names[code]] -= sizes[code]
                self.release(code)
                if fits():
                    return
        raise refusal
