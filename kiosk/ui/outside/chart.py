"""A story's map, with its pins and its reader."""

from collections.abc import Callable
from typing import Any

from kivy.graphics import Color, Ellipse, Rectangle

from kiosk.engine.atlas import Chart, Pin, Trail
from kiosk.ui.style import shapes
from kiosk.ui.style.icons import draw_icon
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import faded
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Cropped, Size, Tappable
from kiosk.ui.widgets.drawings import Arrow, Medallion
from kiosk.ui.widgets.live import Live
from kiosk.ui.widgets.text import label


class Map(Tappable):
    """The whole of the map, in the shape of its picture, or with none in that of its ground."""

    def __init__(
        self, kit: Kit, room: Size, chart: Chart, trail: Callable[[], Trail], action: Action | None
    ) -> None:
        super().__init__(*room, action)
        self._kit, self._chart, self._trail = kit, chart, trail
        self.spoken = chart.caption or kit.say("Map")
        self._draw(None)
        if chart.image:
            kit.pictures.fetch(chart.image, max(room), self._draw)

    def _draw(self, texture: Any) -> None:
        kit, chart = self._kit, self._chart
        wide, high = texture.size if texture else (chart.metres_wide or 1, chart.metres_high or 1)
        scale = min(self.width / wide, self.height / high)
        sheet = Box(max(1, wide * scale), max(1, high * scale))
        with sheet.canvas:
            shapes.fill(kit.theme.paper, sheet.rect)
            if texture:
                Color(1, 1, 1)
                Rectangle(texture=texture, size=sheet.size)
            edge = kit.metrics.px(3)
            shapes.panel(kit.theme.line, shapes.inset(sheet.rect, -edge), edge, outline=edge)
        marks = Live(*sheet.size, self._trail, lambda trail: Marks(kit, sheet.size, trail))
        sheet.add_widget(Cropped(*sheet.size, marks))
        self.clear_widgets()
        self.put(sheet)


class Here(Box):
    """The reader: a dot, which points the way that they are walking if that is known."""

    def __init__(self, kit: Kit, side: float, heading: float | None) -> None:
        super().__init__(side, side)
        theme = kit.theme
        with self.canvas:
            shapes.shadow(faded(theme.shade, 0.5), shapes.inset(self.rect, side / 8), side / 3)
            shapes.panel(theme.paper, self.rect, side)
            shapes.panel(theme.paper_link, shapes.inset(self.rect, side / 8), side)
        if heading is not None:
            self.put(Arrow(theme.paper, side * 0.55, heading))


class Flag(Medallion):
    """A pin. The one to walk to is lit."""

    def __init__(self, kit: Kit, side: float, *, lit: bool) -> None:
        super().__init__(kit, side, "place")
        if lit:
            with self.canvas:
                shapes.panel(kit.theme.accent, shapes.inset(self.rect, side / 16), side)
                draw_icon("place", kit.theme.on_accent, side / 2, side / 2, side * 0.6)


class Marks(Box):
    def __init__(self, kit: Kit, size: Size, trail: Trail) -> None:
        super().__init__(*size)
        self._kit = kit
        self._side = min(kit.metrics.px(48), min(size) / 7)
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
            self._place(Flag(kit, self._side * (1.2 if pin == goal else 1), lit=pin == goal), pin)
            for pin in pins
        ]
        for pin, flag in zip(pins, flags, strict=True):
            if pin.label:
                self._name(flag, pin.label)
        if chart.reader:
            here = self._place(Here(kit, self._side * 0.8, trail.heading), chart.reader)
            here.opacity = 1 if _is_on_map(chart.reader) else 0.5

    def _coincide(self, one: Pin, other: Pin) -> bool:
        apart = abs(one.x - other.x) * self.width + abs(one.y - other.y) * self.height
        return bool(apart < self._side / 2)

    def _halo(self, reader: Pin, radius: float) -> None:
        radius = min(radius, self.width + self.height)
        x, y = reader.x * self.width, (1 - reader.y) * self.height
        with self.canvas:
            Color(*faded(self._kit.theme.paper_link, 0.3))
            Ellipse(pos=(x - radius, y - radius), size=(2 * radius, 2 * radius))

    def _place(self, mark: Box, pin: Pin) -> Box:
        """What is off the map stays at its edge."""
        left, top = pin.x * self.width - mark.width / 2, pin.y * self.height - mark.height / 2
        self.put(
            mark, _within(left, self.width - mark.width), _within(top, self.height - mark.height)
        )
        return mark

    def _name(self, flag: Box, text: str) -> None:
        """On the first side of its pin that is free. With none, the name is left out."""
        kit, gap = self._kit, self._kit.metrics.px(6)
        font = Font(kit.metrics.caption, "sans", bold=True)
        said = label(kit, text, font, kit.theme.ink, self.width * 0.7, align="center")
        plate = Box(said.width + 3 * gap, said.height + gap)
        with plate.canvas:
            shapes.panel(kit.theme.raised, plate.rect, 1.5 * gap)
        plate.put(said)
        x, y = flag.center_x - plate.width / 2, flag.center[1] - plate.height / 2
        for left, bottom in (
            (x, flag.y - gap - plate.height),
            (x, flag.top + gap),
            (flag.right + gap, y),
            (flag.x - gap - plate.width, y),
        ):
            plate.x = round(_within(left, self.width - plate.width))
            plate.y = round(_within(bottom, self.height - plate.height))
            if not any(map(plate.collide_widget, self.children)):
                self.add_widget(plate)
                return


def _is_on_map(pin: Pin) -> bool:
    return 0 <= pin.x <= 1 and 0 <= pin.y <= 1


def _within(value: float, most: float) -> float:
    return max(0, min(value, most))
