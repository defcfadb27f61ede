"""Every game on one page: the aim, the controls and the scoring."""

from collections.abc import Iterator

from gridhall_client.window.drawing import theme
from gridhall_client.window.ui.page import content, heading
from gridhall_client.window.ui.scene import Scene
from gridhall_client.window.ui.widgets import Label, Panel, Paragraph, Widget
from gridhall_client.window.view import View


class Introduction(Scene):
    """How to play."""

    def __init__(self) -> None:
        super().__init__("Back")

    def layout(self, view: View) -> Iterator[Widget]:
        yield from heading(view, "Introduction")
        for page, game in zip(content(view).columns(len(view.playable), 20), view.playable, strict=True):
            top, picture, *rows = page.inset(24, 18).stack(40, 232, 92, 92, 92, gap=6)
            yield Panel(page)
            yield Label(top, game.info.title, theme.Style(27, "Bold"))
            yield from game.illustration(picture.cut_bottom(6)[1])
            for row, (topic, words) in zip(rows, game.instructions.items(), strict=False):
                name, rest = row.cut_top(22)
                yield Label(name, topic.upper(), theme.CAPTION.tinted(theme.MINT))
                yield Paragraph(rest, words, theme.Style(17))
