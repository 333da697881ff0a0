"""Tells noise from a voice, since a recogniser finds words in anything. Sound is mono 16-bit."""

import numpy as np
from numpy.typing import NDArray

LEAST_CONTRAST = 1.5
"""Speech rises at least this far above the quiet around it."""
LEAST_PERIODICITY = 0.4
LEAST_VOICED_FRAMES = 2
PITCH_HERTZ = (60, 500)
LEAST_PURITY = 0.8
"""The share of a tone's power that is at its one frequency."""

_FRAME_SECONDS = 0.05


def is_steady(sound: bytes, rate: int) -> bool:
    """Whether the sound keeps one level, as hiss, hum and fans do."""
    frames = _frames(sound, rate)
    if not len(frames):
        return True
    quiet, loud = np.percentile(frames.std(axis=1), [20, 97])
    return bool(loud <= LEAST_CONTRAST * quiet)


def has_pitch(sound: bytes, rate: int) -> bool:
    """Whether the sound has a pitch, as vowels have, and rustles and bangs have not."""
    frames = _frames(sound, rate)
    power = np.abs(np.fft.rfft(frames, 2 * frames.shape[1])) ** 2
    correlation = np.fft.irfft(power)
    lowest, highest = PITCH_HERTZ
    best = correlation[:, rate // highest : rate // lowest].max(axis=1)
    return bool(np.sum(best > LEAST_PERIODICITY * correlation[:, 0]) >= LEAST_VOICED_FRAMES)


def is_tone(sound: bytes, rate: int) -> bool:
    """Whether the loud part keeps to one frequency, as a beep does and a voice does not."""
    frames = _frames(sound, rate)
    levels = frames.std(axis=1)
    power = (np.abs(np.fft.rfft(frames[levels >= levels.max() / 2])) ** 2).sum(axis=0)
    peak = int(power.argmax())
    return bool(power[max(peak - 1, 0) : peak + 2].sum() > LEAST_PURITY * power.sum())


def loudness(sound: bytes) -> float:
    """The sound's level, in decibels below the loudest that can be recorded."""
    spread = np.frombuffer(sound, np.int16).std() if sound else 0
    return float(20 * np.log10(max(spread, 1) / np.iinfo(np.int16).max))


def _frames(sound: bytes, rate: int) -> NDArray[np.float64]:
    samples = np.frombuffer(sound, np.int16).astype(np.float64)
    size = round(rate * _FRAME_SECONDS)
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    return np.asarray(frames - frames.mean(axis=1, keepdims=True))
