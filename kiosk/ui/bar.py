"""The controls that are always there, and the story's title."""

from kivy.animation import Animation

from kiosk.engine.view import View
from kiosk.ui import shapes, words
from kiosk.ui.box import Action, Box, row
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
        font = Font(kit.metrics.label, italic=True)
        room = width - 2 * kit.metrics.gap
        if room > kit.metrics.touch:
            self.put(label(kit, title, font, kit.theme.quiet, room, most_lines=1))


class Bar(Box):
    """With a `title`, it is shown between the buttons."""

    def __init__(
        self,
        kit: Kit,
        view: View,
        width: float,
        title: str,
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
        if title:
            self.put(TitleStrip(kit, title, width - 2 * metrics.px(370), self.height))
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
        if view.bag:
            badge = Badge(kit, str(len(view.bag)), metrics.px(36))
            self._bag.put(badge, self._bag.width - badge.width + metrics.px(8), -metrics.px(4))

    def glow(self) -> None:
        """Draw the eye to the Bag, which has gained something."""
        halo = Box(*self._bag.size)
        with halo.canvas:
            shapes.shadow(faded(self._kit.theme.accent, 0.9), halo.rect, self._kit.metrics.px(22))
        halo.pos = self._bag.pos
        self.add_widget(halo, index=len(self.children))
        Animation(opacity=0, duration=1.2, transition="in_quad").start(halo)
