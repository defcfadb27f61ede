"""Applying the operator's changes to a running server.

Many heartbeats report the same change, so one that meets a shut gate is applied by a later beat.
"""

from msgspec.structs import replace

from gridhall_server.hosting.broadcast import Broadcast
from gridhall_server.hosting.registry import Registry
from gridhall_server.hosting.renaming import show_name
from gridhall_server.hosting.tournament.runner import TournamentRunner
from gridhall_server.lobby.in_tournament import send_away
from gridhall_server.lobby.login import Banned
from gridhall_server.store.players import Player
from gridhall_shared import events
from gridhall_shared.codec import encode
from gridhall_shared.text import REMOVED_NAME


class OperatorChanges:
    """Closes rooms and tournaments, and bans and renames players."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        # What everybody has been told, of the changes that beats still report.
        self._announced: set[Player] = set()

    def apply(self, closures: list[str], edited: list[Player]) -> None:
        """Do what has not been done yet."""
        for code in closures:
            self._close(code)
        for player in edited:
            if player.banned:
                self._ban(player)
            elif player.name_fixed:
                self._rename(player)
            for owner in self._registry.tournaments.values():
                if owner.gate.state == "open":
                    _edit_in(owner, player)
        self._announced = set(edited)

    def _close(self, code: str) -> None:
        if (runner := self._registry.rooms.get(code)) and runner.gate.state == "open":
            if owner := self._registry.tournaments.get(runner.room.tournament or ""):
                owner.games.break_off(code)
            else:
                runner.change(runner.room.close)
        elif (owner := self._registry.tournaments.get(code)) and owner.gate.state == "open":
            owner.games.break_off()
            if not owner.tournament.ending:
                owner.change_soon(lambda: setattr(owner.tournament, "ending", True))

    def _ban(self, player: Player) -> None:
        if (client := self._registry.online.get(player.id)) and not client.gone:
            client.person = replace(client.person, name=REMOVED_NAME)
            client.dismiss(Banned())
        if (runner := self._registry.seats.get(player.id)) and runner.gate.state == "open":
            runner.change(lambda now: runner.room.remove([player.id], "kicked", now))
        self._announce(player, events.Removed(player.id))

    def _rename(self, player: Player) -> None:
        if client := self._registry.online.get(player.id):
            client.name_fixed = True
            if client.person.name != player.name:
                show_name(client, replace(client.person, name=player.name))
        if (runner := self._registry.seats.get(player.id)) and runner.gate.state == "open":
            runner.change(lambda _: runner.room.rename(player.id, player.name))
        self._announce(player, events.Renamed(player.id, player.name))

    def _announce(self, player: Player, event: events.Event) -> None:
        """Tell everybody, since anybody may have the player's name on their screen."""
        if player not in self._announced:
            everybody = Broadcast(self._registry.context.scheduler)
            for each in self._registry.online.values():
                everybody.add(each)
            everybody.post(lambda each: each.tell(event) if each.welcomed else None)


def _edit_in(owner: TournamentRunner, player: Player) -> None:
    tournament = owner.tournament
    if player.id not in tournament.entries and player.id != tournament.organiser.id:
        return
    before = encode(tournament)
    tournament.apply_edit(player.id, player.name, player.name_fixed, player.banned)
    if encode(tournament) != before:
        owner.change_soon(
            lambda: None, lambda: send_away(owner, player.id, "kicked") if player.banned else None
        )
