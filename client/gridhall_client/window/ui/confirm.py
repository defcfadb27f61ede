"""A question before something that can't be undone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from gridhall_client.window.intents import Back, Intent
from gridhall_client.window.ui.page import dialog
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Overlay, Widget
from gridhall_client.window.view import View


class Confirm(Scene):
    """Lies over the scene `below`. If that is a game, it goes on. `answers` are by button."""

    online = True

    def __init__(
        self, below: Scene, title: str, words: str, answers: Mapping[str, Intent], cancel: str = "Cancel"
    ) -> None:
        super().__init__(cancel)
        self.answers, self._below = answers, below
        self._title, self._words, self._cancel = title, words, cancel

    def layout(self, view: View) -> Iterator[Widget]:
        if self._below.plays:
            yield from self._below.layout(replace(view, is_covered=True))
            yield Overlay(view.box, 200)
        answers = [(label, partial(_answer, intent)) for label, intent in self.answers.items()]
        yield from dialog(view, view.box, self._title, self._words, [(self._cancel, Back()), *answers])

    def update(self, view: View) -> Sequence[Intent]:
        # The board under the question is gone once its round is.
        if self._below.plays and view.model.snapshot is None:
            return [Back()]
        return self._below.update(view) if self._below.plays else []

    def redraw_ms(self, view: View) -> float | None:
        return self._below.redraw_ms(view) if self._below.plays else None


def _answer(intent: Intent) -> list[Intent]:
    return [Back(), intent]
