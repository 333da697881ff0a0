"""Two keys in place of a finger: one moves a ring, and the other presses what is in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

from kivy.clock import Clock

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, FocusTarget
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.scroller import Scroller


@dataclass(frozen=True)
class _Stop:
    path: tuple[Box, ...]
    """From the layer down to the widget. What has scrolled out of sight has no parent to ask."""
    target: FocusTarget

    @property
    def widget(self) -> Box:
        return self.path[-1]

    @property
    def rank(self) -> int:
        return next((box.rank for box in self.path if box.rank), 0)


class Ring(Box):
    """The outline of the focused target. As a child of its widget, it scrolls with it."""

    def __init__(self, style: Style, around: Box, target: FocusTarget) -> None:
        super().__init__(*around.size)
        theme, metrics = style.theme, style.metrics
        weight, clear = metrics.px(6), metrics.px(2)
        radius = target.radius or metrics.radius
        with self.canvas:
            for rect in target.rects:
                outer = shapes.inset(rect, -weight - clear)
                corner = radius + weight + clear
                shapes.panel(theme.shade, outer, corner, outline=weight + clear)
                shapes.panel(theme.focus, outer, corner, outline=weight)


class Focus:
    """Moves the ring through the targets of the topmost `layer`, and has `say` read each.

    Each layer keeps its place, so closing a sheet puts the ring back on what opened it.
    """

    def __init__(
        self, style: Style, layer: Callable[[], Box], say: Callable[[str], object]
    ) -> None:
        self.style, self._layer, self._say = style, layer, say
        self._places: WeakKeyDictionary[Box, int] = WeakKeyDictionary()
        self._at: tuple[_Stop, Ring] | None = None
        self._following = Clock.create_trigger(self._follow, 0, interval=True)

    @property
    def shown(self) -> bool:
        return self._at is not None

    def next(self) -> None:
        self._step(1)

    def previous(self) -> None:
        self._step(-1)

    def select(self) -> None:
        """Presses what is in the ring. If no ring is seen, it only shows the ring."""
        if self._at is None or not self._is_current(stop := self._at[0]):
            self._step(0)
        elif not (_is_entering(stop.widget) or (stop.target.final and DOUBLE_TAPS.is_second_tap())):
            DOUBLE_TAPS.note()
            stop.target.action()

    def hide(self) -> None:
        """Hides the ring until the next key."""
        self._following.cancel()
        self._lift()

    def _step(self, by: int) -> None:
        self._go(by if self._at and self._is_current(self._at[0]) else 0)
        if self._at:
            stop = self._at[0]
            self._say(stop.target.spoken or _words_in(stop.widget))

    def _is_current(self, stop: _Stop) -> bool:
        return stop.path[0] is self._layer() and stop.widget.on_screen

    def _follow(self, _: float) -> None:
        if self._at is None or not self._is_current(self._at[0]):
            self._go(0)

    def _go(self, by: int) -> None:
        layer = self._layer()
        stops = _stops(layer)
        if self._at and self._at[0] in stops:
            self._places[layer] = stops.index(self._at[0])
        self._lift()
        self._following()
        if not stops:
            return
        place = (min(self._places.get(layer, 0), len(stops) - 1) + by) % len(stops)
        self._places[layer] = place
        _bring_into_sight(stop := stops[place])
        ring = Ring(self.style, stop.widget, stop.target)
        stop.widget.add_widget(ring)
        stop.widget.show_focused(True)
        self._at = stop, ring
        if stop not in _stops(layer):
            # It stood in for a part that was made only as it came into sight.
            self._go(0)

    def _lift(self) -> None:
        if self._at:
            (stop, ring), self._at = self._at, None
            stop.widget.remove_widget(ring)
            stop.widget.show_focused(False)


def _stops(layer: Box) -> list[_Stop]:
    """A layer's targets in order. Of two that have the same action, only the later is kept."""
    distinct = {stop.target.action: stop for stop in _walk((layer,))}
    return sorted(distinct.values(), key=lambda stop: stop.rank)


def _walk(path: tuple[Box, ...]) -> Iterator[_Stop]:
    for target in path[-1].focus_targets():
        yield _Stop(path, target)
    for member in path[-1].members():
        yield from _walk((*path, member))


def _bring_into_sight(stop: _Stop) -> None:
    _, bottom, _, height = stop.target.rects[0]
    for parent, child in reversed(list(zip(stop.path, stop.path[1:], strict=False))):
        if isinstance(parent, Scroller) and parent.reach:
            parent.show(child, bottom, height)
            return
        bottom += child.y


def _words_in(box: Box) -> str:
    return getattr(box, "text", "") or " ".join(filter(None, map(_words_in, box.members())))


def _is_entering(widget: Box) -> bool:
    around = widget, *widget.ancestors()
    return any(isinstance(each, FadeIn) and each.entering for each in around)
