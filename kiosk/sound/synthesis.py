"""Makes the interface's own sounds from sines and noise, so that none has to be stored."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from kiosk.package.package import SoundName
from kiosk.sound.track import RATE, Samples

Wave = NDArray[np.float64]
Partials = tuple[tuple[float, float], ...]
"""Each one's frequency as a multiple of the note's, and its strength."""

WOOD: Partials = ((1, 1), (3, 0.18), (4, 0.1))
GLASS: Partials = ((1, 1), (2, 0.3), (3, 0.08), (4.2, 0.04))
G4, C5, E5, G5, A5, C6, E6 = 392.0, 523.25, 659.26, 783.99, 880.0, 1046.5, 1318.51
"""All of one pentatonic scale, so that sounds which overlap agree."""


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def envelope(seconds: float, attack: float, decay: float = 0) -> Wave:
    """Rises from nothing, dies away at the rate `decay`, and ends at nothing."""
    at = times(seconds)
    edges = np.minimum(at / attack, 1) * np.minimum((seconds - at) / (seconds / 4), 1)
    return np.asarray(np.sin(edges * np.pi / 2) ** 2 * np.exp(-decay * at))


def note(hertz: float, seconds: float, partials: Partials) -> Wave:
    """A struck note, whose higher partials die sooner."""
    at = times(seconds)
    wave = sum(
        strength * np.sin(2 * np.pi * hertz * ratio * at) * np.exp(-4 * ratio * at / seconds)
        for ratio, strength in partials
    )
    return np.asarray(wave * envelope(seconds, 0.004))


def noise(hertz: float, seconds: float, octaves: float = 0.6) -> Wave:
    """A band of noise around a frequency, the same every time."""
    count = round(seconds * RATE)
    spectrum = np.fft.rfft(np.random.default_rng(round(hertz)).standard_normal(count))
    away = np.log2(np.maximum(np.fft.rfftfreq(count, 1 / RATE), 1) / hertz) / octaves
    wave = np.fft.irfft(spectrum * np.exp(-(away**2) / 2), count)
    return np.asarray(wave / np.abs(wave).max())


def layered(*parts: tuple[float, Wave]) -> Wave:
    """Adds up waves, each from its own second."""
    starts = [(round(at * RATE), wave) for at, wave in parts]
    total = np.zeros(max(start + len(wave) for start, wave in starts))
    for start, wave in starts:
        total[start : start + len(wave)] += wave
    return total


def _rustle(hertz: float, seconds: float, attack: float, decay: float) -> Wave:
    return noise(hertz, seconds) * envelope(seconds, attack, decay)


def _run(notes: tuple[float, ...], apart: float, seconds: float, partials: Partials) -> Wave:
    return layered(*((n * apart, note(each, seconds, partials)) for n, each in enumerate(notes)))


def _deal() -> Wave:
    return layered(*((0.085 * n, _rustle(1500 + 250 * n, 0.08, 0.008, 40)) for n in range(3)))


def _flip() -> Wave:
    return layered((0, _rustle(2000, 0.09, 0.04, 15)), (0.07, 0.5 * note(G4, 0.08, WOOD)))


def _swipe() -> Wave:
    return layered(*((0.04 * n, _rustle(600 * 1.5**n, 0.14, 0.06, 8)) for n in range(4)))


def _hit() -> Wave:
    # A small loudspeaker has no bass, so the knock is carried by its overtones.
    knock = note(196, 0.2, ((1, 0.8), (1.6, 1), (2.3, 0.8), (3.4, 0.5)))
    return layered((0, knock), (0, 1.5 * _rustle(900, 0.08, 0.002, 50)))


def _win() -> Wave:
    chord = _run((C5, G5, C6, E6), 0.015, 1.0, GLASS)
    return layered((0, _run((G4, C5, E5, G5), 0.11, 0.35, WOOD)), (0.48, 0.6 * chord))


_RECIPES: dict[SoundName, tuple[Callable[[], Wave], float]] = {
    "deal": (_deal, 0.3),
    "flip": (_flip, 0.22),
    "swipe": (_swipe, 0.26),
    "find": (lambda: _run((G5, C6, E6), 0.08, 0.6, GLASS), 0.34),
    "arrive": (lambda: _run((C5, G5, E5, C6), 0.16, 0.6, WOOD), 0.38),
    "hit": (_hit, 0.45),
    "clear": (lambda: _run((E5, A5), 0.07, 0.35, GLASS), 0.3),
    "win": (_win, 0.45),
}
"""With each one's peak. Those that are heard at every card are the quietest."""


@cache
def synthesise(name: SoundName) -> Samples:
    make, peak = _RECIPES[name]
    wave = make()
    wave *= peak / np.abs(wave).max()
    return np.column_stack([wave, wave]).astype(np.float32)
