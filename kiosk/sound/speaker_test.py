"""A chime and a sentence, for staff to try the speaker by."""

from itertools import chain

import numpy as np

from kiosk.sound.loudspeaker import Loudspeaker
from kiosk.sound.mixer import Mixer
from kiosk.sound.outputs import LATENCY
from kiosk.sound.piper import PiperVoices
from kiosk.sound.speech import Speech
from kiosk.sound.spoken_lines import SpokenLine
from kiosk.sound.track import RATE, Samples, SoundTrack, silence

SENTENCE = "The sound is working."


async def try_sound(loudspeaker: Loudspeaker, voices: PiperVoices | None) -> list[str]:
    """Plays the test, and returns the voice's faults. The loudspeaker keeps its own."""
    faults: list[str] = []

    def warn(what: str, why: object) -> None:
        faults.append(f"{what}: {why}")

    mixer, speech = Mixer(loudspeaker, warn), Speech(voices, warn)
    spoken = speech.samples([SpokenLine(SENTENCE)], "en", lambda: False)
    # Closing the stream drops what the card has not played yet.
    samples = chain(map(_note, (660, 880)), spoken, [silence(2 * LATENCY)])
    try:
        # A visit's loop may be holding the stream on another output.
        await loudspeaker.release()
        await mixer.play(SoundTrack(), samples)
    finally:
        await mixer.close()
    return faults


def _note(hertz: float) -> Samples:
    seconds = np.arange(RATE // 3) / RATE
    wave = 0.4 * np.sin(2 * np.pi * hertz * seconds) * np.exp(-12 * seconds)
    return np.column_stack([wave, wave]).astype(np.float32)
