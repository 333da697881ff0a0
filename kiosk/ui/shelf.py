"""A choice of stories."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.view import CardView
from kiosk.package.story import Story
from kiosk.ui import shapes
from kiosk.ui.box import Action, Box, Tappable, column, row
from kiosk.ui.card import Card
from kiosk.ui.kit import Kit
from kiosk.ui.pictures import Pictures
from kiosk.ui.scroller import Scroller
from kiosk.ui.sheets import Size
from kiosk.ui.text import label
from kiosk.ui.typeset import Font


class Shelf(Box):
    """`choose` is given the index of the story that is tapped."""

    def __init__(
        self, kit: Kit, size: Size, stories: Sequence[Story], choose: Callable[[int], object]
    ) -> None:
        super().__init__(*size)
        theme, metrics = kit.theme, kit.metrics
        width = min(self.width - 2 * metrics.margin, metrics.measure)
        title = label(
            kit, kit.say("Choose a story"), Font(metrics.title, bold=True), theme.accent, width
        )
        books = [_book(kit, story, width, partial(choose, n)) for n, story in enumerate(stories)]
        content = column([title, *books], metrics.gap * 1.5, centred=True, pad=metrics.margin)
        self.put(Scroller(kit, content, self.width, min(self.height, content.height), theme.page))


def _book(kit: Kit, story: Story, width: float, choose: Action) -> Box:
    theme, metrics, package = kit.theme, kit.metrics, story.package
    kit = replace(kit, pictures=Pictures(package.asset, shapes.upload))
    cover = Card(kit, CardView(package.id, "", image=package.cover), metrics.px(170))
    room = width - cover.width - 4 * metrics.gap
    title = label(kit, package.title, Font(metrics.px(36), bold=True), theme.ink, room)
    intro = label(kit, package.intro, Font(metrics.label), theme.quiet, room, most_lines=5)
    content = row([cover, column([title, intro], metrics.gap / 2)], 1.5 * metrics.gap)
    book = Tappable(width, content.height + 2 * metrics.gap, choose)
    with book.canvas:
        shapes.panel(theme.raised, book.rect, metrics.radius)
    book.put(content, metrics.gap)
    return book
