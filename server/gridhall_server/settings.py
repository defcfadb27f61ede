"""What a host can set. Each field is a flag, a GRIDHALL_ variable and a key of the settings file."""

import dataclasses
from dataclasses import dataclass, field
from typing import Self

from gridhall_shared.discovery import DEFAULT_PORT

UNLIMITED = 10**9


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much one client, one address or everybody may do. A rate allows a burst of some seconds' worth.

    Args:
        max_message_rate: Messages a second from one connection. One turn for each snapshot is free.
        max_chat_rate: Chat lines and changes of profile a second from one connection.
        max_connections: Connections in all.
        max_address_connections: Connections from one address.
        max_address_identities: New identities from one address in ten minutes.
        max_address_guesses: Wrong room codes, and wrong passwords, from one address in a minute.
        max_address_queries: Pages of the record and changes of name a second for one address.
        max_address_percent: The share of the server's time for what one address sends. More must wait.
        max_address_megabytes: Megabytes of rounds that one address may have stored in a day.
        max_forwarded_addresses: All behind proxies share so many addresses' guesses, identities and storage.
        max_rooms: Rooms in all.
        max_address_rooms: Rooms opened from one address.
        max_dormant_rooms: Private rooms that wait while all their people are away. The oldest give way.
        max_tournaments: Tournaments in all.
        max_address_tournaments: Tournaments opened from one address.
        max_watchers: Watchers of one room or tournament.
        max_ais: Seats of the server's AI in all.
        max_address_ais: Seats of the server's AI in rooms opened from one address.
        max_lockstep_rate: Ticks a second in a lockstep room.
        max_chore_percent: The share of the server's time for AIs, lockstep, replays and many watchers.
    """

    max_message_rate: int = 60
    max_chat_rate: int = 2
    max_connections: int = 20_000
    max_address_connections: int = 600
    max_address_identities: int = 600
    max_address_guesses: int = 100
    max_address_queries: int = 50
    max_address_percent: int = 25
    max_address_megabytes: int = 200
    max_forwarded_addresses: int = 10
    max_rooms: int = 5000
    max_address_rooms: int = 300
    max_dormant_rooms: int = 5000
    max_tournaments: int = 100
    max_address_tournaments: int = 10
    max_watchers: int = 2000
    max_ais: int = 1000
    max_address_ais: int = 200
    max_lockstep_rate: int = 200
    max_chore_percent: int = 50

    @classmethod
    def lifted(cls) -> Self:
        """Return limits that nothing reaches."""
        return cls(**{each.name: UNLIMITED for each in dataclasses.fields(cls)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """How the server runs.

    Args:
        host: The address to listen on. By default, every interface.
        port: The port to listen on; 0 picks one.
        tick_rate: Snake's ticks a second, in rooms that choose none.
        public_url: The address at which players reach this server, such as https://example.org/games/.
        share: Invite over the internet, by a Cloudflare quick tunnel. Anybody with the link can come in.
        password: A password that every player must give.
        name: What the server is called on its page and on the local network.
        grace_seconds: How long a dropped player keeps their seat.
        hello_seconds: How long a new connection has to say hello.
        keep_days: Delete finished rounds after this many days; 0 keeps them. Totals and standings stay.
        trusted_proxy: An address or network whose X-Forwarded headers are believed. By default, this machine.
        allow_origin: A web origin whose pages may connect, or * for any.
        no_chat: Switch chat off.
        no_rate_limits: Lift every limit but those on size. For load tests.
        no_discovery: Don't announce the server on the local network.
        in_container: Offer none of this machine's addresses, since players can't reach them.
        stop_with_stdin: Obey a parent process on standard input, and stop when that closes.
    """

    host: str = ""
    port: int = DEFAULT_PORT
    tick_rate: int = 8
    public_url: str = ""
    share: bool = False
    password: str = ""
    name: str = ""
    grace_seconds: float = 60
    hello_seconds: float = 10
    keep_days: float = 0
    trusted_proxy: list[str] = field(default_factory=lambda: ["127.0.0.1", "::1"])
    allow_origin: list[str] = field(default_factory=list)
    no_chat: bool = False
    no_rate_limits: bool = False
    no_discovery: bool = False
    in_container: bool = False
    stop_with_stdin: bool = False
