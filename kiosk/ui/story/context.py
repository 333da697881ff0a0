"""What the screen of a visit depends on."""

from dataclasses import dataclass

from hardware.bus import Bus
from kiosk.site.leaderboard import Leaderboard
from kiosk.site.settings import Settings
from kiosk.sound import Sound
from kiosk.ui.base.preferences import PreferenceControls
from kiosk.ui.toolkit.widgets.box import Action
from kiosk.visit.devices import Devices
from kiosk.visit.visit import Visit


@dataclass(frozen=True)
class VisitContext:
    visit: Visit
    bus: Bus
    devices: Devices
    sound: Sound
    preference_controls: PreferenceControls
    again: Action
    """Begins the story afresh for the same visitor, in their language if it can be."""
    finish: Action
    """Clears everything for the next visitor."""
    settings: Settings
    leaderboard: Leaderboard
    other_stories: Action | None = None
    """Takes the same visitor back to the shelf, if there is one."""

    @property
    def talk(self) -> Action | None:
        """Opens the microphone, where there is one that waits to be asked."""
        microphone = self.devices.microphone
        return microphone.talk if microphone and microphone.push_to_talk else None
