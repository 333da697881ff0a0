"""The sound card, and all that is being heard through it.

Each track is decoded on a thread of its own, and one more thread adds them up, so neither a slow
frame nor a slow voice breaks the music. The card is open only while it is needed.
"""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from kiosk.station.sound.complaints import Complaints
from kiosk.station.sound.samples import RATE, Samples, evenly, silence

BEAT = 0.05
"""Seconds that are mixed at a time."""
AHEAD = 8
"""Seconds that a track is decoded ahead, so that the next sentence is ready in time."""
LATENCY = 0.15
LINGER = 2
"""Seconds that the card stays open after a sound. Amplifiers click as it opens."""
PATIENCE = 45
"""Seconds that a track may stand still. A hung card must not hold a visit open."""
DUCKED = 0.3
"""How much is left of other sounds under speech."""

_STREAMS = threading.BoundedSemaphore(4)
"""A hung card never gives a thread back, and each visit has a mixer of its own."""


class Track:
    def __init__(self, gain: float = 1, *, speech: bool = False) -> None:
        self.gain, self.speech = gain, speech
        self.beats: queue.Queue[Samples | None] = queue.Queue(round(AHEAD / BEAT))
        self.played = 0
        self.over = False


class Mixer:
    def __init__(self, complain: Complaints) -> None:
        self.volume = 1.0
        self._complain = complain
        self._tracks: tuple[Track, ...] = ()
        self._wake = threading.Event()
        self._closed = False
        self._thread: threading.Thread | None = None

    async def play(
        self, track: Track, samples: Iterable[Samples], on_start: Callable[[], None] | None = None
    ) -> None:
        """Until it has been heard, or cannot be. Cancel it to stop the sound."""
        if self._thread is None:
            self._thread = threading.Thread(target=self._serve, name="mixer", daemon=True)
            self._thread.start()
        threading.Thread(target=_feed, args=(track, samples), name="track", daemon=True).start()
        self._tracks += (track,)
        self._wake.set()
        played, still = 0, 0.0
        try:
            while not track.over and still < PATIENCE:
                await asyncio.sleep(BEAT)
                if on_start and track.played and not played:
                    on_start()
                played, still = track.played, still + BEAT if track.played == played else 0
            if not track.over:
                self._complain("A sound was given up", "it stood still for too long")
        finally:
            track.over = True
            self._tracks = tuple(other for other in self._tracks if other is not track)

    def close(self) -> None:
        """Blocks until the card is let go, for a second at most."""
        self._closed = True
        self._wake.set()
        if self._thread:
            self._thread.join(1)

    def _serve(self) -> None:
        while not self._closed:
            self._wake.wait()
            self._wake.clear()
            if self._closed or not self._tracks:
                continue
            try:
                with _started_card() as card:
                    self._pour(card)
            except Exception as error:  # No library, no card, or one that was pulled out.
                self._complain("There is no sound", error)
                for track in self._tracks:
                    track.over = True

    def _pour(self, card: Any) -> None:
        quiet = 0.0
        while quiet < LINGER and not self._closed:
            tracks = [track for track in self._tracks if not track.over]
            quiet = 0 if tracks else quiet + BEAT
            card.write(self._mix(tracks))

    def _mix(self, tracks: list[Track]) -> Samples:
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
            mixed += beat * (track.gain * ducked * self.volume**2)
            track.played += 1
        return np.clip(mixed, -1, 1)


@contextlib.contextmanager
def _started_card() -> Iterator[Any]:
    if not _STREAMS.acquire(blocking=False):
        raise OSError("the card is stuck on earlier sounds")
    try:
        with contextlib.closing(_open_card()) as card:
            card.start()
            yield card
    finally:
        _STREAMS.release()


def _open_card() -> Any:
    import sounddevice

    return sounddevice.OutputStream(RATE, channels=2, dtype="float32", latency=LATENCY)


def _feed(track: Track, samples: Iterable[Samples]) -> None:
    try:
        for beat in evenly(samples, round(BEAT * RATE)):
            if not _offer(track, beat):
                return
    finally:
        _offer(track, None)


def _offer(track: Track, beat: Samples | None) -> bool:
    while not track.over:
        with contextlib.suppress(queue.Full):
            track.beats.put(beat, timeout=4 * BEAT)
            return True
    return False
