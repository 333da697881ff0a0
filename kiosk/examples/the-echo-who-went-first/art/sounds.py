"""Synthesises the island's sounds into ../assets. Each is heard, and then the echo repeats it."""

from pathlib import Path

import av
import numpy as np

from kiosk.sound.synthesis import GLASS, WOOD, Wave, envelope, layered, noise, note, times
from kiosk.sound.track import RATE

ASSETS = Path(__file__).parents[1] / "assets"
LOUDNESS, PEAK = 0.1, 0.7
SHRILL = {"lark", "hush"}

chance = np.random.default_rng(1)


def phase(hertz: Wave) -> Wave:
    return np.asarray(2 * np.pi * np.cumsum(hertz) / RATE)


def glide(start: float, end: float, seconds: float, decay: float = 0) -> Wave:
    hertz = np.geomspace(start, end, len(times(seconds)))
    return np.asarray(np.sin(phase(hertz)) * envelope(seconds, 0.005, decay))


def voice(hertz: Wave, formants: dict[float, float]) -> Wave:
    """A buzz whose harmonics are strong near each formant."""
    wave, turned = np.zeros(len(hertz)), phase(hertz)
    for harmonic in range(1, 24):
        for middle, strength in formants.items():
            near = 1 / (1 + ((harmonic * hertz - middle) / (0.15 * middle)) ** 2)
            wave += strength * near * np.sin(harmonic * turned)
    return wave


def stomp() -> Wave:
    def step(hertz: float) -> Wave:
        plank = note(hertz, 0.16, ((1, 1), (1.6, 0.7), (2.7, 0.5)))
        return layered((0, plank), (0, noise(3 * hertz, 0.06) * envelope(0.06, 0.002, 60)))

    pairs = ((0.55 * n + late, hertz) for n in range(3) for late, hertz in ((0, 400), (0.2, 290)))
    return layered(*((at, step(hertz)) for at, hertz in pairs))


def trickle() -> Wave:
    """A bubble is a short note that rises."""
    drops = zip(chance.uniform(0, 2.4, 70), chance.uniform(500, 1800, 70), strict=True)
    bubbles = [(at, chance.uniform(0.2, 1) * glide(low, 1.6 * low, 0.06, 50)) for at, low in drops]
    return layered((0, 0.15 * noise(1500, 2.6) * envelope(2.6, 0.4)), *bubbles)


def hush() -> Wave:
    gusts = 1 + 0.35 * np.sin(2 * np.pi * 0.9 * times(3))
    return np.asarray((noise(2800, 3, 0.5) + 0.3 * noise(700, 3)) * gusts * envelope(3, 1))


def baa() -> Wave:
    """A bleat is the vowel of "bat", shaken eight times a second."""
    at = times(1.1)
    shake = np.sin(2 * np.pi * 8 * at)
    hertz = (270 - 40 * at) * (1 + 0.035 * shake) * (1 - 0.25 * np.exp(-30 * at))
    vowel = voice(hertz, {800: 1, 1650: 0.6, 2600: 0.2})
    return np.asarray(vowel * (1 + 0.5 * shake) * envelope(1.1, 0.05))


def hum() -> Wave:
    at = times(2.4)
    wander = np.sin(2 * np.pi * 0.7 * at) + 0.4 * np.sin(2 * np.pi * 2.3 * at)
    buzz = voice(200 + 10 * wander, {300: 1, 700: 0.5, 1500: 0.12})
    return np.asarray(buzz * (1 + 0.3 * wander) * envelope(2.4, 0.5))


def bong() -> Wave:
    """A church bell's partials, with its minor third."""
    bell = (
        (0.5, 0.4),
        (1, 0.8),
        (1.004, 0.3),
        (1.2, 0.7),
        (1.5, 0.3),
        (2, 1),
        (3, 0.6),
        (4.1, 0.3),
    )
    return note(294, 4, bell)


def lark() -> Wave:
    chirps, at = [], 0.0
    while at < 2.2:
        start, end = chance.uniform(2200, 4400, 2)
        seconds = chance.uniform(0.04, 0.09)
        for _ in range(chance.integers(2, 5)):
            chirps.append((at, glide(start, end, seconds)))
            at += seconds + 0.025
        at += 0.04
    return layered(*chirps)


def wave() -> Wave:
    """It comes in as a rush, and goes out as a rattle of pebbles."""
    stones = zip(
        chance.triangular(1.2, 1.7, 3.2, 150), chance.uniform(1200, 3000, 150), strict=True
    )
    rattle = [(at, chance.uniform(0.03, 0.15) * note(hertz, 0.02, WOOD)) for at, hertz in stones]
    return layered((0, noise(650, 2.2, 1) * envelope(2.2, 0.9, 0.4)), *rattle)


def goodbye() -> Wave:
    """Three falling notes."""
    notes = ((0, 784), (0.25, 659), (0.5, 523))
    return layered(*((at, note(hertz, 0.9, GLASS)) for at, hertz in notes))


def echoed(sound: Wave) -> Wave:
    """She is smaller than what she copies, so she is higher, quicker and quieter."""
    copy = np.interp(np.arange(0, len(sound), 1.25), np.arange(len(sound)), sound)
    return layered((0, sound), (min(len(sound) / RATE, 2.8) + 0.2, 0.4 * copy))


def write(name: str, sound: Wave) -> None:
    loudness = LOUDNESS / 2 if name in SHRILL else LOUDNESS
    gain = min(loudness / np.sqrt(np.mean(sound**2)), PEAK / np.abs(sound).max())
    frame = av.AudioFrame.from_ndarray((gain * sound).astype("float32")[None], "flt", "mono")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(str(ASSETS / f"{name}.ogg"), "w", options={"fflags": "+bitexact"}) as container:
        stream = container.add_stream("libopus", RATE, {"application": "lowdelay"}, layout="mono")
        stream.bit_rate = 40_000
        container.mux([*stream.encode(frame), *stream.encode()])


if __name__ == "__main__":
    for make in (stomp, trickle, hush, baa, hum, bong, lark, wave, goodbye):
        write(make.__name__, echoed(make()))
