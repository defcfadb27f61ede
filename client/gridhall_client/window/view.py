"""All that a scene may look at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gridhall_client.session.address import Address
from gridhall_client.session.discovery import Nearby
from gridhall_client.session.model import Model
from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.drawing import Box, Point, Units
from gridhall_client.window.games.adapter import GameAdapter
from gridhall_client.window.intents import Server
from gridhall_client.window.ui.guard import Guard
from gridhall_shared.sharing import Status


@dataclass(frozen=True)
class View:
    """The window and the server at one moment, `now`, in milliseconds.

    `address` is where friends reach `server`. `seats` are those played at this window, the guest's
    last. `keyboard` says that the last input was a key, so that the focus is worth showing.
    `shown_at` is the `now` of the frame that is on the screen. `last_room` is set while that room is open.
    """

    units: Units
    now: float
    settings: Settings
    model: Model
    games: Mapping[str, GameAdapter]
    server: Server = "private"
    address: Address | None = None
    sharing: Status = field(default_factory=Status)
    # The port of the server that we host.
    port: int = 0
    seats: Sequence[int] = ()
    nearby: Sequence[Nearby] = ()
    pointer: Point | None = None
    keyboard: bool = False
    last_room: Address | None = None
    shown_at: float = 0
    guard: Guard = field(default_factory=Guard)
    # Whether a question lies over the scene.
    is_covered: bool = False

    @property
    def box(self) -> Box:
        """The whole window."""
        return self.units.box

    @property
    def playable(self) -> list[GameAdapter]:
        """The games that have an adapter of their own."""
        return [game for game in self.games.values() if game.playable]

    @property
    def round_trip(self) -> str:
        """The state of the link in a word or a figure."""
        model = self.model
        if not model.live:
            return "Connecting" if model.me is None else "Reconnecting"
        return "Online" if model.round_trip_ms is None else f"{max(1, round(model.round_trip_ms))} ms"
