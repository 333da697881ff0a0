"""Sets a scene on the stage."""

from dataclasses import dataclass
from functools import partial

from kiosk.ui.reading.dock import Dock
from kiosk.ui.reading.page import Page
from kiosk.ui.reading.scene import Scene
from kiosk.ui.reading.stage import Stage
from kiosk.ui.style.metrics import CARD_ASPECT
from kiosk.ui.widgets.box import Action, Box, Size, column


@dataclass(frozen=True)
class Staging:
    page: Page
    dock: Dock
    turn: Action
    """Goes between the story and an interruption that has ended."""

    def stage(self, scene: Scene, room: Size) -> Stage:
        return self._aside(scene, room) if scene.shows_aside else self._story(scene, room)

    def _story(self, scene: Scene, room: Size) -> Stage:
        def parts(width: float) -> list[Box]:
            made = self.page.blocks(scene.blocks, width)
            if scene.aside:
                text = next((block.text for block in scene.aside if block.text), "")
                made.append(self.page.keepsake(scene.card, text, width, self.turn))
            return made

        dock = partial(self.dock.answering, scene.view)
        return Stage(self.page.kit, room, parts, dock, cards=bool(scene.view.hand))

    def _aside(self, scene: Scene, room: Size) -> Stage:
        view, metrics = scene.view, self.page.kit.metrics
        card = self.page.card(scene.card) if scene.card else None
        wide, asking = metrics.wide and not metrics.cramped, view.interrupted
        poster = None
        cards = asking and bool(view.hand)
        if card and wide and not cards:
            size = min((room[1] - 2.5 * metrics.margin) / CARD_ASPECT, room[0] * 0.3)
            poster = self.page.spotlight(card, size, arriving=scene.arriving)

        def parts(width: float) -> list[Box]:
            made = self.page.blocks(scene.blocks, width)
            if card is None:
                return made
            kicker = (
                self.page.kit.say("From your Bag")
                if scene.from_bag
                else self.page.kit.say("You found")
            )
            head = self.page.announcement(kicker, card, width, centred=not wide)
            if not wide:
                size = room[1] * (0.3 if asking and not metrics.wide else 0.44) / CARD_ASPECT
                size = max(size, metrics.touch)
                picture = self.page.spotlight(card, size, arriving=scene.arriving)
                head = column([picture, head], metrics.margin * 0.8, centred=True)
            return [head, *made]

        dock = partial(self.dock.answering, view)
        if not asking:
            dock = partial(self.dock.returning, back=self.turn)
        return Stage(self.page.kit, room, parts, dock, cards=cards, poster=poster)
