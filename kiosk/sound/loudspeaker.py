"""The kiosk's one output stream, and which output it goes to.

HDMI takes only one stream, so all that is heard goes through here. It is open only while it is
needed, and it moves when an output comes or goes, or staff choose another.
"""

import asyncio
import contextlib
import logging
import threading
import time
from collections.abc import Callable
from typing import Any

from kiosk.sound.outputs import SoundOutput, find_outputs, open_stream
from kiosk.sound.track import CHUNK_SECONDS, Samples, SoundTrack, mix, silence

LINGER_SECONDS = 15
"""The card stays open after a sound for about as long as a page takes to read.

Amplifiers click as it opens, and a screen's speakers may miss a short sound while they wake.
"""
LOOK_SECONDS = 0.5
"""How often the outputs are listed while there is something to play."""
STALL_SECONDS = 5
"""A card that takes nothing for so long has failed."""

log = logging.getLogger(__package__)


class LogOnce:
    """Logs each fault with the sound once, however often it is met."""

    def __init__(self) -> None:
        self._logged: set[str] = set()

    def __call__(self, what: str, why: object) -> None:
        if what not in self._logged:
            self._logged.add(what)
            log.warning("%s: %s", what, " ".join(str(why).split()))


class Loudspeaker:
    """Plays tracks on its own thread. `chosen` names the output that staff want, if any."""

    def __init__(self, chosen: Callable[[], str | None]) -> None:
        self.chosen = chosen
        self.faults: dict[str, str] = {}
        """By name, why an output failed when it was last tried."""
        self._warn = LogOnce()
        self._tracks: tuple[SoundTrack, ...] = ()
        self._wake, self._must_close = threading.Event(), threading.Event()
        self._closed = threading.Event()
        self._closed.set()
        self._thread = threading.Thread(target=self._serve, name="loudspeaker", daemon=True)

    def is_chosen(self, output: SoundOutput) -> bool:
        return output.name.casefold() == (self.chosen() or "").strip().casefold()

    def outputs(self) -> list[SoundOutput]:
        """The outputs that are there now. Sound goes to the first that works."""
        return sorted(find_outputs(), key=lambda output: not self.is_chosen(output))

    def add(self, track: SoundTrack) -> None:
        self._tracks += (track,)
        self._wake.set()
        if self._thread.ident is None:
            self._thread.start()

    def remove(self, track: SoundTrack) -> None:
        self._tracks = tuple(other for other in self._tracks if other is not track)

    async def release(self) -> None:
        """Closes the stream, waiting a second at most. What is still playing opens it afresh."""
        self._must_close.set()
        await asyncio.to_thread(self._closed.wait, 1)

    def _playing(self) -> list[SoundTrack]:
        return [track for track in self._tracks if not track.over]

    def _serve(self) -> None:
        failed: list[SoundOutput] | None = None
        while True:
            # A loop that waits does not try the same outputs again, since ALSA logs each failure.
            is_woken = self._wake.wait(LOOK_SECONDS if self._playing() else None)
            if not is_woken and self.outputs() == failed:
                continue
            self._wake.clear()
            self._closed.clear()
            self._must_close.clear()
            outputs = self.outputs()
            if not self._playing():
                failed = None
            elif any(self._play(outputs[: last + 1]) for last in range(len(outputs))):
                failed = None
                self._wake.set()
            else:
                failed = outputs
                self._give_up(outputs)
            self._closed.set()

    def _play(self, best: list[SoundOutput]) -> bool:
        """Plays through the last of these for as long as they are the best. False if it fails."""
        name = best[-1].name
        try:
            with contextlib.closing(open_stream(best[-1].pcm)) as stream:
                stream.start()
                self.faults.pop(name, None)
                self._stream_to(stream, lambda: self.outputs()[: len(best)] == best)
        except Exception as error:  # No library, or a card that is busy or was pulled out.
            if best[-1] in self.outputs():
                self.faults[name] = str(error)
                self._warn(f"There is no sound through “{name}”", error)
                return False
        return True

    def _stream_to(self, stream: Any, is_best: Callable[[], bool]) -> None:
        quiet, rest = 0.0, silence(0)
        looked_at = written_at = time.monotonic()
        while quiet < LINGER_SECONDS and not self._must_close.is_set():
            if not len(rest):
                quiet = 0 if self._playing() else quiet + CHUNK_SECONDS
                rest = mix(self._playing())
            now = time.monotonic()
            if written := _write(stream, rest):
                rest, written_at = rest[written:], now
            elif now - written_at > STALL_SECONDS:
                raise TimeoutError("it has stopped taking sound")
            if now - looked_at > LOOK_SECONDS:
                if not is_best():
                    return
                looked_at = now

    def _give_up(self, outputs: list[SoundOutput]) -> None:
        if not outputs:
            self._warn("There is no sound", "no loudspeaker was found")
        for track in self._tracks:
            if not track.loop:
                track.over = True


def _write(stream: Any, samples: Samples) -> int:
    """Writes only what fits. PortAudio would spin for ever on a card unplugged as it waited."""
    fitting = samples[: stream.write_available]
    if len(fitting):
        stream.write(fitting)
    else:
        time.sleep(CHUNK_SECONDS / 4)
    return len(fitting)
