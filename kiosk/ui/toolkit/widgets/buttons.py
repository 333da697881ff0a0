"""Buttons, and the icons and badges on them."""

import math
from typing import Literal

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Tappable, row
from kiosk.ui.toolkit.widgets.text import label

Weight = Literal["main", "plain", "bare"]
_MIRRORED_ICONS = {"back": "next", "next": "back"}


class Icon(Box):
    def __init__(self, name: str, colour: Colour, size: float) -> None:
        super().__init__(size, size)
        if self.mirrored:
            name = _MIRRORED_ICONS.get(name, name)
        with self.canvas:
            draw_icon(name, colour, size / 2, size / 2, size)


class PushButton(Tappable):
    """A word, an icon or both. With no action it is drawn as unavailable.

    It is never smaller than a finger. Words that do not fit its `width`, or the `widest` that it
    may be, wrap and make it taller. An icon alone needs `spoken` words.

    Kivy styles widgets by their class's name, so this cannot be called Button.
    """

    def __init__(
        self,
        style: Style,
        text: str,
        action: Action | None,
        *,
        icon: str | None = None,
        weight: Weight = "plain",
        width: float | None = None,
        height: float | None = None,
        radius: float | None = None,
        widest: float | None = None,
        spoken: str = "",
        final: bool = False,
    ) -> None:
        theme, metrics = style.theme, style.metrics
        background, ink = {
            "main": (theme.accent, theme.on_accent),
            "plain": (theme.raised, theme.ink),
            "bare": (faded(theme.raised, 0), theme.quiet),
        }[weight]
        if action is None:
            background, ink = faded(theme.raised, 0.6), theme.quiet
        height = max(height or 0, metrics.touch)
        width = width and max(width, metrics.narrowest)
        font = Font(metrics.label, "sans", bold=weight == "main")
        room = (width or widest or 14 * font.size) - metrics.gap
        content = _legend(style, text, icon, font, ink, room)
        padding = metrics.px(20 if weight == "bare" else 30) if text else 0
        snug = max(metrics.touch, min(content.width + 2 * padding, widest or math.inf))
        super().__init__(width or snug, max(height, content.height + metrics.gap), action)
        self.spoken = spoken or text
        self.text, self.icon, self.final = text, icon, final
        self.radius = radius = radius or min(self.height, self.width, 1.2 * height) / 2
        with self.canvas:
            shapes.panel(background, self.rect, radius)
            if weight == "plain" and action:
                shapes.panel(theme.line, self.rect, radius, outline=metrics.hairline)
        self.put(content)


def _legend(style: Style, text: str, icon: str | None, font: Font, ink: Colour, room: float) -> Box:
    """A button's icon and words. The icon is left out where it would break a word."""
    gap = style.metrics.px(10)
    size = min(round(font.size * 1.25), round(style.metrics.touch * 0.6))
    longest = max((style.fonts.width(word, font) for word in text.split()), default=0)
    parts: list[Box] = []
    if icon and (not text or longest <= room - size - gap):
        parts.append(Icon(icon, ink, size))
        room -= size + gap
    if text:
        parts.append(label(style, text, font, ink, room, align="center"))
    return row(parts, gap)


class Option(Tappable):
    """A wide button in the story's own words, as tall as they need."""

    final = True

    def __init__(
        self, style: Style, text: str, action: Action, width: float, *, typed: bool = False
    ) -> None:
        theme, metrics = style.theme, style.metrics
        padding, mark = metrics.px(26), metrics.px(28)
        font = Font(metrics.choice, italic=typed)
        room = width - 2 * padding - mark
        words = label(style, text, font, theme.quiet if typed else theme.ink, room)
        super().__init__(width, max(metrics.touch, words.height + 2 * metrics.gap), action)
        self.text = self.spoken = text
        with self.canvas:
            shapes.panel(theme.table if typed else theme.raised, self.rect, metrics.radius)
            edge = mix(theme.line, theme.accent, 0 if typed else 0.3)
            shapes.panel(edge, self.rect, metrics.radius, outline=metrics.hairline)
            icon = "write" if typed else "back" if words.rtl else "next"
            inset = padding + mark / 4
            x = inset if words.rtl else width - inset
            draw_icon(icon, theme.accent, x, self.height / 2, mark)
        self.put(words, width - padding - words.width if words.rtl else padding)


class Badge(Box):
    """A number in a disc."""

    def __init__(self, style: Style, text: str, size: float) -> None:
        font = Font(round(size * 0.6), "sans", bold=True)
        number = label(style, text, font, style.theme.on_accent, size * 4, most_lines=1)
        super().__init__(max(size, number.width + size / 2), size)
        with self.canvas:
            shapes.panel(style.theme.table, shapes.inset(self.rect, -style.metrics.px(3)), size)
            shapes.panel(style.theme.accent, self.rect, size)
        self.put(number)
