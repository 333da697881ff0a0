"""Turns a recording's bytes into samples, a little at a time. It runs off the event loop."""

import io
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

RATE = 48_000

Samples = NDArray[np.float32]
"""A row for each instant, and a column for each channel."""


def decode(data: bytes, *, faster: float = 1) -> Iterator[Samples]:
    """Ogg, MP3, WAV or FLAC, as stereo at `RATE`. `faster` raises the pitch too, as on a tape."""
    import soundfile
    import soxr

    with soundfile.SoundFile(io.BytesIO(data)) as file:
        resampler = soxr.ResampleStream(file.samplerate * faster, RATE, 2)
        while len(read := file.read(file.samplerate // 4 + 1, "float32", always_2d=True)):
            yield resampler.resample_chunk(_stereo(read))
        yield resampler.resample_chunk(silence(0), last=True)


def silence(seconds: float) -> Samples:
    return np.zeros((round(seconds * RATE), 2), np.float32)


def evenly(pieces: Iterable[Samples], length: int) -> Iterator[Samples]:
    """The same samples in pieces of one length. The last is made up with silence."""
    rest = silence(0)
    for piece in pieces:
        rest = np.concatenate([rest, piece])
        while len(rest) >= length:
            yield rest[:length]
            rest = rest[length:]
    if len(rest):
        yield np.pad(rest, ((0, length - len(rest)), (0, 0)))


def _stereo(samples: Samples) -> Samples:
    if samples.shape[1] != 2:
        samples = np.repeat(samples.mean(axis=1, keepdims=True), 2, axis=1)
    return np.nan_to_num(samples)
