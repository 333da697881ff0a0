"""What the reader is given for one visit."""

from dataclasses import dataclass

from kiosk.station.devices import Devices
from kiosk.station.podium import Podium
from kiosk.station.settings import Settings
from kiosk.station.sound import Sound
from kiosk.station.station import Station
from kiosk.station.watched_bus import WatchedBus
from kiosk.ui.group.seating import Seating
from kiosk.ui.shell.comfort import Comfort
from kiosk.ui.widgets.box import Action


@dataclass(frozen=True)
class Visit:
    station: Station
    bus: WatchedBus
    devices: Devices
    sound: Sound
    comfort: Comfort
    again: Action
    """Begins the story afresh for the same visitor, in their language if it can be."""
    finish: Action
    """Clears everything for the next visitor."""
    settings: Settings
    podium: Podium
    seating: Seating

    @property
    def talk(self) -> Action | None:
        """Opens the microphone, where there is one that waits to be asked."""
        microphone = self.devices.microphone
        return microphone.talk if microphone and microphone.push_to_talk else None
