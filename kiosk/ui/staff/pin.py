"""Entering the PIN, and choosing one."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from kiosk.site.pin import CHOOSING_SECONDS, LONGEST, SHORTEST, PinError, check_new
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.style import Status
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Action, Box, column, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.text_field import TextField


class PinField(TextField):
    def type(self, text: str) -> None:
        super().type("".join(filter("0123456789".__contains__, text)))

    def shown(self) -> str:
        return "•" * len(self.value)


class PinPad(Page):
    """A page with a keypad. What is typed is kept only in its field, until it is entered."""

    idle_seconds = 30
    prompt = ""
    advice = ""
    problem: tuple[str, Status] | None = None
    """What went wrong, shown in place of the advice."""

    def enter(self, digits: str) -> None:
        raise NotImplementedError

    def build(self, w: Widgets) -> Iterable[Box]:
        metrics = w.style.metrics
        half = w.split(2) if metrics.wide else replace(w, width=min(w.width, metrics.px(600)))
        words = replace(half, width=half.width - metrics.margin) if metrics.wide else half
        white = replace(w.style, theme=replace(w.style.theme, shade=w.style.theme.raised))
        typed = self.field.value if self.field else ""
        self.field = PinField(
            white, (words.width, metrics.touch), "", self._submit, longest=LONGEST
        )
        self.field.set_value(typed)
        self.field.set_active(True)
        # The keys stay where they are, whatever is said beside them.
        message = Box(words.width, metrics.px(230))
        message.put(words.banner(*self.problem) if self.problem else words.note(self.advice), 0, 0)
        head = column([words.heading(self.prompt), self.field, message], metrics.gap)
        if metrics.wide:
            content = row([head, self._keys(half, self.field, w.height)], metrics.margin)
        else:
            keys = self._keys(half, self.field, w.height - head.height)
            content = column([head, keys], 0, centred=True)
        page = Box(w.width, max(w.height, content.height))
        page.put(content)
        yield page

    def _keys(self, w: Widgets, field: TextField, room: float) -> Box:
        style, metrics = w.style, w.style.metrics
        large = replace(style, metrics=replace(metrics, text_scale=1.5))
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


_WHEN = f"in the first {CHOOSING_SECONDS // 60} minutes after the kiosk starts"


class PinRouter(Page):
    """The first page. It finds out which way in there is, and goes on to that."""

    title = "Staff only"
    idle_seconds = PinPad.idle_seconds

    def __init__(self, staff: Staff, admit: Action) -> None:
        super().__init__(staff)
        self._admit = admit
        self._is_shut = False

    def shown(self) -> None:
        pin = self.staff.kiosk.pin
        self.staff.run("", lambda: (pin.is_set(), pin.may_be_chosen(), pin.next_try_at()), self._go)

    def build(self, w: Widgets) -> Iterable[Box]:
        if self._is_shut:
            yield w.banner("This kiosk has no staff PIN yet.", "warning")
            yield w.text(f"So that a visitor cannot claim it, a PIN can be chosen only {_WHEN}.")
            yield w.text("Switch it off and on again, and come back here.")
            yield w.note("From a shell, “wayside pin” sets one at any time.")

    def _go(self, found: tuple[bool, bool, float]) -> None:
        is_set, may_be_chosen, next_try_at = found
        if is_set:
            self.staff.replace(EnterPin(self.staff, self._admit, next_try_at))
        elif may_be_chosen:
            why = f"This kiosk has no PIN yet. One can be chosen here only {_WHEN}."
            self.staff.replace(ChoosePin(self.staff, self._admit, why))
        else:
            self._is_shut = True


class EnterPin(PinPad):
    title = PinRouter.title
    prompt = "Enter the PIN"
    advice = "Not staff? Leave takes you back to the story."

    def __init__(self, staff: Staff, admit: Action, next_try_at: float) -> None:
        super().__init__(staff)
        self._admit, self._next_try_at = admit, next_try_at

    def watch(self) -> int:
        """The seconds until another try."""
        return max(0, math.ceil(self._next_try_at - self.staff.bus.clock()))

    def build(self, w: Widgets) -> Iterable[Box]:
        if seconds := self.watch():
            wait = f"{seconds // 60}:{seconds % 60:02}"
            self.problem = f"Too many wrong tries. Try again in {wait}.", "waiting"
        elif self.problem and self.problem[1] == "waiting":
            self.problem = None
        return super().build(w)

    def enter(self, digits: str) -> None:
        pin = self.staff.kiosk.pin
        self.staff.run("", lambda: (pin.attempt(digits), pin.next_try_at()), self._answer)

    def _answer(self, answer: tuple[bool, float]) -> None:
        right, self._next_try_at = answer
        self.problem = None if right else ("That is not the PIN.", "bad")
        if right:
            self._admit()


class ChoosePin(PinPad):
    title = "Staff PIN"

    def __init__(self, staff: Staff, chosen: Action | None = None, why: str = "") -> None:
        super().__init__(staff)
        self._chosen = chosen or self._changed
        self.advice = f"Use {SHORTEST} to {LONGEST} digits. {why}".strip()
        self._first = ""

    def build(self, w: Widgets) -> Iterable[Box]:
        self.prompt = "Enter it again" if self._first else "Choose a PIN"
        return super().build(w)

    def enter(self, digits: str) -> None:
        first, self._first, self.problem = self._first, "", None
        if not first:
            try:
                check_new(digits)
                self._first = digits
            except PinError as error:
                self.problem = str(error), "bad"
        elif digits != first:
            self.problem = "Those two were not the same.", "bad"
        else:
            pin = self.staff.kiosk.pin
            self.staff.run("Saving the PIN…", lambda: pin.set(digits), lambda _: self._chosen())

    def _changed(self) -> None:
        self.staff.back()
        self.staff.tell("The PIN is changed")
