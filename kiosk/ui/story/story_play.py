"""Ordinary play: a page of the story, or of a card that has interrupted it."""

from functools import partial

from kiosk.engine.view import paragraphs
from kiosk.ui.story.layout import PageLayout
from kiosk.ui.story.page_state import PageState
from kiosk.ui.story.play import PlayMode
from kiosk.ui.toolkit.style.metrics import CARD_ASPECT
from kiosk.ui.toolkit.widgets.box import Box, Size, column


class StoryPlay(PlayMode):
    """Shows any page as prose, with its choices or its hand."""

    def shows(self, page: PageState) -> bool:
        return True

    def spoken(self, page: PageState) -> str:
        return "\n".join([*paragraphs(page.blocks), *page.view.choices])

    def build(self, page: PageState, room: Size) -> PageLayout:
        return self._aside(page, room) if page.shows_aside else self._story(page, room)

    def _story(self, page: PageState, room: Size) -> PageLayout:
        def content(width: float) -> list[Box]:
            made = self._parts.blocks(page.blocks, width)
            if not page.view.hand:
                made += self._parts.illustration(page.blocks, page.gained, width)
            if page.aside:
                text = next((block.text for block in page.aside if block.text), "")
                made.append(self._parts.reopen_button(page.card, text, width, self._screen.turn))
            return made

        panel = partial(self._panel.answering, page.view)
        return PageLayout(self._style, room, content, panel, cards=bool(page.view.hand))

    def _aside(self, page: PageState, room: Size) -> PageLayout:
        view, metrics = page.view, self._style.metrics
        card = self._parts.card(page.card) if page.card else None
        wide, asking = metrics.wide and not metrics.cramped, view.interrupted
        poster = None
        cards = asking and bool(view.hand)
        if card and wide and not cards:
            size = min((room[1] - 2.5 * metrics.margin) / CARD_ASPECT, room[0] * 0.3)
            poster = self._parts.spotlight(card, size, arriving=page.arriving)

        def content(width: float) -> list[Box]:
            made = self._parts.blocks(page.blocks, width)
            if card is None:
                return made
            kicker = (
                self._style.tr("From your Bag") if page.from_bag else self._style.tr("You found")
            )
            head = self._parts.announcement(kicker, card, width, centred=not wide)
            if not wide:
                size = room[1] * (0.3 if asking and not metrics.wide else 0.44) / CARD_ASPECT
                size = max(size, metrics.touch)
                picture = self._parts.spotlight(card, size, arriving=page.arriving)
                head = column([picture, head], metrics.margin * 0.8, centred=True)
            return [head, *made]

        panel = partial(self._panel.answering, view)
        if not asking:
            panel = partial(self._panel.returning, back=self._screen.turn)
        return PageLayout(self._style, room, content, panel, cards=cards, poster=poster)
