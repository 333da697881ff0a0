"""A chime and a sentence, for staff to try the speaker by."""

import asyncio
from itertools import chain
from pathlib import Path

import numpy as np

from kiosk.station.sound.complaints import Complaints
from kiosk.station.sound.mixer import Mixer, Track
from kiosk.station.sound.samples import RATE, Samples
from kiosk.station.sound.script import Line
from kiosk.station.sound.speech import Speech

SENTENCE = "The sound is working."


class _Collected(Complaints):
    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []

    def __call__(self, what: str, why: object) -> None:
        self.lines.append(f"{what}: {why}")


async def try_sound(voices: Path | None) -> list[str]:
    """What went wrong, if anything did."""
    complaints = _Collected()
    mixer, speech = Mixer(complaints), Speech(voices, complaints)
    spoken = speech.samples([Line(SENTENCE)], "en", lambda: False)
    try:
        await mixer.play(Track(), chain(map(_note, (660, 880)), spoken))
    finally:
        await asyncio.to_thread(mixer.close)
        await asyncio.to_thread(speech.close)
    return complaints.lines


def _note(hertz: float) -> Samples:
    seconds = np.arange(RATE // 3) / RATE
    wave = 0.4 * np.sin(2 * np.pi * hertz * seconds) * np.exp(-12 * seconds)
    return np.column_stack([wave, wave]).astype(np.float32)
