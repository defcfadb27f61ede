"""The player's name and colour: the parts that ask for them, and a screen that has both."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial

from gridhall_client.session.storage.settings import Settings
from gridhall_client.window.drawing import Box, theme
from gridhall_client.window.drawing.theme import visible
from gridhall_client.window.games.snake import pictures
from gridhall_client.window.intents import Back, Intent, Notify, Remember, Sound
from gridhall_client.window.ui.field import Editor, Field
from gridhall_client.window.ui.page import caption, content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Action, Button, Label, Panel, Paragraph, Picture, Swatch, Widget
from gridhall_client.window.view import View
from gridhall_shared.colours import SEAT_COLOURS, UnknownColour, parse_colour
from gridhall_shared.text import DEFAULT_NAME, NAME_LENGTH, clean_name

SWATCHES = (
    *("red", "tomato", "orange", "gold", "green yellow", "lime green", "spring green", "turquoise"),
    *("deep sky blue", "royal blue", "medium purple", "violet", "hot pink", "pink", "tan", "white"),
)
PICKER_HEIGHT = 372


@lru_cache(maxsize=64)
def _read(text: str) -> str | UnknownColour:
    """Parse a colour. It is cached because every frame asks, and finding a suggestion is slow."""
    try:
        return parse_colour(text)
    except UnknownColour as error:
        return error


class NameField:
    """The player's name, remembered as it is typed."""

    def __init__(self, settings: Settings) -> None:
        self._known = settings.name
        self._editor = Editor("" if settings.name == DEFAULT_NAME else settings.name, NAME_LENGTH)

    def widget(self, box: Box, enter: Action) -> Field:
        return Field(box, "Name", enter, self._editor, DEFAULT_NAME)

    def update(self, settings: Settings) -> list[Intent]:
        if settings.name != self._known:
            self._known = settings.name
            self._editor.set(settings.name)
        self._known = clean_name(self._editor.text)
        return [] if self._known == settings.name else [Remember({"name": self._known})]


class ColourPicker:
    """A colour by name or swatch, shown on a snake as it is typed. An empty field keeps the last.

    `has_colour` says that `default` is the player's colour now. Otherwise a room will give them one.
    `taken` has the other players' names, by colour.
    """

    def __init__(self, text: str, default: str = SEAT_COLOURS[0], has_colour: bool = True) -> None:
        self.taken: Mapping[str, str] = {}
        self._editor = Editor(text, 30)
        self._default = self._last = default
        self._has_colour = has_colour
        self._last = self.colour

    @property
    def colour(self) -> str:
        """The colour as `#rrggbb`."""
        return read if isinstance(read := _read(self._text), str) else self._last

    @property
    def problem(self) -> UnknownColour | None:
        """What is wrong with the text, if anything."""
        return read if self._text and isinstance(read := _read(self._text), UnknownColour) else None

    @property
    def _text(self) -> str:
        return self._editor.text.strip()

    def refusal(self) -> list[Intent]:
        """Return why the player can't go on yet. A suggestion is filled in, for a second Enter to take."""
        if not (problem := self.problem):
            return []
        if problem.suggestion:
            self._editor.set(problem.suggestion)
        return [Notify(str(problem), bad=True), Sound("refuse")]

    def remember(self) -> list[Intent]:
        """Return what makes this the player's colour."""
        return [Remember({"colour": self._text})] if self._text else []

    def layout(self, box: Box, enter: Action, pair: Sequence["ColourPicker"] = ()) -> Iterator[Widget]:
        """Lay out PICKER_HEIGHT of widgets. The preview shows both of a `pair`."""
        preview, field, advice, swatches = box.stack(168, 48, 46, 86, gap=8)
        colours = [self._default if self.colour in self.taken else picker.colour for picker in pair or [self]]
        state = pictures.PAIR if pair else pictures.PORTRAIT
        yield Picture(preview, partial(pictures.still_board, state, colours=colours))
        yield Field(field, "Colour", enter, self._editor, "Type a colour")
        yield from self._advice(advice)
        for place, name in zip(swatches.grid(8, 2, 4), SWATCHES, strict=True):
            colour = str(_read(name))
            yield Swatch(place, name, partial(self._editor.set, name), visible(colour), colour == self.colour)

    def _advice(self, box: Box) -> Iterator[Widget]:
        problem = self.problem
        if problem and problem.suggestion:
            take = partial(self._editor.set, problem.suggestion)
            label = f"Did you mean {problem.suggestion}?"
            yield Button(box.cut_top(36)[0], "Suggestion", take, "chosen", label=label)
        elif problem:
            yield Paragraph(box, str(problem), theme.SMALL)
        elif owner := self.taken.get(self.colour):
            yield Paragraph(box, f"{owner} has that colour in this room. Choose another.", theme.SMALL)
        elif not (self._text or self._has_colour):
            yield Label(box.cut_top(24)[0], "If you choose none, each room gives you one.", theme.SMALL)
        elif visible(self.colour) != theme.from_hex(self.colour):
            yield Label(box.cut_top(24)[0], "Lightened, so that it shows on the board.", theme.SMALL)
        else:
            yield Label(box.cut_top(24)[0], "A name like light blue, or a code like #f80.", theme.SMALL)


class Profile(Scene):
    """Change name and colour while on a server."""

    online = True

    def __init__(self, view: View) -> None:
        super().__init__("Name")
        room, self._name = view.model.room, NameField(view.settings)
        mine = [each.colour for each in room.players if each.seat == room.seat] if room else []
        self._picker = ColourPicker(view.settings.colour, (mine or SEAT_COLOURS)[0], has_colour=bool(mine))

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Name and colour")
        card = content(view).middle(480, 610)
        first, name, second, picker, done = card.inset(24, 18).stack(22, 48, 26, PICKER_HEIGHT, 56, gap=12)
        yield Panel(card)
        yield caption(first, "Your name")
        yield self._name.widget(name, self._done)
        yield caption(second, "Your snake")
        yield from self._picker.layout(picker, self._done)
        yield Button(done, "Done", self._done, "primary")

    def update(self, view: View) -> Sequence[Intent]:
        if room := view.model.room:
            self._picker.taken = {each.colour: each.name for each in room.players if each.seat != room.seat}
        return self._name.update(view.settings)

    def _done(self) -> list[Intent]:
        return self._picker.refusal() or [*self._picker.remember(), Back()]
