"""All that lasts from visit to visit."""

from dataclasses import dataclass
from pathlib import Path

from kiosk.station.pin import Pin
from kiosk.station.recent import Recent
from kiosk.station.settings import Settings
from kiosk.station.store import Store


@dataclass
class Unit:
    store: Store
    data: Path
    settings: Settings
    """Those in force. Whoever changes them puts the new ones here."""
    recent: Recent
    pin: Pin
