"""A question before something that can't be undone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from gridhall_client.window.intents import Back, Intent
from gridhall_client.window.ui.page import dialog
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Overlay, Widget
from gridhall_client.window.view import View


class Confirm(Scene):
    """`answers` are by button. It stays for as long as it `applies`, while rounds begin and end under it."""

    online = True
    # The scene that it lies over, which the stack sets. If that is a game, it goes on.
    below: Scene

    def __init__(
        self,
        title: str,
        words: str,
        answers: Mapping[str, Sequence[Intent]],
        cancel: str = "Cancel",
        applies: Callable[[View], bool] = lambda view: True,
    ) -> None:
        super().__init__(cancel)
        self.answers, self._applies = answers, applies
        self._title, self._words, self._cancel = title, words, cancel

    def layout(self, view: View) -> Iterator[Widget]:
        if self.below.plays:
            yield from self.below.layout(replace(view, is_covered=True))
            yield Overlay(view.box, 200)
        answers = [(label, [Back(), *intents]) for label, intents in self.answers.items()]
        yield from dialog(view, view.box, self._title, self._words, [(self._cancel, Back()), *answers])

    def update(self, view: View) -> Sequence[Intent]:
        if not self._applies(view):
            return [Back()]
        return self.below.update(view) if self.below.plays else []

    def redraw_ms(self, view: View) -> float | None:
        return self.below.redraw_ms(view) if self.below.plays else None
