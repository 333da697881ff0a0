"""The stage of a card with two choices: its words, the card on its pile, and two buttons."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from kiosk.engine.court import Speaker
from kiosk.ui.staff.gesture import FROM_THE_CORNER
from kiosk.ui.style.kit import Kit
from kiosk.ui.swipe.answers import SideButton
from kiosk.ui.swipe.drag import Drag
from kiosk.ui.swipe.nudge import Nudge
from kiosk.ui.swipe.petition import ASPECT, Petition, face_down
from kiosk.ui.widgets.box import FIRST, Box, Entering, Size, column, row
from kiosk.ui.widgets.fingers import CALLED_OFF, SCROLLED, may_tap
from kiosk.ui.widgets.ground import Ground
from kiosk.ui.widgets.scroller import Scroller

PRESSED_LEAN = 0.7


@dataclass(frozen=True)
class Audience:
    """What is on the table."""

    speaker: Speaker
    words: Callable[[float], Sequence[Box]]
    """Given the width."""
    answers: Sequence[str]
    spoken: Sequence[str]
    """Each answer, with its dots in words."""
    back: str | None
    is_last: bool


class Table(Entering):
    """A drag may begin anywhere on it. It plays its own card, once, and only while it is in sight.

    A button or a key leans the card, and a second press plays it. A tap on it brings the nudge.
    """

    def __init__(
        self,
        kit: Kit,
        size: Size,
        audience: Audience,
        *,
        preview: Callable[[int | None], object],
        choose: Callable[[int], object],
        say: Callable[[str], object],
    ) -> None:
        super().__init__(*size)
        self._kit, self._audience, self._preview, self._choose = kit, audience, preview, choose
        self._say = say
        self.armed: int | None = None
        """The choice that a button or a key has leant the card to."""
        self.is_played = False
        self._finger: Any = None
        self._nudge: Nudge | None = None
        self.put(Ground(kit, *size))
        if kit.metrics.wide:
            self._lay_side_by_side()
        else:
            self._lay_one_above_another()
        self.card.bind(lean=lambda *_: self.is_played or preview(self.card.side))

    def nudge(self, *, at_once: bool = False) -> None:
        self.arm(None)
        self._nudge = Nudge(self._kit, self.card, at_once=at_once)
        self.card.carry(self._nudge)

    def press(self, side: int) -> None:
        """The last card has nothing to weigh up, so one press is enough."""
        if self.entering or self._is_taken:
            return
        if side == self.armed or self._audience.is_last:
            self._play(side)
        else:
            self._propose(side)

    def press_key(self, side: int) -> None:
        """Two keys cannot scroll, so they show the rest of long words before they play the card."""
        page = self._page
        if side == self.armed and page.reach - page.offset > self._kit.metrics.gap:
            page.jump_to(page.offset + page.height * 0.6)
        elif page.reach and side != self.armed:
            self._propose(side)
        else:
            self.press(side)

    def arm(self, side: int | None) -> None:
        if not self._is_taken:
            self._light(side)
            self.card.spring_to(0 if side is None else PRESSED_LEAN * (1 if side else -1))

    def on_touch_down(self, touch: Any) -> bool:
        if not self.collide_point(*touch.pos):
            return False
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
        if is_free and abs(across) > max(self._kit.metrics.slop, abs(up)):
            touch.ud[SCROLLED] = True
            self._finger, self._drag = touch, Drag(0, touch.time_start)
            self._light(None)
        if touch is self._finger:
            self.card.hold(across / self.card.far)
            self._drag.move(self.card.lean, touch.time_update)

    def on_touch_up(self, touch: Any) -> None:
        if touch is self._finger:
            side = None if CALLED_OFF in touch.ud else self._drag.choice(touch.time_end)
            if side is None:
                self._let_go()
            else:
                self._finger = None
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

    def _propose(self, side: int) -> None:
        self.arm(side)
        self._say(self._audience.spoken[side])

    def _light(self, side: int | None) -> None:
        self.armed = side
        if self._nudge:
            self._nudge.dismiss()
        for number, button in enumerate(self._buttons):
            button.light(number == side)

    def _play(self, side: int) -> None:
        self.is_played = True
        self._light(side)
        self._preview(side)
        beyond = self.width - self.card.x if side else -self.card.right
        self.card.fly(beyond * 1.3, lambda: self.on_screen and self._choose(side))

    def _focused(self, side: int, focused: bool) -> None:
        if focused or self.armed == side:
            self.arm(side if focused else None)

    def _lay_one_above_another(self) -> None:
        """The card keeps its place and its size, until the words need some of its room."""
        metrics = self._kit.metrics
        gap, measure = metrics.gap * 1.5, min(self.width - 2 * metrics.margin, metrics.measure)
        words, buttons = self._words_and_buttons(measure)
        foot = buttons.height and max(buttons.height, metrics.px(108))
        room = self.height - foot - 2 * gap
        usual = min(self.width * 0.72 * ASPECT, room * 0.61)
        height = max(min(usual, room - words.height), min(usual, room * 0.36))
        self._hang(words, 0, (self.width, room - height))
        self.put(buttons, top=self.height - (foot + buttons.height) / 2 - gap * 0.6)
        self._lay_card(height / ASPECT, self.width / 2, room - height)

    def _lay_side_by_side(self) -> None:
        metrics = self._kit.metrics
        margin, share = metrics.margin, 0.26 if metrics.cramped else 0.36
        width = min((self.height - 1.6 * margin) / ASPECT, self.width * share)
        left = width * 1.3 + margin
        measure = min(self.width - left - 2 * margin, metrics.measure)
        words, buttons = self._words_and_buttons(measure)
        room = self.height - (buttons.height + margin if buttons.height else 0)
        self._hang(words, left, (self.width - left, room))
        self.put(buttons, (self.width + left - measure) / 2, room + margin * 0.2)
        self._lay_card(width, (left + margin) / 2, (self.height - width * ASPECT) / 2)

    def _words_and_buttons(self, width: float) -> tuple[Box, Box]:
        """Buttons that would crowd out the words go under them, and scroll with them."""
        gap = self._kit.metrics.gap
        parts = list(self._audience.words(width))
        buttons = row(self._make_buttons((width - gap) // 2), gap)
        buttons.rank = FIRST
        if buttons.height > self.height * (0.35 if self._kit.metrics.wide else 0.25):
            parts, buttons = [*parts, *self._make_buttons(width)], Box(0, 0)
        return column(parts, gap * 0.6, centred=True, pad=gap), buttons

    def _make_buttons(self, width: float) -> list[SideButton]:
        self._buttons = [
            SideButton(
                self._kit,
                text,
                width,
                side=side,
                press=partial(self.press, side),
                focused=partial(self._focused, side),
            )
            for side, text in enumerate(self._audience.answers)
        ]
        height = max(button.height for button in self._buttons)
        for button, spoken in zip(self._buttons, self._audience.spoken, strict=True):
            button.finish(height)
            button.spoken = spoken
        return self._buttons

    def _hang(self, words: Box, left: float, room: Size) -> None:
        height = min(words.height, room[1])
        self._page = Scroller(self._kit, words, room[0], height, self._kit.theme.page)
        self.put(self._page, left, (room[1] - height) / 2)

    def _lay_card(self, width: float, middle: float, top: float) -> None:
        """Nothing lies under the last card."""
        kit, audience = self._kit, self._audience
        back, is_last = audience.back, audience.is_last
        self.card = Petition(
            kit, audience.speaker, audience.answers, width, back=back, is_last=is_last
        )
        left = middle - self.card.width / 2
        if not is_last:
            self.put(face_down(kit, back, self.card.size), left, top)
        self.put(self.card, left, top)
