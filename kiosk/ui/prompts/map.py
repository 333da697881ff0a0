"""A story's map, with its pins and its reader."""

from collections.abc import Callable
from typing import Any

from kivy.graphics import Color, Ellipse, Rectangle

from kiosk.engine.view import MapView, PinView, Trail
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Cropped, PolledBox, Size, Tappable
from kiosk.ui.toolkit.widgets.drawings import Arrow, Medallion
from kiosk.ui.toolkit.widgets.text import label


class Map(Tappable):
    """The whole of the map, in the shape of its picture, or with none in that of its ground."""

    def __init__(
        self,
        style: Style,
        room: Size,
        chart: MapView,
        trail: Callable[[], Trail],
        action: Action | None,
    ) -> None:
        super().__init__(*room, action)
        self._style, self._chart, self._trail = style, chart, trail
        self.spoken = chart.caption or style.tr("Map")
        self._draw(None)
        if chart.image:
            style.pictures.fetch(chart.image, max(room), self._draw)

    def _draw(self, texture: Any) -> None:
        style, chart = self._style, self._chart
        wide, high = texture.size if texture else (chart.metres_wide or 1, chart.metres_high or 1)
        scale = min(self.width / wide, self.height / high)
        sheet = Box(max(1, wide * scale), max(1, high * scale))
        with sheet.canvas:
            shapes.fill(style.theme.paper, sheet.rect)
            if texture:
                Color(1, 1, 1)
                Rectangle(texture=texture, size=sheet.size)
            edge = style.metrics.px(3)
            shapes.panel(style.theme.line, shapes.inset(sheet.rect, -edge), edge, outline=edge)
        marks = PolledBox(*sheet.size, self._trail, lambda trail: Marks(style, sheet.size, trail))
        sheet.add_widget(Cropped(*sheet.size, marks))
        self.clear_widgets()
        self.put(sheet)


class Here(Box):
    """The reader: a dot, which points the way that they are walking if that is known."""

    def __init__(self, style: Style, side: float, heading: float | None) -> None:
        super().__init__(side, side)
        theme = style.theme
        with self.canvas:
            shapes.shadow(faded(theme.shade, 0.5), shapes.inset(self.rect, side / 8), side / 3)
            shapes.panel(theme.paper, self.rect, side)
            shapes.panel(theme.paper_link, shapes.inset(self.rect, side / 8), side)
        if heading is not None:
            self.put(Arrow(theme.paper, side * 0.55, heading))


class Flag(Medallion):
    """A pin. The one to walk to is lit."""

    def __init__(self, style: Style, side: float, *, lit: bool) -> None:
        super().__init__(style, side, "place")
        if lit:
            with self.canvas:
                shapes.panel(style.theme.accent, shapes.inset(self.rect, side / 16), side)
                draw_icon("place", style.theme.on_accent, side / 2, side / 2, side * 0.6)


class Marks(Box):
    """The pins, their names and the reader, drawn over a map."""

    def __init__(self, style: Style, size: Size, trail: Trail) -> None:
        super().__init__(*size)
        self._style = style
        self._side = min(style.metrics.px(48), min(size) / 7)
        if not (chart := trail.chart):
            return
        goal = trail.goal and trail.goal.pin
        pins = [pin for pin in chart.pins if _is_on_map(pin)]
        if goal and _is_on_map(goal):
            # A pin that the story has put on the waypoint is the same place.
            goal = next((pin for pin in pins if self._coincide(pin, goal)), goal)
            pins = [goal, *(pin for pin in pins if pin != goal)]
        if chart.reader and trail.accuracy and _is_on_map(chart.reader):
            self._halo(chart.reader, trail.accuracy / max(chart.metres_wide, 1) * self.width)
        flags = [
            self._place(Flag(style, self._side * (1.2 if pin == goal else 1), lit=pin == goal), pin)
            for pin in pins
        ]
        for pin, flag in zip(pins, flags, strict=True):
            if pin.label:
                self._name(flag, pin.label)
        if chart.reader:
            here = self._place(Here(style, self._side * 0.8, trail.heading), chart.reader)
            here.opacity = 1 if _is_on_map(chart.reader) else 0.5

    def _coincide(self, one: PinView, other: PinView) -> bool:
        apart = abs(one.x - other.x) * self.width + abs(one.y - other.y) * self.height
        return bool(apart < self._side / 2)

    def _halo(self, reader: PinView, radius: float) -> None:
        radius = min(radius, self.width + self.height)
        x, y = reader.x * self.width, (1 - reader.y) * self.height
        with self.canvas:
            Color(*faded(self._style.theme.paper_link, 0.3))
            Ellipse(pos=(x - radius, y - radius), size=(2 * radius, 2 * radius))

    def _place(self, mark: Box, pin: PinView) -> Box:
        """What is off the map stays at its edge."""
        left, top = pin.x * self.width - mark.width / 2, pin.y * self.height - mark.height / 2
        self.put(
            mark, _within(left, self.width - mark.width), _within(top, self.height - mark.height)
        )
        return mark

    def _name(self, flag: Box, text: str) -> None:
        """On the first side of its pin that is free. With none, the name is left out."""
        style, gap = self._style, self._style.metrics.px(6)
        font = Font(style.metrics.caption, "sans", bold=True)
        said = label(style, text, font, style.theme.ink, self.width * 0.7, align="center")
        tag = Box(said.width + 3 * gap, said.height + gap)
        with tag.canvas:
            shapes.panel(style.theme.raised, tag.rect, 1.5 * gap)
        tag.put(said)
        x, y = flag.center_x - tag.width / 2, flag.center[1] - tag.height / 2
        for left, bottom in (
            (x, flag.y - gap - tag.height),
            (x, flag.top + gap),
            (flag.right + gap, y),
            (flag.x - gap - tag.width, y),
        ):
            tag.x = round(_within(left, self.width - tag.width))
            tag.y = round(_within(bottom, self.height - tag.height))
            if not any(map(tag.collide_widget, self.children)):
                self.add_widget(tag)
                return


def _is_on_map(pin: PinView) -> bool:
    return 0 <= pin.x <= 1 and 0 <= pin.y <= 1


def _within(value: float, most: float) -> float:
    return max(0, min(value, most))
