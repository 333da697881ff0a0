"""What is seen and heard, in the way that the visitor likes it."""

from pathlib import Path
from typing import Any

from kivy.clock import Clock

from kiosk.station.devices import Devices
from kiosk.station.library import Edition
from kiosk.station.sound import Sound
from kiosk.station.tokens import News
from kiosk.station.unit import Unit
from kiosk.station.visitor import Preferences, Visitor
from kiosk.station.watched_bus import WatchedBus
from kiosk.ui.frames import Frames
from kiosk.ui.monitor import Monitor
from kiosk.ui.outfitter import Outfitter
from kiosk.ui.reading.reader import Reader
from kiosk.ui.shell.comfort import Comfort, offered_languages
from kiosk.ui.shell.front import Front
from kiosk.ui.shell.recording_strip import RecordingStrip
from kiosk.ui.shell.screen import Host, Screen
from kiosk.ui.shell.token_news import show_news
from kiosk.ui.staff.frame import StaffFrame
from kiosk.ui.staff.look import staff_kit
from kiosk.ui.style.kit import Kit
from kiosk.ui.widgets.box import Action
from kiosk.ui.widgets.node import Pane


class Display:
    """It has no `screen` until it is opened."""

    screen: Screen
    _front: Front

    def __init__(self, window: Any, unit: Unit, visitor: Visitor) -> None:
        self._window, self._unit, self._visitor = window, unit, visitor
        self._outfitter = Outfitter(lambda: unit.settings)
        self.frames = Frames(window)
        self.monitor = Monitor(window, is_filled=unit.settings.screen.fullscreen)
        self.sound = Sound(unit.loudspeaker, lambda _: None, visitor.preferences.language)

    @property
    def comfort(self) -> Comfort:
        visitor, library = self._visitor, self._unit.stock.library
        languages = offered_languages([visitor.usual.language, *library.languages])
        return Comfort(lambda: visitor.preferences, self._prefer, languages)

    @property
    def translation(self) -> Edition | None:
        """The visitor's story as it is now offered, in their language if it can be."""
        edition, language = self._visitor.edition, self._visitor.preferences.language
        return edition and self._unit.stock.library.translation(edition, language)

    def open(
        self,
        front: Front,
        bus: WatchedBus,
        devices: Devices,
        strip: RecordingStrip,
        *,
        simulate: bool,
        reset: Action,
        staff: Action,
    ) -> None:
        self._front = front
        self.screen = Screen(
            self._kit(),
            self._window,
            front,
            bus,
            Host(
                self._say,
                self._holds_reset,
                reset,
                staff,
                self._awaits_place,
                self.frames.wake,
                self.monitor.light,
            ),
            settings=lambda: self._unit.settings,
            labels=self._labels if simulate else None,
            devices=devices,
            strip=strip,
        )
        self._window.add_widget(Pane(self.screen))
        self._window.bind(on_resize=self._resized)

    def show(self, front: Front) -> None:
        self._front = front
        self._tune()
        self.screen.show(self._kit(), front)

    def swap(self, front: Front) -> None:
        """Another page of the same visit, which is no sign that the visitor is there."""
        self._front = front
        self.screen.swap(self._kit(), front)

    def fit(self) -> None:
        """Takes up a change to the screen's settings."""
        self._window.rotation = self._unit.settings.screen.rotation
        self._window.update_viewport()
        self.screen.rebuild(self._kit())

    def tell(self, news: News) -> None:
        """A frame later, since the screen and its sound may be changing. It cuts off no page."""

        def show(_: float) -> None:
            words = show_news(self._kit(), self.screen, news)
            if not (self.sound.holds_visit or isinstance(self._front, StaffFrame)):
                self.sound.say(words, holds_visit=False)

        self.screen.note_attempt()
        Clock.schedule_once(show)

    def _labels(self) -> list[Path]:
        return [label for each in self._unit.stock.library.editions for label in each.labels()]

    def _holds_reset(self) -> bool:
        visitor = self._visitor
        untouched = visitor.preferences == visitor.usual and not self._front.overlay.children
        nobody = visitor.edition is None and untouched
        return nobody or self.sound.holds_visit or isinstance(self._front, StaffFrame)

    def _awaits_place(self) -> bool:
        if not (station := self._unit.station):
            return False
        trail = station.trail()
        return bool(trail and trail.places) or station.reading.prospect().awaits_place

    def _prefer(self, preferences: Preferences) -> None:
        before = self._visitor.preferences
        self._visitor.prefer(preferences)
        self._tune()
        kit = self._kit()
        self.screen.rebuild(kit)
        if preferences.read_aloud and not before.read_aloud and not self._visitor.edition:
            self._say(kit.say("Read aloud"))
        elif preferences.volume != before.volume:
            self._say(kit.say("Volume"))
        elif preferences.language != before.language and isinstance(self._front, Reader):
            other, own = self.translation, self._visitor.edition
            if other and own and own.language != other.language == preferences.language:
                self._front.overlay.offer_translation()

    def _tune(self) -> None:
        preferences, sound = self._visitor.preferences, self.sound
        sound.read_aloud, sound.calm = preferences.read_aloud, preferences.calm
        sound.volume = 0 if isinstance(self._front, StaffFrame) else preferences.volume
        if self._visitor.edition is None:
            sound.language = preferences.language

    def _say(self, words: str) -> None:
        if not isinstance(self._front, StaffFrame):
            self.sound.say(words)

    def _kit(self) -> Kit:
        size, preferences = self._window.size, self._visitor.preferences
        [first, *others] = self._unit.stock.library.shelf(preferences.language)
        edition = self._visitor.edition or (None if others else first)
        width_mm = self._unit.settings.screen.width_mm or self.monitor.width_mm
        package = edition.story.package if edition else None
        kit = self._outfitter.kit(size, width_mm, package, preferences)
        if isinstance(self._front, StaffFrame):
            kit = staff_kit(kit, size, width_mm)
        self._window.clearcolor = kit.theme.page
        return kit

    def _resized(self, *_: object) -> None:
        if tuple(self._window.size) != tuple(self.screen.size):
            self.screen.rebuild(self._kit())
