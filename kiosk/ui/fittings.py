"""The parts of a running kiosk that visitors and staff both use."""

from dataclasses import dataclass

from kiosk.field.recorder import Recorder
from kiosk.station.devices import Devices
from kiosk.station.unit import Unit
from kiosk.station.visitor import Visitor
from kiosk.station.watched_bus import WatchedBus
from kiosk.ui.display import Display
from kiosk.ui.turns import Turns


@dataclass(frozen=True)
class Fittings:
    unit: Unit
    bus: WatchedBus
    devices: Devices
    recorder: Recorder
    visitor: Visitor
    display: Display
    turns: Turns
