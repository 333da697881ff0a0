"""The controls that are always there, and the story's title."""

from kivy.animation import Animation

from kiosk.engine.view import View
from kiosk.ui import shapes, words
from kiosk.ui.box import FIRST, LAST, Action, Box, row
from kiosk.ui.buttons import Badge, PushButton
from kiosk.ui.kit import Kit
from kiosk.ui.text import label
from kiosk.ui.theme import faded
from kiosk.ui.typeset import Font


def bag_is_resting(view: View) -> bool:
    """Whether the story would turn down a card from the Bag."""
    return view.fenced or view.interrupted


class TitleStrip(Box):
    def __init__(self, kit: Kit, title: str, width: float, height: float) -> None:
        super().__init__(width, height)
        with self.canvas:
            shapes.fill(kit.theme.table, self.rect)
        self._words = Box(width, height)
        self.put(self._words)
        font = Font(kit.metrics.label, italic=True)
        room = width - 2 * kit.metrics.gap
        if room > kit.metrics.touch:
            self._words.put(label(kit, title, font, kit.theme.quiet, room, most_lines=1))

    def make_way(self, wanted: bool) -> None:
        self._words.opacity = 0 if wanted else 1


class Bar(Box):
    def __init__(
        self,
        kit: Kit,
        view: View,
        width: float,
        *,
        undo: Action,
        start_over: Action,
        open_bag: Action,
    ) -> None:
        self._kit = kit
        metrics = kit.metrics
        super().__init__(width, metrics.touch + metrics.gap)
        with self.canvas:
            shapes.fill(kit.theme.table, self.rect)
        buttons = [PushButton(kit, words.START_OVER, start_over, icon="again", weight="bare")]
        if view.can_undo:
            buttons.append(PushButton(kit, words.BACK, undo, icon="back", weight="bare"))
        left = row(buttons, 0)
        left.rank = LAST
        self.put(left, metrics.gap)
        self._bag = PushButton(
            kit,
            words.BAG,
            open_bag,
            icon="lock" if bag_is_resting(view) else "bag",
            weight="bare" if bag_is_resting(view) else "plain",
            width=metrics.px(168),
            height=metrics.px(76),
        )
        self.put(self._bag, width - self._bag.width - metrics.margin)
        right = self._bag.x - metrics.px(12)
        self._speak = Box(min(metrics.px(156), right - left.right), metrics.px(76))
        self.put(self._speak, right - self._speak.width)
        self.spare = 2 * min(width / 2 - left.right, self._speak.x - metrics.gap - width / 2)
        """The width that the buttons leave in the middle."""
        if view.bag:
            badge = Badge(kit, str(len(view.bag)), metrics.px(36))
            self._bag.put(badge, self._bag.width - badge.width + metrics.px(8), -metrics.px(4))

    def offer_speech(self, talk: Action | None, *, awaited: bool) -> None:
        """Show the push-to-talk button, or with None take it away."""
        if bool(talk) == bool(self._speak.children):
            return
        self._speak.clear_widgets()
        self._speak.rank = FIRST if awaited else 0
        if talk:
            button = PushButton(
                self._kit,
                words.SPEAK,
                talk,
                icon="microphone" if self._speak.width >= self._kit.metrics.px(140) else None,
                weight="main" if awaited else "plain",
                width=self._speak.width,
                height=self._speak.height,
            )
            self._speak.put(button)

    def glow(self) -> None:
        """Draw the eye to the Bag, which has gained something."""
        halo = Box(*self._bag.size)
        with halo.canvas:
            shapes.shadow(faded(self._kit.theme.accent, 0.9), halo.rect, self._kit.metrics.px(22))
        halo.pos = self._bag.pos
        self.add_widget(halo, index=len(self.children))
        Animation(opacity=0, duration=1.2, transition="in_quad").start(halo)
