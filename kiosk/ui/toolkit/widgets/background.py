"""What is behind the page: its colour, and a story's backdrop seen faintly through it."""

from typing import Any

from kivy.graphics import Color, Rectangle

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import BACKDROP_SHOWS
from kiosk.ui.toolkit.widgets.box import Box


class Background(Box):
    def __init__(self, style: Style, width: float, height: float) -> None:
        super().__init__(width, height)
        self._page = style.theme.page
        self._draw(None)
        if style.theme.backdrop and width > 0 and height > 0:
            style.pictures.fetch(style.theme.backdrop, max(width, height), self._draw)

    def _draw(self, texture: Any) -> None:
        self.canvas.clear()
        with self.canvas:
            shapes.fill(self._page, self.rect)
            if texture is None:
                return
            zoom = max(self.width / texture.width, self.height / texture.height)
            width, height = self.width / zoom, self.height / zoom
            corner = (texture.width - width) / 2, (texture.height - height) / 2
            Color(1, 1, 1, BACKDROP_SHOWS)
            Rectangle(texture=texture.get_region(*corner, width, height), size=self.size)
            # It dies away downwards, where a scroller's text fades into the plain colour.
            shapes.fade(self._page, (0, 0, self.width, self.height * 0.6), "top")
