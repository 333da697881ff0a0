"""The card that is up: it leans, shows the answer that it leans to, and leaves."""

import math
from collections.abc import Sequence
from typing import Any

from kivy.animation import Animation
from kivy.graphics import Color, PopMatrix, PushMatrix, Rotate, Scale, Translate
from kivy.properties import NumericProperty

from kiosk.engine.view import Align, Speaker
from kiosk.ui.cards.card import CORNER, Trimmed, soften
from kiosk.ui.swipe.meters import WARNING
from kiosk.ui.swipe.portrait import Art, Portrait
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, faded, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size
from kiosk.ui.toolkit.widgets.text import Text, label

ASPECT = 1.15
"""Its height over its width: a square portrait, and a name."""
FAR_ENOUGH = 0.26
"""Of its width. Let go beyond this, it is played."""
LEANING = 0.2
"""Of that. From here its answer shows."""
TILT = 8
"""Degrees, when it is far enough."""
DEAL_SECONDS, SPRING_SECONDS, FLY_SECONDS = 0.32, 0.28, 0.22


class AnswerBanner(Box):
    """An answer's words over the top of the card, towards the edge that stays in sight."""

    def __init__(self, style: Style, text: str, width: float, *, on_left: bool) -> None:
        pad = round(width * 0.06)
        size = min(style.metrics.text(38), round(width * 0.11))
        words = _fitted(
            style,
            text,
            Font(size, bold=True),
            width - 2 * pad,
            lines=3,
            align="left" if on_left else "right",
        )
        solid, soft = words.height + 1.5 * pad, pad * 1.5
        super().__init__(width, solid + soft)
        with self.canvas:
            shapes.fill(style.theme.plate, (0, soft, width, solid + 1))
            shapes.fade(style.theme.plate, (0, 0, width, soft), "bottom")
        self.put(words, pad if on_left else width - pad - words.width, pad)
        self.opacity = 0


class SwipeCard(Box):
    """A card that leans and flies off. Only its drawing moves, under one transform."""

    lean = NumericProperty(0)
    """-1 is just far enough to the left, and 1 to the right."""
    dealt = NumericProperty(1)
    """0 is face down on the pile."""

    def __init__(
        self,
        style: Style,
        speaker: Speaker,
        answers: Sequence[str],
        width: float,
        *,
        back: str | None,
        is_last: bool,
    ) -> None:
        width = round(width)
        super().__init__(width, width * ASPECT)
        self._style, self.far = style, width * FAR_ENOUGH
        face = speaker_face(style, speaker, self.size, is_last=is_last)
        self._answers = [
            AnswerBanner(style, text, width, on_left=bool(side))
            for side, text in enumerate(answers)
        ]
        for answer in self._answers:
            face.put(answer, top=0)
        self._front = Trimmed(style, face, tilted=True)
        self._back = face_down(style, back, self.size)
        if is_last:
            self._front.put(_rim(style, self.size, style.theme.authored(WARNING)))
        self._ready = _rim(style, self.size, style.theme.accent)
        self._front.put(self._ready)
        with self.canvas:
            PushMatrix()
            self._shift = Translate()
            self._tilt = Rotate(origin=(width / 2, self.height * 0.1))
            self._stretch = Scale(1, 1, 1, origin=(width / 2, self.height / 2))
        self.put(self._back)
        self.put(self._front)
        with self.canvas:
            PopMatrix()
        self.bind(lean=self._draw, dealt=self._draw)
        self._draw()

    @property
    def side(self) -> int | None:
        """The choice that it leans to."""
        return int(self.lean > 0) if abs(self.lean) >= LEANING else None

    def carry(self, mark: Box) -> None:
        """Put something on the foot of the portrait, to move with it."""
        self._front.put(mark, top=self.width * 0.95 - mark.height)

    def deal(self) -> None:
        if not self._style.calm:
            self.dealt = 0
            Animation(dealt=1, d=DEAL_SECONDS, t="in_out_sine").start(self)

    def hold(self, lean: float) -> None:
        Animation.cancel_all(self, "lean")
        self.lean = lean

    def spring_to(self, lean: float) -> None:
        self.hold(lean if self._style.calm else self.lean)
        if self.lean != lean:
            # The overshoot of a long way back must not look like a lean to the other side.
            curve = "out_back" if abs(self.lean - lean) < 1.5 else "out_cubic"
            Animation(lean=lean, d=SPRING_SECONDS, t=curve).start(self)

    def fly(self, distance: float, gone: Action) -> None:
        self.hold(self.lean)
        if self._style.calm:
            gone()
            return
        flight = Animation(lean=distance / self.far, d=FLY_SECONDS, t="in_sine")
        flight.bind(on_complete=lambda *_: gone())
        flight.start(self)

    def _draw(self, *_: Any) -> None:
        lean, angle = self.lean, math.pi * self.dealt
        turned = 0 if self._style.calm else 3 * math.tanh(lean / 3)
        self._shift.xy = round(lean * self.far), -abs(turned * lean) * self.far * 0.05
        self._tilt.angle = -TILT * turned
        lift = 1 + 0.05 * math.sin(angle)
        self._stretch.xyz = max(0.01, abs(math.cos(angle))) * lift, lift, 1
        self._front.opacity, self._back.opacity = (1, 0) if self.dealt > 0.5 else (0, 1)
        self._ready.opacity = int(abs(lean) >= 1)
        for side, answer in enumerate(self._answers):
            answer.opacity = min(1, abs(lean) / (2 * LEANING)) if side == self.side else 0


