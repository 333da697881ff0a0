"""What a reign puts on the stage: its meters, its table, and the pages that come between cards."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Choose, Command, Undo
from kiosk.engine.court import Ending, ObjectiveView, Preview, Speaker
from kiosk.engine.view import Block, CardView, ReignView, View, paragraphs
from kiosk.ui.reading.dock import Dock
from kiosk.ui.reading.interlude import Interlude, framed, prose_page
from kiosk.ui.reading.overlay import Overlay
from kiosk.ui.reading.page import Page
from kiosk.ui.reading.saved_scene import InterludeContent, SavedScene
from kiosk.ui.reading.scene import Scene
from kiosk.ui.reading.visit import Visit
from kiosk.ui.swipe.death import death_page, death_words
from kiosk.ui.swipe.meters import Meters
from kiosk.ui.swipe.objectives import objectives_page, objectives_words
from kiosk.ui.swipe.table import Audience, Table
from kiosk.ui.swipe.wording import answer_words, card_words, fits_beside_a_card
from kiosk.ui.widgets.box import Action, Box, Entering, Size


class SwipePlay:
    """`moved_on` is called when the visitor leaves an interlude."""

    def __init__(
        self, visit: Visit, overlay: Overlay, send: Callable[[Command], object], moved_on: Action
    ) -> None:
        self._visit, self._overlay, self._send, self._moved_on = visit, overlay, send, moved_on
        self.table: Table | None = None
        self._interludes: list[Interlude] = []
        self._reign: ReignView | None = None
        self._dealt: object = None
        self._has_played = False
        self.news: tuple[Block, ...] = ()
        """What the last answer printed, where it is to go with the card."""

    @property
    def unread(self) -> tuple[InterludeContent, ...]:
        return tuple(each.content for each in self._interludes)

    def resume(self, saved: SavedScene) -> None:
        self.news, self._interludes = saved.reign_news, []
        for each in saved.reign_interludes:
            if each.ended:
                self._interludes.append(self._death(each.ended))
            elif each.objectives:
                self._interludes.append(self._objectives(each.objectives))
            else:
                self._interludes.append(self._prose(each.prose))

    def rebuild(self, page: Page, dock: Dock) -> None:
        self._kit, self._page, self._dock = page.kit, page, dock
        self._meters: Meters | None = None

    def follow(self, scene: Scene, sent: Command | None) -> Scene:
        """Queue what should be seen before this scene, and say what the scene then is.

        A petitioner who has been swiped away leads straight back to the card that was up.
        """
        view = scene.view
        if isinstance(sent, Undo):
            self._interludes = []
        elif view.just_ended:
            self._interludes.append(self._death(view.just_ended))
        if view.interrupted:
            return scene
        was, self._reign = self._reign, view.reign
        if not (reign := view.reign):
            return scene
        is_new = not (isinstance(sent, Undo) or (was and _turn(was) == _turn(reign)))
        is_swiped = _has_two_choices(view)
        is_back = is_swiped and scene.in_aside and bool(self.table) and isinstance(sent, Choose)
        self.news = tuple(block for block in reign.before if is_back or not block.aside)
        is_opening = reign.is_first and not is_back
        if is_swiped and (is_opening or not fits_beside_a_card(self.news)):
            if self.news and (is_new or is_back):
                self._interludes.append(self._prose(self.news))
            self.news = ()
        if is_new and reign.is_first and reign.objectives:
            self._interludes.append(self._objectives(reign.objectives))
        return scene.turned() if is_back else scene

    def meters(self, scene: Scene, width: float) -> Box:
        view = scene.view
        if not (view.reign and view.meters) or self._interlude(scene):
            self._meters = None
            return Box(width, 0)
        self._meters = self._meters or Meters(self._kit, view.meters, width)
        self._meters.show(view.meters)
        if self._meters.parent:
            self._meters.parent.remove_widget(self._meters)
        return self._meters

    def stage(self, scene: Scene, room: Size) -> Entering | None:
        """None where the ordinary page will do."""
        view, self.table = scene.view, None
        if interlude := self._interlude(scene):
            return framed(interlude.page(room))
        is_up = bool(scene.card) if view.interrupted else not scene.in_aside
        if not (view.reign and is_up and _has_two_choices(view)):
            return None
        self.table = table = Table(
            self._kit,
            room,
            self._audience(view, view.reign),
            preview=lambda side: self._preview(view, side) if table is self.table else None,
            choose=self._choose,
            say=self._visit.sound.say,
        )
        if (turn := _turn(view.reign)) != self._dealt:
            self._dealt = turn
            table.card.deal()
        if not self._has_played:
            table.nudge()
        return table

    def card(self, card_id: str) -> CardView | None:
        """On an ordinary page, the card that is up borrows what it lacks from its speaker."""
        card, reign = self._visit.station.card(card_id), self._visit.station.view.reign
        if not (card and reign and reign.card == card_id and reign.speaker):
            return card
        name = reign.speaker.name if card.name == card.id else card.name
        return replace(card, name=name, image=card.image or reign.speaker.image)

    def spoken(self, scene: Scene) -> str:
        """What is on the stage, for read-aloud."""
        if interlude := self._interlude(scene):
            return interlude.words()
        view = scene.view
        words = paragraphs(scene.blocks)
        if self.table and view.reign:
            words = [*paragraphs(self._news_for(view)), self._speaker(view.reign).name]
            words += paragraphs(view.reign.blocks)
        return "\n".join([*words, *view.choices])

    def _interlude(self, scene: Scene) -> Interlude | None:
        """What the world wakes goes first."""
        return self._interludes[0] if self._interludes and not scene.in_aside else None

    def _news_for(self, view: View) -> tuple[Block, ...]:
        return () if view.interrupted else self.news

    def _audience(self, view: View, reign: ReignView) -> Audience:
        return Audience(
            self._speaker(reign),
            partial(card_words, self._page, reign, self._news_for(view)),
            view.choices,
            [answer_words(self._kit, view, side) for side in (0, 1)],
            reign.back,
            is_last=reign.is_last,
        )

    def _speaker(self, reign: ReignView) -> Speaker:
        """A card that has no speaker, or no portrait of one, shows its own picture."""
        card = self._page.card(reign.card) if reign.card else None
        name = card.name if card and card.name != card.id else ""
        speaker = reign.speaker or Speaker(reign.card or "", name)
        return speaker if speaker.image or not card else replace(speaker, image=card.image)

    def _preview(self, view: View, side: int | None) -> None:
        sizes: Preview = {} if side is None or not view.previews else view.previews[side]
        if self._meters:
            self._meters.preview(sizes)

    def _choose(self, side: int) -> None:
        self._has_played, self._dealt = True, None
        self._send(Choose(side))

    def _carry_on(self) -> None:
        self._interludes = self._interludes[1:]
        self._moved_on()

    def _death(self, ended: Ending) -> Interlude:
        podium = self._visit.podium

        def page(room: Size) -> Box:
            chronicle = self._overlay.open_chronicle
            return death_page(
                self._kit, room, ended, self._carry_on, podium=podium, open_chronicle=chronicle
            )

        return Interlude(
            InterludeContent(ended=ended), page, lambda: death_words(self._kit, ended, podium)
        )

    def _objectives(self, objectives: Sequence[ObjectiveView]) -> Interlude:
        return Interlude(
            InterludeContent(objectives=tuple(objectives)),
            lambda room: objectives_page(self._kit, room, objectives, self._carry_on),
            lambda: objectives_words(self._kit, objectives),
        )

    def _prose(self, blocks: tuple[Block, ...]) -> Interlude:
        return Interlude(
            InterludeContent(prose=blocks),
            lambda room: prose_page(self._page, self._dock, room, blocks, self._carry_on),
            lambda: "\n".join(paragraphs(blocks)),
        )


def _turn(reign: ReignView) -> object:
    """What tells one deal from another."""
    return reign.number, reign.length, reign.card, reign.is_first, reign.is_last


def _has_two_choices(view: View) -> bool:
    return len(view.choices) == 2 and not (view.hand or view.question or view.awaiting)
