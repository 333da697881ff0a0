"""The lobby's one movement."""

import math

from kivy.animation import Animation
from kivy.graphics import PopMatrix, PushMatrix, Rotate, Scale
from kivy.properties import NumericProperty

from kiosk.ui.toolkit.widgets.box import Box

SWAY_SECONDS = 1.2
DEGREES = 3
SWELL = 0.04


class SwayingCover(Box):
    """A cover that can rise a little, rock once each way, and settle."""

    swayed = NumericProperty(0)

    def __init__(self, cover: Box) -> None:
        super().__init__(*cover.size)
        with self.canvas:
            PushMatrix()
            self._tilt = Rotate(origin=(self.width / 2, self.height / 4))
            self._swell = Scale(1, 1, 1, origin=(self.width / 2, self.height / 2))
        self.put(cover)
        with self.canvas:
            PopMatrix()

    def play(self) -> None:
        self.swayed = 0
        self.animate(Animation(swayed=1, duration=SWAY_SECONDS))

    def on_swayed(self, *_: object) -> None:
        rise = math.sin(math.pi * self.swayed) ** 2
        self._tilt.angle = DEGREES * rise * math.sin(2 * math.pi * self.swayed)
        self._swell.xyz = 1 + SWELL * rise, 1 + SWELL * rise, 1
