"""The stage of a card with two choices: its words, the card on its pile, and two buttons."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from kivy.animation import Animation
from kivy.clock import Clock
from kivy.properties import NumericProperty

from kiosk.engine.view import Speaker
from kiosk.sound import Sound
from kiosk.ui.base.staff_gesture import FROM_THE_CORNER
from kiosk.ui.swipe.card import ASPECT, SwipeCard, face_down
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.background import Background
from kiosk.ui.toolkit.widgets.box import FIRST, Action, Box, FadeIn, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.fingers import CALLED_OFF, SCROLLED, may_tap
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import headline

FLING_SECONDS = 0.12
FLING_SPEED = 7.0
"""Times the distance that is far enough, each second."""
LEAST_FLING = 0.45
"""Of that distance. Anything shorter is a slip, however fast."""


class Drag:
    """Tracks a finger's drag. A lean of -1 is just far enough left, and 1 right."""

    def __init__(self, lean: float, at: float) -> None:
        self._points = deque([(lean, at)], maxlen=64)

    def move(self, lean: float, at: float) -> None:
        self._points.append((lean, at))

    def choice(self, at: float) -> int | None:
        """What letting go now chooses. A card that is flung back to the middle is not played."""
        lean = self._points[-1][0]
        was, then = next((p for p in self._points if at - p[1] <= FLING_SECONDS), (lean, at))
        outwards = (lean - was) / max(at - then, FLING_SECONDS / 4) * (1 if lean > 0 else -1)
        is_far = abs(lean) >= 1 and outwards > -FLING_SPEED
        is_flung = abs(lean) >= LEAST_FLING and outwards >= FLING_SPEED
        return int(lean > 0) if is_far or is_flung else None


FIRST_SECONDS, AGAIN_SECONDS, SWAY_SECONDS = 1.5, 4.0, 2.6
SWAYS = 4
SWAY = 0.6
"""How far it leans the card: enough to show each answer and its dots."""


class Nudge(Box):
    """A fingertip between two arrows, which a few times takes the card each way and back.

    Under reduced motion it only lies there.
    """

    swayed = NumericProperty(0)

    def __init__(self, style: Style, card: SwipeCard, *, at_once: bool) -> None:
        size, theme = min(style.metrics.px(76), card.width / 5), style.theme
        super().__init__(size * 3, size)
        self._card, self._left = card, SWAYS
        with self.canvas:
            shapes.panel(theme.plate, self.rect, size)
            shapes.disc(theme.ink, shapes.inset((size, 0, size, size), size * 0.2))
            draw_icon("left", theme.ink, size * 0.55, size / 2, size * 0.6)
            draw_icon("right", theme.ink, size * 2.45, size / 2, size * 0.6)
        if not style.calm:
            Clock.schedule_once(self._sway, 0 if at_once else FIRST_SECONDS)

    def dismiss(self) -> None:
        Animation.cancel_all(self)
        self.detach()

    def on_swayed(self, *_: object) -> None:
        self._card.hold(-SWAY * round(math.sin(2 * math.pi * self.swayed), 3))

    def _sway(self, _: float) -> None:
        if self._left and self.on_screen:
            self._left -= 1
            self.swayed = 0
            sway = Animation(swayed=1, d=SWAY_SECONDS)
            sway.bind(on_complete=lambda *_: Clock.schedule_once(self._sway, AGAIN_SECONDS))
            sway.start(self)


class SideButton(Tappable):
    """One answer's button, lit and ticked while one more press would play the card."""

    def __init__(
        self,
        style: Style,
        text: str,
        width: float,
        *,
        side: int,
        press: Action,
        focused: Callable[[bool], object],
    ) -> None:
        theme, metrics = style.theme, style.metrics
        self._style, self._focused = style, focused
        pad, mark = metrics.px(14), metrics.px(30)
        font, room = Font(metrics.choice), width - 3 * pad - mark
        variants = (
            (theme.ink, theme.accent, "right" if side else "left"),
            (theme.on_accent, theme.on_accent, "tick"),
        )
        self._variants: list[Box] = []
        for ink, tint, icon in variants:
            words = headline(style, text, font, ink, room, align="center")
            variant = Box(width, words.height)
            variant.put(words, (width - words.width + (-mark if side else mark)) / 2)
            variant.put(Icon(icon, tint, mark), width - pad - mark if side else pad)
            self._variants.append(variant)
        super().__init__(width, max(metrics.touch, variant.height + 1.5 * metrics.gap), press)
        self.text = self.spoken = text

    def finish(self, height: float) -> None:
        """Draws it at the height that the two buttons share."""
        theme, metrics = self._style.theme, self._style.metrics
        self.height = height
        with self.canvas:
            self._background = shapes.panel(theme.raised, self.rect, metrics.radius)
            edge = mix(theme.line, theme.accent, 0.3)
            shapes.panel(edge, self.rect, metrics.radius, outline=metrics.hairline)
        for variant in self._variants:
            self.put(variant)
        self.light(False)

    def light(self, lit: bool) -> None:
        self._background.rgba = self._style.theme.accent if lit else self._style.theme.raised
        self._variants[0].opacity, self._variants[1].opacity = int(not lit), int(lit)

    def show_focused(self, focused: bool) -> None:
        self._focused(focused)


