"""The organiser's controls."""

from collections.abc import Iterator, Sequence
from typing import Any

from gridhall_client.session.renaming import NameChange, rename_in
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.intents import Back, Intent, Send
from gridhall_client.window.tournament.words import is_open
from gridhall_client.window.ui.confirm import Confirm
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Go, Scene
from gridhall_client.window.ui.widgets import Action, Button, Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View
from gridhall_shared import events, requests
from gridhall_shared.labels import tagged
from gridhall_shared.text import NAME_LENGTH
from gridhall_shared.tournaments import FORFEITS_IF_ENDED

CONTROLS_HEIGHT = 174
MORE_MINUTES = 5


class ManageEntrant(Scene):
    """Rename an entrant, or remove them."""

    online = True

    def __init__(self, entrant: events.Standing) -> None:
        super().__init__("New name")
        self._entrant = entrant
        self._name = Editor(entrant.name, NAME_LENGTH)

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "")
        card = content(view).middle(500, 290)
        title, field, words, buttons = card.inset(28, 24).stack(42, 52, 60, 52, gap=12)
        rename, remove = buttons.columns(2, 10)
        yield Panel(card, radius=18)
        yield Label(title, tagged(self._entrant.name, self._entrant.tag), theme.TITLE, "centre")
        yield Field(field, "New name", self._rename, self._name)
        note = "A new name holds in your tournaments, later ones too. Elsewhere they keep their own."
        yield Paragraph(words, note, theme.NOTE, "centre")
        yield Button(rename, "Rename", self._rename, "primary")
        yield Button(remove, "Remove", None if view.model.is_me(self._entrant.player) else self._remove)

    def update(self, view: View) -> Sequence[Intent]:
        return [] if is_open(view) else [Back()]

    def rename(self, change: NameChange) -> None:
        if change.player == self._entrant.player:
            rename_in(self._entrant, change)
            self._name = Editor(self._entrant.name, NAME_LENGTH)

    def _rename(self) -> list[Intent]:
        name = self._name.text.strip()
        return [Send(requests.Rename(self._entrant.player, name)), Back()] if name else []

    def _remove(self) -> list[Intent]:
        who, kick = tagged(self._entrant.name, self._entrant.tag), Send(requests.Kick(self._entrant.player))
        words = f"{who} can't come back, and their games count for nobody."
        return [Go(Confirm("Remove for good?", words, {"Remove": [kick]}, applies=is_open), instead=True)]


def controls(box: Box, tournament: events.Tournament) -> Iterator[Widget]:
    """Lay out CONTROLS_HEIGHT of switches and buttons, for a tournament that is not over."""
    *places, last = box.stack(39, 39, 39, 39, gap=6)
    cells = (cell for place in places for cell in place.columns(2, 6))
    switches = {
        "Lock entry": "locked",
        "Allow chat": "chat",
        "Generated names": "generated_names",
        "In the lobby": "public",
    }
    if tournament.phase == "running":
        switches["Pause pairing"] = "paused"
    for name, field in switches.items():
        change: dict[str, Any] = {field: not getattr(tournament, field)}
        toggle = Send(requests.ConfigureTournament(**change))
        yield Button(next(cells).inset(0, 1), name, toggle, "quiet" if change[field] else "chosen")
    if (tournament.format == "arena" or tournament.waiting_for_count) and not tournament.ending:
        more = Send(requests.ConfigureTournament(add_minutes=MORE_MINUTES))
        yield Button(next(cells).inset(0, 1), f"Add {MORE_MINUTES} minutes", more, "quiet")
    label, action = _ending(tournament)
    yield Button(last, "End", action, label=label)


def _ending(tournament: events.Tournament) -> tuple[str, Action]:
    if tournament.ending:
        label, words = "Break off the last games", "The games in play end now, and count for nothing."
    else:
        label, words = "End the tournament", "No more games begin. Those in play are finished, and count."
    if tournament.format == "league" and tournament.phase == "running":
        words += f" {FORFEITS_IF_ENDED}"
    # `break_off` is fixed now, because the clock may run out while the question is open.
    end = Send(requests.EndTournament(break_off=tournament.ending))
    answer = "Break them off" if tournament.ending else "End it"
    return label, Go(Confirm(f"{label}?", words, {answer: [end]}, applies=is_open))
