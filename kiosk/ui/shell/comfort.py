"""The sheets on which a visitor sets things to suit them: access, and language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from babel import Locale, UnknownLocaleError

from kiosk.station.visitor import TEXT_SCALES, Preferences
from kiosk.ui.languages import LANGUAGES
from kiosk.ui.reading.bar import Extra
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import FIRST, Action, Box, Size, Tappable, column, flow, row
from kiosk.ui.widgets.buttons import PushButton, Weight
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.sheets import Panel, Sheet
from kiosk.ui.widgets.text import headline, label

VOLUME_STEPS = 5


def offered_languages(of_stories: Iterable[str]) -> dict[str, str]:
    """Those of the stories and then the interface's, each under its own name."""
    return {code: LANGUAGES.get(code) or _own_name(code) for code in (*of_stories, *LANGUAGES)}


def _own_name(code: str) -> str:
    try:
        return (Locale.parse(code).get_display_name() or code).capitalize()
    except (ValueError, UnknownLocaleError):
        return code


@dataclass(frozen=True)
class Comfort:
    """What a visitor can set. `languages` are names by code."""

    current: Callable[[], Preferences]
    prefer: Callable[[Preferences], object]
    languages: Mapping[str, str]

    def extras(self, kit: Kit, size: Size, open_sheet: Callable[[Box], object]) -> list[Extra]:
        language = self.languages.get(self.current().language) or kit.say("Language")
        return [
            Extra("access", kit.say("Access"), lambda: open_sheet(AccessSheet(kit, size, self))),
            Extra("globe", language, lambda: open_sheet(LanguageSheet(kit, size, self))),
        ]


class Toggle(Tappable):
    """Some words and a switch. The whole row is pressed."""

    def __init__(self, kit: Kit, text: str, width: float, action: Action, *, on: bool) -> None:
        theme, metrics = kit.theme, kit.metrics
        tall = round(metrics.touch * 0.56)
        long = round(tall * 1.8)
        state = kit.say("On") if on else kit.say("Off")
        name = _name(kit, text, width - long - 3 * metrics.gap)
        super().__init__(width, max(metrics.touch, name.height + metrics.gap), action)
        self.text, self.spoken = text, f"{text}: {state}"
        x, y = width - long - metrics.gap, (self.height - tall) / 2
        knob = shapes.inset((x + (long - tall) * on, y, tall, tall), tall * 0.14)
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            shapes.panel(theme.accent if on else theme.shade, (x, y, long, tall), tall)
            shapes.panel(theme.quiet, (x, y, long, tall), tall, outline=metrics.hairline)
            shapes.panel(theme.on_accent if on else theme.quiet, knob, tall)
        self.put(name, metrics.gap)


class ComfortSheet(Sheet):
    """It outlives the change that it makes, so the ring and the scrolling keep their places."""

    def __init__(self, kit: Kit, size: Size, comfort: Comfort) -> None:
        super().__init__(kit, size)
        self._comfort = comfort
        self._scroller: Scroller | None = None
        self.redraw(kit)

    def redraw(self, kit: Kit) -> None:
        theme, metrics = kit.theme, kit.metrics
        width = min(self.width - 2 * metrics.gap, metrics.measure)
        inner = width - 3 * metrics.gap
        title, parts = self._content(kit, inner)
        close = PushButton(kit, "", self.close, icon="close", spoken=kit.say("Close"))
        room = inner - close.width - 2 * metrics.gap
        heading = headline(kit, title, Font(metrics.text(38), bold=True), theme.accent, room)
        head = Box(inner, max(heading.height, close.height) + metrics.gap)
        head.put(heading, metrics.gap)
        head.put(close, inner - close.width)
        content = column(parts, metrics.gap * 0.6, pad=metrics.gap / 2)
        height = min(content.height, self.height - head.height - 2.5 * metrics.gap)
        offset = self._scroller.offset if self._scroller else 0
        self._scroller = Scroller(kit, content, width - metrics.gap, height, theme.page)
        self._scroller.jump_to(offset)
        self._scroller.rank = FIRST
        panel = Panel(kit, width, head.height + height + 1.5 * metrics.gap)
        panel.put(column([head, self._scroller], 0, centred=True), top=metrics.gap / 2)
        self.clear_widgets()
        self.put(panel)

    def _content(self, kit: Kit, width: float) -> tuple[str, list[Box]]:
        raise NotImplementedError

    def _setter(self, preferences: Preferences) -> Action:
        return partial(self._comfort.prefer, preferences)


