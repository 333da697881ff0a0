"""A window on content that may be taller than it.

Kivy's ScrollView holds a tap back until it is sure that it is no drag. This one lets the tap
begin at once, and calls it off if the finger moves.
"""

from dataclasses import replace
from typing import Any

from kivy.animation import Animation
from kivy.effects.scroll import ScrollEffect

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded
from kiosk.ui.toolkit.widgets.box import Action, Box, Cropped, FocusTarget, Tappable
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.fingers import CALLED_OFF, SCROLLED

_WHEEL = {"scrollup": 1, "scrolldown": -1}


class Scroller(Box):
    """A scrolling box. While there is more, it ends at a strip of `background` with a button."""

    def __init__(
        self, style: Style, content: Box, width: float, height: float, background: Colour
    ) -> None:
        super().__init__(width, height)
        self._style, self._content = style, content
        self._parts = list(reversed(content.children))
        self._finger: Any = None
        overflow = content.height - self.height
        # So little is only the padding under the last line.
        self.reach = overflow if overflow > style.metrics.gap else 0
        self._effect = ScrollEffect(min=0, max=self.reach, min_velocity=20, friction=0.06)
        content.x = round((width - content.width) / 2)
        if self.reach:
            self.add_widget(Cropped(*self.size, content))
            self._add_cues(background)
            self._effect.bind(scroll=self._moved)
            self._moved()
        else:
            self.put(content, top=0)
            for part in self._parts:
                part.reveal()

    @property
    def offset(self) -> float:
        """How much of the content has gone off the top."""
        return float(self._effect.scroll)

    @property
    def has_more(self) -> bool:
        return self.reach - self.offset > self._style.metrics.gap

    def jump_to(self, offset: float) -> None:
        self._effect.value = min(max(offset, 0), self.reach)

    def members(self) -> list[Box]:
        """The parts, and More too if going from part to part would not show everything."""
        room = self.height - self._style.metrics.margin
        if not self.reach or all(p.height <= room and _has_focus_targets(p) for p in self._parts):
            return self._parts
        return [self._below if self._below.parent else self._way_up, *self._parts]

    def show(self, part: Box, bottom: float, height: float) -> None:
        """Bring a part clear of the cues, or if it is too tall, this much of it."""
        if not self.reach or part not in self._parts:
            return
        if part.height <= self.height - self._above.height:
            bottom, height = 0, part.height
        end = self._content.height - part.y - bottom
        least = end + self._below.height - self.height
        Animation.cancel_all(self._effect)
        self.jump_to(min(max(self.offset, least), end - height - self._above.height))

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        if not self.reach:
            return super().on_touch_down(touch)
        Animation.cancel_all(self._effect)
        if touch.is_mouse_scrolling:
            self.jump_to(self.offset + _WHEEL.get(touch.button, 0) * self._style.metrics.touch)
            return True
        gliding = abs(self._effect.velocity) > self._style.metrics.px(200)
        self._effect.velocity = 0
        self.grab(touch)
        if not gliding:
            super().on_touch_down(touch)
        return True

    def on_touch_move(self, touch: Any) -> None:
        if self._follows(touch):
            self._effect.update(touch.y)

    def on_touch_up(self, touch: Any) -> None:
        if self._follows(touch):
            self._finger = None
            self._effect.stop(touch.y)
            fastest = 0 if self._style.calm else self._style.metrics.px(4000)
            self._effect.velocity = max(-fastest, min(self._effect.velocity, fastest))

    def _follows(self, touch: Any) -> bool:
        """Whether this is the finger that the content follows: the last that began to drag."""
        if CALLED_OFF in touch.ud:
            return False
        if touch is not self._finger and abs(touch.y - touch.oy) > self._style.metrics.slop:
            if self._finger:
                self._finger.ud[CALLED_OFF] = True
            self._finger, touch.ud[SCROLLED] = touch, True
            self._effect.start(touch.oy, touch.time_start)
        return touch is self._finger

    def _add_cues(self, background: Colour) -> None:
        metrics = self._style.metrics
        self._above = Box(self.width, metrics.margin)
        with self._above.canvas:
            shapes.fade(background, self._above.rect, "bottom")
        self.put(self._above, top=0)

        more = self._style.tr("More")
        self._below = ScrollStrip(self._style, more, "down", self.width, background, self.page_down)

        self._way_up = _WayUp(self._style, self.width, background, lambda: self.jump_to(0))
        self.put(self._way_up, top=0)

        length = max(metrics.touch / 2, self.height**2 / self._content.height)
        self._thumb = Box(metrics.px(5), length)
        with self._thumb.canvas:
            shapes.panel(faded(self._style.theme.quiet, 0.5), self._thumb.rect, metrics.px(2))
        self.put(self._thumb, self.width - metrics.px(11))

    def page_down(self) -> None:
        clear = self.height - self._below.height
        step = max(clear - 2 * self._style.metrics.body, clear * 0.6, self._style.metrics.gap)
        target = self.offset + step
        if self.reach - target < self._style.metrics.margin:
            target = self.reach
        if self._style.calm:
            self.jump_to(target)
        else:
            Animation(value=target, duration=0.3, transition="out_cubic").start(self._effect)

    def _moved(self, *_: object) -> None:
        self._content.y = round(self.height - self._content.height + self.offset)
        self._thumb.y = (self.height - self._thumb.height) * (1 - self.offset / self.reach)
        self._above.opacity = min(1, self.offset / self._above.height)
        _attach(self, self._below, self.has_more)
        _attach(self, self._way_up, not self.has_more)
        # What is out of sight is not drawn, so a long page costs no more a frame than a short one.
        bottom, spare = -self._content.y, self._style.metrics.margin
        for part in self._parts:
            seen = part.top > bottom - spare and part.y < bottom + self.height + spare
            _attach(self._content, part, seen)
            if seen:
                part.reveal()


