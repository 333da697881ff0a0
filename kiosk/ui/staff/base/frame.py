"""Draws a staff page, with its title band and buttons, and the dialogs that open over it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from kivy.clock import Clock

from kiosk.engine.view import Question
from kiosk.ui.base.screen import BaseScreen, Sheets
from kiosk.ui.staff.base.page import Page
from kiosk.ui.staff.base.style import BAND, Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets import fingers
from kiosk.ui.toolkit.widgets.box import FIRST, LAST, Action, Box, FadeIn, Size, column, row
from kiosk.ui.toolkit.widgets.keyboard import KeyboardSheet
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.sheets import Dialog
from kiosk.ui.toolkit.widgets.text_field import TextField

MakeSheet = Callable[[Style, Size], Box]
SYMBOLS = ":/_=&#%+@~*()"
"""Web addresses and device names need them."""


class PhaseProgress(NamedTuple):
    """How far a job has got: which of its phases it is in, and how much of that is done."""

    number: int
    name: str
    share: float | None
    """None if the phase's length is not known."""


class StaffFrame(BaseScreen):
    """The screen of staff mode, which draws nothing until it has both a page and a size."""

    def __init__(self, leave: Action, stir: Action) -> None:
        super().__init__()
        self.overlay = Sheets()
        self._base_layer: FadeIn = FadeIn(0, 0)
        self.add_widget(self._base_layer)
        self.add_widget(self.overlay)
        self._leave, self._stir = leave, stir
        self._style: Style | None = None
        self._page: Page | None = None
        self._back: Action | None = None
        self._may_leave = True
        self._scroller: Scroller | None = None
        self._title = Box(0, 0)
        self._making_way = False
        self._offsets: WeakKeyDictionary[Page, float] = WeakKeyDictionary()
        self._makers: WeakKeyDictionary[Box, MakeSheet] = WeakKeyDictionary()
        self.refresh = Clock.create_trigger(self._refresh)

    @property
    def field(self) -> TextField | None:
        return self.overlay.field if self.overlay.children or not self._page else self._page.field

    def attended(self) -> None:
        self._stir()
        if self._page:
            self._page.touched()

    def escape(self) -> None:
        (self.overlay.close_top if self.overlay.children else self._back or self._leave)()

    def make_way(self, wanted: bool) -> None:
        self._making_way, self._title.opacity = wanted, int(not wanted)

    def show(self, page: Page, back: Action | None, may_leave: bool) -> None:
        self._keep_offset()
        self._page, self._back, self._may_leave = page, back, may_leave
        self._draw()
        if self._base_layer.children:
            self._base_layer.fade_in(self._base_layer.children[0], calm=True)

    def open(self, make: MakeSheet) -> None:
        """Opens a sheet, and makes it again whenever the window changes size."""
        if self._style:
            self._makers[sheet := make(self._style, self.size)] = make
            # A busy dialog may be gone again at once, and must not leave the page deaf.
            (self.overlay.put if isinstance(sheet, Busy) else self.overlay.open)(sheet)

    def show_progress(self, progress: PhaseProgress) -> None:
        for sheet in self.overlay.children:
            if isinstance(sheet, Busy):
                sheet.show_progress(progress)

    def end_busy(self) -> None:
        for sheet in [each for each in self.overlay.children if isinstance(each, Busy)][-1:]:
            self.overlay.remove_widget(sheet)

    def rebuild(self, style: Style, size: Size) -> None:
        self._keep_offset()
        self._style, self.size, self._base_layer.size = style, size, size
        sheets = [(self._makers[s], getattr(s, "field", None)) for s in self.overlay.children]
        self.overlay.rebuild(style, size)
        self._draw()
        for make, typed in reversed(sheets):
            self.open(make)
            if typed and self.overlay.field:
                self.overlay.field.set_value(typed.value)

    def _refresh(self, _: float) -> None:
        """Draws the page again, but not under a finger, whose tap or drag would be lost."""
        if fingers.is_any_in_use():
            self.refresh()
        else:
            self._keep_offset()
            self._draw()

    def _keep_offset(self) -> None:
        if self._page and self._scroller:
            self._offsets[self._page] = self._scroller.offset

    def _draw(self) -> None:
        if not (style := self._style) or not (page := self._page):
            return
        self.refresh.cancel()
        style, metrics = replace(style, theme=page.theme), style.metrics
        edge = metrics.px(24)
        w = Widgets(style, min(self.width - 2 * edge, metrics.px(1300)), 0)
        whole = Box(*self.size)
        with whole.canvas:
            shapes.fill(style.theme.page, whole.rect)
        top, foot = metrics.touch + 2 * metrics.px(10), self._foot(w, list(page.actions(w)))
        room = self.height - top - foot.height
        parts = list(page.build(replace(w, height=room - 2 * metrics.gap)))
        content = column(parts, w.gap, pad=metrics.gap)
        content.width = w.width
        self._scroller = Scroller(style, content, self.width, room, style.theme.page)
        self._scroller.jump_to(self._offsets.get(page, 0))
        whole.put(self._scroller, top=top)
        whole.put(foot, top=top + room)
        whole.put(self._band(style, page.title, top), top=0)
        self._base_layer.clear_widgets()
        self._base_layer.put(whole)

    def _band(self, style: Style, title: str, height: int) -> Box:
        metrics = style.metrics
        w, pad = Widgets(replace(style, theme=BAND), self.width, 0), (height - metrics.touch) / 2
        band = Box(self.width, height)
        band.rank = LAST
        with band.canvas:
            shapes.fill(BAND.page, band.rect)
        start: float = metrics.px(24)
        if self._back:
            band.put(back := w.button("Back", self._back, icon="back"), pad)
            start += back.width + pad
        leave = w.button("Leave", self._leave) if self._may_leave else Box(0, 0)
        font = Font(metrics.text(30), "sans", bold=True)
        self._title = w.words(title, font, BAND.ink, self.width - start - leave.width - 2 * pad, 2)
        self.make_way(self._making_way)
        band.put(self._title, start)
        band.put(leave, self.width - leave.width - pad)
        return band

    def _foot(self, w: Widgets, actions: list[Box]) -> Box:
        if not actions:
            return Box(0, 0)
        buttons = w.buttons(*actions)
        foot = Box(self.width, buttons.height + 2 * w.gap)
        with foot.canvas:
            shapes.fill(w.style.theme.table, foot.rect)
        foot.put(buttons, (self.width + w.width) / 2 - buttons.width)
        return foot


