"""What the terminal does in a room or a tournament, whatever its game."""

import asyncio

from gridhall_client.session.attention import Attention
from gridhall_client.session.errors import ConnectionFailed
from gridhall_client.text import answers
from gridhall_client.text.client import Client, Position, first_of, now_ms
from gridhall_client.text.commands import Commands
from gridhall_client.text.console import Console, Stop
from gridhall_client.text.games import ADAPTERS, can_play
from gridhall_client.text.games.base import Adapter
from gridhall_client.text.tournament_news import tournament_news
from gridhall_shared import events, requests
from gridhall_shared.games import GAMES

# The news that the loser gives way to the line comes just after the result. No question should come between.
ROTATION_SECONDS = 0.2
_DEPARTURES = {
    "kicked": "The host has put you out of the room.",
    "lost": "You were away too long, and your seat is gone.",
}
_TOURNAMENT_DEPARTURES = dict.fromkeys(_DEPARTURES, "The organiser has removed you from the tournament.")


class RoomLoop:
    """Tells what happens, and acts on each situation until the next one interrupts it."""

    def __init__(self, console: Console, client: Client) -> None:
        self.console = console
        self.client = client
        self.game = Adapter(console, client)
        self._room: events.Room | None = None
        self._place = 0
        self._attention = Attention(now_ms())
        self._tournament: events.Tournament | None = None

    async def play(self) -> None:
        """Play until the room or the tournament ends. Raises Stop, or ConnectionFailed if we are put out."""
        client = self.client
        client.on_change = self.tell_news
        client.on_change()
        self.console.command = Commands(self.console, client, lambda: self.game.describe()).run
        self.console.on_input = lambda: self._attention.acted(now_ms())
        while client.model.room or client.is_in_tournament or client.moving:
            await self._act_until_changed(client.model.room)
        reason = client.model.left.reason if client.model.left else None
        if reason in _DEPARTURES:
            raise ConnectionFailed(
                (_DEPARTURES if self._tournament is None else _TOURNAMENT_DEPARTURES)[reason]
            )
        if client.model.tournament is None:
            self.console.say("The room has closed.")

    def tell_news(self) -> None:
        """Print what has changed since the last call."""
        if self._attention.follow(self.client.model, now_ms()):
            self.console.ring()
        if (tournament := self.client.model.tournament) and tournament is not self._tournament:
            self.console.say(*tournament_news(self._tournament, tournament))
            self._tournament = tournament
        before, room = self._room, self.client.model.room
        if room is None:
            return
        self._room = room
        if before is not room:
            self.console.say(*filter(None, map(self.client.model.wording, room.news)))
        was_unhurried = before and before.phase == room.phase == "playing" and before.clock_ms is None
        if was_unhurried and room.clock_ms:
            self.console.say(
                f"Somebody is in line, so this turn ends in {round(room.clock_ms / 1000)} seconds."
            )
        if room.offer and not (before and before.offer):
            self.console.say("To play them, type /accept, or press M in Snake. /stay stops these offers.")
        if room.friendly and (before is None or before.code != room.code):
            self.console.say("This game is a friendly, and gives no points.")
        # Quick match may move a waiting player to another room, which counts its own rounds.
        if before is None or (before.code, before.game) != (room.code, room.game):
            self.game = ADAPTERS.get(room.game, Adapter)(self.console, self.client)
        self.console.say(*self.game.news())
        place_before, self._place = self._place, self.client.model.place_in_line
        if self._place not in (0, place_before):
            self.console.say(f"You are number {self._place} in line for a seat.")

    def situation(self) -> object:
        """Return all that decides what `act` does. When this changes, `act` is cancelled and begun anew."""
        position, room = self.client.position, self.client.model.room
        if room is None or position is None or position.phase == "playing" or room.tournament:
            return position, room and room.code, self.client.is_in_tournament, not room and self.client.moving
        is_alone = position.phase == "waiting" and len(room.players) < 2
        return position, room.quick, room.game, room.seat is None, is_alone, self._is_ready(room)

    async def act(self, position: Position, room: events.Room) -> None:
        """Ask and send whatever the situation calls for."""
        if position.phase == "playing":
            await self.game.play(position)
        elif room.tournament:
            await self.console.idle(needs_input=False)
        elif room.seat is None:
            await self._stand_by(position)
        elif position.phase == "waiting" and not (room.ready and len(room.players) > 1):
            self.console.say("Waiting for an opponent.")
            if room.quick and self.console.typed:
                self.console.say("Type /computer to play the computer meanwhile, and keep your place.")
            await self.console.idle()
        elif self._is_ready(room):
            await self._wait_for_others(room)
        else:
            await self._ask_if_ready(position, room)

    async def confirm(self, question: str) -> None:
        """Ask a question, and raise Stop if the answer is no."""
        if not await self.console.ask(question, answers.yes_or_no):
            raise Stop

    async def _act_until_changed(self, room: events.Room | None) -> None:
        client, situation, position = self.client, self.situation(), self.client.position

        async def changed() -> None:
            await client.until(lambda: self.situation() != situation)
            if position and position.phase == "playing" and client.model.phase == "over":
                await asyncio.sleep(self.game.linger_seconds)

        await first_of(
            changed(), self.act(position, room) if position and room else self.console.idle(needs_input=False)
        )

    async def _stand_by(self, position: Position) -> None:
        if position.phase == "waiting" and not self.client.model.place_in_line:
            self.console.say("Waiting for the players.")
            if self.client.model.can("wait") and self.console.typed:
                self.console.say("Type /line to get a seat.")
        await self.console.idle(needs_input=False)

    async def _ask_if_ready(self, position: Position, room: events.Room) -> None:
        if room.host_player not in (None, room.acting_host) and self.console.typed:
            self.console.say(room.status)
        if not can_play(room.game, self.console):
            await self.game.play(position)
        elif position.phase == "over":
            if any(watcher.in_line for watcher in room.watchers):
                await asyncio.sleep(ROTATION_SECONDS)
            await self.confirm("Would you like to play again?")
        elif self.console.typed:
            await self.console.ask(
                f"Press Enter when you are ready for {GAMES[room.game].title}.", answers.enter
            )
        await first_of(self.client.require(requests.Again(), position), self.console.idle())

    async def _wait_for_others(self, room: events.Room) -> None:
        can_start = "start" in room.can and room.ready and self.console.typed
        self.console.say(f"{room.status}{' /start begins without waiting.' if can_start else ''}")
        await self.console.idle()

    def _is_ready(self, room: events.Room) -> bool:
        return any(player.again for player in room.players if player.seat == room.seat)
