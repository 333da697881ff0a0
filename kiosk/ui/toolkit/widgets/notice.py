"""A few words that answer an input, and go away by themselves."""

from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import label

SECONDS = 3.0


class Notice(Box):
    """A passing message. A `quiet` one is for when the visitor can do nothing about it."""

    def __init__(self, style: Style, text: str, icon: str, room: float, *, quiet: bool) -> None:
        theme, metrics = style.theme, style.metrics
        background, ink = (theme.raised, theme.ink) if quiet else (theme.paper, theme.paper_ink)
        mark = Icon(icon, theme.accent if quiet else theme.paper_accent, metrics.text(28))
        font = Font(metrics.label, "sans")
        message = label(style, text, font, ink, room - mark.width - metrics.px(90))
        content = row([mark, message], metrics.px(12))
        super().__init__(content.width + metrics.px(56), content.height + metrics.px(30))
        radius = min(self.height / 2, metrics.px(36))
        with self.canvas:
            shapes.shadow(faded(theme.shade, 0.8), self.rect, metrics.gap)
            shapes.panel(background, self.rect, radius)
            shapes.panel(theme.accent, self.rect, radius, outline=metrics.hairline)
        self.put(content)
        Clock.schedule_once(self.dismiss, SECONDS)

    def dismiss(self, *_: object) -> None:
        if self.parent:
            self.parent.remove_widget(self)
