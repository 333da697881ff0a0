"""What opens over a staff page."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from kiosk.engine.view import Question
from kiosk.ui.staff.base.style import BAND, Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, Size, row
from kiosk.ui.toolkit.widgets.keyboard import KeyboardSheet
from kiosk.ui.toolkit.widgets.sheets import Dialog

SYMBOLS = ":/_=&#%+@~*()"
"""Web addresses and device names need them."""


class Message(Dialog):
    """With a `yes` it is a question, which can be cancelled."""

    def __init__(
        self,
        style: Style,
        size: Size,
        title: str,
        paragraphs: Sequence[str],
        status: Status | None,
        yes: tuple[str, Action] | None = None,
    ) -> None:
        super().__init__(_dusk(style), size)
        w = Widgets(style, self.inner, self.height)
        buttons = [w.button("Cancel" if yes else "OK", self.close, main=not yes)]
        buttons[0].rank = FIRST
        if yes:
            buttons.append(w.button(yes[0], lambda: self._agree(yes[1]), main=True))
        self.hold([_title(w, title, status), *map(w.text, filter(None, paragraphs))], buttons)

    def _agree(self, action: Action) -> None:
        self.close()
        action()


class Busy(Dialog):
    """It cannot be put away. With nothing to say it is not seen, and only takes touches."""

    def __init__(self, style: Style, size: Size, doing: str) -> None:
        super().__init__(_dusk(style), size)
        if doing:
            self.hold([_title(Widgets(style, self.inner, self.height), doing, "waiting")], [])
        else:
            self.canvas.clear()

    def close(self) -> None:
        pass


def keyboard(
    style: Style,
    size: Size,
    prompt: str,
    answered: Callable[[str], object],
    value: str,
    numeric: bool,
) -> Box:
    question = Question("number" if numeric else "text", prompt)
    sheet = KeyboardSheet(style, size, question, prompt, answered, symbols=SYMBOLS)
    sheet.field.set_value(value)
    return sheet


def _dusk(style: Style) -> Style:
    """For a dark veil."""
    return replace(style, theme=replace(style.theme, shade=BAND.page))


def _title(w: Widgets, title: str, status: Status | None) -> Box:
    marks = [w.mark(status)] if status else []
    font = Font(w.style.metrics.text(30), "sans", bold=True)
    room = w.width - sum(mark.width + w.gap for mark in marks)
    return row([*marks, w.words(title, font, w.style.theme.ink, room)], w.gap)
