"""What a visitor is asked to do with the world: a picture, a few words, and where to do it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

from kiosk.engine.atlas import Trail
from kiosk.station.devices import Devices
from kiosk.ui.box import Action, Box, column, row
from kiosk.ui.chart import Map
from kiosk.ui.drawings import Arrow, CodeDrawing, Medallion, TagDrawing
from kiosk.ui.kit import Kit
from kiosk.ui.live import Live
from kiosk.ui.sheets import Size
from kiosk.ui.text import label
from kiosk.ui.trail import guide
from kiosk.ui.typeset import Font
from kiosk.ui.viewfinder import ASPECT, Viewfinder

Where = Literal["above", "below", "left", "right", "behind"]
"""Where a device is, for someone who faces the screen."""

_BEARINGS = {"above": 0, "right": 90, "below": 180, "left": 270}


@dataclass(frozen=True)
class Prompts:
    """The picture takes what the words and the buttons leave of the room, or is left out."""

    kit: Kit
    devices: Devices | None
    places: Mapping[str, Where | None]
    """By kind of input."""

    def works(self, kind: str) -> bool:
        return self.devices is not None and kind in self.devices.available

    def scan(self, room: Size, buttons: Sequence[Box]) -> Box:
        kit = self.kit
        asked, instead = (
            kit.say("Show a code to the scanner"),
            kit.say("Type the code on the label"),
        )
        words = self._words("scan", room[0], asked, instead)
        has_camera = self.devices and self.devices.camera
        most = room[0] / ASPECT if has_camera else kit.metrics.px(200)
        return self._stack(room, self._viewfinder, most, [words, *buttons])

    def nfc(self, room: Size, buttons: Sequence[Box]) -> Box:
        kit = self.kit
        asked, instead = kit.say("Tap a tag on the reader"), kit.say("Type the code on the tag")
        words = self._words("nfc", room[0], asked, instead)
        return self._stack(room, partial(TagDrawing, kit), kit.metrics.px(200), [words, *buttons])

    def listen(self, room: Size, buttons: Sequence[Box]) -> Box:
        kit, microphone = self.kit, self.devices and self.devices.microphone
        asked = kit.say("Say it out loud")
        if microphone and microphone.push_to_talk:
            asked = kit.say("Press Speak, then say it")
        words = self._words("listen", room[0], asked, kit.say("Type what you would say"))
        return self._under("microphone", room, [words, *buttons])

    def plain(self, icon: str, text: str, room: Size, buttons: Sequence[Box]) -> Box:
        return self._under(icon, room, [self._line(text, room[0]), *buttons])

    def walk(
        self, trail: Callable[[], Trail], enlarge: Action | None, room: Size, buttons: Sequence[Box]
    ) -> Box:
        """A small map that can be tapped, or with no `enlarge` one that fills the room."""
        kit, chart, (width, height) = self.kit, trail().chart, room
        gap = kit.metrics.gap
        parts = [guide(kit, width, trail, partial(self.works, "location")), *buttons]
        spare = height - sum(part.height + gap for part in parts)
        if chart and (not enlarge or spare >= max(kit.metrics.touch, kit.metrics.px(200))):
            size = width, min(max(spare, height * 0.6) if not enlarge else spare, width)
            parts.insert(0, Map(kit, size, chart, trail, enlarge))
        return column(parts, gap, centred=True)

    def _viewfinder(self, height: float) -> Box:
        kit, devices = self.kit, self.devices
        standby = CodeDrawing(kit, min(height, kit.metrics.px(280)))
        if devices is None:
            return standby
        # A camera that faces the visitor is easier to aim with as a mirror.
        mirrored = self.places.get("scan") in _BEARINGS
        return Viewfinder(kit, height, lambda: devices.camera, standby, mirrored=mirrored)

    def _under(self, icon: str, room: Size, parts: Sequence[Box]) -> Box:
        medallion = partial(Medallion, self.kit, icon=icon)
        return self._stack(room, medallion, self.kit.metrics.px(130), parts)

    def _stack(
        self, room: Size, picture: Callable[[float], Box], most: float, parts: Sequence[Box]
    ) -> Box:
        metrics = self.kit.metrics
        height = min(most, room[1] - sum(part.height + metrics.gap for part in parts))
        above = [picture(height)] if height >= metrics.px(80) else []
        return column([*above, *parts], metrics.gap, centred=True)

    def _words(self, kind: str, width: float, asked: str, instead: str) -> Box:
        """They change by themselves if the device goes down, or comes back."""
        asking: list[Box] = [self._line(asked, width)]
        if where := self.places.get(kind):
            asking.append(self._pointer(where, width))
        either = {
            True: column(asking, self.kit.metrics.gap / 4, centred=True),
            False: self._line(instead, width),
        }
        height = max(each.height for each in either.values())
        return Live(width, height, partial(self.works, kind), either.__getitem__)

    def _line(self, text: str, width: float) -> Box:
        font = Font(self.kit.metrics.body, italic=True)
        return label(self.kit, text, font, self.kit.theme.ink, width, align="center")

    def _pointer(self, where: Where, width: float) -> Box:
        kit, metrics = self.kit, self.kit.metrics
        text = {
            "above": kit.say("Above the screen"),
            "below": kit.say("Below the screen"),
            "left": kit.say("Left of the screen"),
            "right": kit.say("Right of the screen"),
            "behind": kit.say("On the back"),
        }[where]
        side = metrics.px(48)
        font = Font(metrics.label, "sans", bold=True)
        parts: list[Box] = [label(kit, text, font, kit.theme.accent, width - side - metrics.gap)]
        if where in _BEARINGS:
            arrow = Arrow(kit.theme.accent, side, _BEARINGS[where])
            parts = [*parts, arrow] if where == "right" else [arrow, *parts]
        return row(parts, metrics.gap / 2)
