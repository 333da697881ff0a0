"""A story's map, with its pins and its reader. It zooms, and can then be dragged."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.graphics import Color, Ellipse, Rectangle

from kiosk.engine.view import MapView, PinView, Trail
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Cropped, Parts, PolledBox, Size, column, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.drawings import Arrow, Medallion
from kiosk.ui.toolkit.widgets.text import label

ZOOM_STEP = 1.6
MOST_STEPS = 4


def map_with_buttons(
    style: Style,
    room: Size,
    chart: MapView,
    trail: Callable[[], Trail],
    beside: Parts = lambda _: [],
) -> Box:
    """A map over its two buttons, which share their row with what `beside` makes."""
    gap = style.metrics.gap
    steps = ("dash", style.tr("Zoom out"), -1), ("plus", style.tr("Zoom in"), 1)
    buttons = [PushButton(style, "", lambda: None, icon=icon, spoken=s) for icon, s, _ in steps]
    zoom = row(buttons, gap)
    others = column(beside(room[0] - zoom.width - gap), gap)
    foot = Box(room[0], max(zoom.height, others.height))
    foot.put_leading(others, 0)
    foot.put_leading(zoom, foot.width - zoom.width)
    drawn = Map(style, (room[0], room[1] - foot.height - gap), chart, trail)
    for button, (*_, by) in zip(buttons, steps, strict=True):
        button.action = partial(drawn.zoom, by)
    return column([drawn, foot], gap)


class Map(Box):
    """A window on the map, which has the shape of its picture, or with none that of its ground.

    Zoomed in, it follows the reader until it is dragged, so the keys need only the two buttons.
    """

    def __init__(
        self, style: Style, room: Size, chart: MapView, trail: Callable[[], Trail]
    ) -> None:
        super().__init__(*room)
        self._style, self._chart, self._trail = style, chart, trail
        self._texture: Any = None
        self._steps = 0
        self._centre = 0.5, 0.5
        """The point in the middle of the window, in fractions from the map's left and top."""
        self._is_dragged = False
        self._fingers: dict[object, tuple[float, float]] = {}
        self._spread = 0.0
        """How far apart two fingers were at the last change of zoom."""
        self._draw()
        self._fetch()

    def zoom(self, by: int) -> None:
        if (steps := max(0, min(self._steps + by, MOST_STEPS))) != self._steps:
            self._steps = steps
            self._is_dragged &= steps > 0
            self._draw()
            self._fetch()

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if touch.is_mouse_scrolling:
            self.zoom(1 if touch.button == "scrolldown" else -1)
        else:
            self.grab(touch)
            self._fingers[touch.uid] = touch.pos
            self._spread = self._distance()
        return True

    def on_touch_move(self, touch: Any) -> None:
        (x, y), self._fingers[touch.uid] = self._fingers[touch.uid], touch.pos
        if self._steps:
            self._is_dragged = True
            across, down = (side * len(self._fingers) for side in self._picture.size)
            left, top = self._centre
            self._look_at(left - (touch.x - x) / across, top + (touch.y - y) / down)
        # Each size sets the names afresh, so a pinch goes by the buttons' steps.
        now = self._distance()
        if now and self._spread and (by := int(1.5 * math.log(now / self._spread, ZOOM_STEP))):
            self._spread = now
            self.zoom(by)

    def on_touch_up(self, touch: Any) -> None:
        del self._fingers[touch.uid]
        self._spread = self._distance()

    def _distance(self) -> float:
        points = list(self._fingers.values())
        return math.dist(*points[-2:]) if len(points) > 1 else 0

    def _fetch(self) -> None:
        if self._chart.image:
            longest = max(self.size) * ZOOM_STEP**self._steps
            self._style.pictures.fetch(self._chart.image, longest, self._receive)

    def _receive(self, texture: Any) -> None:
        if texture and not (self._texture and self._texture.width >= texture.width):
            self._texture = texture
            self._draw()

    def _draw(self) -> None:
        style, chart, texture = self._style, self._chart, self._texture
        wide, high = texture.size if texture else (chart.metres_wide or 1, chart.metres_high or 1)
        scale = min(self.width / wide, self.height / high) * ZOOM_STEP**self._steps
        picture = self._picture = Box(max(1, wide * scale), max(1, high * scale))
        with picture.canvas:
            shapes.fill(style.theme.paper, picture.rect)
            if texture:
                Color(1, 1, 1)
                Rectangle(texture=texture, size=picture.size)
        self._window = Cropped(
            min(self.width, picture.width), min(self.height, picture.height), picture
        )
        with self._window.canvas:
            edge = style.metrics.px(3)
            frame = shapes.inset(self._window.rect, -edge)
            shapes.panel(style.theme.line, frame, edge, outline=edge)
        self._look_at(*self._centre)
        picture.add_widget(PolledBox(*picture.size, self._trail, self._marks))
        self.clear_widgets()
        self.put(self._window)

    def _marks(self, trail: Trail) -> Box:
        pins = trail.chart and trail.chart.reader, trail.goal and trail.goal.pin
        followed = next((pin for pin in pins if pin and _is_on_map(pin)), None)
        if followed and not self._is_dragged:
            self._look_at(followed.x, followed.y)
        return Marks(self._style, self._picture.size, trail)

    def _look_at(self, across: float, down: float) -> None:
        picture, window = self._picture, self._window
        left = _within(across * picture.width - window.width / 2, picture.width - window.width)
        top = _within(down * picture.height - window.height / 2, picture.height - window.height)
        picture.pos = -round(left), round(top + window.height - picture.height)
        middle = left + window.width / 2, top + window.height / 2
        self._centre = middle[0] / picture.width, middle[1] / picture.height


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


