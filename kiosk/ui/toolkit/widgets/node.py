"""A rectangle in the tree of what is on the screen, and the window's hold on that tree.

The names are those of Kivy's Widget, which this replaces. A Widget's properties are a hundred
objects and 10 KB, and collecting a few old pages of them would stop the screen for many frames.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from kivy.event import EventDispatcher
from kivy.graphics import Canvas, PopMatrix, PushMatrix, Translate
from kivy.uix.widget import Widget

from kiosk.ui.toolkit.widgets.fingers import RESTING_SECONDS, call_off_others

Point = tuple[float, float]
_HOLDERS = "holders"


class Node(EventDispatcher):
    """A rectangle that draws, and places its children, from its own bottom left corner.

    Its own position, and the touches that it is given, are measured from its parent's.
    """

    parent: Any = None

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.children: list[Any] = []
        """The topmost first."""
        self._pos: Point = 0, 0
        self.canvas = Canvas()

    @property
    def first_canvas(self) -> Any:
        """Is drawn before the rest, from the node's corner. A transform here acts on all of it."""
        _ = self._translation
        return self.canvas.before

    @cached_property
    def _translation(self) -> Any:
        """Is made when it is needed, since half of all nodes lie at their parent's corner."""
        with self.canvas.after:
            PopMatrix()
        with self.canvas.before:
            PushMatrix()
            return Translate()

    # Where it is

    @property
    def size(self) -> tuple[float, float]:
        return self.width, self.height

    @size.setter
    def size(self, size: Sequence[float]) -> None:
        self.width, self.height = size

    @property
    def pos(self) -> Point:
        return self._pos

    @pos.setter
    def pos(self, pos: Point) -> None:
        if pos != self._pos:
            self._translation.xy = self._pos = pos

    @property
    def x(self) -> float:
        return self._pos[0]

    @x.setter
    def x(self, x: float) -> None:
        self.pos = x, self.y

    @property
    def y(self) -> float:
        return self._pos[1]

    @y.setter
    def y(self, y: float) -> None:
        self.pos = self.x, y

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def top(self) -> float:
        return self.y + self.height

    @property
    def center_x(self) -> float:
        return self.x + self.width / 2

    @property
    def center(self) -> Point:
        return self.center_x, self.y + self.height / 2

    @property
    def opacity(self) -> float:
        return float(self.canvas.opacity)

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        if opacity != self.canvas.opacity:
            self.canvas.opacity = opacity

    def collide_point(self, x: float, y: float) -> bool:
        return self.x <= x <= self.right and self.y <= y <= self.top

    def collide_widget(self, other: Node) -> bool:
        is_beside = self.right < other.x or other.right < self.x
        return not (is_beside or self.top < other.y or other.top < self.y)

    def to_local(self, x: float, y: float) -> Point:
        return x - self.x, y - self.y

    def to_window(self, x: float, y: float) -> Point:
        """Converts a point from its parent's coordinates to the window's."""
        for above in self.ancestors():
            x, y = x + above.x, y + above.y
        return x, y

    def to_widget(self, x: float, y: float) -> Point:
        """Converts a point from the window's coordinates to its own."""
        left, bottom = self.to_window(*self.pos)
        return x - left, y - bottom

    # The tree

    def add_widget(self, child: Node, *, beneath: bool = False) -> None:
        """Adds a child over all that is drawn so far, or just `beneath` the other children."""
        if child.parent is not None:
            raise ValueError(f"{child} already has a parent")
        child.parent = self
        if beneath and self.children:
            self.canvas.insert(self.canvas.indexof(self.children[-1].canvas), child.canvas)
            self.children.append(child)
        else:
            self.canvas.add(child.canvas)
            self.children.insert(0, child)

    def remove_widget(self, child: Node) -> None:
        if child.parent is self:
            self.children.remove(child)
            if child.canvas in self.canvas.children:
                self.canvas.remove(child.canvas)
            child.parent = None
            child.removed()

    def clear_widgets(self) -> None:
        for child in self.children[:]:
            self.remove_widget(child)

    def removed(self) -> None:
        """Called when it has been taken from its parent."""

    def walk(self) -> Iterator[Any]:
        """Itself and all that is in it, in the order that they are drawn."""
        yield self
        for child in reversed(self.children):
            yield from child.walk()

    def ancestors(self) -> Iterator[Node]:
        above = self.parent
        while isinstance(above, Node):
            yield above
            above = above.parent

    @property
    def on_screen(self) -> bool:
        *_, root = self, *self.ancestors()
        return root.parent is not None and root.parent.parent is not None

    # Touches

    def on_touch_down(self, touch: Any) -> bool:
        """Offers a touch to the children, and returns whether one took it."""
        if not self.children:
            return False
        touch.push()
        touch.apply_transform_2d(self.to_local)
        try:
            return any(child.on_touch_down(touch) for child in self.children[:])
        finally:
            touch.pop()

    def grab(self, touch: Any) -> None:
        """Asks for the rest of this touch, wherever it goes."""
        touch.ud.setdefault(_HOLDERS, []).append(self)

    def on_touch_move(self, touch: Any) -> None:
        """Called when a touch that it has grabbed moves."""

    def on_touch_up(self, touch: Any) -> None:
        """Called when a touch that it has grabbed ends."""


class Pane(Widget):
    """The one Kivy widget. It shows a tree in the window, and gives it its touches."""

    def __init__(self, root: Node) -> None:
        super().__init__()
        self.root, root.parent = root, self
        self.canvas.add(root.canvas)

    def on_touch_down(self, touch: Any) -> bool:
        call_off_others(touch, down_for=RESTING_SECONDS)
        return self.root.on_touch_down(touch)

    def on_touch_move(self, touch: Any) -> None:
        for holder in _seen_by_each(touch, touch.ud.get(_HOLDERS, ())):
            holder.on_touch_move(touch)

    def on_touch_up(self, touch: Any) -> None:
        for holder in _seen_by_each(touch, touch.ud.pop(_HOLDERS, ())):
            holder.on_touch_up(touch)


def _seen_by_each(touch: Any, holders: Sequence[Node]) -> Iterator[Node]:
    for holder in holders:
        touch.push()
        try:
            if isinstance(holder.parent, Node):
                touch.apply_transform_2d(holder.parent.to_widget)
            yield holder
        finally:
            touch.pop()
