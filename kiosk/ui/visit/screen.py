"""The screen of a visit: it draws each view, and sends the visitor's taps as commands."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kivy.clock import Clock

from kiosk.engine.commands import Command, Input, TypeCode, Undo
from kiosk.engine.view import CardView, Result, View
from kiosk.ui.base.bar import Bar, Extra, TitleStrip, bar_height
from kiosk.ui.base.screen import BaseScreen
from kiosk.ui.base.stuck_sensor import StuckSensorFilter
from kiosk.ui.cards.bag import fly_to_bag
from kiosk.ui.group.membership import GroupMembership
from kiosk.ui.group.status import GroupStatus, pause_of
from kiosk.ui.guard import guarded
from kiosk.ui.prompts.prompts import PromptSheet
from kiosk.ui.prompts.touch_fallbacks import TouchFallbacks
from kiosk.ui.story.answer_panel import AnswerPanel
from kiosk.ui.story.context import VisitContext
from kiosk.ui.story.ending import EndingPlay
from kiosk.ui.story.layout import PageLayout
from kiosk.ui.story.media import NowPlaying
from kiosk.ui.story.overlay import Overlay
from kiosk.ui.story.page_parts import PageParts
from kiosk.ui.story.page_state import PageState, SavedPage, looks_the_same
from kiosk.ui.story.play import PlayMode, ScreenActions
from kiosk.ui.story.story_play import StoryPlay
from kiosk.ui.swipe.play import SwipePlay
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Size
from kiosk.ui.toolkit.widgets.sheets import Notice
from kiosk.ui.worlds.play import WorldPlay


def _notices(style: Style) -> dict[Result, tuple[str, str, bool]]:
    """The words, the icon, and whether it is quiet. A refused command is a stale tap: no notice."""
    return {
        "no_match": (style.tr("That did nothing… yet"), "spark", False),
        "fenced": (style.tr("Now is not the moment"), "lock", True),
        "busy": (style.tr("Finish this card first"), "wait", True),
    }


class VisitScreen(BaseScreen):
    """Draws the bar, the title and the notices, around the page that one of its plays builds."""

    overlay: Overlay

    def __init__(self, context: VisitContext, membership: GroupMembership) -> None:
        super().__init__()
        self._context, self._visit = context, context.visit
        self._under_indicators = self._reads_aloud = False
        self._to_greet = self._visit.resumed
        saved, view = SavedPage.load(self._visit.saved_page), self._visit.view
        if saved and self._visit.story.translator:
            saved = saved.translated(self._visit.reading)
        self._page = saved.page(view) if saved else PageState.opening(view)
        self._last_sent: Command | None = None
        self._offset_in_story = 0.0
        self._stuck_sensor = StuckSensorFilter(context.bus.clock)
        self.overlay = Overlay(context, self._send, lambda: self._play.style(self._page))
        self._group = GroupStatus(context, membership, self.overlay, self._send)
        actions = ScreenActions(self._send, self._turn, self._move_on, self._redraw)
        # A card of a reign may start a game, so worlds go first.
        shared = context, self.overlay, actions
        self._ending = EndingPlay(*shared)
        self._plays = [WorldPlay(*shared), SwipePlay(*shared), self._ending, StoryPlay(*shared)]
        for play in self._plays:
            play.start(self._page, saved)
        context.sound.on_change = guarded(self._make_room_for_sound)

    def rebuild(self, style: Style, size: Size) -> None:
        self._style, self.size = style, size
        self._page = replace(self._page, arriving=False)
        context, overlay, settings = self._context, self.overlay, self._context.settings
        overlay.rebuild(style, size)
        self._group.rebuild(style)
        self._notices = Box(*size)
        self._now_playing = NowPlaying(style, context.sound, self.width)
        self._fallbacks = TouchFallbacks(
            style,
            size,
            self._visit,
            context.bus,
            context.devices,
            overlay.open,
            may_claim_place=settings.visit.i_am_here,
            camera_at=settings.screen.camera_at,
            nfc_at=settings.screen.nfc_at,
            is_covered=lambda: bool(overlay.children),
        )
        parts = PageParts(
            style,
            overlay.taps,
            self._visit.card,
            overlay.open_card,
            overlay.open_media,
            context.sound,
        )
        panel = AnswerPanel(
            style,
            self._send,
            overlay.cards,
            overlay.open_card,
            overlay.open_keyboard,
            input_prompt=self._fallbacks.prompt,
            open_ending=self._ending.open,
            group=self._group.prompt,
            walking_page=self._fallbacks.walking_page,
        )
        for play in self._plays:
            play.rebuild(parts, panel, self._page)
        self._draw()
        self._group.deliver()
        was_aloud, self._reads_aloud = self._reads_aloud, context.sound.read_aloud
        if not (was_aloud or isinstance(self._content, PageLayout)):
            self._say_next(self._spoken())
        if self._to_greet:
            self._to_greet = False
            self._notify(style.tr("Carrying on where you left off"), "again", quiet=True)

    @property
    def talk(self) -> Action | None:
        return self._context.talk if "listen" in self._page.view.listening_for else None

    @property
    def swipe(self) -> Callable[[int], None] | None:
        return None if self.overlay.children else self._play.swipe

    @property
    def shortcut(self) -> Action | None:
        side = self._play.armed_side
        return partial(self.swipe, side) if self.swipe and side is not None else None

    @property
    def awaits_others(self) -> bool:
        return pause_of(self._page.view)[0] is not None

    def offer_translation(self) -> None:
        self.overlay.offer_translation()

    def make_way(self, wanted: bool) -> None:
        self._under_indicators = wanted
        self._title.make_way(wanted)

    def put_notice(self, layer: Box, notice: Callable[[Size], Notice]) -> None:
        """It takes the title's place, or if that is too small or in use, the bar's beside Menu."""
        title, bar, metrics = self._title, self._bar, self._style.metrics
        if not self._under_indicators and title.width > 10 * metrics.label:
            small = notice(title.size)
            if not small.overflows:
                layer.put(small, top=0)
                return
        large = notice((self.width - bar.menu_width, bar.height))
        is_on_top = metrics.wide and not self._under_indicators
        layer.put_leading(large, bar.menu_width, 0 if is_on_top else self.height - large.height)

    def follow(self, view: View) -> None:
        """Shows a new view. One that looks like the last only brings its notice."""
        before, view = self._page.view, self._group.own_part(view)
        # A sensor's stray input may be answered before the tap that was sent.
        is_stray = view.result == "no_match" and not isinstance(self._last_sent, Input | TypeCode)
        sent, self._last_sent = (None, self._last_sent) if is_stray else (self._last_sent, None)
        if (view.result == "ok" and view.blocks) or not looks_the_same(view, before):
            self._show_new_page(view, sent)
        else:
            self._page = replace(self._page, view=replace(view, blocks=before.blocks))
            was_refused = view.result == "refused" and self._play.swipe
            is_other_pause = pause_of(view) != pause_of(before)
            if was_refused or is_other_pause or _names(self._extras()) != self._offered:
                self._redraw()
            self._offer_speech()
        notice = _notices(self._style).get(view.result)
        if view.found_again and (card := self._visit.card(view.found_again)):
            self._show_again(card)
        elif notice and self._stuck_sensor.is_visitor():
            text, icon, quiet = notice
            self._notify(text, icon, quiet=quiet)
            self._context.sound.say(text, holds_visit=False)
        self._tell_of_group(before, view, sent)

    @property
    def _play(self) -> PlayMode:
        return next(play for play in self._plays if play.shows(self._page))

    def _send(self, command: Command) -> None:
        self._last_sent = command
        self._visit.send(replace(command, at=self._page.view.step))

    def _show_new_page(self, view: View, sent: Command | None) -> None:
        before, page = self._page.view, self._page.after(view, sent)
        stays = self._page.is_amended_by(view, sent) and isinstance(self._play, StoryPlay)
        # A sheet stays open over a small change, unless it may be where the change came from.
        if sent or not stays or any(isinstance(s, PromptSheet) for s in self.overlay.children):
            self.overlay.clear_widgets()
        self._notices.clear_widgets()
        for play in reversed(self._plays):
            page = play.follow(page, sent)
        if stays:
            self._page = page
            self._save_page()
            self._redraw()
            return
        self._enter(page)
        for play in self._plays:
            if words := play.announce(page):
                self._notify(words, "tick", quiet=False)
                self._say_next(f"{words}\n{self._spoken()}")
        if len(view.bag) > len(before.bag):
            self._bar.glow()
        if view.find and isinstance(self._play, StoryPlay):  # Its head shows the rewards.
            if not view.hand:
                self._say_next(self._spoken())
        else:
            card = self._visit.card
            fly_to_bag(self._style, self._notices, self._bar.bag, before.bag, view.bag, card)

    def _show_again(self, card: CardView) -> None:
        """Answers the label of a card that has been found, whose page may still be up."""
        if self._stuck_sensor.is_visitor():
            self.overlay.clear_widgets()
            if self._page.shows_aside and self._page.card == card.id:
                self._notify(self._style.tr("You have just found this"), "tick", quiet=True)
            else:
                self.overlay.reread(card)

    def _tell_of_group(self, before: View, view: View, sent: Command | None) -> None:
        group, news = self._group, self._group.news(before, view, sent)
        group.deliver()
        if news:
            self._notify(news.words, news.icon, quiet=False)
        if words := group.spoken(before, view, news, self._spoken):
            self._say_next(words)

    def _turn(self) -> None:
        self._enter(self._page.turned())

    def _move_on(self) -> None:
        """Leaves an interlude. An ordinary page was not read aloud when its view came."""
        self._enter(self._page)
        if isinstance(self._content, PageLayout):
            self._context.sound.say(self._spoken())

    def _enter(self, page: PageState) -> None:
        if isinstance(self._content, PageLayout) and not self._page.shows_aside:
            self._offset_in_story = self._content.page.offset
        self._page = page
        self._save_page()
        self._draw()
        if isinstance(self._content, PageLayout):
            self._scroll_to_news(self._content, page)
        else:
            self._say_next(self._spoken())
        # Cards that are dealt have entrances of their own.
        has_cards = bool(self._play.swipe) or self._play.is_board(page)
        self._content.fade_in(self._content, calm=self._style.calm or has_cards)

    def _save_page(self) -> None:
        page = self._page
        saved = SavedPage(in_aside=page.in_aside, card=page.card, from_bag=page.from_bag)
        for play in self._plays:
            saved = play.save(saved)
        self._visit.keep_page(saved.dump())

    def _spoken(self) -> str:
        return self._play.spoken(self._page)

    def _scroll_to_news(self, layout: PageLayout, page: PageState) -> None:
        if not page.shows_aside:
            if page.fresh:
                layout.skip(len(page.blocks) - page.fresh)
            else:
                layout.page.jump_to(self._offset_in_story)
        elif 0 < page.fresh < len(page.blocks):
            layout.skip(len(page.blocks) - page.fresh + bool(page.card))

    def _say_next(self, words: str) -> None:
        """Speaks in place of the view's own words, which the sound may have yet to hear of."""
        Clock.schedule_once(lambda _: self._context.sound.say(words))

    def _redraw(self) -> None:
        """Keeps the reader's place, or the page's end in sight if they had scrolled to it."""
        offset = 0.0
        if isinstance(self._content, PageLayout) and (scroller := self._content.page).offset:
            offset = scroller.offset if scroller.has_more else math.inf
        self._page = replace(self._page, arriving=False)
        self._draw()
        if isinstance(self._content, PageLayout):
            self._content.page.jump_to(offset)

    def _draw(self) -> None:
        play, page = self._play, self._page
        style, title = play.style(page), self._visit.story.package.title
        wide, extras = style.metrics.wide, self._extras()
        self._offered = _names(extras)
        is_tucked = self._tucks_bar(extras)
        if not is_tucked:
            self._bar = self._make_bar(self.width, extras)
        size = (self._bar.spare, self._bar.height) if wide else (self.width, style.metrics.px(80))
        if not wide and play.is_board(page):
            size = self.width, bar_height(style.metrics)
        readouts = play.readouts(page, size)
        self._title = TitleStrip(style, "" if readouts else title, *size)
        if readouts:
            self._title.put(readouts)
        if wide:
            self._bar.put(self._title)
        head = self._bar if wide else self._title
        self._band = self._sound_band()
        headers = (each.header(page, self.width) for each in self._plays if not readouts)
        header = next(filter(None, headers), Box(0, 0))
        top = head.height + self._band.height + header.height
        room = self.width, self.height - top - (0 if wide or is_tucked else self._bar.height)
        for each in self._plays:
            each.clear()
        self._content: FadeIn = play.build(page, room)
        if is_tucked:
            self._bar = self._tucked_bar(extras, play.room_for_bar())
        self.clear_widgets()
        self._base_layer = Box(*self.size)
        self._base_layer.put(self._content, top=top)
        self._base_layer.put(header, top=top - header.height)
        self._base_layer.put(self._band, top=head.height)
        self._base_layer.put(head, top=0)
        if not wide:
            self._base_layer.put_leading(self._bar, 0, self.height - self._bar.height)
        for layer in (self._base_layer, self.overlay, self._notices):
            self.add_widget(layer)
        self.make_way(self._under_indicators)
        self._offer_speech()

    def _make_bar(self, width: float, extras: list[Extra]) -> Bar:
        play, page = self._play, self._page
        return Bar(
            play.style(page),
            page.view,
            width,
            undo=partial(self._send, Undo()) if play.offers_back(page) else None,
            start_over=self.overlay.ask_start_over,
            open_bag=self.overlay.open_bag,
            uses_bag=self._visit.story.program.uses_bag,
            extras=extras,
            open_menu=self.overlay.open_menu,
        )

    def _tucked_bar(self, extras: list[Extra], room: float) -> Bar:
        """Menu, and beside it the first handy control if the board's buttons leave room."""
        metrics = self._style.metrics
        one, two = metrics.touch + 2 * metrics.gap, 2 * metrics.touch + 3 * metrics.gap
        kept = next((extra for extra in extras if extra.handy and room >= two), None)
        extras = [replace(extra, handy=extra is kept) for extra in extras]
        return self._make_bar(two if kept else one, extras)

    def _tucks_bar(self, extras: list[Extra]) -> bool:
        """Whether the bar is short enough to share a row with an upright board's buttons."""
        view, is_urgent = self._page.view, any(extra.urgent for extra in extras)
        has_more = bool(is_urgent or self.talk or view.bag or view.wallet)
        return self._play.is_board(self._page) and not (self._style.metrics.wide or has_more)

    def _sound_band(self) -> Box:
        """The band for what is playing. It keeps its room, so that nothing moves under a finger."""
        playing, metrics, play = self._now_playing, self._style.metrics, self._play
        is_read = self._context.sound.read_aloud and not play.is_board(self._page)
        expected = metrics.touch + metrics.gap if is_read else 0
        band = Box(self.width, max(playing.height, expected))
        with band.canvas:
            shapes.fill(play.style(self._page).theme.table, band.rect)
        playing.detach()
        band.add_widget(playing)
        return band

    def _make_room_for_sound(self) -> None:
        if self.parent and self._now_playing.height > self._band.height:
            self._redraw()

    def _extras(self) -> list[Extra]:
        style, overlay = self._style, self.overlay
        page = self._page
        is_prompting = page.view.interrupted or not page.shows_aside
        extras = self._fallbacks.extras(page.view, is_prompting=is_prompting)
        if self._play.is_board(page):  # Its figures need the bar's room.
            extras = [replace(extra, pinned=False, handy=extra.pinned) for extra in extras]
        extras += self._group.extras()
        for play in self._plays:
            extras = play.extras(self._page, extras)
        if self._visit.has_collection:
            extras.append(Extra("cards", style.tr("Collection"), overlay.open_collection))
        extras += self._context.preference_controls.extras(style, self.size, overlay.open)
        if leave := self._context.other_stories:
            ask = partial(overlay.ask_other_stories, leave)
            extras.append(Extra("shelf", style.tr("Other stories"), ask))
        return [*extras, Extra("walker", style.tr("Finish"), overlay.ask_finish)]

    def _offer_speech(self) -> None:
        self._bar.offer_speech(self.talk, awaited=self._page.view.awaiting == "listen")

    def _notify(self, text: str, icon: str, *, quiet: bool) -> None:
        self._notices.clear_widgets()
        style = self._play.style(self._page)
        self.put_notice(self._notices, partial(Notice, style, text, icon, quiet=quiet))


def _names(extras: list[Extra]) -> list[str]:
    return [extra.words for extra in extras]
