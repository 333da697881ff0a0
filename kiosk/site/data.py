"""All that lasts from visit to visit."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from kiosk.package.story import Story
from kiosk.package.translations import Translation, base_language
from kiosk.site.bindings import BindingStore
from kiosk.site.bindings.things import StoryThings
from kiosk.site.faults import Faults
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.journal import Journal
from kiosk.site.languages import offered_languages, site_words
from kiosk.site.leaderboard import Leaderboard
from kiosk.site.overrides import OverrideStore
from kiosk.site.pin import Pin
from kiosk.site.recent_inputs import RecentInputs
from kiosk.site.settings import Settings
from kiosk.site.studio_process import StudioProcess
from kiosk.site.visitor import Preferences
from kiosk.site.wall_clock import WallClock
from kiosk.sound import Loudspeaker
from kiosk.sound.piper import PiperVoices
from kiosk.storage.store import Store


class KioskData:
    """The store of one kiosk, and everything that is kept in it or beside it."""

    def __init__(
        self,
        store: Store,
        data: Path,
        settings: Settings,
        live_library: LiveLibrary,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.store, self.folder, self.live_library = store, data, live_library
        self.settings = settings
        """Those in force. Whoever changes them puts the new ones here."""
        self.bindings = BindingStore(store)
        self.overrides = OverrideStore(store)
        self.journal = Journal(store, clock)
        self.faults = Faults(store)
        self.leaderboard = Leaderboard(store)
        self.recent = RecentInputs()
        self.loudspeaker = Loudspeaker(lambda: self.settings.loudspeaker)
        self.voices = PiperVoices(lambda: self.settings.visit.voices)
        self.pin = Pin(store, clock)
        self.wall_clock = WallClock(data)
        self.studio = StudioProcess(data, live_library)
        self._site_words = site_words(data)

    @property
    def usual_preferences(self) -> Preferences:
        """The preferences that each visitor starts with."""
        return Preferences(self.languages[0])

    @property
    def languages(self) -> list[str]:
        """Those that visitors are offered."""
        return offered_languages(self.settings.visit, self.live_library.library)

    @property
    def staff_language(self) -> str:
        return base_language(self.settings.visit.staff_language or self.languages[0])

    @property
    def languages_brought(self) -> list[str]:
        """Those in which the site or a story has the kiosk's own words."""
        return [language for language, _ in self._words_brought()]

    def things_of(self, stories: Sequence[Story]) -> StoryThings:
        """What the camera is to know, for these stories. It blocks."""
        bound = (each for story in stories for each in self.bindings.listed(story))
        taught = tuple(dict.fromkeys(each.value for each in bound if each.kind == "vision"))
        # A story's translations share its parts, and an update or a restore brings new ones.
        version = self.bindings.things_taught, [id(story.package.parts) for story in stories]
        return StoryThings(self.store, stories, taught, version, self.folder / "things-cache")

    def words_for(self, language: str) -> tuple[Translation, ...]:
        """The kiosk's own words as the site has them, and then as each story does."""
        return tuple(words for own, words in self._words_brought() if own == language)

    def _words_brought(self) -> list[tuple[str, Translation]]:
        packages = (each.story.package for each in self.live_library.library.editions)
        found = self._site_words, *(package.kiosk_words for package in packages)
        return [(base_language(tag), words) for each in found for tag, words in each.items()]
