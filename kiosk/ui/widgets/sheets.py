"""What opens over the story: a veil that takes every touch, and small dialogs on it."""

from collections.abc import Sequence
from typing import Any

from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.style.theme import faded
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, Size, Spot, Tappable, column, flow
from kiosk.ui.widgets.buttons import PushButton
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.text import Text, eyebrow, headline, label


class Sheet(Tappable):
    """Tapping the veil closes it."""

    def __init__(self, kit: Kit, size: Size, veil: float = 0.8) -> None:
        super().__init__(*size, self.close)
        with self.canvas:
            shapes.fill(faded(kit.theme.shade, veil), self.rect)

    def spots(self) -> list[Spot]:
        return []

    def show_pressed(self, pressed: bool) -> None:
        pass

    def close(self) -> None:
        if self.parent:
            self.parent.remove_widget(self)


class Panel(Box):
    """A solid part of a sheet. A touch on it never reaches the veil."""

    def __init__(self, kit: Kit, width: float, height: float) -> None:
        super().__init__(width, height)
        theme, metrics = kit.theme, kit.metrics
        with self.canvas:
            shapes.panel(theme.page, self.rect, metrics.radius * 1.5)
            shapes.panel(theme.line, self.rect, metrics.radius * 1.5, outline=metrics.hairline)

    def on_touch_down(self, touch: Any) -> bool:
        return bool(super().on_touch_down(touch) or self.collide_point(*touch.pos))


class Dialog(Sheet):
    """A panel in the middle, whose content is `inner` wide and scrolls if it must."""

    def __init__(self, kit: Kit, size: Size) -> None:
        super().__init__(kit, size)
        self._kit = kit
        metrics = kit.metrics
        self._edge = metrics.gap if metrics.cramped else metrics.margin
        widest = max(metrics.px(720), 20 * metrics.body)
        self.inner = min(self.width - 2 * self._edge, widest) - 2 * metrics.margin

    def say(
        self, title: str, paragraphs: Sequence[str], buttons: Sequence[Box], kicker: str = ""
    ) -> None:
        kit, theme, metrics, inner = self._kit, self._kit.theme, self._kit.metrics, self.inner
        parts: list[Box] = [eyebrow(kit, kicker, inner)] if kicker else []
        parts.append(headline(kit, title, Font(metrics.text(38), bold=True), theme.accent, inner))
        parts += [label(kit, text, Font(metrics.body), theme.ink, inner) for text in paragraphs]
        self.hold(parts, buttons)

    def hold(self, parts: Sequence[Box], buttons: Sequence[Box]) -> None:
        """The buttons stay in sight under the parts, unless that would leave the parts no room."""
        kit, gap, edge = self._kit, self._kit.metrics.gap, self._edge
        width, room = self.inner + 2 * kit.metrics.margin, self.height - 4 * edge
        rows = flow(buttons, self.inner, gap)
        if sum(line.height + gap for line in rows) > room * 0.3:
            parts, rows = [*parts, *(centred(line, self.inner) for line in rows)], []
        footer = column([Box(0, gap / 2), *rows], gap, centred=True) if rows else Box(0, 0)
        content = column(parts, gap, pad=gap / 2)
        content.width = self.inner
        for part in parts:
            if isinstance(part, Text) and part.rtl:
                part.x = self.inner - part.width
        height = min(content.height, room - footer.height)
        panel = Panel(kit, width, height + footer.height + 2 * edge)
        panel.put(Scroller(kit, content, width - gap, height, kit.theme.page), top=edge)
        panel.put(footer, top=edge + height)
        self.clear_widgets()
        self.put(panel)


def centred(child: Box, width: float) -> Box:
    box = Box(width, child.height)
    box.put(child)
    return box


class Footnote(Dialog):
    def __init__(self, kit: Kit, size: Size, about: str, note: str) -> None:
        super().__init__(kit, size)
        self.say(about, [note], [PushButton(kit, kit.say("Close"), self.close)])


class Hints(Dialog):
    """Gives away one more hint each time that it is asked."""

    def __init__(self, kit: Kit, size: Size, about: str, hints: Sequence[str]) -> None:
        super().__init__(kit, size)
        self._about, self._hints = about, hints
        self._reveal(1)

    def _reveal(self, count: int) -> None:
        buttons = [PushButton(self._kit, self._kit.say("Close"), self.close)]
        if count < len(self._hints):
            more = PushButton(
                self._kit,
                self._kit.say("Tell me more"),
                lambda: self._reveal(count + 1),
                weight="main",
                widest=self.inner,
            )
            buttons.append(more)
        self.say(self._about, self._hints[:count], buttons, kicker=self._kit.say("Hint"))
