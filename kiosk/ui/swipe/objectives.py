"""What there is to aim for: the page before a reign, and the tick when one is achieved."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from kivy.clock import Clock

from kiosk.engine.court import ObjectiveView
from kiosk.ui.style import shapes
from kiosk.ui.style.icons import draw_icon
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import faded
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size, column
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.drawings import Medallion
from kiosk.ui.widgets.leaf import Leaf, title_font
from kiosk.ui.widgets.text import Piece, Text, eyebrow, headline

ACHIEVED_SECONDS = 4.0


def objectives_page(
    kit: Kit, room: Size, objectives: Sequence[ObjectiveView], carry_on: Action
) -> Box:
    theme, metrics = kit.theme, kit.metrics

    def crest(most: float) -> Box:
        return Medallion(kit, min(most, metrics.px(220)), "crown")

    def words(width: float) -> list[Box]:
        font = title_font(kit)
        title = headline(kit, kit.say("Objectives"), font, theme.accent, width, align="center")
        return [title, *map(partial(_slip, kit, width), objectives)]

    def buttons(width: float) -> list[Box]:
        begin = PushButton(kit, kit.say("Begin"), carry_on, weight="main", width=width)
        begin.rank = FIRST
        return [begin]

    return Leaf(kit, room, crest, words, buttons, is_ornament=True)


def objectives_words(kit: Kit, objectives: Sequence[ObjectiveView]) -> str:
    said = [words for each in objectives for words in (each.name, each.description) if words]
    return "\n".join([kit.say("Objectives"), *said])


def achieved_words(kit: Kit, names: Sequence[str]) -> str:
    return "\n".join([kit.say("Achieved"), *names])


def objective_line(kit: Kit, objective: ObjectiveView, width: float, size: int) -> Box:
    """A box to tick, and its words."""
    theme, metrics = kit.theme, kit.metrics
    box = _Checkbox(kit, min(size * 1.1, metrics.touch * 0.6), ticked=objective.achieved)
    room = width - box.width - metrics.gap
    texts = [Text(kit, [Piece(objective.name, Font(size), theme.ink)], room)]
    if objective.description:
        small = Piece(objective.description, Font(metrics.caption, "sans"), theme.quiet)
        texts.append(Text(kit, [small], room))
    words, rtl = column(texts, 0), texts[0].rtl
    line = Box(width, words.height)
    line.put(box, width - box.width if rtl else 0, (size * 1.3 - box.height) / 2)
    line.put(words, 0 if rtl else width - room)
    return line


class Achieved(Box):
    """It takes no touches, and goes away by itself."""

    def __init__(self, kit: Kit, names: Sequence[str], room: float) -> None:
        edge, kit = kit.theme.accent, replace(kit, theme=kit.theme.on_paper())
        metrics, gap = kit.metrics, kit.metrics.gap
        width = min(room - 4 * gap, 18 * metrics.label)
        done = (ObjectiveView("", name, achieved=True) for name in names)
        lines = [objective_line(kit, each, width, metrics.label) for each in done]
        content = column([eyebrow(kit, kit.say("Achieved"), width), *lines], gap / 3)
        super().__init__(width + 2 * gap, content.height + 1.5 * gap)
        with self.canvas:
            shapes.shadow(faded(kit.theme.shade, 0.8), self.rect, gap)
            shapes.panel(kit.theme.page, self.rect, metrics.radius)
            shapes.panel(edge, self.rect, metrics.radius, outline=metrics.px(3))
        self.put(content)
        Clock.schedule_once(self.dismiss, ACHIEVED_SECONDS)

    def dismiss(self, *_: object) -> None:
        if self.parent:
            self.parent.remove_widget(self)


class _Checkbox(Box):
    def __init__(self, kit: Kit, side: float, *, ticked: bool) -> None:
        super().__init__(side, side)
        theme = kit.theme
        with self.canvas:
            if ticked:
                shapes.panel(theme.accent, self.rect, side / 4)
                draw_icon("tick", theme.on_accent, self.width / 2, self.height / 2, side * 0.9)
            else:
                shapes.panel(theme.quiet, self.rect, side / 4, outline=max(2, round(side / 16)))


def _slip(kit: Kit, width: float, objective: ObjectiveView) -> Box:
    """It has only a rule above it, so as not to look like a button."""
    metrics = kit.metrics
    rule = Box(width, metrics.hairline)
    with rule.canvas:
        shapes.fill(kit.theme.line, rule.rect)
    size, apart = (metrics.label, 1) if metrics.cramped else (metrics.choice, 1.5)
    return column([rule, objective_line(kit, objective, width, size)], metrics.gap * apart)
