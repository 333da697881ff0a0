"""One sound on its way from its decoder to the loudspeaker, and the sum of several."""

import contextlib
import queue
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

RATE = 48_000

BEAT = 0.05
"""Seconds that are mixed at a time."""
AHEAD = 8
"""Seconds that a track is decoded ahead, so that the next sentence is ready in time."""
DUCKED = 0.3
"""How much is left of other sounds under speech."""
Samples = NDArray[np.float32]
"""A row for each instant, and a column for each channel."""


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


class SoundTrack:
    """A queue of one sound's samples. With no loudspeaker, a `loop` waits and any other ends."""

    def __init__(self, gain: float = 1, *, speech: bool = False, loop: bool = False) -> None:
        self.gain, self.speech, self.loop = gain, speech, loop
        self.volume = 1.0
        """Where the visitor has put the control."""
        self.beats: queue.Queue[Samples | None] = queue.Queue(round(AHEAD / BEAT))
        self.played = 0
        self.over = False

    def feed(self, samples: Iterable[Samples]) -> None:
        """Queues samples. It blocks until they are all taken, or the track is over."""
        try:
            for beat in evenly(samples, round(BEAT * RATE)):
                if not self._offer(beat):
                    return
        finally:
            self._offer(None)

    def _offer(self, beat: Samples | None) -> bool:
        while not self.over:
            with contextlib.suppress(queue.Full):
                self.beats.put(beat, timeout=4 * BEAT)
                return True
        return False


def mix(tracks: list[SoundTrack]) -> Samples:
    """Adds up the next beat of each track."""
    mixed = silence(BEAT)
    speaking = any(track.speech for track in tracks)
    for track in tracks:
        if track.beats.empty():
            continue
        beat = track.beats.get()
        if beat is None:
            track.over = True
            continue
        ducked = DUCKED if speaking and not track.speech else 1
        # Squared, so that even steps of the control sound even.
        mixed += beat * (track.gain * ducked * track.volume**2)
        track.played += 1
    return np.clip(mixed, -1, 1)