def face_down(style: Style, back: str | None, size: Size) -> Box:
    return Trimmed(style, Art(style, back, size, style.theme.raised))


def speaker_face(style: Style, speaker: Speaker, size: Size, *, is_last: bool) -> Box:
    """A speaker's portrait over their name. On the last card, both are in shadow."""
    theme, face = style.theme, Box(*size)
    width = face.width
    ground = theme.suit(speaker.id)
    face.put(
        Portrait(style, speaker, (width, width if speaker.name else face.height), ground), top=0
    )
    if is_last:
        face.put(gloom := Box(*size))
        with gloom.canvas:
            shapes.fill(faded(theme.shade, 0.3), gloom.rect)
            shapes.fade(faded(theme.shade, 0.85), (0, 0, width, face.height * 0.6), "top")
    if speaker.name:
        band = Box(width, face.height - width)
        paper, ink = (theme.shade, theme.ink) if is_last else (theme.paper, theme.paper_ink)
        with band.canvas:
            shapes.fill(paper, band.rect)
            # A stroke has a soft edge, which stays smooth when the card tilts.
            Color(*mix(theme.line, theme.accent, 0.5))
            shapes.stroke((0, band.height), (width, band.height), style.metrics.px(4))
        font = Font(round(min(style.metrics.text(32), band.height * 0.62)), bold=True)
        band.put(_fitted(style, speaker.name, font, width * 0.9, lines=1, ink=ink))
        face.add_widget(band)
    return face


def _rim(style: Style, size: Size, colour: Colour) -> Box:
    rim = Box(*size)
    with rim.canvas:
        weight = style.metrics.px(5)
        outline, radius = shapes.inset(rim.rect, -1), rim.width * CORNER
        shapes.panel(colour, outline, radius, outline=weight)
        soften(colour, outline, radius, weight)
    return rim


def _fitted(
    style: Style,
    text: str,
    font: Font,
    width: float,
    *,
    lines: int,
    ink: Colour | None = None,
    align: Align = "left",
) -> Text:
    """Words that are set smaller before they are cut short."""
    for share in (1, 0.85, 0.7, 0.55):
        smaller = Font(round(font.size * share), bold=font.bold)
        words = label(
            style, text, smaller, ink or style.theme.ink, width, align=align, most_lines=lines
        )
        if not words.shortened:
            break
    return words
