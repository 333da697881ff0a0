"""A camera for tests: picamera2's real signatures, and frames laid out as it lays them out.

    with CameraRig() as rig:
        rig.scene = qr("REAST-1")

For a kiosk in another process, this runs `wayside ARGS` with a camera that sees an image file,
or an empty wall while there is no such file:

    python -m tests.rigs.devices.camera SCENE.png ARGS
"""

import contextlib
import enum
import functools
import importlib
import io
import sys
import threading
from pathlib import Path
from unittest import mock

import numpy as np
import segno
from PIL import Image

WALL = 170
PADDING = 64
PI_CONTROLS = ("ExposureTime", "FrameDurationLimits")
AUTOFOCUS_CONTROLS = (*PI_CONTROLS, "AfMode", "LensPosition")
BUFFERS = 4

# As `rpicam-hello --list-cameras` gives them: bit depths, and each size with what it sees.
MODULE_2 = (
    (10, 8),
    {
        (640, 480): (1000, 752, 1280, 960),
        (1640, 1232): (0, 0, 3280, 2464),
        (1920, 1080): (680, 692, 1920, 1080),
        (3280, 2464): (0, 0, 3280, 2464),
    },
)
MODULE_3 = (
    (10,),
    {
        (1536, 864): (768, 432, 3072, 1728),
        (2304, 1296): (0, 0, 4608, 2592),
        (4608, 2592): (0, 0, 4608, 2592),
    },
)


class AfMode(enum.IntEnum):
    Manual = 0
    Auto = 1
    Continuous = 2


def qr(text, scale=6, **colours):
    """A QR code in UTF-8, with no mark to say so, as most generators make them."""
    png = io.BytesIO()
    segno.make_qr(text, encoding="utf-8").save(png, kind="png", scale=scale, **colours)
    return Image.open(png).convert("RGBA" if None in colours.values() else "RGB")


def side_by_side(*images):
    size = sum(image.width for image in images), max(image.height for image in images)
    sheet, left = Image.new("RGB", size, "white"), 0
    for image in images:
        sheet.paste(image, (left, 0))
        left += image.width
    return sheet


@functools.cache
def _real_picamera2():
    """picamera2 itself, imported over stand-ins for the libraries that only a Pi has."""
    stand_ins = {name: mock.MagicMock() for name in ("libcamera", "pykms", "kms")}
    stand_ins["libcamera"].controls.AfModeEnum = AfMode
    with _importable(stand_ins):
        picamera2 = importlib.import_module("picamera2")
    del sys.modules["picamera2"]
    return stand_ins | {"picamera2": picamera2}


@contextlib.contextmanager
def _importable(modules):
    # `patch.dict` would also forget every module imported meanwhile, numpy's included.
    sys.modules.update(modules)
    try:
        yield
    finally:
        for name in modules:
            del sys.modules[name]


