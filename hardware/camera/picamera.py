"""Frames from picamera2. Every call here blocks."""

import atexit
import math
from typing import Any

from hardware.camera.frame import FORMATS, CameraFrame
from hardware.health import DeviceError, DeviceHungError, DeviceMissingError

CAPTURE_SECONDS = 2.0
MAX_TORN_FRAMES = 3
SENSOR_RATE = 30
"""Frames a second. Focus and exposure settle frame by frame, so fewer would make them slow."""
DIM_LIGHT_RATE = 12
FULL_VIEW = 0.95
"""A mode that sees this much of the sensor counts as seeing it all."""

_NO_LIBRARY = (
    "picamera2 cannot be loaded ({error}). On a Raspberry Pi, install python3-picamera2 with apt "
    "and make the virtual environment with --system-site-packages."
)
_NO_CAMERA = (
    "No camera was found. Plug in the webcam, or switch off and reseat the ribbon cable. "
    "`rpicam-hello --list-cameras` should list it."
)
_BUSY = (
    "The camera could not be opened. Close any other program that uses it, "
    "and check that the kiosk's user is in the group video."
)
_NO_FORMAT = f"The camera gives none of {', '.join(FORMATS)}. Use another camera."
_NO_FRAMES = "The camera sends no pictures. Check its cable and the power supply."


class Picamera:
    """The first camera: a Pi camera if there is one, or else a USB webcam."""

    def __init__(
        self, size: tuple[int, int], lens_position: float | None, frames_per_second: float
    ) -> None:
        self._rate = max(frames_per_second, SENSOR_RATE)
        self._size = size
        self._lens_position = lens_position
        self._camera: Any = None
        self._format = ""

    def open(self) -> None:
        try:
            from picamera2 import Picamera2
        except Exception as error:  # The wrong numpy, for one, makes this a ValueError.
            raise DeviceMissingError(_NO_LIBRARY.format(error=error)) from error
        if not Picamera2.global_camera_info():
            raise DeviceMissingError(_NO_CAMERA)
        try:
            self._camera = Picamera2()
        except (RuntimeError, IndexError) as error:
            raise DeviceError(_BUSY) from error
        # picamera2 closes itself at exit, which with a stuck camera would never finish.
        atexit.unregister(self._camera.close)
        self._configure()
        self._limit_rate()
        self._focus()
        self._camera.start()

    def capture(self) -> CameraFrame:
        for _ in range(MAX_TORN_FRAMES):
            try:
                request = self._camera.capture_request(wait=CAPTURE_SECONDS)
            except TimeoutError:  # The same class as `picamera2.TimeoutError`.
                # Otherwise `close` waits for ever behind this capture.
                self._camera.cancel_all_and_flush()
                raise DeviceHungError(_NO_FRAMES) from None
            # `capture_array` would keep the buffer of a frame that fails, and there are only four.
            try:
                array = request.make_array("main")
            except OSError:  # A webcam's JPEG was cut short.
                continue
            finally:
                request.release()
            return CameraFrame(array, self._format, self._size)
        raise DeviceError(_NO_FRAMES)

    def close(self) -> None:
        if self._camera:
            self._camera.close()

    def _configure(self) -> None:
        sensor = _full_view(self._camera.sensor_modes, self._size)
        for wanted in FORMATS:
            # A queued frame would be older than the time that it is given.
            config = self._camera.create_preview_configuration(
                main={"format": wanted, "size": self._size}, sensor=sensor, queue=False
            )
            try:
                self._camera.configure(config)
            except RuntimeError:
                continue
            # A camera is free to give another format and size than it was asked for.
            given = self._camera.camera_configuration()["main"]
            if given["format"] in FORMATS:
                self._format, self._size = given["format"], given["size"]
                return
        raise DeviceError(_NO_FORMAT)

    def _limit_rate(self) -> None:
        """Cap the frame rate, since a Pi camera otherwise runs as fast as its mode allows."""
        if "FrameDurationLimits" in self._camera.camera_controls:
            microseconds = round(1e6 / self._rate), round(1e6 / DIM_LIGHT_RATE)
            self._camera.set_controls({"FrameDurationLimits": microseconds})

    def _focus(self) -> None:
        if "AfMode" not in self._camera.camera_controls:
            return
        from libcamera import controls

        if self._lens_position is None:
            self._camera.set_controls({"AfMode": controls.AfModeEnum.Continuous})
        else:
            self._camera.set_controls(
                {"AfMode": controls.AfModeEnum.Manual, "LensPosition": self._lens_position}
            )


def _full_view(modes: list[dict[str, Any]], size: tuple[int, int]) -> dict[str, Any]:
    """The smallest mode that sees the whole sensor and fills `size`. A webcam has no modes.

    picamera2 would take the one nearest in size, which sees only the middle.
    """
    views = [(math.prod(mode["crop_limits"][2:]), mode) for mode in modes if "crop_limits" in mode]
    if not views:
        return {}
    widest = max(view for view, _ in views)
    full = [mode for view, mode in views if view >= FULL_VIEW * widest]
    full.sort(key=lambda mode: (math.prod(mode["size"]), -mode["bit_depth"]))
    enough = (mode for mode in full if mode["size"][0] >= size[0] and mode["size"][1] >= size[1])
    mode = next(enough, full[-1])
    return {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
