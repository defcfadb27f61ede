"""A question before something that can't be undone."""

from collections.abc import Iterator, Sequence

from gridhall_client.window.intents import Back, Intent
from gridhall_client.window.ui.page import dialog
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Action, Overlay, Widget
from gridhall_client.window.view import View


class Confirm(Scene):
    """Lies over the scene `below`. If that is a game, it goes on. The button `label` does `intent`."""

    online = True

    def __init__(self, below: Scene, title: str, words: str, label: str, intent: Intent) -> None:
        super().__init__("Cancel")
        self.intent, self._below = intent, below
        self._title, self._words, self._label = title, words, label

    def layout(self, view: View) -> Iterator[Widget]:
        if self._below.plays:
            yield from self._below.layout(view)
            yield Overlay(view.box, 200)
        buttons: list[tuple[str, Action | None]] = [("Cancel", Back()), (self._label, self._confirm)]
        yield from dialog(view, view.box, self._title, self._words, buttons)

    def update(self, view: View) -> Sequence[Intent]:
        # The board under the question is gone once its round is.
        if self._below.plays and view.model.snapshot is None:
            return [Back()]
        return self._below.update(view) if self._below.plays else []

    def redraw_ms(self, view: View) -> float | None:
        return self._below.redraw_ms(view) if self._below.plays else None

    def _confirm(self) -> list[Intent]:
        return [Back(), self.intent]
