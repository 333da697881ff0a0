"""Plays a story's audio and video files. One that cannot be played gives way to its fallback."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from kiosk.engine.view import Block
from kiosk.package.files import File
from kiosk.rea.instructions import Media
from kiosk.sound import decoder
from kiosk.sound.decoder import FilmFrame
from kiosk.sound.mixer import Mixer
from kiosk.sound.outputs import LATENCY
from kiosk.sound.subtitles import Subtitle, read_subtitles, text_at
from kiosk.sound.track import CHUNK_SECONDS, RATE, Samples, SoundTrack

SHORTEST_LOOP = 0.1
"""Seconds. Anything shorter is played once, or it would be opened again without rest."""
LATE = 0.1
"""Seconds after which a frame is dropped, so that a slow decoder keeps up with the sound."""
LONGEST_STILL = 30


@dataclass
class Playhead:
    """How far a clip has got, and what a film shows there."""

    seconds: float = 0
    length: float | None = None
    """None until the clip has begun, and for a file that does not tell it."""
    frame: FilmFrame | None = None
    subtitles: Sequence[Subtitle] = ()

    @property
    def subtitle(self) -> str:
        return text_at(self.subtitles, self.seconds)


class Clips:
    """Plays one visit's clips, and remembers which of them are broken."""

    def __init__(
        self, find: Callable[[str], File | None], mixer: Mixer, warn: Callable[[str, object], None]
    ) -> None:
        self._find, self._mixer, self._warn = find, mixer, warn
        self._broken: set[tuple[str, str]] = set()

    def can_play(self, block: Block) -> bool:
        """Whether a clip is not yet known to be broken, which is found only by trying it."""
        return bool(self._sources(block))

    async def play_audio(self, block: Block, head: Playhead, moved: Callable[[], None]) -> None:
        """Plays from where `head` is, and moves it on."""
        track, start = SoundTrack(_gain(block), loop=_loops(block)), head.seconds

        def follow() -> None:
            seconds = start + track.played * CHUNK_SECONDS
            head.seconds = seconds % head.length if head.length and track.loop else seconds
            moved()

        await self._mixer.play(track, self._samples(block, head, start), follow)

    async def play_film(self, block: Block, head: Playhead, moved: Callable[[], None]) -> None:
        """Plays from where `head` is, and gives it each frame."""
        head.subtitles = head.subtitles or await asyncio.to_thread(self._subtitles, block)
        for name in self._sources(block):
            try:
                file = await asyncio.to_thread(self._file, name)
                head.length = head.length or await asyncio.to_thread(decoder.duration, file.open)
                await self._show_once(file, _gain(block), head, moved)
                while _loops(block) and head.seconds >= SHORTEST_LOOP:
                    head.seconds = 0
                    await self._show_once(file, _gain(block), head, moved)
                return
            except Exception as error:  # FFmpeg raises all sorts.
                self._give_up(block, name, error)

    def _subtitles(self, block: Block) -> list[Subtitle]:
        name = (block.media or Media()).subtitles
        try:
            return read_subtitles(self._file(name)) if name else []
        except Exception as error:
            self._warn(f"Cannot show the subtitles {name!r}", error)
            return []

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

    def _samples(self, block: Block, head: Playhead, start: float) -> Iterator[Samples]:
        for name in self._sources(block):
            try:
                file = self._file(name)
                head.length = head.length or decoder.duration(file.open)
                while True:
                    reached = start
                    for piece in decoder.sound(file.open, start=start):
                        reached += len(piece) / RATE
                        yield piece
                    if not _loops(block) or reached < SHORTEST_LOOP:
                        return
                    start = 0
            except Exception as error:
                self._give_up(block, name, error)

    def _soundtrack(self, file: File, start: float) -> Iterator[Samples]:
        try:
            yield from decoder.sound(file.open, optional=True, start=start)
        except Exception as error:
            self._warn("Cannot play a film's sound", error)

    async def _show_once(
        self, file: File, gain: float, head: Playhead, moved: Callable[[], None]
    ) -> None:
        """Shows a film to its end, by the clock, so that it needs no sound card."""
        frames, samples = (
            decoder.frames(file.open, head.seconds),
            self._soundtrack(file, head.seconds),
        )
        upcoming = await asyncio.to_thread(next, frames, None)
        sound = asyncio.create_task(
            self._mixer.play(SoundTrack(gain), samples) if gain else asyncio.sleep(0)
        )
        start, shown = time.monotonic() + (LATENCY if gain else 0) - head.seconds, 0.0
        try:
            while upcoming:
                due, make = upcoming
                now = time.monotonic()
                if now < start + due + LATE or now > shown + 3 * LATE:
                    frame = await asyncio.to_thread(make)
                    await asyncio.sleep(min(start + due - time.monotonic(), LONGEST_STILL))
                    head.frame, head.seconds, shown = frame, due, time.monotonic()
                    moved()
                head.seconds = due
                upcoming = await asyncio.to_thread(next, frames, None)
            await sound
        finally:
            sound.cancel()


def _loops(block: Block) -> bool:
    return bool(block.media and block.media.loop)


def _gain(block: Block) -> float:
    return min(max((block.media or Media()).volume, 0), 1)
