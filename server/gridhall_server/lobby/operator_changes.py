"""Applying the operator's changes to a running server.

Heartbeats report a change for a minute, which catches a player who was just entering a room.
"""

from collections.abc import Awaitable
from functools import partial

from msgspec.structs import replace

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.room_runner import RoomRunner
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.lobby.login import Banned
from gridhall_server.rooms.people import Edit, Person
from gridhall_server.store.players import Player
from gridhall_server.store.store import Beat
from gridhall_shared import events
from gridhall_shared.errors import Refusal


class OperatorChanges:
    """Closes rooms and tournaments, and bans and renames players."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        # What everybody has been told, of the changes that beats still report.
        self._announced: set[Edit] = set()

    def apply(self, beat: Beat) -> None:
        """Do what has not been done yet."""
        for code in beat.closures:
            self._close(code)
        for code, organiser in beat.organisers.items():
            self.hand_over(code, organiser)
        for player in beat.edited:
            self.follow(player)
        self._announced = {each.edit for each in beat.edited}

    def follow(self, player: Player) -> None:
        """Apply what has been changed about a player."""
        if player.edit not in self._announced:
            self._announce(player)
            self._announced.add(player.edit)
        self._edit(player)

    def hand_over(self, code: str, organiser: Person) -> Awaitable[None] | None:
        """Give a tournament its new organiser, if it runs here and has another."""
        if (
            runner := self._registry.tournaments.get(code)
        ) and runner.tournament.organiser.id != organiser.id:
            return runner.submit(lambda now: runner.tournament.hand_over(organiser))
        return None

    def _close(self, code: str) -> None:
        match runner := self._registry.find(code):
            case RoomRunner() if owner := self._registry.tournaments.get(runner.room.tournament or ""):
                owner.games.break_off(runner)
            case RoomRunner():
                runner.submit(runner.room.close)
            case TournamentRunner():
                runner.submit(lambda now: runner.tournament.end(True), then=runner.games.break_off)

    def _edit(self, player: Player) -> None:
        if (client := self._registry.online.get(player.id)) and not client.gone:
            client.name_fixed = player.name_fixed
            if client.welcomed and client.is_owner != player.owner:
                client.is_owner = player.owner
                client.tell(events.Owner(player.owner))
            if player.banned or player.forgotten:
                client.person = replace(client.person, name=player.shown_name)
                client.dismiss(
                    Banned() if player.banned else Refusal("bad_token", "Your data has been deleted.")
                )
            elif player.sign_outs > client.sign_outs:
                client.dismiss(Refusal("bad_token", "This device has been signed out."))
            elif player.name_fixed and client.person.name != player.name:
                client.become(replace(client.person, name=player.name))
        if isinstance(runner := self._registry.places.get(player.id), RoomRunner):
            runner.submit(partial(runner.room.apply_edit, player.edit))
        for owner in list(self._registry.tournaments.values()):
            if player.id in owner.tournament.entries or player.id == owner.tournament.organiser.id:
                _edit_in(owner, player)

    def _announce(self, player: Player) -> None:
        """Tell everybody, since anybody may have the player's name on their screen."""
        if player.banned or player.name_fixed:
            is_gone = player.banned or player.forgotten
            event = events.Removed(player.id) if is_gone else events.Renamed(player.id, player.name)
            everybody = Broadcast(self._registry.context.scheduler)
            for each in self._registry.online.values():
                if each.welcomed:
                    everybody.add(each)
            everybody.post(lambda each: each.tell(event))
            for runner in self._registry.rooms.values():
                runner.connections.chat.follow(event)
            for owner in self._registry.tournaments.values():
                owner.announcer.chat.follow(event)
            self._rename_where_they_left(player)

    def _rename_where_they_left(self, player: Player) -> None:
        """A room shows those who played its last round, also when they have gone."""
        for runner in list(self._registry.rooms.values()):
            room = runner.room
            played = [each.id for each in room.round.players] if room.round and not room.tournament else []
            if player.id in played and player.id not in room.players:
                runner.submit(partial(_rename_in, runner, player))


def _rename_in(runner: RoomRunner, player: Player, now: int) -> None:
    runner.room.rename(player.id, player.shown_name)
    if player.banned and runner.room.round:
        runner.room.round.disqualify([player.id])


def _edit_in(owner: TournamentRunner, player: Player) -> None:
    then = partial(owner.send_away, player.id, "kicked") if player.banned or player.forgotten else None
    owner.submit(lambda now: owner.tournament.apply_edit(player.edit), then=then)
