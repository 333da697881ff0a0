"""All that lasts from visit to visit."""

import time
from collections.abc import Callable
from pathlib import Path

from kiosk.station.bindings import BindingBook
from kiosk.station.faults import Faults
from kiosk.station.journal import Journal
from kiosk.station.overrides import OverrideBook
from kiosk.station.pin import Pin
from kiosk.station.podium import Podium
from kiosk.station.recent import Recent
from kiosk.station.settings import Settings
from kiosk.station.sound import Loudspeaker
from kiosk.station.station import Station
from kiosk.station.stock import Stock
from kiosk.station.store import Store
from kiosk.station.wall_clock import WallClock


class Unit:
    def __init__(
        self,
        store: Store,
        data: Path,
        settings: Settings,
        stock: Stock,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.store, self.data, self.stock = store, data, stock
        self.settings = settings
        """Those in force. Whoever changes them puts the new ones here."""
        self.bindings = BindingBook(store)
        self.overrides = OverrideBook(store)
        self.station: Station | None = None
        """That of the visit under way."""
        self.journal = Journal(store, clock)
        self.faults = Faults(store)
        self.podium = Podium(store)
        self.recent = Recent()
        self.loudspeaker = Loudspeaker(lambda: self.settings.loudspeaker)
        self.pin = Pin(store, clock)
        self.wall_clock = WallClock(data)
