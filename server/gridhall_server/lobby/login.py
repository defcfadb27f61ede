"""Who a connection is: `hello`, names and colours, and the end of a connection."""

import asyncio
import hmac
import unicodedata

import sqlalchemy as sa
from msgspec.structs import replace

from gridhall_server.allowances import Guesses
from gridhall_server.hosting.client import Client
from gridhall_server.hosting.listener import NOBODY
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.lobby import chat
from gridhall_server.lobby.finding import guess, load_here
from gridhall_server.lobby.public_address import PublicAddress
from gridhall_server.release import RELEASE
from gridhall_server.rooms.people import Person
from gridhall_server.store import links, players
from gridhall_server.store.players import Player
from gridhall_server.store.store import Unavailable
from gridhall_shared import events, requests
from gridhall_shared.colours import UnknownColour, parse_colour
from gridhall_shared.errors import Refusal
from gridhall_shared.text import clean_name


class Banned(Refusal):
    """The operator has banned the player."""

    def __init__(self) -> None:
        super().__init__("banned", "The host of this server has banned you.")


class Login:
    """Answers `hello` and `profile`. `alternates` are the addresses of other nodes."""

    def __init__(self, registry: Registry) -> None:
        self.alternates: list[str] = []
        self.public_address = PublicAddress(registry)
        self._registry = registry
        self._context = registry.context
        self._store = registry.context.store
        # A known player's wrong passwords count apart, so that no other guesser can lock them out.
        self._password_guesses: dict[str, Guesses] = {}

    @property
    def other_addresses(self) -> list[str]:
        """Where else this lobby's pages are served."""
        return [*self.alternates, *filter(None, [self.public_address.url])]

    async def hello(self, client: Client, hello: requests.Hello) -> None:
        """Welcome a client and give them back their seat, or send them to its node. Raises a Refusal."""
        if client.person is not NOBODY:
            raise Refusal("not_allowed", "This connection has said hello already.")
        if hello.protocol != requests.PROTOCOL:
            message = f"This server speaks protocol {requests.PROTOCOL}. Upgrade whichever side is older."
            raise Refusal("unsupported_protocol", message)
        colour = _read_colour(hello.colour)
        client.come_as(clean_name(hello.name or ""))
        client.turned_away = client.turned_away or client.address.refusal_of_name(client.hello_name)
        if client.turned_away and not await self._is_returning(hello.token):
            raise client.turned_away
        client.turned_away = None
        player, token = await self._identify(client, hello)
        if player.id in self._registry.places:
            self._registry.check_service()
        elif (hello.token or hello.secret) and (
            location := await self._registry.directory.seat_of(player.id)
        ):
            load_here(self._registry, location)
        place = self._registry.places.get(player.id)
        if secret := hello.secret:
            # Only now, since the device would have had to repeat it on another node.
            token = await self._store.write(lambda db: _use_link(db, secret, player.id))
        client.token, client.sign_outs, client.is_owner = token, player.sign_outs, player.owner
        client.person = Person(player.id, player.name, player.bot, colour)
        client.user = client.user or player.id
        client.address.count_name(client.channel, client.hello_name)
        client.name_fixed, client.muted = player.name_fixed, frozenset(player.muted.split())
        await self._take_over(client)
        if place := self._registry.places.get(player.id, place):
            await place.catch_up()
        if self._registry.online.get(player.id) is not client:
            return
        if place and place.has_moved:
            # `welcome` would say that they have no place. A new device needs it all the same, for its token.
            if hello.secret:
                self._welcome(client)
            client.dismiss(Unavailable())
        else:
            self._welcome(client)
            if client.room:
                await client.room.catch_up()
            chat.send_recent(client)

    async def profile(self, client: Client, profile: requests.Profile) -> None:
        """Change a player's name or colour. Raises a Refusal."""
        person = client.person
        colour = person.colour if profile.colour is None else _read_colour(profile.colour)
        name = person.name if profile.name is None else clean_name(profile.name)
        client.count_chat()
        if name != person.name:
            name = (await self._update(client, person.id, name, bot=False)).name
        client.become(replace(person, name=name, colour=colour))
        if client.room:
            await client.room.catch_up()

    def forget(self, client: Client) -> None:
        """Take note that a client has gone. Their seat is held for them."""
        client.address.forget_name(client.channel)
        is_replaced = self._registry.online.get(client.person.id) is not client
        if not is_replaced:
            del self._registry.online[client.person.id]
        if runner := client.room:
            runner.connections.remove(client)
            if not is_replaced:
                runner.update_presence(client)
        if client.tournament:
            client.tournament.detach(client)

    async def _is_returning(self, token: str | None) -> bool:
        if not token:
            return False
        player = await self._store.read(lambda db: players.identify(db, token), urgent=True)
        return player is not None and player.id in self._registry.places

    async def _identify(self, client: Client, hello: requests.Hello) -> tuple[Player, str]:
        if hello.secret:
            linked = await self._player_of_link(client, hello.secret, hello.password or "")
            if hello.bot and not linked.bot:
                # Its next `hello` would make them a bot for good.
                raise Refusal("not_allowed", "That link is a person's, so a bot can't use it.")
            return linked, ""
        token, name = hello.token, clean_name(hello.name or "")
        player = (
            await self._store.read(lambda db: players.identify(db, token), urgent=True) if token else None
        )
        if player and hello.name is None:
            name = player.name
            client.come_as(name)
        await self._check_password(client, hello.password or "", player.id if player else None)
        if not token:
            self._registry.check_service()
            await self._count_identity(client)
            return await self._store.write(lambda db: players.register(db, name, hello.bot))
        if not player:
            raise Refusal("bad_token", "This server doesn't know that token. Say hello without one.")
        if player.banned:
            raise Banned
        if (name != player.name and not player.name_fixed) or (hello.bot and not player.bot):
            player = await self._update(client, player.id, name, hello.bot)
        return player, token

    async def _count_identity(self, client: Client) -> None:
        identities = client.address.identities
        identities.take(client.hello_name)
        if wait_ms := identities.wait_ms():
            # Some program takes one identity after another, and must not begin afresh with each.
            client.user = client.who
            await client.slow_down(identities, wait_ms)
            if client.gone:
                identities.add(client.hello_name, -1)
                raise Refusal("unavailable", "The connection has ended.")

    async def _player_of_link(self, client: Client, secret: str, password: str) -> Player:
        def find(db: sa.Connection) -> Player | None:
            return players.find(db, player) if (player := links.peek(db, "device", secret)) else None

        await self._check_password(client, password, None)
        if not (player := await guess(client, secret, lambda: self._store.read(find, urgent=True))):
            raise links.BadSecret
        if player.banned:
            raise Banned
        return player

    async def _update(self, client: Client, player: str, name: str, bot: bool) -> Player:
        client.address.queries.take(client.user or player)
        return await self._store.write(lambda db: players.update(db, player, name, bot))

    async def _check_password(self, client: Client, given: str, player: str | None) -> None:
        if not (password := self._context.settings.password):
            return
        guesses = client.address.password_guesses
        if player:
            guesses = self._password_guesses.get(player) or Guesses(guesses.rate, self._context.scheduler)
        guesses.check(client.hello_name)
        if hmac.compare_digest(_comparable(given), _comparable(password)):
            return
        if not given:
            raise Refusal("bad_password", "This server needs a password.")
        wait_ms = guesses.count(client.hello_name, given)
        if player:
            recent = {key: each for key, each in self._password_guesses.items() if each.used()}
            self._password_guesses = recent | {player: guesses}
        await client.slow_down(guesses, wait_ms)
        raise Refusal("bad_password", "That is not this server's password.")

    async def _take_over(self, client: Client) -> None:
        """Become the player's one connection, once the last one has finished what it was doing."""
        old = self._registry.online.get(client.person.id)
        self._registry.online[client.person.id] = client
        if old:
            old.dismiss(Refusal("replaced", "You have connected from somewhere else."))
            while old.task:
                await asyncio.wait([old.task])
            self.forget(old)

    def _welcome(self, client: Client) -> None:
        person, runner = client.person, self._registry.places.get(client.person.id)
        settings, owner = self._context.settings, runner if isinstance(runner, TournamentRunner) else None
        shown = owner.games.room_of(person.id) if owner else runner
        client.tell(
            events.Welcome(
                requests.PROTOCOL,
                person.id,
                person.name,
                client.token,
                room=shown.code if shown else None,
                tag=person.tag,
                chat=not settings.no_chat,
                alternates=self.alternates,
                server=settings.name,
                release=RELEASE,
                public_address=self.public_address.url,
                tournament=owner.code if owner else None,
                muted=sorted(client.muted),
                owner=client.is_owner,
            )
        )
        client.welcomed, client.was_returned = True, runner is not None
        if runner:
            runner.attach(client)


def _use_link(db: sa.Connection, secret: str, player: str) -> str:
    if not links.use(db, "device", secret):
        raise links.BadSecret
    return players.add_device(db, player)


def _comparable(password: str) -> bytes:
    # Keyboards and editors write one accented letter in different ways, and pasting adds spaces.
    return unicodedata.normalize("NFKC", password).strip().encode(errors="replace")


def _read_colour(text: str | None) -> str | None:
    try:
        return parse_colour(text) if text else None
    except UnknownColour as error:
        raise Refusal("bad_options", str(error)) from None
