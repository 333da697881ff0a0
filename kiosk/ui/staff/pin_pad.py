"""A page that takes a PIN."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from kiosk.station.pin import LONGEST
from kiosk.ui.staff.look import Status
from kiosk.ui.staff.page import Page
from kiosk.ui.staff.widgets import Widgets
from kiosk.ui.widgets.box import Box, column, row
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.field import Field


class PinField(Field):
    def type(self, text: str) -> None:
        super().type("".join(filter("0123456789".__contains__, text)))

    def shown(self) -> str:
        return "•" * len(self.value)


class PinPad(Page):
    """What is typed is kept only in its field, and is gone once it has been entered."""

    idle_seconds = 30
    prompt = ""
    advice = ""
    complaint: tuple[str, Status] | None = None
    """It stands in the advice's place."""

    def enter(self, digits: str) -> None:
        raise NotImplementedError

    def build(self, w: Widgets) -> Iterable[Box]:
        metrics = w.kit.metrics
        half = w.split(2) if metrics.wide else replace(w, width=min(w.width, metrics.px(600)))
        words = replace(half, width=half.width - metrics.margin) if metrics.wide else half
        white = replace(w.kit, theme=replace(w.kit.theme, shade=w.kit.theme.raised))
        typed = self.field.value if self.field else ""
        self.field = PinField(
            white, (words.width, metrics.touch), "", self._submit, longest=LONGEST
        )
        self.field.set_value(typed)
        self.field.set_active(True)
        # The keys stay where they are, whatever is said beside them.
        said = Box(words.width, metrics.px(230))
        said.put(words.banner(*self.complaint) if self.complaint else words.note(self.advice), 0, 0)
        head = column([words.heading(self.prompt), self.field, said], metrics.gap)
        if metrics.wide:
            content = row([head, self._keys(half, self.field, w.height)], metrics.margin)
        else:
            keys = self._keys(half, self.field, w.height - head.height)
            content = column([head, keys], 0, centred=True)
        page = Box(w.width, max(w.height, content.height))
        page.put(content)
        yield page

    def _keys(self, w: Widgets, field: Field, room: float) -> Box:
        kit, metrics = w.kit, w.kit.metrics
        large = replace(kit, metrics=replace(metrics, text_scale=1.5))
        height = min((room - 3 * w.gap) // 4, metrics.px(130))
        key = partial(PushButton, large, width=w.split(3).width, height=height, radius=w.radius)

        def digit(text: str) -> Box:
            return key(text, partial(field.type, text))

        last = [
            key("", field.erase, icon="erase", spoken="Erase"),
            digit("0"),
            key("OK", self._submit, weight="main"),
        ]
        lines = [list(map(digit, line)) for line in ("123", "456", "789")]
        return column([row(line, w.gap) for line in (*lines, last)], w.gap)

    def _submit(self) -> None:
        if self.field and (digits := self.field.value):
            self.field.set_value("")
            self.enter(digits)
            self.staff.refresh()
