"""What the camera sees, to aim a code with. A frame lasts until the next, and only in memory."""

from collections.abc import Callable

from kivy.clock import Clock
from kivy.graphics import Color, RoundedRectangle
from kivy.graphics.texture import Texture
from PIL import Image, ImageOps

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import POLL_SECONDS, Box
from kiosk.ui.toolkit.widgets.drawings import AimingFrame
from kiosk.visit.devices import Camera

ASPECT = 4 / 3
LARGEST = 480, 360
"""More pixels would not help anyone to aim."""


class CameraPicture(Box):
    """One frame from the camera, under a square to aim with."""

    def __init__(self, style: Style, width: float, height: float) -> None:
        super().__init__(width, height)
        self._texture = Texture.create(size=LARGEST, colorfmt="rgb")
        self._texture.flip_vertical()
        radius = style.metrics.radius
        with self.canvas:
            Color(1, 1, 1)
            RoundedRectangle(texture=self._texture, size=self.size, radius=[radius])
            edge = style.metrics.px(3)
            shapes.panel(style.theme.line, shapes.inset(self.rect, -1), radius, outline=edge)
        self.put(AimingFrame(style, height * 0.7))

    def show(self, grey: Image.Image) -> None:
        fitted = ImageOps.fit(grey, LARGEST, Image.Resampling.NEAREST)
        self._texture.blit_buffer(fitted.convert("RGB").tobytes(), colorfmt="rgb")
        self.canvas.ask_update()


class Viewfinder(Box):
    """The camera's live picture, fetched a frame at a time while it is on the screen.

    `standby` is shown until the first, and while `camera` gives None.
    """

    def __init__(
        self,
        style: Style,
        height: float,
        camera: Callable[[], Camera | None],
        standby: Box,
        *,
        mirrored: bool,
    ) -> None:
        super().__init__(height * ASPECT, height)
        self._style, self._camera, self._standby, self._mirrored = style, camera, standby, mirrored
        self._picture: CameraPicture | None = None
        self.put(standby)
        Clock.schedule_once(self._ask)
        Clock.schedule_interval(self._ask, POLL_SECONDS)

    def _ask(self, *_: object) -> None:
        if self.on_screen and (camera := self._camera()):
            camera.show_next(self._show)
        elif self._picture:
            self._picture = None
            self._hold(self._standby)

    def _show(self, grey: Image.Image) -> None:
        if not self._picture:
            self._picture = CameraPicture(self._style, *self.size)
            self._hold(self._picture)
        self._picture.show(ImageOps.mirror(grey) if self._mirrored else grey)
        self._ask()

    def _hold(self, content: Box) -> None:
        self.clear_widgets()
        self.put(content)
