"""What a visitor is asked to do for an input: a picture, a few words, and where to do it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal

from kiosk.engine.view import Trail
from kiosk.rea.input_kinds import input_kind
from kiosk.ui.prompts.trail import TYPE_SIZE, guide
from kiosk.ui.prompts.viewfinder import ASPECT, Viewfinder
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Parts, PolledBox, Size, column, row
from kiosk.ui.toolkit.widgets.drawings import Arrow, CodeDrawing, Medallion, TagDrawing
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import TitledPanel
from kiosk.ui.toolkit.widgets.text import label
from kiosk.visit.devices import Camera, Devices

Where = Literal["above", "below", "left", "right", "behind"]
"""Where a device is, for someone who faces the screen."""

LEAST_EMS = 13
"""The narrowest that words beside a picture may be."""
_BEARINGS = {"above": 0, "right": 90, "below": 180, "left": 270}


@dataclass(frozen=True)
class Prompts:
    """Builds each prompt. Its picture takes the room that is left, or is left out."""

    style: Style
    devices: Devices | None
    device_at: Mapping[str, Where | None]
    """Where the device of each kind of input is."""
    is_covered: Callable[[], bool] = lambda: False
    """Whether a sheet lies over the prompt, and may have a viewfinder of its own."""

    def works(self, kind: str) -> bool:
        return self.devices is not None and kind in self.devices.available

    def asking_for(self, kind: str, room: Size, buttons: Parts) -> Box:
        """The prompt of a kind of input whose record has one."""
        style, devices, record = self.style, self.devices, input_kind(kind)
        asked, instead = map(style.translations.gettext, record.prompt or ())
        if kind == "listen" and devices and devices.microphone and devices.microphone.push_to_talk:
            asked = style.tr("Press Speak, then say it")
        words = partial(self._words, kind, asked, instead)
        heights = 0.0, float(style.metrics.px(200))
        if kind in ("scan", "vision"):
            if devices and devices.camera:
                heights = room[0] / ASPECT / 2.5, room[0] / ASPECT
            return self._arrange(room, partial(self._viewfinder, kind), heights, words, buttons)
        if kind == "nfc":
            return self._arrange(
                room, lambda size: TagDrawing(style, size[1]), heights, words, buttons
            )
        return self._with_icon(record.icon, room, words, buttons)

    def plain(self, icon: str, text: str, room: Size, buttons: Parts) -> Box:
        return self._with_icon(icon, room, partial(self._line, text), buttons)

    def guide(self, trail: Callable[[], Trail], width: float) -> Box:
        return guide(self.style, width, trail, partial(self.works, "location"))

    def _viewfinder(self, kind: str, size: Size) -> Box:
        style, devices, height = self.style, self.devices, size[1]
        side = min(height, style.metrics.px(280))
        standby = CodeDrawing(style, side) if kind == "scan" else Medallion(style, side / 2, "eye")
        if devices is None or (kind == "vision" and not devices.recogniser):
            return standby
        # A camera that faces the visitor is easier to aim with as a mirror.
        mirrored = self.device_at.get("scan") in _BEARINGS

        def camera() -> Camera | None:
            return None if self.is_covered() else devices.camera

        return Viewfinder(style, height, camera, standby, mirrored=mirrored)

    def _with_icon(
        self, icon: str, room: Size, words: Callable[[float], Box], buttons: Parts
    ) -> Box:
        style, heights = self.style, (0, self.style.metrics.px(130))
        return self._arrange(
            room, lambda size: Medallion(style, size[1], icon), heights, words, buttons
        )

    def _arrange(
        self,
        room: Size,
        picture: Callable[[Size], Box],
        heights: tuple[float, float],
        words: Callable[[float], Box],
        buttons: Parts,
    ) -> Box:
        """Lays out a prompt. Its picture is between `heights`, and at the side in a low room."""
        metrics, gap = self.style.metrics, self.style.metrics.gap
        (width, height), (least, most) = room, heights
        tall = min(most, height, (width - 2 * gap - LEAST_EMS * metrics.text(TYPE_SIZE)) / ASPECT)
        if width > 1.6 * height and tall >= 0.6 * min(most, height):
            drawn = picture((tall * ASPECT, tall))
            width -= drawn.width + 2 * gap
            return row([drawn, column([words(width), *buttons(width)], gap, centred=True)], 2 * gap)
        parts = [words(width), *buttons(width)]
        tall = min(most, max(least, height - sum(part.height + gap for part in parts)))
        if least or tall >= min(most, max(metrics.touch, most / 3)):
            parts.insert(0, picture((width, tall)))
        return column(parts, gap, centred=True)

    def _words(self, kind: str, asked: str, instead: str, width: float) -> Box:
        """Makes words that change by themselves if the device goes down, or comes back."""
        asking: list[Box] = [self._line(asked, width)]
        if where := self.device_at.get(kind):
            asking.append(self._pointer(where, width))
        either = {
            True: column(asking, self.style.metrics.gap / 4, centred=True),
            False: self._line(instead, width),
        }
        height = max(each.height for each in either.values())
        return PolledBox(width, height, partial(self.works, kind), either.__getitem__)

    def _line(self, text: str, width: float) -> Box:
        font = Font(self.style.metrics.text(TYPE_SIZE), italic=True)
        return label(self.style, text, font, self.style.theme.ink, width, align="center")

    def _pointer(self, where: Where, width: float) -> Box:
        style, metrics = self.style, self.style.metrics
        text = {
            "above": style.tr("Above the screen"),
            "below": style.tr("Below the screen"),
            "left": style.tr("Left of the screen"),
            "right": style.tr("Right of the screen"),
            "behind": style.tr("On the back"),
        }[where]
        side = metrics.text(44)
        font = Font(metrics.label, "sans", bold=True)
        parts: list[Box] = [
            label(style, text, font, style.theme.accent, width - side - metrics.gap)
        ]
        if where in _BEARINGS:
            arrow = Arrow(style.theme.accent, side, _BEARINGS[where])
            parts = [*parts, arrow] if where == "right" else [arrow, *parts]
        return row(parts, metrics.gap / 2, fixed=True)


class PromptSheet(TitledPanel):
    """A titled sheet whose content, made by `fill`, scrolls if it is too tall."""

    def __init__(self, style: Style, size: Size, title: str, fill: Callable[[Size], Box]) -> None:
        def body(room: Size) -> Box:
            (width, height), gap = room, style.metrics.gap
            inner = width + gap - 2 * style.metrics.margin
            content = column([fill((inner, height - gap))], 0, pad=gap / 2)
            return Scroller(style, content, width, min(content.height, height), style.theme.page)

        super().__init__(style, size, title, body)
