"""What opens over the story: a veil that takes every touch, and small dialogs on it."""

from collections.abc import Sequence
from typing import Any

from kiosk.ui import shapes, words
from kiosk.ui.box import FIRST, Action, Box, Spot, Tappable, column, flow
from kiosk.ui.buttons import PushButton
from kiosk.ui.kit import Kit
from kiosk.ui.scroller import Scroller
from kiosk.ui.text import eyebrow, label
from kiosk.ui.theme import faded
from kiosk.ui.typeset import Font

Size = tuple[float, float]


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
    def __init__(self, kit: Kit, size: Size) -> None:
        super().__init__(kit, size)
        self._kit = kit

    def say(
        self, title: str, paragraphs: Sequence[str], buttons: Sequence[Box], kicker: str = ""
    ) -> None:
        kit, theme, metrics = self._kit, self._kit.theme, self._kit.metrics
        margin = metrics.margin
        width = min(self.width - 2 * margin, metrics.px(720))
        inner = width - 2 * margin
        parts: list[Box] = [eyebrow(kit, kicker, inner)] if kicker else []
        parts.append(label(kit, title, Font(metrics.px(38), bold=True), theme.accent, inner))
        parts += [label(kit, text, Font(metrics.body), theme.ink, inner) for text in paragraphs]
        content = column([*parts, Box(inner, 0)], metrics.gap)
        footer = column(flow(buttons, inner, metrics.gap), metrics.gap, centred=True)
        height = min(content.height, self.height - footer.height - 4 * margin)
        panel = Panel(kit, width, height + footer.height + 2 * margin + metrics.gap)
        panel.put(Scroller(kit, content, width - metrics.gap, height, theme.page), top=margin)
        panel.put(footer, top=panel.height - margin - footer.height)
        self.clear_widgets()
        self.put(panel)


class Footnote(Dialog):
    def __init__(self, kit: Kit, size: Size, about: str, note: str) -> None:
        super().__init__(kit, size)
        self.say(about, [note], [PushButton(kit, words.CLOSE, self.close)])


class Hints(Dialog):
    """Gives away one more hint each time that it is asked."""

    def __init__(self, kit: Kit, size: Size, about: str, hints: Sequence[str]) -> None:
        super().__init__(kit, size)
        self._about, self._hints = about, hints
        self._reveal(1)

    def _reveal(self, count: int) -> None:
        buttons = [PushButton(self._kit, words.CLOSE, self.close)]
        if count < len(self._hints):
            more = PushButton(
                self._kit, words.MORE_HELP, lambda: self._reveal(count + 1), weight="main"
            )
            buttons.append(more)
        self.say(self._about, self._hints[:count], buttons, kicker=words.HINT)


class StartOver(Dialog):
    def __init__(self, kit: Kit, size: Size, restart: Action) -> None:
        super().__init__(kit, size)

        def confirm() -> None:
            self.close()
            restart()

        keep = PushButton(kit, words.KEEP_READING, self.close, weight="main")
        keep.rank = FIRST
        buttons = [PushButton(kit, words.START_OVER, confirm, icon="again"), keep]
        self.say(words.START_OVER_ASK, [words.START_OVER_WARNING], buttons)
