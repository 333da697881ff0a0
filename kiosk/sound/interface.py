"""The interface's short sounds. They play beside all else, and hold nothing up."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from itertools import islice

from kiosk.engine.commands import Undo
from kiosk.engine.state.step_log import StepEvent
from kiosk.package.package import SoundName, themed_sounds
from kiosk.package.references import Find
from kiosk.rea.input_kinds import PROP
from kiosk.sound import decoder
from kiosk.sound.loudspeaker import Loudspeaker
from kiosk.sound.mixer import Mixer
from kiosk.sound.synthesis import synthesise
from kiosk.sound.track import CHUNK_SECONDS, RATE, Samples, SoundTrack, evenly

LONGEST_SECONDS = 5
"""A story's own is cut short here, since it has no caption and no Stop button."""


class InterfaceSounds:
    """Plays the kiosk's sounds, or those that a story has in their place."""

    def __init__(
        self,
        loudspeaker: Loudspeaker,
        find: Find,
        mixer: Mixer,
        warn: Callable[[str, object], None],
    ) -> None:
        self.enabled = True
        self._loudspeaker, self._find, self._mixer, self._warn = loudspeaker, find, mixer, warn
        self._playing: dict[SoundName, asyncio.Task[None]] = {}

    def play(self, name: SoundName) -> None:
        """Starts a sound, or starts it again if it is playing."""
        if self.enabled and self._mixer.volume:
            if earlier := self._playing.get(name):
                earlier.cancel()
            self._playing[name] = asyncio.create_task(self._play(name))

    def follow(self, step: StepEvent) -> None:
        """Plays the sound for a step of a visit, if it has one."""
        if name := sound_of(step):
            self.play(name)

    def stop(self) -> None:
        while self._playing:
            self._playing.popitem()[1].cancel()

    async def _play(self, name: SoundName) -> None:
        if samples := await asyncio.to_thread(self._samples, name):
            await self._mixer.play(SoundTrack(), samples)

    @cached_property
    def _themed(self) -> dict[str, object]:
        return themed_sounds(self._find)

    def _samples(self, name: SoundName) -> list[Samples]:
        source = self._themed.get(name)
        # A kiosk that was built with no loudspeaker has no fault to log.
        if source is False or not self._loudspeaker.outputs():
            return []
        if isinstance(source, str):
            try:
                return self._decode(source)
            except Exception as error:  # FFmpeg raises all sorts.
                self._warn(f"Cannot play {source!r}", error)
        return [synthesise(name)]

    def _decode(self, source: str) -> list[Samples]:
        if not (file := self._find(source)):
            raise FileNotFoundError("it is not in the story")
        chunks = evenly(decoder.sound(file.open), round(CHUNK_SECONDS * RATE))
        return list(islice(chunks, round(LONGEST_SECONDS / CHUNK_SECONDS)))


def sound_of(step: StepEvent) -> SoundName | None:
    """The sound for a step. One that starts a recording of the story's own has none."""
    view, before, passed = step.view, step.before, step.step_log
    if view.result != "ok" or view.step == before.step or isinstance(step.command, Undo):
        return None
    if any(each.media and each.media.autoplay and not each.media.loop for each in view.blocks):
        return None
    if passed.places:
        return "arrive"
    if any(each.kind != PROP for each in passed.triggered) or len(view.bag) > len(before.bag):
        return "find"
    return "deal" if view.hand and view.hand != before.hand else None
