"""What every widget is drawn with."""

from dataclasses import dataclass

from kiosk.ui.fonts import Fonts
from kiosk.ui.metrics import Metrics
from kiosk.ui.pictures import Pictures
from kiosk.ui.theme import Theme


@dataclass(frozen=True)
class Kit:
    theme: Theme
    metrics: Metrics
    fonts: Fonts
    pictures: Pictures
