"""What is seen and heard, in the way that the visitor likes it."""

from pathlib import Path
from typing import Any

from kivy.clock import Clock

from hardware.bus import Bus
from kiosk.site.data import KioskData
from kiosk.site.stories.library import Edition
from kiosk.site.visitor import Preferences, VisitorState
from kiosk.sound import Sound
from kiosk.ui.base.preferences import PreferenceControls, offered_languages
from kiosk.ui.base.screen import BaseScreen
from kiosk.ui.frame_loop import FrameLoop
from kiosk.ui.monitor import Monitor
from kiosk.ui.shell.recording_strip import RecordingStrip
from kiosk.ui.shell.root import RootHost, RootWidget
from kiosk.ui.shell.style_factory import StyleFactory
from kiosk.ui.shell.token_news import show_news
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.ui.staff.base.style import staff_style
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action
from kiosk.ui.toolkit.widgets.node import Pane
from kiosk.visit.devices import Devices
from kiosk.visit.tokens import TokenNews
from kiosk.visit.visit import Visit


class Display:
    """It has no `screen` until it is opened."""

    screen: RootWidget
    _front: BaseScreen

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
        visitor, library = self._visitor, self._kiosk.live_library.library
        languages = offered_languages([visitor.usual.language, *library.languages])
        return PreferenceControls(lambda: visitor.preferences, self._prefer, languages)

    @property
    def translation(self) -> Edition | None:
        """The visitor's story as it is now offered, in their language if it can be."""
        edition, language = self._visitor.edition, self._visitor.preferences.language
        return edition and self._kiosk.live_library.library.translation(edition, language)

    def open(
        self,
        front: BaseScreen,
        bus: Bus,
        devices: Devices,
        strip: RecordingStrip,
        *,
        simulate: bool,
        reset: Action,
        staff: Action,
    ) -> None:
        self._front = front
        self.screen = RootWidget(
            self._style(),
            self._window,
            front,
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
        self._window.add_widget(Pane(self.screen))
        self._window.bind(on_resize=self._resized)

    def enter_story(self, visit: Visit) -> Sound:
        """Changes to the sound of a visit's story, and gives it."""
        kiosk, package, self.visit = self._kiosk, visit.story.package, visit
        voices = kiosk.settings.visit.voices
        self.sound = Sound(
            kiosk.loudspeaker, package.file, package.language, voices, card=visit.card
        )
        return self.sound

    def leave_story(self) -> Sound:
        """Changes to the kiosk's own voice, and gives it."""
        kiosk, language, self.visit = self._kiosk, self._visitor.preferences.language, None
        self.sound = Sound(kiosk.loudspeaker, lambda _: None, language, kiosk.settings.visit.voices)
        return self.sound

    def show(self, front: BaseScreen) -> None:
        self._front = front
        self._tune()
        self.screen.show(self._style(), front)

    def swap(self, front: BaseScreen) -> None:
        """Another page of the same visit, which is no sign that the visitor is there."""
        self._front = front
        self.screen.swap(self._style(), front)

    def fit(self) -> None:
        """Takes up a change to the screen's settings."""
        self._window.rotation = self._kiosk.settings.screen.rotation
        self._window.update_viewport()
        self.screen.rebuild(self._style())

    def tell(self, news: TokenNews) -> None:
        """A frame later, since the screen and its sound may be changing. It cuts off no page."""

        def show(_: float) -> None:
            words = show_news(self._style(), self.screen, news)
            if not (self.sound.holds_visit or isinstance(self._front, StaffFrame)):
                self.sound.say(words, holds_visit=False)

        self.screen.note_attempt()
        Clock.schedule_once(show)

    def _labels(self) -> list[Path]:
        return [
            label for each in self._kiosk.live_library.library.editions for label in each.labels()
        ]

    def _holds_reset(self) -> bool:
        visitor = self._visitor
        untouched = visitor.preferences == visitor.usual and not self._front.overlay.children
        nobody = visitor.edition is None and untouched
        return nobody or self.sound.holds_visit or isinstance(self._front, StaffFrame)

    def _awaits_place(self) -> bool:
        if not (visit := self.visit):
            return False
        trail = visit.trail()
        return bool(trail and trail.places) or visit.reading.waiting_for().awaits_place

    def _prefer(self, preferences: Preferences) -> None:
        before = self._visitor.preferences
        self._visitor.prefer(preferences)
        self._tune()
        style = self._style()
        self.screen.rebuild(style)
        if preferences.read_aloud and not before.read_aloud and not self._visitor.edition:
            self._say(style.tr("Read aloud"))
        elif preferences.volume != before.volume:
            self._say(style.tr("Volume"))
        elif preferences.language != before.language:
            other, own = self.translation, self._visitor.edition
            if other and own and own.language != other.language == preferences.language:
                self._front.offer_translation()

    def _tune(self) -> None:
        preferences, sound = self._visitor.preferences, self.sound
        sound.read_aloud, sound.calm = preferences.read_aloud, preferences.calm
        sound.volume = 0 if isinstance(self._front, StaffFrame) else preferences.volume
        if self._visitor.edition is None:
            sound.language = preferences.language

    def _say(self, words: str) -> None:
        if not isinstance(self._front, StaffFrame):
            self.sound.say(words)

    def _style(self) -> Style:
        size, preferences = self._window.size, self._visitor.preferences
        [first, *others] = self._kiosk.live_library.library.shelf(preferences.language)
        edition = self._visitor.edition or (None if others else first)
        width_mm = self._kiosk.settings.screen.width_mm or self.monitor.width_mm
        package = edition.story.package if edition else None
        style = self._styles.style(size, width_mm, package, preferences)
        if isinstance(self._front, StaffFrame):
            style = staff_style(style, size, width_mm)
        self._window.clearcolor = style.theme.page
        return style

    def _resized(self, *_: object) -> None:
        if tuple(self._window.size) != tuple(self.screen.size):
            self.screen.rebuild(self._style())
