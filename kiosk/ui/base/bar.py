"""The controls that are always there, and the story's title."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from kivy.animation import Animation

from kiosk.engine.view import View
from kiosk.ui.base.indicators import WIDE_WIDTH
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import faded
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, LAST, Action, Box, Size, row
from kiosk.ui.toolkit.widgets.buttons import Badge, PushButton, Weight
from kiosk.ui.toolkit.widgets.prose import Picture
from kiosk.ui.toolkit.widgets.sheets import Dialog
from kiosk.ui.toolkit.widgets.text import label


def bag_is_resting(view: View) -> bool:
    """Whether the story would turn down a card from the Bag."""
    return view.fenced or view.interrupted


def is_at_play(view: View) -> bool:
    """Whether worlds have the screen, and not a story."""
    return bool(view.game or view.worlds)


def bar_height(metrics: Metrics) -> float:
    return max(metrics.touch, round(metrics.label * 1.25) + metrics.gap) + metrics.gap


@dataclass(frozen=True)
class Extra:
    """A button that a screen adds to the bar. An `urgent` one is lit, and is folded away last.

    A `pinned` one stands in the bar too, unlit. A `handy` one takes the place of a missing Bag.
    """

    icon: str
    words: str
    action: Action
    urgent: bool = False
    handy: bool = False
    pinned: bool = False


class Menu(Dialog):
    """A dialog of the controls that the bar has no room for."""

    def __init__(self, style: Style, size: Size, extras: Sequence[Extra]) -> None:
        super().__init__(style, size)
        across = 2 if style.metrics.wide and self.inner > 20 * style.metrics.label else 1
        gap = style.metrics.gap
        buttons = [
            PushButton(
                style,
                extra.words,
                partial(self._choose, extra),
                icon=extra.icon,
                weight="main" if extra.urgent else "plain",
                width=(self.inner + gap) // across - gap,
                radius=style.metrics.radius,
            )
            for extra in extras
        ]
        rows = [row(buttons[n : n + across], gap) for n in range(0, len(buttons), across)]
        self.hold(rows, [PushButton(style, style.tr("Close"), self.close, icon="close")])

    def _choose(self, extra: Extra) -> None:
        self.close()
        extra.action()


class TitleStrip(Box):
    """The story's title in the bar. One that does not fit is set smaller, and then left out."""

    def __init__(self, style: Style, title: str, width: float, height: float) -> None:
        super().__init__(width, height)
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
        self._words = Box(width, height)
        self.put(self._words)
        room = width - 2 * style.metrics.gap
        if title and style.theme.logo and room > 5 * height:
            logo = Picture(style, style.theme.logo, "", 1.5 * height, tallest=0.7 * height)
            self._words.put_leading(logo, style.metrics.gap)
            room -= 2 * (logo.width + style.metrics.gap / 2)
        sizes = (style.metrics.label, style.metrics.caption, style.metrics.px(26))
        for size in sizes if room > style.metrics.touch else ():
            words = label(
                style, title, Font(size, italic=True), style.theme.quiet, room, align="center"
            )
            if words.height <= height:
                self._words.put(words)
                break

    def make_way(self, wanted: bool) -> None:
        self._words.opacity = 0 if wanted else 1


@dataclass(frozen=True)
class _Slot:
    extra: Extra
    weight: Weight = "bare"
    worded: bool = True


