"""A picture that zooms and pans, by fingers or by buttons."""

import math
from functools import partial
from typing import Any

from kivy.graphics import Color, Rectangle

from kiosk.ui.toolkit.style.pictures import SIDES
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, Cropped, Size
from kiosk.ui.toolkit.widgets.buttons import Icon

STEP = 2
MOST_ZOOM = 4


class ZoomedPicture(Cropped):
    """It begins whole. Points are complex numbers, measured from the middle of the box."""

    def __init__(self, style: Style, size: Size, name: str, fallback: str | None = None) -> None:
        self._content = Box(*size)
        super().__init__(*size, self._content)
        self._zoom, self._offset, self._whole = 1.0, 0j, 0j
        self._fingers: dict[int, complex] = {}
        self._textures: dict[bool, Any] = {}
        """By whether it is the detailed one, which would be jagged if it were drawn small."""
        self._fetch = partial(style.pictures.fetch, name, fallback=fallback)
        with self._content.canvas:
            Color(*style.theme.paper)  # A cut-out would be lost on a dark ground.
            self._backing = Rectangle(size=(0, 0))
            Color(1, 1, 1, 1)
            self._picture = Rectangle(size=(0, 0))
        self._content.put(Icon("picture", style.theme.quiet, style.metrics.touch))
        self._fetch(max(size), partial(self._show, False))

    def zoom_by(self, factor: float, about: complex = 0j) -> None:
        zoom = min(max(self._zoom * factor, 1), MOST_ZOOM)
        offset = about + (self._offset - about) * zoom / self._zoom
        self._zoom = zoom
        if zoom > 1 and True not in self._textures:
            self._textures[True] = None
            self._fetch(SIDES[-1], partial(self._show, True))
        self._move_to(offset)

    def show_next_part(self) -> None:
        """Moves across the picture and then down it, as one reads. A whole one is zoomed first."""
        if is_whole := self._zoom == 1:
            self.zoom_by(STEP)
        across, down = self._slack()
        x, y = self._offset.real, self._offset.imag
        if is_whole or (x < 1 - across and y > down - 1):
            self._move_to(complex(across, -down))
        elif x < 1 - across:
            self._move_to(complex(across, y + _stride(2 * down, self.height)))
        else:
            self._move_to(complex(x - _stride(2 * across, self.width), y))

    def on_touch_down(self, touch: Any) -> bool:
        if touch.is_mouse_scrolling or not self.collide_point(*touch.pos):
            return False
        if touch.is_double_tap and not self._fingers:
            self.zoom_by(STEP if self._zoom < MOST_ZOOM else 0, self._point(touch))
        self._fingers[touch.uid] = self._point(touch)
        self.grab(touch)
        return True

    def on_touch_move(self, touch: Any) -> None:
        before, now = self._fingers[touch.uid], self._point(touch)
        others = [point for uid, point in self._fingers.items() if uid != touch.uid]
        self._fingers[touch.uid] = now
        if not others:
            self._move_to(self._offset + now - before)
        elif (pivot := others[-1]) != before:
            self._offset += (now - before) / 2
            self.zoom_by(abs(now - pivot) / abs(before - pivot), (now + pivot) / 2)

    def on_touch_up(self, touch: Any) -> None:
        self._fingers.pop(touch.uid, None)

    def _point(self, touch: Any) -> complex:
        return complex(*touch.pos) - complex(*self.center)

    def _show(self, is_detailed: bool, texture: Any) -> None:
        if texture is not None:
            self._content.clear_widgets()
            fit = min(self.width / texture.width, self.height / texture.height)
            self._textures[is_detailed], self._whole = texture, complex(*texture.size) * fit
            self._move_to(self._offset)

    def _slack(self) -> tuple[float, float]:
        """How far the picture can go each way from the middle, with no edge coming into sight."""
        spare = (self._whole * self._zoom - complex(*self.size)) / 2
        return max(0, spare.real), max(0, spare.imag)

    def _move_to(self, offset: complex) -> None:
        (across, down), size = self._slack(), self._whole * self._zoom
        x, y = min(max(offset.real, -across), across), min(max(offset.imag, -down), down)
        self._offset = complex(x, y)
        corner = self._offset + (complex(*self.size) - size) / 2
        self._picture.pos, self._picture.size = (corner.real, corner.imag), (size.real, size.imag)
        self._backing.pos, self._backing.size = self._picture.pos, self._picture.size
        self._picture.texture = self._textures.get(self._zoom > 1) or self._textures.get(False)


def _stride(distance: float, window: float) -> float:
    """The length of the equal steps that cover a distance, and pass over nothing."""
    return distance / max(1, math.ceil(distance / window))
