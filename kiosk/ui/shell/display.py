"""Puts screens in the window, with the style and sound that suit the story and the visitor."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kivy.clock import Clock

from hardware.bus import Bus
from kiosk.engine.view import View
from kiosk.package.package import Package
from kiosk.site.data import KioskData
from kiosk.site.languages import language_name
from kiosk.site.settings import Settings
from kiosk.site.stories.library import Edition
from kiosk.site.visitor import Preferences, VisitorState
from kiosk.sound import Sound
from kiosk.ui.base.preferences import PreferenceControls
from kiosk.ui.base.screen import BaseScreen
from kiosk.ui.frame_loop import FrameLoop
from kiosk.ui.languages import runs_right_to_left, translations
from kiosk.ui.messages import Area, message_matcher, with_rules_translated
from kiosk.ui.monitor import Monitor
from kiosk.ui.shell.recording_strip import RecordingStrip
from kiosk.ui.shell.root import RootHost, RootWidget
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.ui.staff.base.style import staff_style
from kiosk.ui.toolkit.style.metrics import Metrics
from kiosk.ui.toolkit.style.pictures import Pictures, budget_for
from kiosk.ui.toolkit.style.shapes import upload
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import HIGH_CONTRAST, LAMPLIGHT, Theme, for_story
from kiosk.ui.toolkit.typography.fonts import Fonts
from kiosk.ui.toolkit.widgets.box import Action, Size
from kiosk.ui.toolkit.widgets.node import Pane
from kiosk.ui.toolkit.widgets.sheets import Notice
from kiosk.visit.devices import Devices
from kiosk.visit.tokens.service import TokenNews
from kiosk.visit.visit import Visit

_ICONS: dict[TokenNews, str] = {"kept": "tick", "back": "tick", "moved": "walker"}


class Display:
    """The window's content, frame loop and sound. There is no `root` until it is opened."""

    root: RootWidget
    _screen: BaseScreen

    def __init__(self, window: Any, kiosk: KioskData, visitor: VisitorState) -> None:
        self._window, self._kiosk, self._visitor = window, kiosk, visitor
        self._styles = StyleFactory(lambda: kiosk.settings)
        self.frames = FrameLoop(window)
        self.monitor = Monitor(window, is_filled=kiosk.settings.screen.fullscreen)
        self.sound = Sound(kiosk.loudspeaker, lambda _: None, visitor.preferences.language)
        self.visit: Visit | None = None
        """The one whose story is on the screen, or under staff mode."""

    @property
    def preference_controls(self) -> PreferenceControls:
        return PreferenceControls(
            lambda: self._visitor.preferences,
            self._prefer,
            lambda: {code: language_name(code) for code in self._kiosk.languages},
        )

    @property
    def translation(self) -> Edition | None:
        """The visitor's story as it is now offered, in their language if it can be."""
        edition, language = self._visitor.edition, self._visitor.preferences.language
        return edition and self._kiosk.live_library.library.translation(edition, language)

    def reword(self, view: View) -> View:
        """A view with its world's rules in the visitor's language."""
        if not view.game:
            return view
        language = self._visitor.preferences.language
        rules = message_matcher("rules", language, self._kiosk.words_for(language))
        return with_rules_translated(view, rules)

    def open(
        self,
        screen: BaseScreen,
        bus: Bus,
        devices: Devices,
        strip: RecordingStrip,
        *,
        simulate: bool,
        reset: Action,
        staff: Action,
    ) -> None:
        self._screen = screen
        self.root = RootWidget(
            self._style(),
            self._window,
            screen,
            bus,
            RootHost(
                self._say,
                self._holds_reset,
                reset,
                staff,
                self._awaits_place,
                self.frames.wake,
                self.monitor.light,
            ),
            settings=lambda: self._kiosk.settings,
            labels=self._labels if simulate else None,
            devices=devices,
            strip=strip,
        )
        self._window.add_widget(Pane(self.root))
        self._window.bind(on_resize=self._resized)

    async def load_theme(self, package: Package) -> None:
        """Reads a story's theme off the loop, ahead of the screen that needs it."""
        if package is not self._styles.package:
            self._styles.use(package, await asyncio.to_thread(for_story, package.asset))

    def enter_story(self, visit: Visit) -> Sound:
        """Changes to the sound of a visit's story, and gives it."""
        kiosk, package, self.visit = self._kiosk, visit.story.package, visit
        self.sound = Sound(
            kiosk.loudspeaker, package.file, package.language, kiosk.voices, card=visit.card
        )
        return self.sound

    def leave_story(self) -> Sound:
        """Changes to the kiosk's own voice, and gives it."""
        kiosk, language, self.visit = self._kiosk, self._visitor.preferences.language, None
        self.sound = Sound(kiosk.loudspeaker, lambda _: None, language, kiosk.voices)
        return self.sound

    def show(self, screen: BaseScreen) -> None:
        self._screen = screen
        self._apply_to_sound()
        self.root.show(self._style(), screen)

    def swap(self, screen: BaseScreen) -> None:
        """Shows another screen of the same visit, without restarting the idle timer."""
        self._screen = screen
        self.root.swap(self._style(), screen)

    def fit(self) -> None:
        """Takes up a change to the screen's settings."""
        self._window.rotation = self._kiosk.settings.screen.rotation
        self._window.update_viewport()
        self.root.rebuild(self._style())

    def tell(self, news: TokenNews) -> None:
        """Shows news of a token on the next frame, and speaks it unless a page is being read."""

        def show(_: float) -> None:
            words = show_news(self._style(), self.root, news)
            if not (self.sound.holds_visit or isinstance(self._screen, StaffFrame)):
                self.sound.say(words, holds_visit=False)

        self.root.note_attempt()
        Clock.schedule_once(show)

    def _labels(self) -> list[Path]:
        return [
            label for each in self._kiosk.live_library.library.editions for label in each.labels()
        ]

    def _holds_reset(self) -> bool:
        visitor = self._visitor
        untouched = visitor.preferences == visitor.usual and not self._screen.overlay.children
        nobody = visitor.edition is None and untouched
        return nobody or self.sound.holds_visit or isinstance(self._screen, StaffFrame)

    def _awaits_place(self) -> bool:
        if not (visit := self.visit):
            return False
        trail = visit.trail()
        return bool(trail and trail.places) or visit.reading.waiting_for().awaits_place

    def _prefer(self, preferences: Preferences) -> None:
        before = self._visitor.preferences
        self._visitor.prefer(preferences)
        self._apply_to_sound()
        style = self._style()
        self.root.rebuild(style)
        if preferences.read_aloud and not before.read_aloud and not self._visitor.edition:
            self._say(style.tr("Read aloud"))
        elif preferences.volume != before.volume:
            self._say(style.tr("Volume"))
        elif preferences.language != before.language:
            other, own = self.translation, self._visitor.edition
            if other and own and own.language != other.language == preferences.language:
                self._screen.offer_translation()

    def _apply_to_sound(self) -> None:
        preferences, sound = self._visitor.preferences, self.sound
        sound.read_aloud, sound.calm = preferences.read_aloud, preferences.calm
        sound.interface.enabled = self._kiosk.settings.visit.interface_sounds
        sound.volume = 0 if isinstance(self._screen, StaffFrame) else preferences.volume
        if self._visitor.edition is None:
            sound.language = preferences.language

    def _say(self, words: str) -> None:
        if not isinstance(self._screen, StaffFrame):
            self.sound.say(words)

    def _style(self) -> Style:
        size, preferences = self._window.size, self._visitor.preferences
        [first, *others] = self._kiosk.live_library.library.shelf(preferences.language)
        edition = self._visitor.edition or (None if others else first)
        width_mm = self._kiosk.settings.screen.width_mm or self.monitor.width_mm
        package = edition.story.package if edition else None
        style = self._styles.style(size, width_mm, package, preferences)
        if isinstance(self._screen, StaffFrame):
            style = self._in_language(staff_style(style, size, width_mm), "staff")
        else:
            style = self._in_language(style, "rules")
        self._window.clearcolor = style.theme.page
        return style

    def _in_language(self, style: Style, area: Area) -> Style:
        """Staff mode stays wholly in English unless its own messages are translated."""
        kiosk, is_staff = self._kiosk, area == "staff"
        language = kiosk.staff_language if is_staff else self._visitor.preferences.language
        brought = kiosk.words_for(language)
        matcher = message_matcher(area, language, brought)
        if is_staff and not matcher:
            return style
        style = replace(style, translations=translations(language, brought))
        if is_staff:
            return replace(style, staff_words=matcher.translate)
        return replace(style, rules_words=matcher.translate)

    def _resized(self, *_: object) -> None:
        if tuple(self._window.size) != tuple(self.root.size):
            self.root.rebuild(self._style())


