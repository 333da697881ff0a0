"""A part of the screen that follows the world between one view and the next."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from kivy.animation import Animation
from kivy.clock import Clock
from kivy.graphics import Rectangle, StencilPop, StencilPush, StencilUnUse, StencilUse
from kivy.weakproxy import WeakProxy

from kiosk.ui.toolkit.style.shapes import Rect
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.fingers import call_off_others, may_tap
from kiosk.ui.toolkit.widgets.node import Node

Action = Callable[[], object]
Size = tuple[float, float]
FIRST, LAST = -1, 1
State = TypeVar("State")
POLL_SECONDS = 0.5


@dataclass(frozen=True)
class FocusTarget:
    """Something in a box that the keys can press. Words that wrap have several `rects`."""

    action: Action
    rects: tuple[Rect, ...]
    radius: float | None = None
    spoken: str = ""
    final: bool = False


class Box(Node):
    """A widget, in whole pixels."""

    rank = 0
    """`FIRST` or `LAST` takes all that is in it out of its turn for the keys."""
    mirrored: ClassVar[bool] = False
    """Whether rows begin at the right, as in Arabic. The root widget sets it for the window."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__(round(width), round(height))

    def animate(self, animation: Any) -> None:
        """Starts an animation that holds the box weakly, and so may never complete."""
        animation.start(WeakProxy(self))

    def detach(self, *_: object) -> None:
        """Takes the box out of its parent, if it has one. A clock or an animation may call it."""
        if self.parent:
            self.parent.remove_widget(self)

    def reveal(self) -> None:
        """Called by a scroller whenever this part of its content is in sight."""

    def focus_targets(self) -> list[FocusTarget]:
        """What the keys can press in this box itself."""
        return []

    def members(self) -> list["Box"]:
        """The boxes in it, in the order that the keys visit them."""
        return self.children[::-1]

    def show_focused(self, focused: bool) -> None:
        """Called as the keys' ring comes and goes."""

    @property
    def rect(self) -> Rect:
        return 0, 0, self.width, self.height

    def put(self, child: "Box", left: float | None = None, top: float | None = None) -> None:
        """Add a child this far from the left and the top. It is centred where neither is said."""
        x = (self.width - child.width) / 2 if left is None else left
        y = (self.height - child.height) / 2 if top is None else self.height - top - child.height
        child.pos = round(x), round(y)
        self.add_widget(child)

    def put_leading(self, child: "Box", start: float, top: float | None = None) -> None:
        """Add a child this far from the side where rows begin."""
        self.put(child, self.leading(start, child.width), top)

    def leading(self, start: float, width: float) -> float:
        """The left edge of something that is this far from the side where rows begin."""
        return self.width - start - width if self.mirrored else start


Parts = Callable[[float], Sequence[Box]]
"""Makes them to a width."""


class Cropped(Box):
    """A box that draws nothing of its content beyond its own edges."""

    def __init__(self, width: float, height: float, content: Box) -> None:
        super().__init__(width, height)
        with self.canvas:
            StencilPush()
            Rectangle(size=self.size)
            StencilUse()
        self.add_widget(content)
        with self.canvas:
            StencilUnUse()
            Rectangle(size=self.size)
            StencilPop()


class LazyBox(Box):
    """A part of a scroller's content that is not made until it comes into sight."""

    def __init__(self, width: float, height: float, make: Callable[[], Box]) -> None:
        super().__init__(width, height)
        self._make = make

    def reveal(self) -> None:
        if not self.children:
            self.put(self._make())

    def focus_targets(self) -> list[FocusTarget]:
        return [] if self.children else [FocusTarget(self.reveal, (self.rect,))]


