"""Options as rows of choices, which every client draws in its own way. The server checks what is chosen."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from msgspec import Struct

Options = dict[str, Any]
# What is being set up. `together` is two at one keyboard, and `change` is a room that is already open.
# `bots` is a tournament for bots.
Mode = Literal["computer", "alone", "together", "room", "change", "tournament", "bots"]
OWN_ROOMS: tuple[Mode, ...] = ("computer", "alone", "together", "room", "change")


class Row(Struct, frozen=True, omit_defaults=True):
    """One row of a menu. Each choice is a label, and the options that it sets: one, or a whole preset.

    An option that is set to None goes back to its default.
    """

    title: str
    choices: list[tuple[str, Options]]
    modes: tuple[Mode, ...] = (*OWN_ROOMS, "tournament")
    # Words for a room's summary, unless the row's first option is off. `{choice}` is the chosen label,
    # and any option can be named in braces too.
    summary: str = ""
    # The first two choices exchange their options while this field of the `room` event is odd.
    swapped_by: Literal["seat", "rounds"] | None = None
    # The title for somebody who has no seat, if it differs.
    watcher_title: str = ""
    # The row is offered only while the options have these values.
    when: Options = {}

    @classmethod
    def of(cls, title: str, option: str, values: Mapping[str, object] | Iterable[int], **rest: Any) -> Self:
        """Return a row that sets one option. `values` are by label, or numbers that are their own labels."""
        labelled = values if isinstance(values, Mapping) else {str(value): value for value in values}
        return cls(title, [(label, {option: value}) for label, value in labelled.items()], **rest)

    def applies(self, options: Options) -> bool:
        """Say whether the row is offered with these options. One that is missing is off."""
        return all(options.get(name, False) == value for name, value in self.when.items())

    def chosen(self, options: Options) -> str:
        """Return the label of the choice that `options` match, if the row applies and any does.

        None matches any value, so a choice of nothing but defaults is chosen when no other is.
        """
        fixed = {label: without_defaults(values) for label, values in self.choices}
        matches = [label for label, values in fixed.items() if values.items() <= options.items()]
        return max(matches, key=lambda label: bool(fixed[label]), default="") if self.applies(options) else ""


def without_defaults(options: Options) -> Options:
    """Return the options that are not None."""
    return {name: value for name, value in options.items() if value is not None}


VISIBILITY = Row.of("Room", "public", {"Private": False, "Public": True})
