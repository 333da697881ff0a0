"""Decides what is heard as a story goes on. No method here waits, and none fails."""

import asyncio
import weakref
from collections.abc import Callable, Collection, Coroutine
from dataclasses import dataclass, field
from functools import partial

from kiosk.engine.view import Block, View
from kiosk.package.files import File
from kiosk.rea.instructions import Media
from kiosk.sound import spoken_lines
from kiosk.sound.clips import Clips, Playhead
from kiosk.sound.decoder import FilmFrame
from kiosk.sound.interface import InterfaceSounds
from kiosk.sound.loudspeaker import LogOnce, Loudspeaker
from kiosk.sound.mixer import Mixer
from kiosk.sound.piper import PiperVoices
from kiosk.sound.speech import Speech
from kiosk.sound.spoken_lines import Cards, SpokenLine
from kiosk.sound.track import SoundTrack

MOST_RECORDINGS = 6
"""At once. One more stops the oldest."""
_BACKGROUND = Media(loop=True, volume=0.5)


@dataclass(eq=False)
class _Playing:
    block: Block | None = None
    """The recording, or None for speech."""
    stays_with_page: bool = False
    remark: bool = False
    """A control's name or a game's sound. It has no caption, which would move things about."""
    holds_visit: bool = True
    started: bool = False
    head: Playhead = field(default_factory=Playhead)

    @property
    def media(self) -> Media:
        return (self.block and self.block.media) or Media()


