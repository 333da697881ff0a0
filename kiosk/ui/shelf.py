"""A choice of stories."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.view import CardView
from kiosk.package.package import Package
from kiosk.station.library import Edition
from kiosk.ui import shapes
from kiosk.ui.box import Action, Box, Tappable, column, row
from kiosk.ui.buttons import Icon
from kiosk.ui.card import Card
from kiosk.ui.kit import Kit
from kiosk.ui.pictures import Pictures
from kiosk.ui.scroller import Scroller
from kiosk.ui.sheets import Size
from kiosk.ui.text import headline, label
from kiosk.ui.theme import mix
from kiosk.ui.typeset import Font


class Book(Tappable):
    def __init__(self, kit: Kit, package: Package, width: float, choose: Action) -> None:
        theme, metrics = kit.theme, kit.metrics
        kit = replace(kit, pictures=Pictures(package.asset, shapes.upload))
        face = CardView(package.id, "", image=package.cover)
        cover = Card(kit, face, metrics.px(120 if metrics.wide else 170))
        arrow = Icon("next", theme.accent, metrics.px(32))
        room = width - cover.width - arrow.width - 5 * metrics.gap
        lines = [headline(kit, package.title, Font(metrics.body, bold=True), theme.accent, room)]
        under, whole = [], width - 2 * metrics.gap
        if package.intro and room > 14 * metrics.label:
            lines.append(label(kit, package.intro, Font(metrics.label), theme.ink, room))
        elif package.intro:
            under.append(label(kit, package.intro, Font(metrics.label), theme.ink, whole))
        head = row([cover, column(lines, metrics.gap / 2)], 1.5 * metrics.gap)
        content = column([head, *under], metrics.gap)
        super().__init__(width, max(metrics.touch, content.height + 2 * metrics.gap), choose)
        self.text, self.spoken = package.title, f"{package.title}. {package.intro}"
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            edge = mix(theme.line, theme.accent, 0.3)
            shapes.panel(edge, self.rect, metrics.radius, outline=metrics.hairline)
        self.put(content, metrics.gap)
        top = metrics.gap + (head.height - arrow.height) / 2
        self.put(arrow, width - arrow.width - metrics.gap, top)


class Shelf(Box):
    """The `tools` stay in sight under the books."""

    def __init__(
        self,
        kit: Kit,
        size: Size,
        editions: Sequence[Edition],
        choose: Callable[[Edition], object],
        tools: Sequence[Box],
    ) -> None:
        super().__init__(*size)
        theme, metrics = kit.theme, kit.metrics
        width = min(self.width - 2 * metrics.margin, metrics.measure * 1.2)
        font = Font(metrics.title, bold=True)
        title = headline(kit, kit.say("Choose a story"), font, theme.ink, width, align="center")
        books = [Book(kit, each.story.package, width, partial(choose, each)) for each in editions]
        content = column([title, *books], metrics.gap, centred=True, pad=metrics.gap * 1.5)
        foot = column(tools, metrics.gap, centred=True, pad=metrics.gap)
        room = self.height - foot.height
        with self.canvas:
            shapes.fill(theme.page, self.rect)
            shapes.fill(theme.table, (0, 0, self.width, foot.height))
        scroller = Scroller(kit, content, self.width, min(room, content.height), theme.page)
        self.put(scroller, top=(room - scroller.height) / 2)
        self.put(foot, top=room)