class Message(Dialog):
    """A dialog of text. With a `yes` it is a question, which can be cancelled."""

    def __init__(
        self,
        style: Style,
        size: Size,
        title: str,
        paragraphs: Sequence[str],
        status: Status | None,
        yes: tuple[str, Action] | None = None,
    ) -> None:
        super().__init__(_with_dark_veil(style), size)
        w = Widgets(style, self.inner, self.height)
        buttons = [w.button("Cancel" if yes else "OK", self.close, main=not yes)]
        buttons[0].rank = FIRST
        if yes:
            buttons.append(w.button(yes[0], lambda: self._agree(yes[1]), main=True))
            buttons[-1].final = True
        self.hold([_title(w, title, status), *map(w.text, filter(None, paragraphs))], buttons)

    def _agree(self, action: Action) -> None:
        self.close()
        action()


class Busy(Dialog):
    """A dialog that blocks touches while a job runs. With no words it is invisible."""

    def __init__(self, style: Style, size: Size, doing: str) -> None:
        super().__init__(_with_dark_veil(style), size)
        self._doing, self._widgets = doing, Widgets(style, self.inner, self.height)
        if doing:
            self._show()
        else:
            self.canvas.clear()

    def show_progress(self, progress: PhaseProgress) -> None:
        """Numbers and names the phase, so that it is plain why the bar begins again."""
        w, share = self._widgets, progress.share
        if self._doing:
            bar = Box(*w.meter(0).size) if share is None else w.meter(share)
            self._show(w.text(f"Step {progress.number} · {progress.name}"), bar)

    def _show(self, *parts: Box) -> None:
        self.hold([_title(self._widgets, self._doing, "waiting"), *parts], [])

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


def _with_dark_veil(style: Style) -> Style:
    """The style with a dark veil behind its sheets."""
    return replace(style, theme=replace(style.theme, shade=BAND.page))


def _title(w: Widgets, title: str, status: Status | None) -> Box:
    marks = [w.mark(status)] if status else []
    font = Font(w.style.metrics.text(30), "sans", bold=True)
    room = w.width - sum(mark.width + w.gap for mark in marks)
    return row([*marks, w.words(title, font, w.style.theme.ink, room)], w.gap)
