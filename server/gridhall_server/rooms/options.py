"""A room's game and options, and the timing that the server sets for every room."""

from typing import Annotated, Self

from msgspec import Meta, Struct, field
from msgspec.structs import replace

from gridhall_shared.errors import Refusal
from gridhall_shared.games import GAMES
from gridhall_shared.games.base import GameInfo, Options
from gridhall_shared.rules import latest_rules
from gridhall_shared.rules.base import Game, OptionDefaults, ResolvedOptions, read_options
from gridhall_shared.strategies import STRATEGIES


class ServerTiming(Struct, frozen=True):
    """What the server sets for every room."""

    grace_ms: int = 60_000
    # The shortest lockstep tick.
    min_tick_ms: int = field(default=0, name="pace_ms")


class _Seed(Struct):
    seed: Annotated[int, Meta(ge=0, lt=2**32)] | None = None


class RoomOptions(Struct, frozen=True):
    """A game and its options. They are kept as asked, since defaults change with the seats."""

    game: str
    asked: Options
    defaults: OptionDefaults = field(name="occasion")
    secret: str
    chosen_seed: int | None = None

    @property
    def info(self) -> GameInfo:
        """The game's description."""
        return GAMES[self.game]

    @property
    def rules(self) -> type[Game]:
        """The game's rules."""
        return latest_rules(self.game, self.asked)

    @property
    def seed(self) -> str:
        """The seed of every round in the room. It never leaves the server."""
        return self.secret if self.chosen_seed is None else str(self.chosen_seed)

    def resolved(self) -> ResolvedOptions:
        """Fill in the defaults. Raises a Refusal for options that won't work."""
        return self.rules.resolve(self.asked, self.defaults)

    def changed(self, options: Options) -> Self:
        """Return these options with `options` laid over them. A null brings the default back."""
        is_same_rules = latest_rules(self.game, self.asked | options) is self.rules
        kept = {
            name: value for name, value in self.asked.items() if is_same_rules or name not in self.info.sizes
        }
        asked = {
            name: value for name, value in (kept | options).items() if value is not None or name == "seed"
        }
        # The `room` event has `seeded` in place of the seed, and a client may send those options back.
        asked.pop("seeded", None)
        seed = read_options({"seed": asked.pop("seed", self.chosen_seed)}, _Seed).seed
        return type(self)(self.game, asked, self.defaults, self.secret, seed)

    def for_players(self, count: int) -> Self:
        """Return these options with their defaults sized for so many players."""
        return replace(self, defaults=replace(self.defaults, players=count))

    def made_public(self, chosen: Options | None) -> Self:
        """Switch on what a public room needs, such as a turn clock, except what has just been `chosen`."""
        needed = {name: value for name, value in self.info.public_options.items() if not self.asked.get(name)}
        return self.changed(needed | (chosen or {}))

    def for_game(self, game: str, asked: Options) -> Self:
        """Return options for another game, with the same seed."""
        return type(self)(game, asked, self.defaults, self.secret, self.chosen_seed)

    def check_strategy(self, strategy: str) -> None:
        """Refuse a strategy that the server's AI doesn't have for this game."""
        if strategy not in STRATEGIES[self.game]:
            raise Refusal("bad_options", f"The AI plays this game as {', '.join(STRATEGIES[self.game])}.")
