"""The tracks that share a volume control, and that end together.

Each is decoded on a thread of its own, and the loudspeaker's thread adds them up, so neither a
slow frame nor a slow voice breaks the music.
"""

import asyncio
import threading
from collections.abc import Callable, Iterable

from kiosk.sound.loudspeaker import Loudspeaker
from kiosk.sound.track import CHUNK_SECONDS, Samples, SoundTrack

STILL_SECONDS = 45
"""A track may stand still for so long. A hung card must not hold a visit open."""


class Mixer:
    """Plays tracks through the loudspeaker at one volume."""

    def __init__(self, loudspeaker: Loudspeaker, warn: Callable[[str, object], None]) -> None:
        self.volume = 1.0
        self._loudspeaker, self._warn = loudspeaker, warn
        self._tracks: set[SoundTrack] = set()
        self._closed = False

    async def play(
        self,
        track: SoundTrack,
        samples: Iterable[Samples],
        on_progress: Callable[[], None] | None = None,
    ) -> None:
        """Plays a track until it has been heard, or cannot be. Cancel it to stop the sound."""
        if self._closed:
            return
        threading.Thread(target=track.feed, args=(samples,), name="track", daemon=True).start()
        track.volume = self.volume
        self._tracks.add(track)
        self._loudspeaker.add(track)
        played, still = 0, 0.0
        try:
            while not track.over and (track.loop or still < STILL_SECONDS):
                await asyncio.sleep(CHUNK_SECONDS)
                if on_progress and track.played > played:
                    on_progress()
                played, still = track.played, still + CHUNK_SECONDS if track.played == played else 0
            if not track.over:
                self._warn("A sound was given up", "it stood still for too long")
        finally:
            track.over = True
            self._tracks.remove(track)
            self._loudspeaker.remove(track)

    def set_volume(self, volume: float) -> None:
        self.volume = volume
        for track in self._tracks:
            track.volume = volume

    async def close(self) -> None:
        """Ends its tracks for good, and lets go of the card."""
        self._closed = True
        for track in self._tracks:
            track.over = True
        await self._loudspeaker.release()
