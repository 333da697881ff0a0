"""The pictures of a reign: blinking speakers, card backs, deaths, and their stand-ins."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.clock import Clock

from kiosk.engine.view import Death, Speaker
from kiosk.ui.cards.card import Trimmed
from kiosk.ui.cards.card_text import draw_emblem
from kiosk.ui.cards.sides import draw_cropped, pattern
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded, mix
from kiosk.ui.toolkit.widgets.box import Box, Size

SHUT_SECONDS = 0.13
AT_EASE_SECONDS = 6.0
FRANTIC_SECONDS = 0.6


def seconds_between_blinks(stress: int) -> float:
    return max(FRANTIC_SECONDS, AT_EASE_SECONDS / (1 + max(stress, 0)))


class Art(Box):
    """A picture that fills its size, or an emblem on `ground` where there is none."""

    def __init__(self, style: Style, image: str | None, size: Size, ground: Colour) -> None:
        super().__init__(*size)
        self._style, self._background = style, ground
        self.is_shown = False
        with self.canvas:
            shapes.fill(ground, self.rect)
        if image:
            style.pictures.fetch(image, max(size), self._show)
        else:
            self._show(None)

    def _show(self, texture: Any) -> None:
        self.is_shown = texture is not None
        self.canvas.clear()
        with self.canvas:
            if texture is None:
                pattern(self._style, self, self._background)
                draw_emblem(self._style, self.width / 2, self.height / 2, self.width * 0.4)
            else:
                shapes.fill(self._background, self.rect)
                draw_cropped(self, texture)


class Blink(Box):
    """A shadow over a portrait's brow, which stands in for a picture with shut eyes."""

    def __init__(self, style: Style, size: Size) -> None:
        super().__init__(*size)
        with self.canvas:
            brow = 0, self.height * 0.25, self.width, self.height * 0.75
            shapes.fade(faded(style.theme.shade, 0.3), brow, "bottom")


class Portrait(Box):
    """A speaker's picture that blinks. Nothing is drawn between blinks."""

    def __init__(self, style: Style, speaker: Speaker, size: Size, ground: Colour) -> None:
        super().__init__(*size)
        self._stress = speaker.stress
        self.put(Art(style, speaker.image, size, ground))
        if style.calm or not speaker.image:
            return
        self._shut = Art(style, speaker.blink, size, ground) if speaker.blink else None
        self._shadow = Blink(style, size)
        self._wait()

    def _wait(self) -> None:
        seconds = seconds_between_blinks(self._stress) * random.uniform(0.6, 1.3)
        Clock.schedule_once(self._blink, seconds)

    def _blink(self, _: float) -> None:
        if not self.on_screen:
            return
        if self._shut and self._shut.is_shown:
            self.put(self._shut)
        elif self._stress > 0:
            self.put(self._shadow)
        Clock.schedule_once(self._open, SHUT_SECONDS)

    def _open(self, _: float) -> None:
        for lid in self.children[:-1]:
            self.remove_widget(lid)
        self._wait()


Figure = Callable[[Colour, Colour, float], None]
"""Draws on a square this wide, in the first colour, with its marks in the second."""


def death_picture(style: Style, death: Death | None, side: float) -> Box:
    if death is None:
        return _picture(style, "", None, side, _crown)
    if not death.seen:
        return _silhouette(style, side, partial(_headstone, death))
    name = f"{death.meter} {death.side}"
    return _picture(style, name, death.image, side, partial(_headstone, death))


def character_picture(style: Style, character: Speaker, side: float) -> Box:
    if not character.met:
        return _silhouette(style, side, _bust)
    return _picture(style, character.id, character.image, side, _bust)


def _picture(style: Style, name: str, image: str | None, side: float, figure: Figure) -> Box:
    """A square picture, or with none the figure, on a colour that `name` picks."""
    ground = style.theme.suit(name)
    if image:
        return Trimmed(style, Art(style, image, (side, side), ground))
    side = min(side, style.metrics.px(400))
    drawing = Box(side, side)
    with drawing.canvas:
        pattern(style, drawing, ground)
        figure(style.theme.accent, ground, side)
    return Trimmed(style, drawing)


def _silhouette(style: Style, side: float, figure: Figure) -> Box:
    """Draws a stand-in for what is not yet found, without the story's picture."""
    box, ground = Box(side, side), mix(style.theme.raised, style.theme.line, 0.5)
    with box.canvas:
        shapes.panel(ground, box.rect, side * 0.055)
        figure(mix(ground, style.theme.shade, 0.75), style.theme.quiet, side)
    return box


def _bust(ink: Colour, _: Colour, side: float) -> None:
    unit = side / 20
    shapes.panel(ink, (7 * unit, 10 * unit, 6 * unit, 6.6 * unit), side)
    shapes.panel(ink, (4 * unit, 3.5 * unit, 12 * unit, 6 * unit), side)
    shapes.panel(ink, (4 * unit, 3 * unit, 12 * unit, 3.5 * unit), unit / 2)


def _headstone(death: Death, ink: Colour, mark: Colour, side: float) -> None:
    unit = side / 20
    shapes.panel(ink, (6 * unit, 5 * unit, 8 * unit, 11.5 * unit), side)
    shapes.fill(ink, (round(6 * unit), 5 * unit, round(8 * unit), 4 * unit))
    shapes.panel(ink, (4.5 * unit, 3.5 * unit, 11 * unit, 2 * unit), unit / 2)
    draw_icon("up" if death.side == "high" else "down", mark, side / 2, 11 * unit, 6 * unit)


def _crown(ink: Colour, _: Colour, side: float) -> None:
    draw_icon("crown", ink, side / 2, side / 2, side / 2)
