"""The on-screen keyboard, for a story that asks for an answer."""

from collections.abc import Callable
from functools import partial

from kiosk.engine.view import Question
from kiosk.ui.box import LAST, Action, Box, column, row
from kiosk.ui.buttons import PushButton
from kiosk.ui.field import Field
from kiosk.ui.kit import Kit
from kiosk.ui.sheets import Panel, Sheet, Size
from kiosk.ui.text import label
from kiosk.ui.typeset import Font

LETTERS = ("1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm-")
DIGITS = ("123", "456", "789", "-0.")
LONGEST_ANSWER = 200


class KeyboardSheet(Sheet):
    """`prompt` repeats the question, which the keys may be hiding."""

    def __init__(
        self, kit: Kit, size: Size, question: Question, prompt: str, send: Callable[[str], object]
    ) -> None:
        super().__init__(kit, size, veil=0.5)
        self._kit, self._send = kit, send
        self._numeric = question.type == "number"
        self._capital = question.type == "text"
        theme, metrics = kit.theme, kit.metrics
        self._gap = metrics.px(8)
        width = min(self.width - 3 * metrics.gap, metrics.px(560 if self._numeric else 1160))
        self._key_height = min(metrics.touch, self.height / 9)
        close = PushButton(
            kit, "", self.close, icon="close", weight="bare", height=self._key_height
        )
        close.rank = LAST
        self.field = Field(
            kit,
            (width - close.width - self._gap, self._key_height),
            question.placeholder or self._kit.say("Type your answer…"),
            self._done,
            longest=LONGEST_ANSWER,
        )
        self.field.set_active(True)
        self._keys = Box(width, 5 * self._key_height + 4 * self._gap)
        self._lay_out_keys()
        parts = [row([self.field, close], self._gap), self._keys]
        if prompt:
            font = Font(metrics.px(28))
            parts.insert(
                0, label(kit, prompt, font, theme.ink, width, align="center", most_lines=2)
            )
        content = column(parts, metrics.gap, centred=True, pad=metrics.gap)
        panel = Panel(kit, width + 2 * metrics.gap, content.height)
        panel.put(content)
        self.put(panel, top=self.height - panel.height - metrics.gap / 2)

    def _lay_out_keys(self) -> None:
        layout = DIGITS if self._numeric else LETTERS
        across = len(layout[0])

        def key(text: str, action: Action, span: float = 1, icon: str | None = None) -> Box:
            lit = text == self._kit.say("Done") or (icon == "shift" and self._capital)
            return PushButton(
                self._kit,
                text,
                action,
                icon=icon,
                weight="main" if lit else "plain",
                width=(self._keys.width + self._gap) * span / across - self._gap,
                height=self._key_height,
                radius=self._kit.metrics.radius * 0.7,
            )

        lines = (line.upper() if self._capital else line for line in layout)
        rows = [[key(letter, partial(self._type, letter)) for letter in line] for line in lines]
        erase = key("", self.field.erase, icon="erase")
        if self._numeric:
            rows.append([erase, key(self._kit.say("Done"), self._done, 2)])
        else:
            rows[-1] = [key("", self._shift, icon="shift"), *rows[-1], erase]
            rows.append(
                [
                    key(self._kit.say("space"), partial(self._type, " "), 7),
                    key(self._kit.say("Done"), self._done, 3),
                ]
            )
        self._keys.clear_widgets()
        self._keys.put(column([row(keys, self._gap) for keys in rows], self._gap, centred=True))

    def _type(self, letter: str) -> None:
        self.field.type(letter)
        if self._capital:
            self._shift()

    def _shift(self) -> None:
        self._capital = not self._capital
        self._lay_out_keys()

    def _done(self) -> None:
        self.close()
        self._send(self.field.value.strip())