class CameraRig(contextlib.ExitStack):
    """While it is entered, `import picamera2` finds this camera.

    `scene` is a PIL image, the path of one, or None. A camera with `only_size` ignores the size
    asked for. One asked for a format outside `formats` gives its first, or fails if `strict`.
    One that does not give YUV420 is a webcam, and has no `sensor`.
    """

    def __init__(
        self,
        scene=None,
        *,
        formats=("YUV420",),
        controls=AUTOFOCUS_CONTROLS,
        sensor=MODULE_3,
        only_size=None,
        strict=False,
        noise=2,
    ):
        super().__init__()
        self.scene = scene
        self.plugged = True
        self.stalled = False
        self.busy = False
        self.torn_frames = 0
        self.frames = 0
        self.opens = 0
        self.is_open = False
        self.controls_set = {}
        self._formats, self._controls = formats, controls
        depths, views = sensor if "YUV420" in formats else ((), {})
        self._modes = [
            {"format": f"SRGGB{depth}", "bit_depth": depth, "size": size, "crop_limits": view}
            for depth in depths
            for size, view in views.items()
        ]
        self._buffers = BUFFERS
        self._only_size, self._strict, self._noise = only_size, strict, noise
        self._random = np.random.default_rng(0)
        self._file_scene = None
        self._started = self._capture_pending = False
        self._config = None
        self._removed = threading.Event()

    def __enter__(self):
        modules = _real_picamera2()
        self._picamera2 = modules["picamera2"]
        self._real = self._picamera2.Picamera2
        spec = mock.create_autospec(self._real)
        spec.global_camera_info.side_effect = self._cameras
        spec.side_effect = self._open
        camera = spec.return_value
        camera.camera_controls = dict.fromkeys(self._controls, (0, 1, 0))
        camera.create_preview_configuration.side_effect = dict
        camera.sensor_modes = self._modes or [{"format": name} for name in self._formats]
        camera.configure.side_effect = self._configure
        camera.camera_configuration.side_effect = lambda: self._config
        camera.set_controls.side_effect = self._set_controls
        camera.start.side_effect = lambda: setattr(self, "_started", True)
        camera.capture_request.side_effect = self._capture_request
        camera.capture_array.side_effect = self._capture_array
        camera.cancel_all_and_flush.side_effect = lambda: setattr(self, "_capture_pending", False)
        camera.close.side_effect = self._close
        self.enter_context(_importable(modules))
        self.enter_context(mock.patch.object(self._picamera2, "Picamera2", spec))
        self.callback(self._removed.set)
        return self

    @property
    def sensor_mode(self):
        """The size and bit depth that picamera2's own code picks for what it was asked."""
        camera = mock.MagicMock(_raw_modes=self._modes, sensor_format="SRGGB10")
        config = {"lores": None, "sensor": {}, "buffer_count": BUFFERS} | self._asked
        config |= {"raw": {"format": "SRGGB10", "size": config["main"]["size"]}}
        config |= dict.fromkeys(("transform", "colour_space"))
        source = self._picamera2.picamera2
        with (
            mock.patch.object(source, "utils"),
            mock.patch.object(source.libcamera, "Size") as size,
        ):
            chosen = self._real._make_libcamera_config(camera, config).sensor_config
        return size.call_args.args, chosen.bit_depth

    def forget_calls(self):
        """A mock keeps every call, which in a long run would look like a leak."""
        self._picamera2.Picamera2.reset_mock()

    def _cameras(self):
        return [{"Model": "rig", "Id": "/base/rig", "Num": 0}] if self.plugged else []

    def _open(self, *_, **__):
        if self.busy or self.is_open or not self.plugged:
            raise RuntimeError("Camera __init__ sequence did not complete.")
        self.is_open = True
        self.opens += 1
        self._buffers = BUFFERS
        return mock.DEFAULT

    def _configure(self, config):
        self._asked, main = config, dict(config["main"])
        if main["format"] not in self._formats:
            if self._strict:
                raise RuntimeError("Invalid camera configuration")
            main["format"] = self._formats[0]
        main["size"] = self._only_size or main["size"]
        self._config = {"main": main}

    def _set_controls(self, controls):
        if unknown := set(controls) - set(self._controls):
            raise RuntimeError(f"Control {unknown} is not advertised by libcamera")
        self.controls_set |= controls

    def _close(self):
        if self._capture_pending:
            self._removed.wait()
        self.is_open = self._started = False

    def _capture_array(self, name="main", wait=None):
        """As in picamera2, a frame that fails is never released."""
        request = self._capture_request(wait)
        array = request.make_array(name)
        request.release()
        return array

    def _capture_request(self, wait=None):
        if self.stalled or not (self.plugged and self._started and self._buffers):
            self._capture_pending = True
            if wait is None or wait is True:
                self._removed.wait()
            raise self._picamera2.TimeoutError
        self._buffers -= 1
        request = mock.Mock(self._picamera2.CompletedRequest)
        request.make_array, request.release = self._make_array, self._release
        return request

    def _release(self):
        self._buffers += 1

    def _make_array(self, name):
        if self.torn_frames:
            self.torn_frames -= 1
            raise OSError("image file is truncated")
        stream = self._config[name]
        array = self._lay_out(self._expose(*stream["size"]), stream["format"])
        self.frames += 1
        return array

    def _expose(self, width, height):
        """The planes Y, Cb and Cr."""
        wall = Image.new("YCbCr", (width, height), (WALL, 128, 128))
        if (scene := self._current_scene()) is not None:
            held = scene.convert("RGB")
            held.thumbnail(wall.size)
            corner = (width - held.width) // 2, (height - held.height) // 2
            wall.paste(held.convert("YCbCr"), corner)
        grey, blue, red = map(np.asarray, wall.split())
        noise = self._random.integers(-self._noise, self._noise + 1, (height, width), np.int16)
        return (grey + noise).clip(0, 255).astype(np.uint8), blue, red

    def _current_scene(self):
        scene = self.scene
        if not isinstance(scene, Path):
            return scene
        try:
            with Image.open(scene) as image:
                self._file_scene = image.convert("RGB")
        except FileNotFoundError:
            self._file_scene = None
        except OSError:
            pass  # It is half written, so the last scene stays.
        return self._file_scene

    def _lay_out(self, planes, pixel_format):
        grey, blue, red = planes
        height, width = grey.shape
        if pixel_format == "MJPEG":
            jpeg = io.BytesIO()
            Image.merge("YCbCr", list(map(Image.fromarray, planes))).save(jpeg, "JPEG")
            return np.array(Image.open(jpeg))
        # The padding holds rubbish, which shows if it is taken for the picture.
        if pixel_format == "YUYV":
            array = self._random.integers(0, 256, (height, width + PADDING, 2), np.uint8)
            array[:, :width, 0] = grey
            array[:, 0:width:2, 1], array[:, 1:width:2, 1] = blue[:, ::2], red[:, ::2]
        else:
            array = self._random.integers(0, 256, (height * 3 // 2, width + PADDING), np.uint8)
            array[:height, :width] = grey
            colour = array[height:].reshape(2, height // 2, -1)
            colour[:, :, : width // 2] = blue[::2, ::2], red[::2, ::2]
        return array


if __name__ == "__main__":
    with CameraRig(Path(sys.argv.pop(1))):
        importlib.import_module("kiosk.cli").main()
