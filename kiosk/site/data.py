"""All that lasts from visit to visit."""

import time
from collections.abc import Callable
from pathlib import Path

from kiosk.site.bindings import BindingStore
from kiosk.site.faults import Faults
from kiosk.site.installs.live_library import LiveLibrary
from kiosk.site.journal import Journal
from kiosk.site.leaderboard import Leaderboard
from kiosk.site.overrides import OverrideStore
from kiosk.site.pin import Pin
from kiosk.site.recent_inputs import RecentInputs
from kiosk.site.settings import Settings
from kiosk.site.stories.library import base_language
from kiosk.site.visitor import Preferences
from kiosk.site.wall_clock import WallClock
from kiosk.sound import Loudspeaker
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
        self.pin = Pin(store, clock)
        self.wall_clock = WallClock(data)

    @property
    def usual_preferences(self) -> Preferences:
        """The preferences that each visitor starts with."""
        language = self.settings.visit.language or self.live_library.library.languages[0]
        return Preferences(base_language(language))