class VisitedMark(Box):
    """A stop that the reader has been to."""

    def __init__(self, style: Style, side: float) -> None:
        super().__init__(side, side)
        with self.canvas:
            shapes.disc(style.theme.paper_ink, self.rect)
            shapes.disc(style.theme.paper, shapes.inset(self.rect, side / 12))
            draw_icon("tick", style.theme.paper_ink, side / 2, side / 2, side * 0.7)


class Marks(Box):
    """The pins, their names and the reader, drawn over a map. The directions name the lit pin."""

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
            same = (pin for pin in pins if self._coincide(pin, goal) and not pin.visited)
            goal = next(same, goal)
            pins = [*(pin for pin in pins if pin != goal), goal]
        if chart.reader and trail.accuracy and _is_on_map(chart.reader):
            self._halo(chart.reader, trail.accuracy / max(chart.metres_wide, 1) * self.width)
        flags = [self._place(self._flag(pin, lit=pin == goal), pin) for pin in pins]
        if chart.reader:
            here = self._place(Here(style, self._side * 0.8, trail.heading), chart.reader)
            here.opacity = 1 if _is_on_map(chart.reader) else 0.5
        # In a crowd, a name would be taken for another pin's. Zooming in parts them.
        is_crowded = len(pins) * 14 * self._side**2 > self.width * self.height
        for pin, flag in zip(pins, flags, strict=True):
            if pin.label and pin != goal and not is_crowded:
                self._name(flag, pin.label)

    def _flag(self, pin: PinView, *, lit: bool) -> Box:
        if pin.visited and not lit:
            return VisitedMark(self._style, self._side * 0.85)
        return Flag(self._style, self._side * (1.2 if lit else 1), lit=lit)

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
        """Puts a mark at a pin, or at the edge if the pin is off the map."""
        left, top = pin.x * self.width - mark.width / 2, pin.y * self.height - mark.height / 2
        self.put(
            mark, _within(left, self.width - mark.width), _within(top, self.height - mark.height)
        )
        return mark

    def _name(self, flag: Box, text: str) -> None:
        """Puts a name on the first side of its pin that is free, or leaves it out."""
        style, gap = self._style, self._style.metrics.px(6)
        font = Font(style.metrics.caption, "sans", bold=True)
        said = label(
            style,
            text,
            font,
            style.theme.ink,
            min(self.width * 0.7, 10 * font.size),
            align="center",
        )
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