class FadeIn(Box):
    """A box whose content can fade in.

    It takes no touch meanwhile, which would be the second half of a double tap.
    """

    _entrances = 0

    @property
    def entering(self) -> bool:
        return self._entrances > 0

    def fade_in(self, content: Box, *, calm: bool = False) -> None:
        self._entrances += 1
        content.opacity = 1 if calm else 0.5
        entrance = Animation(opacity=1, duration=0.22, transition="out_quad")
        entrance.bind(on_complete=self._entered)
        entrance.start(content)

    def _entered(self, *_: object) -> None:
        self._entrances -= 1

    def on_touch_down(self, touch: Any) -> bool:
        if self.entering:
            return self.collide_point(*touch.pos)
        return super().on_touch_down(touch)


class Tappable(Box):
    """A box that acts when a finger is lifted from it. With no action, touches pass through."""

    radius: float | None = None
    spoken = ""
    """The words for read-aloud. With none, the words that are drawn in it are read."""
    final = False
    """Whether it ends or spends something, and so ignores the second half of a double tap."""

    def __init__(self, width: float, height: float, action: Action | None) -> None:
        super().__init__(width, height)
        self.action = action

    def focus_targets(self) -> list[FocusTarget]:
        if not self.action:
            return []
        return [FocusTarget(self.action, (self.rect,), self.radius, self.spoken, self.final)]

    def show_pressed(self, pressed: bool) -> None:
        self.opacity = 0.7 if pressed else 1

    def on_touch_down(self, touch: Any) -> bool:
        if touch.is_mouse_scrolling or not self.collide_point(*touch.pos):
            return False
        if super().on_touch_down(touch):
            return True
        if self.action is None:
            return False
        if not (self.final and DOUBLE_TAPS.is_second_tap(touch.spos)):
            self.grab(touch)
            self.show_pressed(True)
        return True

    def on_touch_move(self, touch: Any) -> None:
        self.show_pressed(self._would_tap(touch))

    def on_touch_up(self, touch: Any) -> None:
        self.show_pressed(False)
        if self.action and self._would_tap(touch):
            call_off_others(touch)
            DOUBLE_TAPS.note(touch.spos)
            self.action()

    def _would_tap(self, touch: Any) -> bool:
        return self.on_screen and self.collide_point(*touch.pos) and may_tap(touch)


class PolledBox(Box, Generic[State]):
    """A box of one size that is drawn again whenever `read` gives something new.

    Put nothing in it that can be pressed, since it may go from under a finger. The clock holds it
    weakly, so it needs no stopping.
    """

    def __init__(
        self, width: float, height: float, read: Callable[[], State], draw: Callable[[State], Box]
    ) -> None:
        super().__init__(width, height)
        self._read, self._draw = read, draw
        self._show(read())
        Clock.schedule_interval(self._poll, POLL_SECONDS)

    def _poll(self, _: float) -> None:
        if self.on_screen and (state := self._read()) != self._state:
            self._show(state)

    def _show(self, state: State) -> None:
        self._state = state
        self.clear_widgets()
        self.put(self._draw(state))


def column(children: Sequence[Box], gap: float, *, centred: bool = False, pad: float = 0) -> Box:
    height = sum(child.height for child in children) + gap * max(0, len(children) - 1)
    box = Box(max((child.width for child in children), default=0), height + 2 * pad)
    top = pad
    for child in children:
        box.put(child, None if centred else box.leading(0, child.width), top)
        top += child.height + gap
    return box


def row(children: Sequence[Box], gap: float, *, fixed: bool = False) -> Box:
    """A `fixed` row, such as a keyboard's, runs from the left in every language."""
    width = sum(child.width for child in children) + gap * max(0, len(children) - 1)
    box = Box(width, max((child.height for child in children), default=0))
    left = 0.0
    for child in children:
        box.put(child, left if fixed else box.leading(left, child.width))
        left += child.width + gap
    return box


def flow(children: Sequence[Box], width: float, gap: float) -> list[Box]:
    """As many rows as it takes to fit the children in this width."""
    rows: list[list[Box]] = []
    for child in children:
        if not rows or sum(other.width + gap for other in rows[-1]) + child.width > width:
            rows.append([])
        rows[-1].append(child)
    return [row(members, gap) for members in rows]
