"""A panel that stands in for the sensors: it puts inputs of any kind on the real bus."""

import asyncio
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from kivy.clock import Clock

from hardware.bus import Bus
from hardware.camera.image_feed import show_image
from hardware.events import MAX_VALUE_LENGTH, Control, ControlName, Measurement, TriggerEvent
from hardware.images import ImageError
from kiosk.rea.input_kinds import ACTIVATIONS, SUPPLIED, input_kind
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Tappable, column, flow, row
from kiosk.ui.toolkit.widgets.buttons import Icon, PushButton
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import eyebrow, label
from kiosk.ui.toolkit.widgets.text_field import TextField

COMMON_KINDS = sorted(
    (kind for kind in ACTIVATIONS if kind in SUPPLIED),
    key=lambda kind: (not input_kind(kind).has_label, not input_kind(kind).has_value),
)
KEYS: tuple[ControlName, ...] = ("next", "select")
SOURCE = "simulator"
FIX_SECONDS = 1
"""A position is repeated, as a receiver's is, or the story would forget it."""
_POSITION = re.compile(r"\s*([-+]?\d+(?:\.\d+)?)\s*,\s*([-+]?\d+(?:\.\d+)?)\s*")


class Simulator(Box):
    """The simulator's strip of the window. `resized` is called when it opens or shuts."""

    def __init__(self, bus: Bus, labels: Callable[[], Sequence[Path]], resized: Action) -> None:
        super().__init__(0, 0)
        self._bus, self._labels, self._resized = bus, labels, resized
        self._open = False
        self._status = ""
        self._fields: dict[str, TextField] = {}
        self._values = {"kind": "scan", "value": "", "path": ""}
        self._feeds: set[asyncio.Task[None]] = set()
        self._position: dict[str, float] = {}
        self._repeating = Clock.create_trigger(self._measure, FIX_SECONDS, interval=True)
        self.field: TextField | None = None
        """The one that has the keyboard."""

    def rebuild(self, style: Style, width: float, most_height: float) -> None:
        # It is for an author with a mouse, and leaves the window to the story.
        self._style = style = replace(
            style, metrics=Metrics(style.metrics.scale, style.metrics.wide)
        )
        self._values |= {name: field.value for name, field in self._fields.items()}
        self._fields, self.field = {}, None
        self._head = Tappable(width, style.metrics.px(48), self._toggle)
        parts: list[Box] = [self._head]
        if self._open:
            form = self._form(width - 2 * style.metrics.gap)
            height = min(form.height, most_height - self._head.height)
            parts.append(Scroller(style, form, width, height, style.theme.shade))
            self._focus("value")
        content = column(parts, 0)
        self.size = content.size
        self.clear_widgets()
        self.canvas.clear()
        with self.canvas:
            shapes.fill(style.theme.shade, self.rect)
            shapes.fill(style.theme.line, (0, self.height - 1, width, 1))
        self.put(content)
        self._show_status(self._status)

    def feed(self, path: Path) -> None:
        """Show an image file to the real decoder."""
        self._show_status(f"Reading {path.name}…")
        task = asyncio.create_task(self._decode(path))
        self._feeds.add(task)
        task.add_done_callback(self._feeds.discard)

    def on_touch_down(self, touch: object) -> bool:
        self._focus(None)
        return super().on_touch_down(touch)

    def _form(self, width: float) -> Box:
        style, metrics = self._style, self._style.metrics
        gap, height = metrics.gap / 2, metrics.px(50)
        small = Metrics(metrics.scale * height / metrics.touch, metrics.wide, text_scale=1.4)
        button = partial(PushButton, replace(style, metrics=small), radius=metrics.radius * 0.7)

        def field(name: str, width: float, placeholder: str, submit: Action) -> TextField:
            focus = partial(self._focus, name)
            made = self._fields[name] = TextField(
                style, (width, height), placeholder, submit, longest=MAX_VALUE_LENGTH, on_tap=focus
            )
            made.set_value(self._values[name])
            return made

        side, kind = metrics.px(110), metrics.px(116)

        def send(width: float) -> list[Box]:
            return [
                field("kind", kind, "kind", self._publish),
                field("value", width - kind - side - 2 * gap, "value", self._publish),
                button("Send", self._publish, weight="main", width=side),
            ]

        def decode(width: float) -> list[Box]:
            return [
                field(
                    "path",
                    width - side - gap,
                    "image: type a path, or drop a file",
                    self._feed_typed,
                ),
                button("Decode", self._feed_typed, weight="main", width=side),
            ]

        def section(shortcuts: Sequence[Box], typed: Callable[[float], list[Box]]) -> list[Box]:
            """Shortcuts, then fields: on the same row, if there is room."""
            rows = flow(shortcuts, width, gap)
            if rows and (rest := width - rows[-1].width - gap) >= metrics.px(440):
                return [*rows[:-1], row([rows[-1], *typed(rest)], gap)]
            return [*rows, row(typed(width), gap)]

        kinds = [button(kind, partial(self._choose_kind, kind)) for kind in COMMON_KINDS]
        kinds += [button(key, partial(self._press, key)) for key in KEYS]
        labels = [button(path.stem, partial(self.feed, path)) for path in self._labels()]
        return column([*section(kinds, send), *section(labels, decode)], gap, pad=gap)

    def _toggle(self) -> None:
        self._open = not self._open
        self._resized()

    def _focus(self, name: str | None) -> None:
        if self.field:
            self.field.set_active(False)
        self.field = self._fields[name] if name else None
        if self.field:
            self.field.set_active(True)

    def _choose_kind(self, kind: str) -> None:
        self._fields["kind"].set_value(kind)
        if not input_kind(kind).has_value:
            self._fields["value"].set_value("")
            self._publish()
        else:
            self._focus("value")

    def _publish(self) -> None:
        kind, value = self._fields["kind"].value.strip(), self._fields["value"].value
        if not kind:
            self._show_status("Name a kind of input first")
            return
        self._fields["value"].set_value("")
        if kind == "location" and (position := _position(value)):
            self._position = position
            self._measure()
            self._repeating()
            self._show_status(f"Standing at {value.strip()}")
        else:
            self._bus.publish(TriggerEvent(kind, value, SOURCE))
            self._show_status(f"Sent {kind} {value}".strip())

    def _measure(self, *_: object) -> None:
        self._bus.measure(Measurement("location", self._position, SOURCE))

    def _press(self, key: ControlName) -> None:
        self._bus.control(Control(key, SOURCE))

    def _feed_typed(self) -> None:
        if typed := self._fields["path"].value.strip():
            self.feed(Path(typed))
        else:
            self._show_status("Type the path of an image first")

    async def _decode(self, path: Path) -> None:
        try:
            count = await show_image(self._bus, path.expanduser())
        except (ImageError, RuntimeError) as error:
            self._show_status(f"Cannot read {path.name}: {error}")
        else:
            self._show_status(f"{count or 'No'} code{'s' if count > 1 else ''} in {path.name}")

    def _show_status(self, status: str) -> None:
        style, metrics, head = self._style, self._style.metrics, self._head
        self._status = status
        chevron = Icon("down" if self._open else "up", style.theme.accent, metrics.px(26))
        name = row([chevron, eyebrow(style, "Simulator", head.width)], metrics.gap / 2)
        room = head.width - name.width - 3 * metrics.gap
        message = label(
            style, status, Font(metrics.caption, "sans"), style.theme.quiet, room, most_lines=1
        )
        head.clear_widgets()
        head.put(name, metrics.gap)
        head.put(message, head.width - message.width - metrics.gap)


def _position(text: str) -> dict[str, float] | None:
    if match := _POSITION.fullmatch(text):
        lat, lng = map(float, match.groups())
        if abs(lat) <= 90 and abs(lng) <= 180:
            return {"lat": lat, "lng": lng}
    return None
