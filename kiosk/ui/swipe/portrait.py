"""The pictures on a reign's cards: a speaker who blinks, and the deck's back."""

import random
from typing import Any

from kivy.clock import Clock

from kiosk.engine.view import Speaker
from kiosk.ui.cards.card_text import draw_emblem
from kiosk.ui.cards.sides import cover, pattern
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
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
                cover(self, texture)


class Blink(Box):
    """Nobody knows where the eyes of a picture are, so a shadow passes over its brow instead."""

    def __init__(self, style: Style, size: Size) -> None:
        super().__init__(*size)
        with self.canvas:
            brow = 0, self.height * 0.25, self.width, self.height * 0.75
            shapes.fade(faded(style.theme.shade, 0.3), brow, "bottom")


class Portrait(Box):
    """A blink is two frames. Nothing is drawn between blinks, and they end with the card."""

    def __init__(self, style: Style, speaker: Speaker, size: Size, ground: Colour) -> None:
        super().__init__(*size)
        self._stress = speaker.stress
        self.put(Art(style, speaker.image, size, ground))
        if style.calm or not speaker.image:
            return
        self._shut = Art(style, speaker.blink, size, ground) if speaker.blink else None
        self._flinch = Blink(style, size)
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
            self.put(self._flinch)
        Clock.schedule_once(self._open, SHUT_SECONDS)

    def _open(self, _: float) -> None:
        for lid in self.children[:-1]:
            self.remove_widget(lid)
        self._wait()