class Sound:
    """A visit's sound. With no `voices`, espeak-ng speaks. `card` names cards to read out."""

    def __init__(
        self,
        loudspeaker: Loudspeaker,
        find: Callable[[str], File | None],
        language: str | None,
        voices: PiperVoices | None = None,
        *,
        card: Cards = lambda _: None,
    ) -> None:
        self.on_change: Callable[[], None] = lambda: None
        """Called when `playing`, `holds_visit` or `caption` may have changed."""
        self.language = language
        """A change takes effect from the next words."""
        self.calm = False
        """Reduced motion: no film starts by itself."""
        warn = LogOnce()
        self._mixer = Mixer(loudspeaker, warn)
        self._clips = Clips(find, self._mixer, warn)
        self.interface = InterfaceSounds(loudspeaker, find, self._mixer, warn)
        self._speech = Speech(voices, warn)
        self._card = card
        self._read_aloud = False
        self._view: View | None = None
        self._now: dict[_Playing, asyncio.Task[None]] = {}
        """A cancelled task keeps all that it had decoded, so nothing else may refer to one."""
        self._paused: dict[Block, Playhead] = {}
        self._watchers: list[weakref.WeakMethod[Callable[[], None]]] = []

    async def run(self) -> None:
        """Waits until it is cancelled, and then lets go of the sound card."""
        try:
            await asyncio.Event().wait()
        finally:
            self.stop()
            self.interface.stop()
            await self._mixer.close()

    @property
    def volume(self) -> float:
        return self._mixer.volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._mixer.set_volume(min(max(volume, 0), 1))

    @property
    def read_aloud(self) -> bool:
        """Whether pages are read aloud. Turning it on reads the page that is showing."""
        return self._read_aloud

    @read_aloud.setter
    def read_aloud(self, wanted: bool) -> None:
        if wanted != self._read_aloud:
            self._read_aloud = wanted
            view = self._view
            self._speak(self._reading(view, view.page) if wanted and view else [])

    @property
    def playing(self) -> bool:
        """Whether there is something to stop. What never reaches the speaker does not count."""
        return any(one.started and not one.remark for one in self._now)

    @property
    def holds_visit(self) -> bool:
        """Whether something is playing that will end by itself."""
        return any(one.holds_visit and not one.media.loop for one in self._now)

    @property
    def caption(self) -> str:
        """The caption of the latest clip to have one. Speech has none: it is on the page."""
        captions = [one.block.text for one in self._now if one.started and one.block]
        return next(filter(None, reversed(captions)), "")

    @property
    def speaking(self) -> bool:
        return any(one.started and not one.block and not one.remark for one in self._now)

    def update(self, view: View) -> None:
        """Plays a new view's sound. One that adds nothing, such as a fix, cuts nothing off."""
        before, self._view = self._view, view
        if view is before or view.result != "ok":
            return
        if before and before.page != view.page:
            self._paused = {clip: head for clip, head in self._paused.items() if clip in view.page}
            self._end(lambda one: one.stays_with_page and one.block not in view.page)
        for name in view.stopped:
            self._end(partial(_is_called, name))
        for block in view.blocks:
            moves = block.kind == "audio" or (block.kind == "video" and not self.calm)
            if moves and block.media and block.media.autoplay:
                self._start(block, stays_with_page=block.kind == "video")
        if view.blocks or before is None or _offer(view) != _offer(before):
            aloud = self._read_aloud
            self._speak(
                self._reading(view, view.blocks) if aloud else spoken_lines.voiced(view.blocks)
            )

    def say(self, words: str, *, holds_visit: bool = True) -> None:
        """Name a control, in place of whatever was being said, if read-aloud is on."""
        if self._read_aloud and words:
            self._speak([SpokenLine(words)], remark=True, holds_visit=holds_visit)

    def cue(self, source: str) -> None:
        """Play one of a game's sounds."""
        self._start(Block("audio", source=source), stays_with_page=False, remark=True)

    def accompany(self, sources: Collection[str]) -> None:
        """Loop these under a game, and no others. Those that are playing carry on."""
        loops = [Block("audio", source=source, media=_BACKGROUND) for source in sources]
        self._end(lambda one: one.remark and one.media.loop and one.block not in loops)
        for loop in loops:
            self._start(loop, stays_with_page=False, remark=True)

    def stop(self, block: Block | None = None) -> None:
        """Stop one recording, or everything."""
        self._end(lambda one: block is None or one.block == block)

    def play(self, block: Block) -> None:
        """Play what a visitor asks for, in place of speech, until they leave its page.

        A clip that was paused goes on from there.
        """
        self._end(lambda one: not one.block or one.stays_with_page)
        self._start(block, stays_with_page=True)

    def pause(self, block: Block) -> None:
        if head := self.playhead(block):
            self._paused[block] = head
            self.stop(block)

    def seek(self, block: Block, seconds: float) -> None:
        """Moves a clip that has begun. A paused film plays again, to show where it now is."""
        if head := self.playhead(block):
            goes_on = self.is_playing(block) or block.kind == "video"
            self.pause(block)
            head.seconds = max(0, min(seconds, head.length or seconds))
            if goes_on:
                self.play(block)
            self._tell_watchers()

    def can_play(self, block: Block) -> bool:
        return self._clips.can_play(block)

    def is_playing(self, block: Block) -> bool:
        return any(one.block == block for one in self._now)

    def frame(self, block: Block) -> FilmFrame | None:
        """What a film shows now."""
        head = self.playhead(block)
        return head.frame if head else None

    def playhead(self, block: Block) -> Playhead | None:
        """Where a clip is, while it plays or is paused."""
        return next((one.head for one in self._now if one.block == block), self._paused.get(block))

    def watch(self, method: Callable[[], None]) -> None:
        """Call a widget's method whenever a clip changes or moves on, for as long as it lives."""
        self._watchers = [*filter(lambda one: one(), self._watchers), weakref.WeakMethod(method)]

    def _reading(self, view: View, blocks: tuple[Block, ...]) -> list[SpokenLine]:
        return spoken_lines.narration(blocks, self._card) + spoken_lines.options(view, self._card)

    def _speak(
        self, lines: list[SpokenLine], *, remark: bool = False, holds_visit: bool = True
    ) -> None:
        self._end(lambda one: not one.block)
        if lines:
            new, track = _Playing(remark=remark, holds_visit=holds_visit), SoundTrack(speech=True)
            samples = self._speech.samples(lines, self.language or "en", lambda: track.over)
            self._begin(new, partial(self._mixer.play, track, samples, partial(self._moved, new)))

    def _start(self, block: Block, *, stays_with_page: bool, remark: bool = False) -> None:
        if not self.can_play(block):
            return
        same = [one for one in self._now if one.block and one.block.source == block.source]
        if any(one.block == block and one.media.loop for one in same):
            return
        others = [one for one in self._now if one.block and one not in same]
        others = [one for one in others if not (one.remark and one.media.loop)]
        films = [one for one in others if one.block and one.block.kind == block.kind == "video"]
        self._end(lambda one: one in (*same, *films, *others[: 1 - MOST_RECORDINGS]))
        new = _Playing(block, stays_with_page, remark, head=self._paused.pop(block, Playhead()))
        new.started = new.head.seconds > 0  # Or its caption would blink at each seek.
        play = self._clips.play_film if block.kind == "video" else self._clips.play_audio
        self._begin(new, partial(play, block, new.head, partial(self._moved, new)))

    def _begin(self, new: _Playing, play: Callable[[], Coroutine[None, None, None]]) -> None:
        self._now[new] = task = asyncio.create_task(play())
        task.add_done_callback(lambda _: self._end(lambda one: one is new))
        self._changed()

    def _end(self, chosen: Callable[[_Playing], bool]) -> None:
        if ended := list(filter(chosen, self._now)):
            for one in ended:
                self._now.pop(one).cancel()
            self._changed()

    def _moved(self, one: _Playing) -> None:
        if not one.started:
            one.started = True
            self._changed()
        elif one.block and not one.remark:
            self._tell_watchers()

    def _changed(self) -> None:
        self._tell_watchers()
        self.on_change()

    def _tell_watchers(self) -> None:
        for watcher in self._watchers:
            if method := watcher():
                method()


def _is_called(name: str, one: _Playing) -> bool:
    return one.block is not None and name in ("", one.media.name)


def _offer(view: View) -> object:
    return view.choices, view.hand, view.question
