"""A choice of stories."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.view import CardView
from kiosk.package.package import Package
from kiosk.site.stories.library import Edition
from kiosk.ui.cards.card import Card
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.pictures import Pictures
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, Tappable, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import headline, label


class StoryCover(Tappable):
    def __init__(
        self,
        style: Style,
        package: Package,
        width: float,
        choose: Action,
        *,
        small: bool,
        least: float,
    ) -> None:
        theme, metrics = style.theme, style.metrics
        face = CardView(package.id, "", image=package.cover)
        cover = Card(style, face, metrics.px(120 if metrics.wide or small else 170))
        arrow = Icon("next", theme.accent, metrics.px(32))
        room = width - cover.width - arrow.width - 5 * metrics.gap
        heading, print_size = (
            (metrics.label, metrics.caption) if small else (metrics.body, metrics.label)
        )
        font = Font(print_size)
        lines = [headline(style, package.title, Font(heading, bold=True), theme.accent, room)]
        under, whole = [], width - 2 * metrics.gap
        if package.intro and room > 14 * font.size:
            lines.append(label(style, package.intro, font, theme.ink, room))
        elif package.intro:
            under.append(label(style, package.intro, font, theme.ink, whole))
        head = row([cover, column(lines, metrics.gap / 2)], 1.5 * metrics.gap)
        content = column([head, *under], metrics.gap)
        super().__init__(width, max(least, metrics.touch, content.height + 2 * metrics.gap), choose)
        self.text, self.spoken = package.title, f"{package.title}. {package.intro}"
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            edge = mix(theme.line, theme.accent, 0.3)
            shapes.panel(edge, self.rect, metrics.radius, outline=metrics.hairline)
        self.put(content, metrics.gap)
        top = (self.height - content.height + head.height - arrow.height) / 2
        self.put(arrow, width - arrow.width - metrics.gap, top)


class Shelf(Box):
    """A scrolling list of story covers, with the `tools` always in sight under it."""

    def __init__(
        self,
        style: Style,
        size: Size,
        editions: Sequence[Edition],
        covers: Mapping[Edition, Pictures],
        choose: Callable[[Edition], object],
        tools: Sequence[Box],
    ) -> None:
        super().__init__(*size)
        theme, metrics = style.theme, style.metrics
        whole = self.width - 2 * metrics.margin
        width = min(whole, metrics.measure * 1.2)
        font = Font(metrics.title, bold=True)
        title = headline(style, style.tr("Choose a story"), font, theme.ink, width, align="center")
        foot = column(tools, metrics.gap, centred=True, pad=metrics.gap)
        room, gap = self.height - foot.height, metrics.gap

        def make_covers(each_width: float, *, small: bool, least: float = 0) -> list[Box]:
            return [
                StoryCover(
                    replace(style, pictures=covers[each]),
                    each.story.package,
                    each_width,
                    partial(choose, each),
                    small=small,
                    least=least,
                )
                for each in editions
            ]

        rows = make_covers(width, small=False)
        spare = room - title.height - 2 * gap
        if _length(rows, gap) > spare and not metrics.cramped:
            # Smaller covers are better only if they leave none out of sight.
            share = (whole - gap) // 2 if metrics.wide else width
            tallest = max(cover.height for cover in make_covers(share, small=True))
            smaller = flow(make_covers(share, small=True, least=tallest), whole, gap)
            rows = smaller if _length(smaller, gap) <= spare else rows
        content = column([title, *rows], gap, centred=True, pad=gap * 1.5)
        with self.canvas:
            shapes.fill(theme.page, self.rect)
            shapes.fill(theme.table, (0, 0, self.width, foot.height))
        scroller = Scroller(style, content, self.width, min(room, content.height), theme.page)
        self.put(scroller, top=(room - scroller.height) / 2)
        self.put(foot, top=room)


def _length(rows: Sequence[Box], gap: float) -> float:
    return float(sum(each.height + gap for each in rows))
