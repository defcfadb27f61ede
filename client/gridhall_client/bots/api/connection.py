"""The async API, for a bot that wants every message."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Self

from gridhall_client.bots.games import ADAPTERS
from gridhall_client.bots.games.base import RoundInfo, View, state_of
from gridhall_client.session.address import Address, parse_address
from gridhall_client.session.local_server import LocalServer
from gridhall_client.session.pending import DISCONNECTED
from gridhall_client.session.session import Session, Timing
from gridhall_client.session.storage.identity import Identity
from gridhall_client.session.updates import LinkStatus, Refused, RoundTrip, Succeeded, Update
from gridhall_shared import events
from gridhall_shared.codec import decode_request, encode
from gridhall_shared.errors import Refusal
from gridhall_shared.games.base import Move

# Longer than a restart or a seat's grace period, yet a bot doesn't outlive its server for ever.
GIVE_UP_SECONDS = 120.0


class Connection:
    """A bot's link to a server, made by `connect`. It reconnects and follows `moved` by itself.

    Iterating gives the protocol's messages as dicts, from `welcome` on, and raises
    ConnectionFailed if the link is lost for good. While the message in hand is a snapshot that asks
    this bot for a move, `view` is its view; otherwise it is None.
    """

    def __init__(self, session: Session) -> None:
        self.view: View | None = None
        self._session = session
        self._room: events.Room | None = None

    def send(self, type: str, /, **fields: Any) -> None:
        """Send a message of this type. Raises ValueError if the protocol has no such message."""
        try:
            self._session.send(decode_request(json.dumps({"type": type, **fields})))
        except Refusal as refusal:
            raise ValueError(refusal.message) from None

    def play(self, view: View, move: Move) -> None:
        """Answer a view with a move. Raises ValueError for one that can't be played there."""
        state = state_of(view)
        game = ADAPTERS[state.game]
        self._session.send(game.request(game.checked(move, state), state))

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> dict[str, Any]:
        self.view = None
        while (update := _as_message(await anext(self._session))) is None:
            pass
        if isinstance(update, events.Room):
            self._room = update
        elif isinstance(update, events.Snapshot) and (room := self._room) and room.seat is not None:
            game = ADAPTERS[update.state.game]
            if game.is_to_move(update, room.seat):
                self.view = game.view(update.state, room.seat, RoundInfo.of(room, update))
        message: dict[str, Any] = json.loads(encode(update))
        return message


def _as_message(update: Update) -> events.Event | None:
    """Return the message that a bot gets for an update, if any."""
    match update:
        case LinkStatus() | RoundTrip():
            return None
        case Succeeded(request):
            return None if request.ref is None else events.Done(request.ref)
        case Refused() if update.code == DISCONNECTED and update.ref is None:
            return None
        case Refused():
            return events.Error(update.code, update.message, update.ref, update.instead)
    return update


async def private_server(stack: AsyncExitStack) -> Address:
    """Start a temporary server without rate limits, which stops with `stack`. Raises ConnectionFailed."""
    return await asyncio.to_thread(stack.enter_context(LocalServer(temporary=True, rate_limits=False)).wait)


@asynccontextmanager
async def connect(
    address: str | None = None, *, name: str = "Bot", password: str | None = None, token: str | None = None
) -> AsyncIterator[Connection]:
    """Connect as a bot, and leave on the way out. Raises ConnectionFailed, or ValueError for no address.

    Without an address it starts a private server. The `token` of an earlier `welcome` makes it the
    same player again.
    """
    async with AsyncExitStack() as stack:
        server = await private_server(stack) if address is None else parse_address(address)
        timing = Timing(give_up=GIVE_UP_SECONDS, busy=0)
        session = Session(
            server, name=name, bot=True, password=password, identity=Identity(token), timing=timing
        )
        yield Connection(await stack.enter_async_context(session))
