"""Plays a story's audio and video files. One that cannot be played gives way to its fallback."""

import asyncio
import time
from collections.abc import Callable, Iterator

from kiosk.engine.view import Block
from kiosk.package.files import File
from kiosk.rea.instructions import Media
from kiosk.sound import decoder
from kiosk.sound.decoder import FilmFrame
from kiosk.sound.mixer import Mixer
from kiosk.sound.outputs import LATENCY
from kiosk.sound.track import RATE, Samples, SoundTrack

SHORTEST_LOOP = 0.1
"""Seconds. Anything shorter is played once, or it would be opened again without rest."""
LATE = 0.1
"""Seconds after which a frame is dropped, so that a slow decoder keeps up with the sound."""
LONGEST_STILL = 30


class Clips:
    def __init__(
        self, find: Callable[[str], File | None], mixer: Mixer, warn: Callable[[str, object], None]
    ) -> None:
        self._find, self._mixer, self._warn = find, mixer, warn
        self._broken: set[tuple[str, str]] = set()

    def can_play(self, block: Block) -> bool:
        """Whether a clip is not yet known to be broken, which is found only by trying it."""
        return bool(self._sources(block))

    async def play_audio(self, block: Block, on_start: Callable[[], None]) -> None:
        track = SoundTrack(_gain(block), loop=bool(block.media and block.media.loop))
        await self._mixer.play(track, self._samples(block), on_start)

    async def play_film(self, block: Block, show: Callable[[FilmFrame], None]) -> None:
        for name in self._sources(block):
            try:
                file = await asyncio.to_thread(self._file, name)
                while await self._show_once(file, _gain(block), show) >= SHORTEST_LOOP:
                    if not (block.media and block.media.loop):
                        break
                return
            except Exception as error:  # FFmpeg raises all sorts.
                self._give_up(block, name, error)

    def _sources(self, block: Block) -> list[str]:
        names = block.source, (block.media or Media()).fallback
        return [name for name in names if name and (block.kind, name) not in self._broken]

    def _file(self, name: str) -> File:
        file = self._find(name)
        if file is None:
            raise FileNotFoundError("it is not in the story")
        return file

    def _give_up(self, block: Block, name: str, error: Exception) -> None:
        self._broken.add((block.kind, name))
        self._warn(f"Cannot play {name!r}", error)

    def _samples(self, block: Block) -> Iterator[Samples]:
        for name in self._sources(block):
            try:
                file = self._file(name)
                while True:
                    length = 0
                    for piece in decoder.sound(file.open):
                        length += len(piece)
                        yield piece
                    if not (block.media and block.media.loop) or length < SHORTEST_LOOP * RATE:
                        return
            except Exception as error:
                self._give_up(block, name, error)

    def _soundtrack(self, file: File) -> Iterator[Samples]:
        try:
            yield from decoder.sound(file.open, optional=True)
        except Exception as error:
            self._warn("Cannot play a film's sound", error)

    async def _show_once(self, file: File, gain: float, show: Callable[[FilmFrame], None]) -> float:
        """Show a film once, by the clock, so that it needs no sound card. Returns its length."""
        frames = decoder.frames(file.open)
        upcoming = await asyncio.to_thread(next, frames, None)
        sound = asyncio.create_task(
            self._mixer.play(SoundTrack(gain), self._soundtrack(file)) if gain else asyncio.sleep(0)
        )
        start, shown, due = time.monotonic() + (LATENCY if gain else 0), 0.0, 0.0
        try:
            while upcoming:
                due, make = upcoming
                now = time.monotonic()
                if now < start + due + LATE or now > shown + 3 * LATE:
                    frame = await asyncio.to_thread(make)
                    await asyncio.sleep(min(start + due - time.monotonic(), LONGEST_STILL))
                    show(frame)
                    shown = time.monotonic()
                upcoming = await asyncio.to_thread(next, frames, None)
            await sound
        finally:
            sound.cancel()
        return due


def _gain(block: Block) -> float:
    return min(max((block.media or Media()).volume, 0), 1)
