"""What there is to aim for: the page before a reign, and the news when one is achieved."""

from collections.abc import Sequence
from functools import partial

from kiosk.engine.view import ObjectiveView
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, column
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.drawings import Medallion
from kiosk.ui.toolkit.widgets.interstitial import InterstitialPage, title_font
from kiosk.ui.toolkit.widgets.text import Piece, Text, headline


def objectives_page(
    style: Style, room: Size, objectives: Sequence[ObjectiveView], carry_on: Action
) -> Box:
    theme, metrics = style.theme, style.metrics

    def crest(most: float) -> Box:
        return Medallion(style, min(most, metrics.px(220)), "crown")

    def words(width: float) -> list[Box]:
        font = title_font(style)
        title = headline(style, style.tr("Objectives"), font, theme.accent, width, align="center")
        return [title, *map(partial(_under_rule, style, width), objectives)]

    def buttons(width: float) -> list[Box]:
        begin = PushButton(style, style.tr("Begin"), carry_on, weight="main", width=width)
        begin.rank = FIRST
        return [begin]

    return InterstitialPage(style, room, crest, words, buttons, is_ornament=True)


def objectives_words(style: Style, objectives: Sequence[ObjectiveView]) -> str:
    said = [words for each in objectives for words in (each.name, each.description) if words]
    return "\n".join([style.tr("Objectives"), *said])


def achieved_words(style: Style, achieved: Sequence[ObjectiveView]) -> str:
    names = ", ".join(each.name for each in achieved)
    return names and style.tr("Achieved: {objectives}").format(objectives=names)


def objective_line(style: Style, objective: ObjectiveView, width: float, size: int) -> Box:
    """A box to tick, and its words."""
    theme, metrics = style.theme, style.metrics
    box = _Checkbox(style, min(size * 1.1, metrics.touch * 0.6), ticked=objective.achieved)
    room = width - box.width - metrics.gap
    texts = [Text(style, [Piece(objective.name, Font(size), theme.ink)], room)]
    if objective.description:
        small = Piece(objective.description, Font(metrics.caption, "sans"), theme.quiet)
        texts.append(Text(style, [small], room))
    words, rtl = column(texts, 0), texts[0].rtl
    line = Box(width, words.height)
    line.put(box, width - box.width if rtl else 0, (size * 1.3 - box.height) / 2)
    line.put(words, 0 if rtl else width - room)
    return line


class _Checkbox(Box):
    def __init__(self, style: Style, side: float, *, ticked: bool) -> None:
        super().__init__(side, side)
        theme = style.theme
        with self.canvas:
            if ticked:
                shapes.panel(theme.accent, self.rect, side / 4)
                draw_icon("tick", theme.on_accent, self.width / 2, self.height / 2, side * 0.9)
            else:
                shapes.panel(theme.quiet, self.rect, side / 4, outline=max(2, round(side / 16)))


def _under_rule(style: Style, width: float, objective: ObjectiveView) -> Box:
    """Draws an objective with only a rule above it, so as not to look like a button."""
    metrics = style.metrics
    rule = Box(width, metrics.hairline)
    with rule.canvas:
        shapes.fill(style.theme.line, rule.rect)
    size, apart = (metrics.label, 1) if metrics.cramped else (metrics.choice, 1.5)
    return column([rule, objective_line(style, objective, width, size)], metrics.gap * apart)