PRESSED_LEAN = 0.7
UNREAD_LEAN = 0.15
"""How far a card gives while some of its words have not been seen."""


@dataclass(frozen=True)
class CardContent:
    """What a swipe card shows: its speaker, its words and its two answers."""

    speaker: Speaker
    words: Callable[[float], Sequence[Box]]
    """Given the width."""
    footer: Callable[[float], Box]
    answers: Sequence[str]
    spoken: Sequence[str]
    """Each answer, with its dots in words."""
    back: str | None
    is_last: bool


class SwipeStage(FadeIn):
    """The page of one swipe card, which a drag from anywhere plays once, while in sight.

    A button or a key leans the card, and a second press plays it. A tap on it brings the nudge.
    Until long words have been seen to their end, whatever would play it scrolls them instead.
    """

    def __init__(
        self,
        style: Style,
        size: Size,
        content: CardContent,
        *,
        preview: Callable[[int | None], object],
        choose: Callable[[int], object],
        sound: Sound,
    ) -> None:
        super().__init__(*size)
        self._style, self._content, self._preview, self._choose = style, content, preview, choose
        self._sound = sound
        self.armed: int | None = None
        """The choice that a button or a key has leant the card to."""
        self.is_played = self._was_read = False
        self._finger: Any = None
        self._nudge: Nudge | None = None
        self.put(Background(style, *size))
        if style.metrics.wide:
            self._lay_side_by_side()
        else:
            self._lay_one_above_another()
        self.card.bind(lean=lambda *_: self.is_played or preview(self.card.side))

    def nudge(self, *, at_once: bool = False) -> None:
        self.arm(None)
        self._nudge = Nudge(self._style, self.card, at_once=at_once)
        self.card.carry(self._nudge)

    def press(self, side: int) -> None:
        """Leans the card, or plays it at a second press. The last card needs only one."""
        if self.entering or self._is_taken:
            return
        if side != self.armed and not self._content.is_last:
            self._propose(side)
        elif self._is_unread:
            self._page.page_down()
        else:
            self._play(side)

    def arm(self, side: int | None) -> None:
        if not self._is_taken:
            self._light(side)
            self.card.spring_to(0 if side is None else PRESSED_LEAN * (1 if side else -1))

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        self._note_progress()
        if self._finger and CALLED_OFF in self._finger.ud:
            self._let_go()
        if not (self.entering or self._is_taken):
            super().on_touch_down(touch)
            if not (touch.is_mouse_scrolling or touch.ud.get(FROM_THE_CORNER)):
                self.grab(touch)
        return True

    def on_touch_move(self, touch: Any) -> None:
        across, up = touch.x - touch.ox, touch.y - touch.oy
        is_free = not self._is_taken and may_tap(touch)
        if is_free and abs(across) > max(self._style.metrics.slop, abs(up)):
            touch.ud[SCROLLED] = True
            self._finger, self._drag = touch, Drag(0, touch.time_start)
            self._light(None)
        if touch is self._finger:
            most = UNREAD_LEAN if self._is_unread else math.inf
            self.card.hold(min(max(across / self.card.far, -most), most))
            self._drag.move(self.card.lean, touch.time_update)

    def on_touch_up(self, touch: Any) -> None:
        if touch is self._finger:
            side = None if CALLED_OFF in touch.ud else self._drag.choice(touch.time_end)
            if side is None:
                self._let_go()
                if self._is_unread and CALLED_OFF not in touch.ud:
                    self._page.page_down()
            else:
                self._finger = None
                DOUBLE_TAPS.note(touch.spos)
                self._play(side)
        elif CALLED_OFF in touch.ud or self._is_taken:
            return
        elif self.card.collide_point(*self.to_local(*touch.pos)):
            self.nudge(at_once=True)

    def _let_go(self) -> None:
        self._finger = None
        self.card.spring_to(0)

    @property
    def _is_taken(self) -> bool:
        return self.is_played or self._finger is not None

    @property
    def _is_unread(self) -> bool:
        self._note_progress()
        return not (self._was_read or self._sound.read_aloud)

    def _note_progress(self) -> None:
        """Notes whether the words have been seen to their end, as they may be scrolled back."""
        self._was_read |= self._page.reach - self._page.offset <= self._style.metrics.gap

    def _propose(self, side: int) -> None:
        self.arm(side)
        self._sound.say(self._content.spoken[side])

    def _light(self, side: int | None) -> None:
        self.armed = side
        if self._nudge:
            self._nudge.dismiss()
        for number, button in enumerate(self._buttons):
            button.light(number == side)

    def _play(self, side: int) -> None:
        self.is_played = True
        self._sound.interface.play("swipe")
        self._light(side)
        self._preview(side)
        beyond = self.width - self.card.x if side else -self.card.right
        self.card.fly(beyond * 1.3, lambda: self.on_screen and self._choose(side))

    def _focused(self, side: int, focused: bool) -> None:
        if focused or self.armed == side:
            self.arm(side if focused else None)

    def _lay_one_above_another(self) -> None:
        """Lays out an upright screen. The card shrinks only when the words need its room."""
        metrics = self._style.metrics
        gap, measure = metrics.gap, min(self.width - 2 * metrics.margin, metrics.measure)
        least = self.height * 0.24
        words, buttons, footer = self._parts(measure, self.height - least - 2 * gap)
        floor = self.height - footer.height
        foot = buttons.height and max(buttons.height, metrics.px(108)) + gap
        room = floor - foot - 1.5 * gap
        usual = min(self.width * 0.72 * ASPECT, room * 0.68)
        height = max(min(usual, room - words.height), min(usual, least))
        self._show_words(words, 0, (self.width, room - height))
        self.put(buttons, top=floor - (foot + gap + buttons.height) / 2)
        self.put(footer, top=floor)
        self._lay_card(height / ASPECT, self.width / 2, room - height)

    def _lay_side_by_side(self) -> None:
        metrics = self._style.metrics
        margin, share = metrics.margin, 0.2 if metrics.cramped else 0.34
        # The words' width must be known before the footer's height is.
        width = min((self.height * 0.88 - margin) / ASPECT, self.width * share)
        left = width * 1.3 + margin
        measure = min(self.width - left - 2 * margin, metrics.measure)
        words, buttons, footer = self._parts(measure, self.height)
        floor = self.height - footer.height
        room = floor - (buttons.height + metrics.gap if buttons.height else 0)
        self._show_words(words, left, (self.width - left, room))
        self.put(buttons, (self.width + left - measure) / 2, room)
        self.put(footer, top=floor)
        width = min(width, (floor - metrics.gap) / ASPECT)
        self._lay_card(width, (left + margin) / 2, (floor - width * ASPECT) / 2)

    def _parts(self, width: float, room: float) -> tuple[Box, Box, Box]:
        """The words, buttons and footer. What would crowd out the words scrolls after them."""
        gap = self._style.metrics.gap
        parts, footer = list(self._content.words(width)), self._footer()
        buttons = row(self._make_buttons((width - gap) // 2), gap, fixed=True)
        buttons.rank = FIRST
        length = sum(part.height + gap for part in (*parts, buttons)) + footer.height
        if length > room or footer.height > self.height * 0.3:
            parts, footer = [*parts, self._content.footer(width)], Box(0, 0)
        if buttons.height > self.height * (0.35 if self._style.metrics.wide else 0.25):
            parts, buttons = [*parts, *self._make_buttons(width)], Box(0, 0)
        return column(parts, gap * 0.6, centred=True, pad=gap), buttons, footer

    def _footer(self) -> Box:
        """The band at the foot, with room for a usual reply so that the buttons do not move."""
        theme, metrics = self._style.theme, self._style.metrics
        content = self._content.footer(self.width - 2 * metrics.margin)
        usual = metrics.body * (1.2 if metrics.wide else 2.4)
        band = Box(self.width, max(content.height, usual) + metrics.gap)
        with band.canvas:
            shapes.fill(mix(theme.page, theme.table, 0.5), band.rect)
        band.put(content)
        return band

    def _make_buttons(self, width: float) -> list[SideButton]:
        self._buttons = [
            SideButton(
                self._style,
                text,
                width,
                side=side,
                press=partial(self.press, side),
                focused=partial(self._focused, side),
            )
            for side, text in enumerate(self._content.answers)
        ]
        height = max(button.height for button in self._buttons)
        for button, spoken in zip(self._buttons, self._content.spoken, strict=True):
            button.finish(height)
            # Elsewhere a first press only leans the card, so a slip plays nothing.
            button.spoken, button.final = spoken, self._content.is_last
        return self._buttons

    def _show_words(self, words: Box, left: float, room: Size) -> None:
        height = min(words.height, room[1])
        self._page = Scroller(self._style, words, room[0], height, self._style.theme.page)
        self.put(self._page, left, (room[1] - height) / 2)

    def _lay_card(self, width: float, middle: float, top: float) -> None:
        """Lays the card on its pile. The last card has none."""
        style, content = self._style, self._content
        back, is_last = content.back, content.is_last
        self.card = SwipeCard(
            style, content.speaker, content.answers, width, back=back, is_last=is_last
        )
        left = middle - self.card.width / 2
        if not is_last:
            self.put(face_down(style, back, self.card.size), left, top)
        self.put(self.card, left, top)
