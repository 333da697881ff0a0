"""The sheets on which a visitor sets things to suit them: access, and language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from kiosk.site.visitor import TEXT_SCALES, Preferences
from kiosk.ui.base.bar import Extra
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, Tappable, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import PushButton, Weight
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import Panel, Sheet
from kiosk.ui.toolkit.widgets.text import headline, label

VOLUME_STEPS = 5


@dataclass(frozen=True)
class PreferenceControls:
    """What a visitor can set. `languages` are names by code."""

    current: Callable[[], Preferences]
    prefer: Callable[[Preferences], object]
    languages: Callable[[], Mapping[str, str]]

    def extras(self, style: Style, size: Size, open_sheet: Callable[[Box], object]) -> list[Extra]:
        language = self.languages().get(self.current().language) or style.tr("Language")
        extras = [
            Extra("access", style.tr("Access"), lambda: open_sheet(AccessSheet(style, size, self))),
            Extra("globe", language, lambda: open_sheet(LanguageSheet(style, size, self))),
        ]
        return extras if self.languages().keys() - {self.current().language} else extras[:1]


class Toggle(Tappable):
    """Some words and a switch. The whole row is pressed."""

    def __init__(self, style: Style, text: str, width: float, action: Action, *, on: bool) -> None:
        theme, metrics = style.theme, style.metrics
        tall = round(metrics.touch * 0.56)
        long = round(tall * 1.8)
        state = style.tr("On") if on else style.tr("Off")
        name = _name(style, text, width - long - 3 * metrics.gap)
        super().__init__(width, max(metrics.touch, name.height + metrics.gap), action)
        self.text, self.spoken = text, f"{text}: {state}"
        x, y = self.leading(width - long - metrics.gap, long), (self.height - tall) / 2
        knob = shapes.inset((x + (long - tall) * (on != self.mirrored), y, tall, tall), tall * 0.14)
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            shapes.panel(theme.accent if on else theme.shade, (x, y, long, tall), tall)
            shapes.panel(theme.quiet, (x, y, long, tall), tall, outline=metrics.hairline)
            shapes.panel(theme.on_accent if on else theme.quiet, knob, tall)
        self.put_leading(name, metrics.gap)


class PreferenceSheet(Sheet):
    """A sheet of preferences, which keeps its focus and scrolling through each change."""

    def __init__(self, style: Style, size: Size, preference_controls: PreferenceControls) -> None:
        super().__init__(style, size)
        self._preference_controls = preference_controls
        self._scroller: Scroller | None = None
        self.redraw(style)

    def redraw(self, style: Style) -> None:
        theme, metrics = style.theme, style.metrics
        width = min(self.width - 2 * metrics.gap, metrics.measure)
        inner = width - 3 * metrics.gap
        title, parts = self._content(style, inner)
        close = PushButton(style, "", self.close, icon="close", spoken=style.tr("Close"))
        room = inner - close.width - 2 * metrics.gap
        heading = headline(style, title, Font(metrics.text(38), bold=True), theme.accent, room)
        head = Box(inner, max(heading.height, close.height) + metrics.gap)
        head.put_leading(heading, metrics.gap)
        head.put_leading(close, inner - close.width)
        content = column(parts, metrics.gap * 0.6, pad=metrics.gap / 2)
        height = min(content.height, self.height - head.height - 2.5 * metrics.gap)
        offset = self._scroller.offset if self._scroller else 0
        self._scroller = Scroller(style, content, width - metrics.gap, height, theme.page)
        self._scroller.jump_to(offset)
        self._scroller.rank = FIRST
        panel = Panel(style, width, head.height + height + 1.5 * metrics.gap)
        panel.put(column([head, self._scroller], 0, centred=True), top=metrics.gap / 2)
        self.clear_widgets()
        self.put(panel)

    def _content(self, style: Style, width: float) -> tuple[str, list[Box]]:
        raise NotImplementedError

    def _setter(self, preferences: Preferences) -> Action:
        return partial(self._preference_controls.prefer, preferences)


class AccessSheet(PreferenceSheet):
    def _content(self, style: Style, width: float) -> tuple[str, list[Box]]:
        now = self._preference_controls.current()
        switches = [
            (style.tr("Read aloud"), now.read_aloud, replace(now, read_aloud=not now.read_aloud)),
            (
                style.tr("High contrast"),
                now.high_contrast,
                replace(now, high_contrast=not now.high_contrast),
            ),
            (style.tr("Less motion"), now.calm, replace(now, calm=not now.calm)),
        ]
        return style.tr("Access"), [
            self._text_size(style, width, now),
            *(Toggle(style, text, width, self._setter(to), on=on) for text, on, to in switches),
            self._volume(style, width, now),
        ]

    def _text_size(self, style: Style, width: float, now: Preferences) -> Box:
        name, buttons = style.tr("Text size"), []
        for scale in TEXT_SCALES:
            choose = self._setter(replace(now, text_scale=scale))
            weight: Weight = "main" if scale == now.text_scale else "plain"
            text = f"{scale:.0%}"
            buttons.append(PushButton(style, text, choose, weight=weight, spoken=f"{name}: {text}"))
        gap = style.metrics.gap / 2
        return _named(style, name, column(flow(buttons, width, gap), gap, centred=True), width)

    def _volume(self, style: Style, width: float, now: Preferences) -> Box:
        level = round(now.volume * VOLUME_STEPS)

        def step(sign: str, spoken: str, to: int) -> Box:
            volume = min(max(to, 0), VOLUME_STEPS) / VOLUME_STEPS
            return PushButton(style, sign, self._setter(replace(now, volume=volume)), spoken=spoken)

        quieter = step("\N{MINUS SIGN}", style.tr("Quieter"), level - 1)
        louder = step("+", style.tr("Louder"), level + 1)
        control = row([quieter, Level(style, level), louder], style.metrics.gap)
        return _named(style, style.tr("Volume"), control, width)


class Level(Box):
    """A volume gauge of rising bars, with `level` of them lit."""

    def __init__(self, style: Style, level: int) -> None:
        theme, pitch = style.theme, style.metrics.px(28)
        super().__init__(VOLUME_STEPS * pitch, style.metrics.px(52))
        self.text = f"{level}/{VOLUME_STEPS}"
        with self.canvas:
            for bar in range(VOLUME_STEPS):
                left = self.leading((bar + 0.2) * pitch, pitch * 0.6)
                rect = left, 0, pitch * 0.6, self.height * (bar + 2) / 6
                if bar < level:
                    shapes.panel(theme.accent, rect, pitch / 6)
                else:
                    shapes.panel(theme.quiet, rect, pitch / 6, outline=style.metrics.hairline)


class LanguageSheet(PreferenceSheet):
    def _content(self, style: Style, width: float) -> tuple[str, list[Box]]:
        now, gap = self._preference_controls.current(), style.metrics.gap * 0.6
        across = 2 if style.metrics.wide else 1
        buttons = [
            PushButton(
                style,
                name,
                partial(self._choose, replace(now, language=code)),
                weight="main" if code == now.language else "plain",
                width=(width - (across - 1) * gap) // across,
            )
            for code, name in self._preference_controls.languages().items()
        ]
        return style.tr("Language"), flow(buttons, width + 1, gap)

    def _choose(self, preferences: Preferences) -> None:
        self.close()
        self._preference_controls.prefer(preferences)


def _name(style: Style, text: str, width: float) -> Box:
    return label(style, text, Font(style.metrics.label, "sans"), style.theme.ink, width)


def _named(style: Style, text: str, control: Box, width: float) -> Box:
    """A control beside its name, or under it where there is no room."""
    gap = style.metrics.gap
    name = _name(style, text, width - gap)
    if name.width + control.width + 2 * gap > width:
        box = Box(width, name.height + control.height + gap / 2)
        box.put_leading(name, gap, 0)
        box.put(control, top=name.height + gap / 2)
    else:
        box = Box(width, max(name.height, control.height))
        box.put_leading(name, gap)
        box.put_leading(control, width - control.width)
    return box
