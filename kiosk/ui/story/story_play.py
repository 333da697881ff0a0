"""Ordinary play: a page of the story, a find or an arrival, or the walk to the next stop."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Command
from kiosk.engine.view import Block, paragraphs
from kiosk.ui.prompts.trail import way_to
from kiosk.ui.story.directions import Directions, directions_in
from kiosk.ui.story.find_page import FindHead
from kiosk.ui.story.layout import PageLayout
from kiosk.ui.story.page_state import PageState, SavedPage
from kiosk.ui.story.play import PlayMode
from kiosk.ui.toolkit.widgets.box import LAST, Box, FadeIn, Parts, Size
from kiosk.ui.toolkit.widgets.buttons import PushButton


class StoryPlay(PlayMode):
    """Shows any page as prose, with its choices or its hand.

    A page that waits for a place is read first, and then gives way to the walking screen.
    """

    _has_set_off = False
    """Whether the visitor has gone on from the story's page to the walk."""
    _story_blocks: tuple[Block, ...] = ()

    def start(self, page: PageState, saved: SavedPage | None) -> None:
        self._has_set_off = bool(saved and saved.walking)
        self._story_blocks = _own_blocks(page)

    def save(self, saved: SavedPage) -> SavedPage:
        return saved.model_copy(update={"walking": self._has_set_off})

    def follow(self, page: PageState, sent: Command | None) -> PageState:
        before, self._story_blocks = self._story_blocks, _own_blocks(page)
        self._has_set_off &= self._story_blocks[: len(before)] == before
        return page

    def shows(self, page: PageState) -> bool:
        return True

    def offers_back(self, page: PageState) -> bool:
        """Hides Back on the walk, where it would be taken for Read again."""
        return super().offers_back(page) and not self._has_set_off

    def spoken(self, page: PageState) -> str:
        directions = self._directions(page)
        head = [self._head_of(page).spoken] if _has_head(page) else []
        if not directions:
            return "\n".join([*head, *paragraphs(page.blocks), *page.view.choices])
        if not self._is_walking(page):
            return "\n".join([*head, *paragraphs(directions.to_read)])
        trail = self._context.visit.trail()
        way = [trail.goal.name, way_to(self._style, trail.goal)] if trail and trail.goal else []
        return "\n".join([*paragraphs(directions.hint), *way, *page.view.choices])

    def build(self, page: PageState, room: Size) -> FadeIn:
        directions, view = self._directions(page), page.view
        if directions and self._is_walking(page):
            return self._walk(page, directions, room)
        if directions:
            walk_on = partial(self._set_off, has_set_off=True)
            panel = partial(self._panel.leading_on, words=self._style.tr("Walk on"), on=walk_on)
            return self._under_head(page, directions.to_read, panel, room)
        if page.shows_aside and not view.interrupted:
            panel = partial(self._panel.returning, back=self._screen.turn)
            if self._is_walking(page.turned()):
                words = self._style.tr("Walk on")
                panel = partial(self._panel.leading_on, words=words, on=self._screen.turn)
            return self._under_head(page, page.blocks, panel, room)
        if page.shows_aside or _is_arrival(page):
            return self._under_head(page, page.blocks, partial(self._panel.answering, view), room)
        return self._story(page, room)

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

    def _under_head(
        self, page: PageState, blocks: tuple[Block, ...], panel: Callable[[Size], Box], room: Size
    ) -> PageLayout:
        """A page under its card, count and rewards, which take the room that its words leave."""
        view, metrics = page.view, self._style.metrics
        head = self._head_of(page)
        if head.card:
            blocks = tuple(b for b in blocks if (b.kind, b.source) != ("card", head.card.id))
        is_asking = view.interrupted or not page.shows_aside
        cards = is_asking and bool(view.hand)
        is_beside = bool(head.card) and metrics.wide and not (metrics.cramped or cards)

        def content(width: float) -> list[Box]:
            top = head.words(width) if is_beside else head.flexible(width, room[1] * 0.66)
            made = [*([top] if top.height else []), *self._parts.blocks(blocks, width)]
            if not (head.card or cards):
                gained = () if head.find else page.gained  # A find's head shows its own.
                made += self._parts.illustration(blocks, gained, width)
            return made

        def laid_out(parts: Parts, panel: Callable[[Size], Box]) -> PageLayout:
            panel = partial(head.over_panel, panel) if is_beside else panel
            return PageLayout(self._style, room, parts, panel, cards=cards)

        layout = laid_out(content, panel)
        is_object = head.card and head.card.is_photograph and is_asking
        if is_object and layout.page.reach and view.choices and not (view.question or view.group):
            # The question ends a long label, so answers that stayed in sight would be a riddle.
            return laid_out(
                lambda width: [*content(width), *self._panel.options(view, width)],
                lambda size: Box(size[0], 0),
            )
        return layout

    def _head_of(self, page: PageState) -> FindHead:
        style, find = self._style, page.view.find
        find = find if find and find.aside == page.shows_aside else None
        name = (page.card if page.shows_aside else None) or (find and find.card)
        kicker = style.tr("You have reached") if find and find.stop else style.tr("You found")
        return FindHead(
            self._parts,
            style.tr("From your Bag") if page.from_bag and page.shows_aside else kicker,
            self._parts.card(name) if name else None,
            find,
            self._overlay.open_bag,
            page.arriving,
        )

    def _directions(self, page: PageState) -> Directions | None:
        """The parts of a page that waits for the visitor to walk somewhere, or else None."""
        view = page.view
        is_over = page.shows_aside and not view.interrupted
        if view.asks_for != "location" or view.hand or view.question or is_over:
            return None
        trail = self._context.visit.trail()
        has_hint = bool(trail and trail.goal and trail.goal.has_hint)
        return directions_in(page.blocks, has_hint=has_hint, has_head=_has_head(page))

    def _is_walking(self, page: PageState) -> bool:
        directions = self._directions(page)
        if not directions:
            return False
        return self._has_set_off or not (directions.to_read or _has_head(page))

    def _set_off(self, *, has_set_off: bool) -> None:
        self._has_set_off = has_set_off
        self._screen.move_on()

    def _walk(self, page: PageState, directions: Directions, room: Size) -> FadeIn:
        style, view = self._style, page.view

        def others(width: float) -> list[Box]:
            ways_past = self._parts.blocks(directions.ways_past, width)
            for part in ways_past:
                part.rank = LAST  # Or a second press of the key would skip the stop.
            return [*ways_past, *self._panel.options(view, width)]

        def read_again(width: float) -> list[Box]:
            if page.aside and not page.shows_aside:
                action = self._screen.turn
            elif directions.to_read or _has_head(page):
                action = partial(self._set_off, has_set_off=False)
            else:
                return []
            return [PushButton(style, style.tr("Read again"), action, icon="back", widest=width)]

        hint = partial(self._parts.blocks, directions.hint)
        return self._panel.walking_page(view, room, hint, others, read_again)


def _is_arrival(page: PageState) -> bool:
    """Whether the story's own page began with the arrival at a waypoint."""
    return bool(page.view.find and not page.view.find.aside)


def _has_head(page: PageState) -> bool:
    return page.shows_aside or _is_arrival(page)


def _own_blocks(page: PageState) -> tuple[Block, ...]:
    """The blocks of whatever is running: the story, or an interruption that has not ended."""
    return replace(page, in_aside=page.view.interrupted).blocks
