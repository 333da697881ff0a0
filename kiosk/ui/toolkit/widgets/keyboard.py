"""The on-screen keyboard, for a story that asks for an answer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from string import ascii_lowercase

from kiosk.engine.view import Question
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import LAST, Action, Box, Size, column, row
from kiosk.ui.toolkit.widgets.buttons import PushButton
from kiosk.ui.toolkit.widgets.sheets import Panel, Sheet
from kiosk.ui.toolkit.widgets.text import label
from kiosk.ui.toolkit.widgets.text_field import TextField

Page = tuple[str, ...]
"""Rows of letters."""
QWERTY = ("qwertyuiop", "asdfghjkl'", "zxcvbnm-,.")
DIGITS = "1234567890"
MARKS = "'-.,?!"
ACCENTED = "áàâäãåæçčďéèêëěíìîïľĺłñňóòôöõøœŕřšßťúùûüůýž"
LONGEST_ANSWER = 200


class KeyboardSheet(Sheet):
    """An on-screen keyboard. `prompt` repeats the question above it, if there is room.

    No key is smaller than a finger. What does not fit goes on further pages. With `symbols` it is
    for more than prose, and does not begin with a capital. One `for_code` opens on its digits.
    """

    def __init__(
        self,
        style: Style,
        size: Size,
        question: Question,
        prompt: str,
        send: Callable[[str], object],
        *,
        for_code: bool = False,
        symbols: str = "",
    ) -> None:
        super().__init__(style, size, veil=0.5)
        theme, metrics = style.theme, style.metrics
        # The keys are as large as they can be already, so their legends grow only so far.
        self._style = replace(
            style, metrics=replace(metrics, text_scale=min(metrics.text_scale, 1.25))
        )
        self._send = send
        self._numeric = question.type == "number"
        self._capital = question.type == "text" and not symbols
        self._gap = gap = metrics.px(8)
        narrowest = metrics.narrowest
        widest = max(metrics.px(560 if self._numeric else 1160), 5 * (narrowest + gap))
        width = min(self.width - 3 * metrics.gap, widest)
        head = self._head(style, question, width)
        spare = self.height - head.height - 4 * metrics.gap
        across = min(10, int((width + gap) // (narrowest + gap)))
        down = max(1, int((spare + gap) // (metrics.touch + gap)) - 1)
        self._pages = (
            number_pages(across, down) if self._numeric else letter_pages(across, down, symbols)
        )
        self.field.takes_scans = for_code
        with_digits = next(n for n, page in enumerate(self._pages) if "1" in "".join(page))
        self._page = with_digits if for_code else 0
        rows = max(map(len, self._pages)) + 1
        self._keys = Box(width, rows * (metrics.touch + gap) - gap)
        self._lay_out_keys()
        parts = [head, self._keys]
        for font in (Font(metrics.text(28)), Font(metrics.caption)) if prompt else ():
            asked = label(style, prompt, font, theme.ink, width, align="center")
            if asked.height <= spare - self._keys.height - metrics.gap:
                parts.insert(0, asked)
                break
        content = column(parts, metrics.gap, centred=True, pad=metrics.gap)
        panel = Panel(style, width + 2 * metrics.gap, content.height)
        panel.put(content)
        self.put(panel, top=self.height - panel.height - metrics.gap / 2)

    def _head(self, style: Style, question: Question, width: float) -> Box:
        close = PushButton(
            style, "", self.close, icon="close", weight="bare", spoken=style.tr("Close")
        )
        close.rank = LAST
        self.field = TextField(
            style,
            (width - close.width - self._gap, max(close.height, style.metrics.label * 1.6)),
            question.placeholder or style.tr("Type your answer…"),
            self._done,
            longest=LONGEST_ANSWER,
        )
        self.field.set_active(True)
        return row([self.field, close], self._gap)

    def _lay_out_keys(self) -> None:
        page = self._pages[self._page]
        width = self._share(1 / max(map(len, page)))
        lines = [[self._letter(letter, width) for letter in line] for line in page]
        rows = [row(keys, self._gap, fixed=True) for keys in [*lines, self._controls()]]
        self._keys.clear_widgets()
        self._keys.add_widget(column(rows, self._gap, centred=True))

    def _share(self, share: float) -> int:
        return int((self._keys.width + self._gap) * share - self._gap)

    def _letter(self, letter: str, width: float) -> Box:
        if self._capital and len(letter.upper()) == 1:
            letter = letter.upper()
        return self._key(letter, partial(self._type, letter), width)

    def _controls(self) -> list[Box]:
        style, key, small = self._style, self._key, self._style.metrics.touch
        before = []
        if len(self._pages) > 1:
            following = self._pages[(self._page + 1) % len(self._pages)]
            sample = "".join(following)[:2] + "…"
            before.append(self._worded(sample, "turn", self._turn_page, small, False))
            before[-1].spoken = style.tr("More letters")
        if not self._numeric:
            spoken = style.tr("Capital letter")
            before.append(key("", self._shift, small, "shift", spoken, lit=self._capital))
        erase = key("", self.field.erase, small, "erase", style.tr("Erase"))
        rest = self._keys.width - sum(one.width + self._gap for one in [*before, erase])
        if self._numeric:
            return [*before, erase, self._worded(style.tr("Done"), "next", self._done, rest, True)]
        done = self._worded(style.tr("Done"), "next", self._done, rest // 2.2, True)
        rest -= done.width + self._gap
        space = self._worded(style.tr("space"), "space", partial(self._type, " "), rest, False)
        return [*before, space, erase, done]

    def _worded(self, word: str, icon: str, action: Action, width: float, lit: bool) -> PushButton:
        """A key with a word, or with the icon if the word does not fit."""
        metrics = self._style.metrics
        needed = self._style.fonts.width(word, Font(metrics.label, "sans", lit))
        if needed <= width - metrics.gap - 1:
            return self._key(word, action, width, lit=lit)
        return self._key("", action, width, icon, word, lit=lit)

    def _key(
        self,
        text: str,
        action: Action,
        width: float,
        icon: str | None = None,
        spoken: str = "",
        *,
        lit: bool = False,
    ) -> PushButton:
        return PushButton(
            self._style,
            text,
            action,
            icon=icon,
            weight="main" if lit else "plain",
            width=width,
            radius=self._style.metrics.radius * 0.7,
            spoken=spoken,
        )

    def _type(self, letter: str) -> None:
        self.field.type(letter)
        if self._capital:
            self._shift()

    def _shift(self) -> None:
        self._capital = not self._capital
        self._lay_out_keys()

    def _turn_page(self) -> None:
        self._page = (self._page + 1) % len(self._pages)
        self._lay_out_keys()

    def _done(self) -> None:
        self.close()
        self._send(self.field.value.strip())


def letter_pages(across: int, down: int, symbols: str = "") -> list[Page]:
    """QWERTY where ten keys fit across, and otherwise the alphabet in its order."""
    if across >= len(DIGITS) and down > len(QWERTY):
        return [(DIGITS, *QWERTY), *_pages(symbols + ACCENTED + "?!", across, len(QWERTY) + 1)]
    if across >= len(DIGITS) and down == len(QWERTY):
        return [QWERTY, *_pages(DIGITS + "?!" + symbols + ACCENTED, across, down)]
    # No taller than the alphabet needs, to leave the question in sight.
    down = min(down, -(-len(ascii_lowercase) // across))
    filling = -len(ascii_lowercase) % (across * down)
    letters = _pages(ascii_lowercase + MARKS[:filling], across, down)
    return letters + _pages(DIGITS + MARKS[filling:] + symbols + ACCENTED, across, down)


def number_pages(across: int, down: int) -> list[Page]:
    keypad = "123456789-0."
    return _pages(keypad, 3, down) if down >= 4 else _pages(DIGITS + "-.", min(across, 6), down)


def _pages(letters: str, across: int, down: int) -> list[Page]:
    rows = [letters[n : n + across] for n in range(0, len(letters), across)]
    return [tuple(rows[n : n + down]) for n in range(0, len(rows), down)]