class AccessSheet(ComfortSheet):
    def _content(self, kit: Kit, width: float) -> tuple[str, list[Box]]:
        now = self._comfort.current()
        switches = [
            (kit.say("Read aloud"), now.read_aloud, replace(now, read_aloud=not now.read_aloud)),
            (
                kit.say("High contrast"),
                now.high_contrast,
                replace(now, high_contrast=not now.high_contrast),
            ),
            (kit.say("Less motion"), now.calm, replace(now, calm=not now.calm)),
        ]
        return kit.say("Access"), [
            self._text_size(kit, width, now),
            *(Toggle(kit, text, width, self._setter(to), on=on) for text, on, to in switches),
            self._volume(kit, width, now),
        ]

    def _text_size(self, kit: Kit, width: float, now: Preferences) -> Box:
        name, buttons = kit.say("Text size"), []
        for scale in TEXT_SCALES:
            choose = self._setter(replace(now, text_scale=scale))
            weight: Weight = "main" if scale == now.text_scale else "plain"
            text = f"{scale:.0%}"
            buttons.append(PushButton(kit, text, choose, weight=weight, spoken=f"{name}: {text}"))
        gap = kit.metrics.gap / 2
        return _named(kit, name, column(flow(buttons, width, gap), gap, centred=True), width)

    def _volume(self, kit: Kit, width: float, now: Preferences) -> Box:
        level = round(now.volume * VOLUME_STEPS)

        def step(sign: str, spoken: str, to: int) -> Box:
            volume = min(max(to, 0), VOLUME_STEPS) / VOLUME_STEPS
            return PushButton(kit, sign, self._setter(replace(now, volume=volume)), spoken=spoken)

        quieter = step("\N{MINUS SIGN}", kit.say("Quieter"), level - 1)
        louder = step("+", kit.say("Louder"), level + 1)
        control = row([quieter, Level(kit, level), louder], kit.metrics.gap)
        return _named(kit, kit.say("Volume"), control, width)


class Level(Box):
    """Rising bars, so many of them lit."""

    def __init__(self, kit: Kit, level: int) -> None:
        theme, pitch = kit.theme, kit.metrics.px(28)
        super().__init__(VOLUME_STEPS * pitch, kit.metrics.px(52))
        self.text = f"{level}/{VOLUME_STEPS}"
        with self.canvas:
            for bar in range(VOLUME_STEPS):
                rect = (bar + 0.2) * pitch, 0, pitch * 0.6, self.height * (bar + 2) / 6
                if bar < level:
                    shapes.panel(theme.accent, rect, pitch / 6)
                else:
                    shapes.panel(theme.quiet, rect, pitch / 6, outline=kit.metrics.hairline)


class LanguageSheet(ComfortSheet):
    def _content(self, kit: Kit, width: float) -> tuple[str, list[Box]]:
        now, gap = self._comfort.current(), kit.metrics.gap * 0.6
        across = 2 if kit.metrics.wide else 1
        buttons = [
            PushButton(
                kit,
                name,
                partial(self._choose, replace(now, language=code)),
                weight="main" if code == now.language else "plain",
                width=(width - (across - 1) * gap) // across,
            )
            for code, name in self._comfort.languages.items()
        ]
        return kit.say("Language"), flow(buttons, width + 1, gap)

    def _choose(self, preferences: Preferences) -> None:
        self.close()
        self._comfort.prefer(preferences)


def _name(kit: Kit, text: str, width: float) -> Box:
    return label(kit, text, Font(kit.metrics.label, "sans"), kit.theme.ink, width)


def _named(kit: Kit, text: str, control: Box, width: float) -> Box:
    """A control beside its name, or under it where there is no room."""
    gap = kit.metrics.gap
    name = _name(kit, text, width - gap)
    if name.width + control.width + 2 * gap > width:
        box = Box(width, name.height + control.height + gap / 2)
        box.put(name, gap, 0)
        box.put(control, top=name.height + gap / 2)
    else:
        box = Box(width, max(name.height, control.height))
        box.put(name, gap)
        box.put(control, width - control.width)
    return box
