"""The meters along the top, with dots for what an answer would move and arrows for what it did."""

from collections.abc import Mapping, Sequence
from typing import Any

from kivy.animation import Animation
from kivy.graphics import Color, Rectangle, Triangle
from kivy.properties import NumericProperty
from PIL import ImageOps

from kiosk.engine.view import MeterView, Preview
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.pictures import Pixels
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.toolkit.widgets.text import label

NEAR_A_BOUND = 0.15
FILL_SECONDS = 0.7
DOTS = {"small": 15, "large": 30}
WARNING = "#ff8a66"

Moves = Mapping[str, int]
"""By the id of each meter that has moved: 1 for up, and -1 for down."""


def moves_between(before: Sequence[MeterView], after: Sequence[MeterView]) -> Moves:
    pairs = zip(before, after, strict=False)
    return {b.id: 1 if b.value > a.value else -1 for a, b in pairs if a.value != b.value}


def share_of(meter: MeterView) -> float:
    span = meter.max - meter.min
    return min(max((meter.value - meter.min) / span, 0), 1) if span > 0 else 0


class Dot(Box):
    def __init__(self, style: Style, size: str) -> None:
        across = style.metrics.px(DOTS[size])
        super().__init__(across, across)
        self.spoken = size
        with self.canvas:
            shapes.disc(style.theme.ink, self.rect)


class MoveArrow(Box):
    """A triangle that points the way a meter has just gone."""

    def __init__(self, style: Style, way: int) -> None:
        super().__init__(style.metrics.px(28), style.metrics.px(20))
        self.spoken = "up" if way > 0 else "down"
        base, tip = (0, self.height)[::way]
        corners = (0, base), (self.width, base), (self.width / 2, tip)
        with self.canvas:
            Color(*style.theme.accent)
            Triangle(points=[each for corner in corners for each in corner])
            # A stroke has a soft edge, which a triangle lacks.
            for start, end in zip(corners, (*corners[1:], corners[0]), strict=True):
                shapes.stroke(start, end, style.metrics.px(3))


class Alarm(Box):
    """A warning mark at the end of a gauge that is nearly reached."""

    def __init__(self, style: Style) -> None:
        size = style.metrics.px(30)
        super().__init__(size, size)
        with self.canvas:
            shapes.disc(style.theme.table, shapes.inset(self.rect, -style.metrics.px(3)))
            shapes.disc(style.theme.authored(WARNING), self.rect)
            draw_icon("alert", style.theme.shade, size / 2, size / 2, size * 0.95)


class MeterFill(Box):
    """A meter's bar. What was just lost or gained is pale until the fill catches up."""

    filled = NumericProperty(0)

    def __init__(self, style: Style, width: float, share: float) -> None:
        super().__init__(width, style.metrics.px(16))
        self._style, self._share = style, share
        self._bar, self._warning = Box(*self.size), Alarm(style)
        self.put(self._bar)
        self.put(self._warning)
        self.filled = share
        self.bind(filled=self._draw)
        self._draw()

    def fill_to(self, share: float) -> None:
        if share == self._share:
            return
        self._share = share
        Animation.cancel_all(self)
        if self._style.calm:
            self.filled = share
        else:
            Animation(filled=share, d=FILL_SECONDS, t="in_out_cubic").start(self)

    def _draw(self, *_: object) -> None:
        theme, warning = self._style.theme, self._warning
        is_near = round(min(self._share, 1 - self._share), 6) <= NEAR_A_BOUND
        warning.opacity = int(is_near)
        end = self.width if self._share > 0.5 else 0
        warning.x = round(end - warning.width * (0.8 if end else 0.2))
        least, most = sorted((self.filled, self._share))
        fill = theme.authored(WARNING) if is_near else theme.accent
        self._bar.canvas.clear()
        with self._bar.canvas:
            shapes.panel(mix(theme.raised, theme.line, 0.25), self.rect, self.height)
            shapes.panel(theme.line, self.rect, self.height, outline=1)
            for colour, share in ((theme.ink, most if most > least else 0), (fill, least)):
                if share > 0:
                    length = max(self.height, self.width * share)
                    shapes.panel(colour, (0, 0, length, self.height), self.height)