class LazyColumn(Box):
    """Makes and draws only the parts of a column that are in sight, as a scroller would.

    Until a scroller reveals it, that is taken to be its first `screen` of height.
    """

    def __init__(self, content: Box, screen: float) -> None:
        super().__init__(*content.size)
        self._parts = content.members()
        content.clear_widgets()
        self._keep(self.height - screen, self.height)

    def members(self) -> list[Box]:
        return self._parts

    def reveal(self) -> None:
        if window := scroller_around(self):
            _, bottom = self.to_widget(*window.to_window(*window.pos))
            self._keep(bottom, bottom + window.height)

    def _keep(self, bottom: float, top: float) -> None:
        for part in self._parts:
            if not (part.top > bottom and part.y < top):
                self.remove_widget(part)
            elif part.parent is None:
                self.add_widget(part)
                part.reveal()


def scroller_around(box: Box) -> "Scroller | None":
    return next((above for above in box.ancestors() if isinstance(above, Scroller)), None)


def scrolls(box: Box) -> bool:
    """Whether anything in a box has to scroll."""
    return any(isinstance(each, Scroller) and each.reach for each in box.walk())


class ScrollStrip(Tappable):
    """A button that scrolls, on a solid strip, so that it never stands among words."""

    def __init__(
        self, style: Style, words: str, icon: str, width: float, ground: Colour, action: Action
    ) -> None:
        self.button = PushButton(style, words, action, icon=icon, widest=width)
        gap = style.metrics.gap
        solid = self.button.height + gap
        super().__init__(width, solid + gap, action)
        with self.canvas:
            shapes.fill(ground, (0, 0, width, solid))
            shapes.fade(ground, (0, solid, width, gap), "top")
        self.put(self.button, top=1.5 * gap)

    def focus_targets(self) -> list[FocusTarget]:
        return []

    def show_pressed(self, pressed: bool) -> None:
        self.button.show_pressed(pressed)


class _WayUp(Box):
    """A button back to the top, for keys, which cannot drag. It shows only while focused."""

    def __init__(self, style: Style, width: float, background: Colour, action: Action) -> None:
        self._strip = ScrollStrip(style, style.tr("To the top"), "up", width, background, action)
        super().__init__(*self._strip.size)

    def focus_targets(self) -> list[FocusTarget]:
        button = self._strip.button
        return [
            replace(one, rects=((*button.pos, *button.size),)) for one in button.focus_targets()
        ]

    def members(self) -> list[Box]:
        return []

    def show_focused(self, focused: bool) -> None:
        _attach(self, self._strip, focused)


def _has_focus_targets(box: Box) -> bool:
    return bool(box.focus_targets()) or any(map(_has_focus_targets, box.members()))


def _attach(parent: Box, child: Box, wanted: bool) -> None:
    if wanted and child.parent is None:
        parent.add_widget(child)
    elif not wanted and child.parent is not None:
        parent.remove_widget(child)