class Bar(Box):
    """The row of controls. Those that do not fit are given to `open_menu`, for a `Menu`."""

    def __init__(
        self,
        style: Style,
        view: View,
        width: float,
        *,
        undo: Action | None,
        start_over: Action,
        open_bag: Action,
        uses_bag: bool,
        extras: Sequence[Extra] = (),
        open_menu: Callable[[Sequence[Extra]], object] = lambda _: None,
    ) -> None:
        metrics = style.metrics
        super().__init__(width, bar_height(metrics))
        self._style, self._open_menu, self._held = style, open_menu, len(view.bag)
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
        self._urgent = [extra for extra in extras if extra.urgent]
        self._urgent += [extra for extra in extras if extra.pinned]
        self._has_bag = bool(view.bag or view.wallet or (uses_bag and not is_at_play(view)))
        handy = [extra for extra in extras if extra.handy and not self._has_bag]
        self._others = [extra for extra in extras if extra not in (*self._urgent, *handy)]
        self._others.append(Extra("again", style.tr("Start over"), start_over))
        self._back = [Extra("back", style.tr("Back"), undo)] if undo else []
        resting = bag_is_resting(view)
        bag = Extra("lock" if resting else "bag", style.tr("Bag"), open_bag)
        self._corner = [_Slot(extra, "plain", worded=False) for extra in handy]
        if self._has_bag:
            self._corner.append(_Slot(bag, "bare" if resting else "plain"))
        self._speak: list[_Slot] = []
        counting = metrics.wide and view.countdown is not None
        self._left_room = (width - metrics.px(WIDE_WIDTH)) / 2 if counting else width
        """A countdown stands in the middle, and must not cover Back."""
        self._controls = Box(*self.size)
        self.put(self._controls)
        self.spare = self._lay_out()
        """The width that the buttons leave in the middle."""

    def offer_speech(self, talk: Action | None, *, awaited: bool) -> None:
        """Show the push-to-talk button, or with None take it away."""
        if bool(talk) == bool(self._speak):
            return
        speak = [Extra("microphone", self._style.tr("Speak"), talk, awaited)] if talk else []
        self._speak = [_Slot(extra, "main" if awaited else "plain") for extra in speak]
        spare = self._lay_out()
        for child in self.children:
            if isinstance(child, TitleStrip):
                child.opacity = 1 if spare >= child.width else 0

    def glow(self) -> None:
        """Draw the eye to the Bag, which has gained something."""
        if self._style.calm:
            return
        halo = Box(*self.bag.size)
        with halo.canvas:
            shapes.shadow(
                faded(self._style.theme.accent, 0.9), halo.rect, self._style.metrics.px(22)
            )
        halo.pos = self.bag.pos
        self.bag.parent.add_widget(halo, beneath=True)
        halo.animate(Animation(opacity=0, duration=1.2, transition="in_quad"))

    def _arrangements(self) -> Iterator[tuple[list[_Slot], list[_Slot]]]:
        """What stands on the left and on the right, from the fullest to the most folded."""
        back = [_Slot(extra) for extra in self._back]
        urgent = [_Slot(extra, "main" if extra.urgent else "plain") for extra in self._urgent]
        always = [*self._speak, *self._corner]
        # More than a few would come and go from page to page, and push out the title.
        if len(self._others) <= 2:
            yield [*map(_Slot, reversed(self._others)), *back], [*urgent, *always]
        menu = self._menu(self._others)
        yield [menu, *back], [*urgent, *always]
        yield [menu, *_wordless(back)], [*urgent, *always]
        yield _wordless([menu, *back]), [*urgent, *always]
        yield _wordless([menu, *back]), [*urgent, *_wordless(always)]
        for kept in range(len(urgent), -1, -1):
            menu = self._menu([*self._urgent[kept:], *self._others])
            yield _wordless([menu, *back]), _wordless([*urgent[:kept], *always])
        yield (
            _wordless([self._menu([*self._back, *self._urgent, *self._others])]),
            _wordless(always),
        )

    def _menu(self, folded: Sequence[Extra]) -> _Slot:
        return _Slot(Extra("menu", self._style.tr("Menu"), partial(self._open_menu, folded)))

    def _lay_out(self) -> float:
        metrics = self._style.metrics
        gap, edge = metrics.px(10), metrics.gap
        made: dict[_Slot, Box] = {}
        for slots in self._arrangements():
            made |= {one: self._button(one) for side in slots for one in side if one not in made}
            on_left, on_right = ([made[slot] for slot in side] for side in slots)
            needed = sum(button.width for button in on_left + on_right) + gap * len(on_right)
            one_line = all(button.height <= self.height - edge for button in on_left + on_right)
            clear = edge + sum(button.width for button in on_left) <= self._left_room
            if one_line and clear and needed <= self.width - 2 * edge:
                break
        left, right = row(on_left, 0), row(on_right, gap)
        left.rank = LAST
        self.menu_width = edge + on_left[0].width
        """How far Menu, or the button in its place, reaches from the bar's leading edge."""
        self._controls.clear_widgets()
        self._controls.put_leading(left, edge)
        self._controls.put_leading(right, self.width - right.width - edge)
        self.bag = on_right[-1] if self._has_bag else right
        if self._held:
            badge = Badge(self._style, str(self._held), min(metrics.text(28), self.height * 0.36))
            self.bag.put_leading(
                badge, self.bag.width - badge.width + metrics.px(8), -metrics.px(4)
            )
        return max(0.0, self.width - 2 * float(max(left.width, right.width)) - 3 * edge)

    def _button(self, slot: _Slot) -> Box:
        extra = slot.extra
        button = PushButton(
            self._style,
            extra.words if slot.worded else "",
            extra.action,
            icon=extra.icon,
            weight=slot.weight,
            spoken=extra.words,
        )
        button.rank = FIRST if extra.urgent and slot.extra not in self._urgent else 0
        return button


def _wordless(slots: Sequence[_Slot]) -> list[_Slot]:
    return [replace(slot, worded=False) for slot in slots]
