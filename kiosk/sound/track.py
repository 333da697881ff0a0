"""One sound on its way from its decoder to the loudspeaker, and the sum of several."""

import contextlib
import queue
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

RATE = 48_000

CHUNK_SECONDS = 0.05
"""So much is mixed at a time."""
AHEAD_SECONDS = 8
"""A track is decoded this far ahead, so that the next sentence is ready in time."""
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
        self.chunks: queue.Queue[Samples | None] = queue.Queue(round(AHEAD_SECONDS / CHUNK_SECONDS))
        self.played = 0
        self.over = False

    def feed(self, samples: Iterable[Samples]) -> None:
        """Queues samples. It blocks until they are all taken, or the track is over."""
        try:
            for chunk in evenly(samples, round(CHUNK_SECONDS * RATE)):
                if not self._offer(chunk):
                    return
        finally:
            self._offer(None)

    def _offer(self, chunk: Samples | None) -> bool:
        while not self.over:
            with contextlib.suppress(queue.Full):
                self.chunks.put(chunk, timeout=4 * CHUNK_SECONDS)
                return True
        return False


def mix(tracks: list[SoundTrack]) -> Samples:
    """Adds up the next chunk of each track."""
    mixed = silence(CHUNK_SECONDS)
    speaking = any(track.speech for track in tracks)
    for track in tracks:
        if track.chunks.empty():
            continue
        chunk = track.chunks.get()
        if chunk is None:
            track.over = True
            continue
        ducked = DUCKED if speaking and not track.speech else 1
        # Squared, so that even steps of the control sound even.
        mixed += chunk * (track.gain * ducked * track.volume**2)
        track.played += 1
    return np.clip(mixed, -1, 1)
