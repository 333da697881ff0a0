"""Swipe play: a reign's meters, its cards, and the pages that come between them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Choose, Command, Undo
from kiosk.engine.view import (
    Block,
    Death,
    Ending,
    ObjectiveView,
    ReignView,
    Speaker,
    View,
    paragraphs,
)
from kiosk.ui.base.bar import Extra
from kiosk.ui.story.answer_panel import AnswerPanel
from kiosk.ui.story.context import VisitContext
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.story.page_state import InterludeContent, PageState, SavedPage
from kiosk.ui.story.play import Interlude, PlayMode, ScreenActions, framed
from kiosk.ui.swipe.chronicle import ChronicleSheet, DeathSheet
from kiosk.ui.swipe.death import death_page, death_words
from kiosk.ui.swipe.descriptions import (
    answer_words,
    card_words,
    fits_beside_a_card,
    footer,
    move_words,
)
from kiosk.ui.swipe.meters import Meters, Moves, moves_between
from kiosk.ui.swipe.objectives import achieved_words, objectives_page, objectives_words
from kiosk.ui.swipe.speaker_page import speaker_page
from kiosk.ui.swipe.stage import CardContent, SwipeStage
from kiosk.ui.toolkit.widgets.box import Box, FadeIn, Size


class SwipePlay(PlayMode):
    """Shows a reign's cards that have two answers, its meters, and the pages between them."""

    def __init__(self, context: VisitContext, overlay: Overlay, screen: ScreenActions) -> None:
        super().__init__(context, overlay, screen)
        self._stage: SwipeStage | None = None
        self._reign: ReignView | None = None
        self._dealt: object = None
        self._has_played = False
        self._moves: Moves = {}
        self._last_view: View | None = None
        self._news: tuple[Block, ...] = ()
        """What the last answer printed, where it is to go with the card."""

    def start(self, page: PageState, saved: SavedPage | None) -> None:
        self.follow(page, None)
        if not saved:
            return
        self._news, self._interludes = saved.reign_news, []
        for each in saved.reign_interludes:
            if each.ended:
                self._interludes.append(self._death(each.ended))
            elif each.objectives:
                self._interludes.append(self._objectives(each.objectives))
            else:
                self._interludes.append(self._reply(each.prose, each.speaker))

    def save(self, saved: SavedPage) -> SavedPage:
        return saved.model_copy(update={"reign_interludes": self._unread, "reign_news": self._news})

    def rebuild(self, parts: PageParts, panel: AnswerPanel, page: PageState) -> None:
        super().rebuild(parts, panel, page)
        self._meters: Meters | None = None

    def follow(self, page: PageState, sent: Command | None) -> PageState:
        """Queues the interludes. An interruption that was swiped away leads back to the card."""
        view = page.view
        self._note_moves(view, sent)
        if isinstance(sent, Undo):
            self._interludes = []
        elif view.just_ended:
            self._interludes.append(self._death(view.just_ended))
        if view.interrupted:
            return page
        was, self._reign = self._reign, view.reign
        if not (reign := view.reign):
            return page
        is_new = not (isinstance(sent, Undo) or (was and _turn(was) == _turn(reign)))
        is_swiped = _has_two_choices(view)
        is_back = is_swiped and page.in_aside and bool(self._stage) and isinstance(sent, Choose)
        self._news = tuple(block for block in reign.before if is_back or not block.aside)
        is_opening = reign.is_first and not is_back
        if is_swiped and (is_opening or not fits_beside_a_card(self._news)):
            if self._news and (is_new or is_back):
                speaker = was.speaker if was and not (is_opening or is_back) else None
                self._interludes.append(self._reply(self._news, speaker))
            self._news = ()
        if is_new and reign.is_first and reign.objectives:
            self._interludes.append(self._objectives(reign.objectives))
        return page.turned() if is_back else page

    def header(self, page: PageState, width: float) -> Box | None:
        view = page.view
        if not (view.reign and view.meters) or self._interlude(page):
            self._meters = None
            return None
        self._meters = self._meters or Meters(self._style, view.meters, width)
        self._meters.show(view.meters, self._moves)
        self._meters.detach()
        return self._meters

    def clear(self) -> None:
        self._stage = None

    def extras(self, page: PageState, others: list[Extra]) -> list[Extra]:
        chronicle = Extra("crown", self._style.tr("Chronicle"), self._open_chronicle)
        return [*others, chronicle] if page.view.meters else others

    def announce(self, page: PageState) -> str:
        return achieved_words(self._style, page.view.just_achieved)

    def shows(self, page: PageState) -> bool:
        view = page.view
        is_up = bool(page.card) if view.interrupted else not page.in_aside
        is_swiped = view.reign and is_up and _has_two_choices(view)
        return bool(self._interlude(page) or is_swiped or _is_a_speakers_page(page))

    def spoken(self, page: PageState) -> str:
        if interlude := self._interlude(page):
            return interlude.words()
        view, reign = page.view, page.view.reign
        assert reign
        news, speaker = paragraphs(self._news_for(view)), self._speaker(reign).name
        moves = move_words(self._style, view.meters, self._moves)
        return "\n".join([*news, *moves, speaker, *paragraphs(reign.blocks), *view.choices])

    @property
    def swipe(self) -> Callable[[int], None] | None:
        return self._stage.press if self._stage else None

    @property
    def armed_side(self) -> int | None:
        return self._stage.armed if self._stage else None

    def build(self, page: PageState, room: Size) -> FadeIn:
        if interlude := self._interlude(page):
            return framed(interlude.page(room))
        view = page.view
        assert view.reign
        if not _has_two_choices(view):
            blocks = [each for each in page.blocks if not _marks(each, view.reign)]
            words, panel = partial(self._parts.blocks, blocks), partial(self._panel.answering, view)
            return speaker_page(self._style, room, self._speaker(view.reign), words, panel)
        self._stage = stage = SwipeStage(
            self._style,
            room,
            self._content(view, view.reign),
            preview=lambda side: self._preview(view, side) if stage is self._stage else None,
            choose=self._choose,
            sound=self._context.sound,
        )
        if (turn := _turn(view.reign)) != self._dealt:
            self._dealt = turn
            stage.card.deal()
            self._context.sound.interface.play("deal" if view.reign.is_first else "flip")
        if not self._has_played:
            stage.nudge()
        return stage

    def _interlude(self, page: PageState) -> Interlude | None:
        """The interlude to show, unless an interruption is up."""
        return self._interludes[0] if self._interludes and not page.in_aside else None

    def _note_moves(self, view: View, sent: Command | None) -> None:
        """Notes which way each meter has moved, to be shown until the next answer."""
        was, self._last_view = self._last_view, view
        is_same_reign = was and was.reign and view.reign and was.reign.number == view.reign.number
        if not (was and is_same_reign) or isinstance(sent, Undo):
            self._moves = {}
        elif isinstance(sent, Choose) or was.meters != view.meters:
            self._moves = moves_between(was.meters, view.meters)

    def _news_for(self, view: View) -> tuple[Block, ...]:
        return () if view.interrupted else self._news

    def _content(self, view: View, reign: ReignView) -> CardContent:
        return CardContent(
            self._speaker(reign),
            partial(card_words, self._parts, reign),
            partial(footer, self._parts, reign, self._news_for(view)),
            view.choices,
            [answer_words(self._style, view, side) for side in (0, 1)],
            reign.back,
            is_last=reign.is_last,
        )

    def _speaker(self, reign: ReignView) -> Speaker:
        """The card's speaker. The card's own name and picture stand in for missing ones."""
        card = self._parts.card(reign.card) if reign.card else None
        name = card.name if card and card.is_named else ""
        speaker = reign.speaker or Speaker(reign.card or "", name)
        return speaker if speaker.image or not card else replace(speaker, image=card.image)

    def _preview(self, view: View, side: int | None) -> None:
        if self._meters:
            self._meters.preview(None if side is None or not view.previews else view.previews[side])

    def _choose(self, side: int) -> None:
        self._has_played, self._dealt = True, None
        self._screen.send(Choose(side))

    def _open_chronicle(self) -> None:
        chronicle, today = self._context.visit.chronicle(), self._context.leaderboard.places()
        sheet = ChronicleSheet(self._style, self._overlay.size, chronicle, today, self._open_death)
        self._overlay.read_out(sheet, sheet.words)

    def _open_death(self, death: Death) -> None:
        sheet = DeathSheet(self._style, self._overlay.size, death)
        self._overlay.read_out(sheet, sheet.words)

    def _reply(self, blocks: tuple[Block, ...], speaker: Speaker | None) -> Interlude:
        """A page of words, with the portrait of whoever was answered unless it has a picture."""
        if not speaker or any(block.kind in ("image", "video") for block in blocks):
            return self._prose(blocks)

        def page(room: Size) -> Box:
            style, words = self._style, partial(self._parts.blocks, blocks)
            way_on = partial(self._panel.leading_on, words=style.tr("Continue"), on=self._carry_on)
            return speaker_page(style, room, speaker, words, way_on)

        return Interlude(InterludeContent(blocks, speaker=speaker), page, self._prose(blocks).words)

    def _death(self, ended: Ending) -> Interlude:
        leaderboard = self._context.leaderboard

        return Interlude(
            InterludeContent(ended=ended),
            lambda room: death_page(
                self._style, room, ended, self._carry_on, leaderboard, self._open_chronicle
            ),
            lambda: death_words(self._style, ended, leaderboard),
        )

    def _objectives(self, objectives: Sequence[ObjectiveView]) -> Interlude:
        return Interlude(
            InterludeContent(objectives=tuple(objectives)),
            lambda room: objectives_page(self._style, room, objectives, self._carry_on),
            lambda: objectives_words(self._style, objectives),
        )


def _turn(reign: ReignView) -> object:
    """What tells one deal from another."""
    return reign.number, reign.length, reign.card, reign.is_first, reign.is_last


def _is_a_speakers_page(page: PageState) -> bool:
    """Whether a card with a speaker asks for something that is not a swipe, a hand or an input."""
    view = page.view
    is_plain = not (view.interrupted or page.aside or view.hand or view.awaiting)
    return bool(view.reign and view.reign.speaker and is_plain)


def _marks(block: Block, reign: ReignView) -> bool:
    return block.kind == "card" and block.source == reign.card


def _has_two_choices(view: View) -> bool:
    return len(view.choices) == 2 and not (view.hand or view.question or view.awaiting)
