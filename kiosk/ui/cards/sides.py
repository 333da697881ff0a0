"""The two sides of a card."""

from dataclasses import replace
from functools import partial
from typing import Any

from kivy.graphics import Color, Rectangle

from kiosk.engine.view import CardView, LayerView
from kiosk.engine.vm.paragraphs import shortened
from kiosk.ui.cards.card_text import Area, ArtSample, CardPrint, draw_emblem
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded, mix
from kiosk.ui.toolkit.widgets.box import Box, Size, column
from kiosk.ui.toolkit.widgets.prose import Prose, Rule, Taps
from kiosk.ui.toolkit.widgets.scroller import Scroller

MOST_CROPPED = 0.08


class CardFront(Box):
    """A card's front: its art, then each layer in order, then the faces."""

    def __init__(self, style: Style, card: CardView, width: float, taps: Taps) -> None:
        super().__init__(width, width * CARD_ASPECT)
        self._style, self._card, self._taps = style, card, taps
        self._background = style.theme.suit(card.id)
        self._words: CardPrint | None = None
        self._is_mounted = False
        self._art = Box(*self.size)
        self.add_widget(self._art)
        for layer in card.layers:
            holder = Box(*self.size)
            self.add_widget(holder)
            longest = self.height * (layer.width or 100) / 100
            style.pictures.fetch(layer.image, longest, partial(self._show_layer, holder, layer))
        self._print = Box(*self.size)
        self.add_widget(self._print)
        self._has_art: bool | None = None
        if card.image:
            style.pictures.fetch(card.image, self.height, self._show_art)
        if self._has_art is None:
            self._show_art(None)

    def _show_art(self, texture: Any) -> None:
        has_art = texture is not None
        if has_art != self._has_art:
            self._has_art = has_art
            self._print.clear_widgets()
            self._words = CardPrint(self._style, self._card, self.width, self._taps, art=has_art)
            self._print.put(self._words)
        self._is_mounted = has_art and _is_shown_whole(self._card, texture.height / texture.width)
        self._art.canvas.clear()
        with self._art.canvas:
            if texture is None:
                pattern(self._style, self, self._background)
            elif self._is_mounted:
                self._mount(texture)
            else:
                shapes.fill(self._background, self.rect)
                draw_cropped(self, texture)
        self._draw_backings()

    def _mount(self, texture: Any) -> None:
        """Draws the whole picture above the name."""
        border = self.width * 0.045
        room = (self._words.free_height if self._words else self.height) - 1.5 * border
        zoom = min((self.width - 2 * border) / texture.width, room / texture.height)
        width, height = texture.width * zoom, texture.height * zoom
        corner = (self.width - width) / 2, self.height - border - (room + height) / 2
        shapes.fill(self._style.theme.raised, self.rect)
        if self._card.is_photograph:
            shapes.fill(self._style.theme.paper, (*corner, width, height))
        Color(1, 1, 1, 1)
        Rectangle(texture=texture, pos=corner, size=(width, height))

    def _show_layer(self, holder: Box, layer: LayerView, texture: Any) -> None:
        if texture is None:
            return
        left, top, right, bottom = _area(layer, texture.height / texture.width)
        corner = left * self.width, (1 - bottom) * self.height
        size = (right - left) * self.width, (bottom - top) * self.height
        holder.canvas.clear()
        with holder.canvas:
            Color(1, 1, 1, 1)
            Rectangle(texture=texture, pos=corner, size=size)
        self._draw_backings()

    def _draw_backings(self) -> None:
        if self._words is None or self._is_mounted:
            return
        pictures = self._style.pictures
        backdrop = ArtSample(pictures.sketch(self._card.image))
        for layer in self._card.layers:
            if sketch := pictures.sketch(layer.image):
                backdrop.add(sketch, _area(layer, sketch.height / sketch.width))
        self._words.draw_backings(backdrop)


class CardBack(Box):
    """A deck's back art, or a plain pattern where it has none."""

    def __init__(self, style: Style, image: str | None, width: float) -> None:
        super().__init__(width, width * CARD_ASPECT)
        self._style = style
        self._is_drawn = False
        if image:
            style.pictures.fetch(image, self.height, self._show)
        if not self._is_drawn:
            self._show(None)

    def _show(self, texture: Any) -> None:
        self._is_drawn = True
        self.canvas.clear()
        with self.canvas:
            pattern(self._style, self, self._style.theme.raised)
            if texture is None:
                draw_emblem(self._style, self.width / 2, self.height / 2, self.width * 0.4)
            else:
                draw_cropped(self, texture)


class Detail(Box):
    """A card's paper, laid over its back."""

    def __init__(self, style: Style, card: CardView, width: float, taps: Taps) -> None:
        super().__init__(width, width * CARD_ASPECT)
        self.put(CardBack(style, card.back, width))
        border = round(width * 0.035)
        size = self.width - 2 * border, self.height - 2 * border
        self.put(Paper(style, card, size, width * 0.06, taps))


class Paper(Box):
    """The author's prose about a card."""

    def __init__(
        self, style: Style, card: CardView, size: Size, padding: float, taps: Taps
    ) -> None:
        super().__init__(*size)
        style = replace(style, theme=style.theme.on_paper())
        with self.canvas:
            shapes.panel(style.theme.page, self.rect, min(size) * 0.03)
        prose = Prose(style, style.metrics.choice, taps)
        measure = round(self.width - 2 * padding)
        blocks = [prose.block(block, measure) for block in shortened(card.detail)]
        parts = [Rule(style, measure, 2), *blocks, Rule(style, measure, 2)]
        content = column(parts, style.metrics.gap, pad=padding / 2)
        height = min(content.height, self.height - min(size) * 0.06)
        self.put(Scroller(style, content, self.width, height, style.theme.page))


def has_card_shape(aspect: float) -> bool:
    """Whether a picture with this height over its width loses little when it fills a card."""
    return abs(aspect / CARD_ASPECT - 1) <= MOST_CROPPED


def _is_shown_whole(card: CardView, aspect: float) -> bool:
    """Whether art is left uncropped: a photograph, or a bare picture of another shape."""
    return card.is_photograph or not (card.faces or card.layers or has_card_shape(aspect))


def _area(layer: LayerView, aspect: float) -> Area:
    width = height = 1.0
    if layer.width is not None:
        width = layer.width / 100
        height = width * aspect / CARD_ASPECT
    x = (50 if layer.horizontal is None else layer.horizontal) / 100
    y = (50 if layer.vertical is None else layer.vertical) / 100
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def draw_cropped(side: Box, texture: Any) -> None:
    """Draws a picture that fills the side. `Trimmed` cuts off what lies beyond its edges."""
    zoom = max(side.width / texture.width, side.height / texture.height)
    width, height = texture.width * zoom, texture.height * zoom
    Color(1, 1, 1, 1)
    corner = (side.width - width) / 2, (side.height - height) / 2
    Rectangle(texture=texture, pos=corner, size=(width, height))


def pattern(style: Style, side: Box, ground: Colour) -> None:
    theme, width = style.theme, side.width
    shapes.fill(ground, side.rect)
    shapes.fade(mix(ground, theme.shade, 0.5), side.rect, "top")
    gilt = faded(theme.accent, 0.6)
    weight = max(1, round(width / 200))
    shapes.panel(gilt, shapes.inset(side.rect, width * 0.05), width * 0.03, outline=weight)
