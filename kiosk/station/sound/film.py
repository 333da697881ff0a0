"""A film's pictures and its soundtrack, through PyAV, which is optional. Decoding blocks."""

import importlib.util
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from kiosk.station.sound.samples import RATE, Samples

LONGEST_SIDE = 960
MOST_PIXELS = 4096 * 2304
FORMATS = "mov,matroska,ogg"
"""MP4, WebM and their kin. FFmpeg also knows playlists, which would have it open other files."""


@dataclass(frozen=True)
class Frame:
    size: tuple[int, int]
    rgba: bytes
    """From the top row down."""


def has_decoder() -> bool:
    return importlib.util.find_spec("av") is not None


def frames(data: bytes) -> Iterator[tuple[float, Callable[[], Frame]]]:
    """The second at which each is due, and how to make it, which a late one is spared."""
    with _open(data) as container:
        if not container.streams.video:
            raise ValueError("it has no pictures")
        stream = container.streams.video[0]
        if stream.codec_context.width * stream.codec_context.height > MOST_PIXELS:
            raise ValueError("it is larger than 4K")
        stream.codec_context.thread_type = "AUTO"
        first = None
        for number, picture in enumerate(container.decode(stream)):
            due = number / 25 if picture.time is None else picture.time
            first = due if first is None else first
            yield due - first, _maker(picture)


def soundtrack(data: bytes) -> Iterator[Samples]:
    import av

    with _open(data) as container:
        if not container.streams.audio:
            return
        resampler = av.AudioResampler("flt", "stereo", RATE)
        for sound in container.decode(audio=0):
            for piece in resampler.resample(sound):
                yield np.asarray(piece.to_ndarray(), np.float32).reshape(-1, 2)


def _open(data: bytes) -> Any:
    import av

    return av.open(io.BytesIO(data), "r", container_options={"format_whitelist": FORMATS})


def _maker(picture: Any) -> Callable[[], Frame]:
    def make() -> Frame:
        zoom = min(1, LONGEST_SIDE / max(picture.width, picture.height))
        width, height = max(1, round(picture.width * zoom)), max(1, round(picture.height * zoom))
        pixels = picture.to_ndarray(width=width, height=height, format="rgba")
        return Frame((width, height), pixels.tobytes())

    return make