class StyleFactory:
    """Makes the `Style` for a window and a visitor, keeping the last story's theme and art."""

    def __init__(self, settings: Callable[[], Settings]) -> None:
        self._settings, self._fonts = settings, Fonts()
        self.use(None, LAMPLIGHT)

    def style(
        self, size: Size, width_mm: float | None, package: Package | None, preferences: Preferences
    ) -> Style:
        if package is not self.package:
            self.use(package, for_story(package.asset) if package else LAMPLIGHT)
        self._pictures.budget = budget_for(*size)
        metrics = Metrics.for_window(
            *size,
            millimetres_wide=width_mm,
            handheld=self._settings().visit.handheld,
            text_scale=preferences.text_scale,
        )
        theme = HIGH_CONTRAST if preferences.high_contrast else self._theme
        rtl = runs_right_to_left(preferences.language)
        return Style(theme, metrics, self._fonts, self._pictures, calm=preferences.calm, rtl=rtl)

    def use(self, package: Package | None, theme: Theme) -> None:
        self.package, self._theme = package, theme
        self._pictures = Pictures(package.asset if package else lambda _: None, upload)


def words_for(style: Style, news: TokenNews) -> str:
    return {
        "kept": style.tr("Your place is kept. Show this again to carry on."),
        "back": style.tr("Welcome back. Here is where you were."),
        "moved": style.tr("The story has gone on at another kiosk."),
        "choose": style.tr("Choose a story, and your place will be kept."),
        "show again": style.tr("Show your ticket or wristband to keep this new start."),
        "other story": style.tr("Your story is at another kiosk. Your place is safe."),
        "other version": style.tr("Your story cannot go on here. Try the kiosk where you began."),
    }[news]


def show_news(style: Style, root: RootWidget, news: TokenNews) -> str:
    """Shows news of a token in place of any other notice, and returns its words."""
    for earlier in [each for each in root.walk() if isinstance(each, Notice)]:
        earlier.dismiss()
    words = words_for(style, news)
    root.tell(partial(Notice, style, words, _ICONS.get(news, "tag"), quiet=False))
    return words