class Emblem(Box):
    """A meter's icon, or else its initial in a ring."""

    def __init__(self, style: Style, meter: MeterView, size: float) -> None:
        super().__init__(size, size)
        self._style, self._icon = style, meter.icon
        self._initial = meter.name.strip()[:1].upper()
        if meter.icon:
            style.pictures.fetch(meter.icon, size, self._show)
        else:
            self._show(None)

    def _show(self, texture: Any) -> None:
        style, size = self._style, self.width
        self.clear_widgets()
        self.canvas.clear()
        if texture is None:
            with self.canvas:
                ring = faded(style.theme.ink, 0.7)
                shapes.panel(ring, self.rect, size, outline=style.metrics.px(2.5))
            font = Font(round(size * 0.56), bold=True)
            self.put(label(style, self._initial, font, style.theme.ink, size))
            return
        if (sketch := style.pictures.sketch(self._icon)) and size < max(sketch.size):
            # The smallest texture is so much larger that it would be drawn jagged.
            small = ImageOps.flip(sketch)
            small.thumbnail((size, size))
            texture = shapes.upload(Pixels(small.size, small.tobytes()))
        width, height = (side * size / max(texture.size) for side in texture.size)
        with self.canvas:
            Color(*style.theme.ink)
            corner = (size - width) / 2, (size - height) / 2
            Rectangle(texture=texture, pos=corner, size=(width, height))


class Meter(Box):
    """One meter: its icon, name, bar, and a preview dot or an arrow."""

    def __init__(self, style: Style, meter: MeterView, width: float, name: Box) -> None:
        px = style.metrics.px
        self.spoken = meter.name
        beside = _icon_goes_beside(style, width)
        emblem = Emblem(style, meter, px(56 if beside or not style.metrics.wide else 36))
        room = _room_for_name(style, width)
        self.gauge = MeterFill(style, min(room, width * 0.8, px(200)), share_of(meter))
        slot = Box(px(DOTS["large"] + 4), px(DOTS["large"] + 4))
        self._marks: dict[str | int, Box] = {size: Dot(style, size) for size in DOTS}
        self._marks |= {way: MoveArrow(style, way) for way in (1, -1)}
        for mark in self._marks.values():
            slot.put(mark)
        under = name.height + px(7) + self.gauge.height
        if beside:
            top, left = slot.height, emblem.width + px(14)
            super().__init__(left + max(self.gauge.width, name.width), top + under)
            self.put(emblem, 0, self.height - emblem.height)
            self.put(slot, left + (self.gauge.width - slot.width) / 2, 0)
            self.put(name, left + max(0, self.gauge.width - name.width) / 2, top)
            self.put(self.gauge, left, self.height - self.gauge.height)
        else:
            top = slot.height + emblem.height + px(4)
            super().__init__(width, top + under)
            self.put(slot, top=0)
            self.put(emblem, top=slot.height + px(2))
            self.put(name, top=top)
            self.put(self.gauge, top=self.height - self.gauge.height)
        self.mark(None)

    def mark(self, size_or_way: str | int | None) -> None:
        for key, mark in self._marks.items():
            mark.opacity = int(key == size_or_way)


class Meters(Box):
    """The row of meters. It lasts from card to card, so each fill moves on smoothly."""

    def __init__(self, style: Style, meters: Sequence[MeterView], width: float) -> None:
        metrics = style.metrics
        cell = min((width - 2 * metrics.gap) / len(meters), metrics.px(330))
        names = _names(style, meters, _room_for_name(style, cell))
        self._meters = {meter.id: Meter(style, meter, cell, names[meter.id]) for meter in meters}
        self._moves: Moves = {}
        tallest = max(meter.height for meter in self._meters.values())
        super().__init__(width, tallest + metrics.px(18))
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
        left = (width - cell * len(meters)) / 2
        for place, meter in enumerate(self._meters.values()):
            self.put(meter, left + cell * place + (cell - meter.width) / 2, 0)

    def show(self, meters: Sequence[MeterView], moves: Moves) -> None:
        self._moves = moves
        self.preview(None)
        for meter in meters:
            self._meters[meter.id].gauge.fill_to(share_of(meter))

    def preview(self, sizes: Preview | None) -> None:
        """Shows an answer's dots. With none, the last answer's arrows are back."""
        for name, meter in self._meters.items():
            meter.mark((self._moves if sizes is None else sizes).get(name))


def _icon_goes_beside(style: Style, cell: float) -> bool:
    return style.metrics.wide and cell >= style.metrics.px(230)


def _room_for_name(style: Style, cell: float) -> float:
    return cell - style.metrics.px(100 if _icon_goes_beside(style, cell) else 8)


def _names(style: Style, meters: Sequence[MeterView], room: float) -> dict[str, Box]:
    """The meters' names, of one height and in the largest size that breaks no word."""
    words = [word for meter in meters for word in meter.name.split()]
    for size in range(max(style.metrics.caption, least := style.metrics.px(16)), least - 1, -1):
        font = Font(size, "sans", bold=True)
        if all(style.fonts.width(word, font) <= room for word in words):
            break
    labels = {
        meter.id: label(
            style, meter.name, font, style.theme.quiet, room, align="center", most_lines=2
        )
        for meter in meters
    }
    tallest = max(one.height for one in labels.values())
    names = {meter: Box(one.width, tallest) for meter, one in labels.items()}
    for meter, name in names.items():
        name.put(labels[meter])
    return names
