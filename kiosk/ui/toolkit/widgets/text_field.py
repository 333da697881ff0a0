"""A line of typed text."""

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font, printable
from kiosk.ui.toolkit.widgets.box import Action, Tappable
from kiosk.ui.toolkit.widgets.text import label


class TextField(Tappable):
    """Shows the end of what was typed. Its caret does not blink, so a still screen is idle."""

    takes_scans = False
    """Then it has the keyboard even if that may be a barcode scanner."""

    def __init__(
        self,
        style: Style,
        size: tuple[float, float],
        placeholder: str,
        submit: Action,
        *,
        longest: int,
        on_tap: Action | None = None,
    ) -> None:
        super().__init__(*size, on_tap)
        self._style, self._placeholder, self._longest = style, placeholder, longest
        self.submit = submit
        self.value = ""
        self._active = False
        self._draw()

    def set_active(self, active: bool) -> None:
        self._active = active
        self._draw()

    def set_value(self, value: str) -> None:
        self.value = value[: self._longest]
        self._draw()

    def type(self, text: str) -> None:
        self.set_value(self.value + text)

    def erase(self) -> None:
        self.set_value(self.value[:-1])

    def shown(self) -> str:
        return printable(self.value[-150:])

    def _draw(self) -> None:
        style, theme, metrics = self._style, self._style.theme, self._style.metrics
        font = Font(round(min(max(self.height * 0.4, metrics.label), self.height * 0.7)), "sans")
        room = self.width - 2 * metrics.gap
        shown = self.shown()
        while shown and style.fonts.width(shown, font) > room:
            shown = shown[1:]
        self.clear_widgets()
        self.canvas.clear()
        with self.canvas:
            shapes.panel(theme.shade, self.rect, metrics.radius * 0.7)
            edge = theme.accent if self._active else theme.line
            shapes.panel(edge, self.rect, metrics.radius * 0.7, outline=metrics.hairline)
            if self._active:
                x = metrics.gap + (style.fonts.width(shown, font) if shown else -metrics.px(4))
                shapes.fill(theme.accent, (x, self.height * 0.25, metrics.px(2), self.height * 0.5))
        # A placeholder is set smaller until it fits.
        while not shown and font.size > 8 and style.fonts.width(self._placeholder, font) > room:
            font = Font(font.size - 2, "sans")
        ink = theme.ink if shown else theme.quiet
        room += metrics.gap / 2
        self.put(
            label(style, shown or self._placeholder, font, ink, room, most_lines=1), metrics.gap
        )
