"""The adapter that decides when the microphone listens, and publishes what was said."""

import time
from collections.abc import Callable, Sequence

from hardware.adapter import Link
from hardware.health import DeviceError, DeviceHungError, DeviceMissingError
from hardware.microphone.grammar import takes_silence
from hardware.microphone.options import MicrophoneOptions
from hardware.microphone.process import ListenerProcess, listener_process
from hardware.microphone.vocabulary import LOAD_SECONDS, missing_words
from hardware.readings import Gauge

REPLY_SECONDS = 45.0
MOST_WORDS_NAMED = 12
GAUGE_DECIBELS = 70

_LEVEL = "Sound level"
_CLOSED = Gauge(0, GAUGE_DECIBELS, "Not listening")
_LOUDNESS = {-6: "Too loud", -35: "Good for speech", -65: "Quiet"}
_FAULTS = {fault.state: fault for fault in (DeviceError, DeviceMissingError, DeviceHungError)}
_CRASHED = (
    "Speech recognition stopped unexpectedly. If it keeps happening, install the speech model "
    "again, or choose a smaller one."
)


class MicrophoneAdapter:
    """Publishes speech. Call `expect` and `talk` on the loop, even while it is down."""

    name = "microphone"
    kinds = frozenset({"listen"})
    Options = MicrophoneOptions

    def __init__(self, options: MicrophoneOptions) -> None:
        self.push_to_talk = options.push_to_talk
        self.listening = False
        """True from before the microphone opens until after it has closed."""
        self.on_listening: Callable[[bool], None] = lambda _: None
        self._options = options
        self._patterns: tuple[str | None, ...] = (None,)
        self._child: ListenerProcess | None = None
        self._ready = False

    def expect(self, patterns: Sequence[str | None]) -> None:
        """Name the story's patterns for speech. None takes anything."""
        if tuple(patterns) != self._patterns:
            self._patterns = tuple(patterns)
            if self._child:
                self._child.send("expect", self._patterns)

    def missing_words(self, patterns: Sequence[str]) -> list[list[str]]:
        """List each pattern's words that the model lacks. It blocks, and raises `DeviceError`."""
        return missing_words(self._options.model, patterns)

    def talk(self) -> None:
        """Begin one utterance, or end the one under way."""
        if self._child and self._ready and self.push_to_talk:
            if self.listening:
                self._child.send("stop")
            else:
                self._start(self._child)

    async def run(self, link: Link) -> None:
        try:
            async with listener_process(self._options) as child:
                self._child = child
                try:
                    child.send("expect", self._patterns)
                    await self._follow(link, child)
                finally:
                    self._child, self._ready = None, False
        finally:
            self._show(listening=False)

    async def _follow(self, link: Link, child: ListenerProcess) -> None:
        while message := await child.receive(REPLY_SECONDS if self._ready else LOAD_SECONDS):
            match message:
                case ["ready", missing]:
                    self._ready = True
                    link.working(_note_on(missing))
                    link.show(_LEVEL, _CLOSED)
                    if not self.push_to_talk:
                        self._start(child)
                case ["level", decibels]:
                    link.show(_LEVEL, _gauge(decibels))
                case ["closed"]:
                    link.show(_LEVEL, _CLOSED)
                    self._show(listening=False)
                case ["heard", text, began_at] if text or self._reports_silence():
                    captured_at = link.bus.clock() - (time.monotonic() - began_at)
                    link.bus.publish(link.event("listen", text, captured_at))
                case ["fault", state, advice]:
                    raise _FAULTS[state](advice)
        raise DeviceError(_CRASHED)

    def _reports_silence(self) -> bool:
        """Whether to publish silence: a press is owed an answer, but it must wake nothing."""
        return self.push_to_talk and not any(map(takes_silence, self._patterns))

    def _start(self, child: ListenerProcess) -> None:
        self._show(listening=True)
        child.send("start")

    def _show(self, *, listening: bool) -> None:
        if listening != self.listening:
            self.listening = listening
            self.on_listening(listening)


def _gauge(decibels: float) -> Gauge:
    words = next((words for least, words in _LOUDNESS.items() if decibels >= least), "Silent")
    return Gauge(max(0, GAUGE_DECIBELS + decibels), GAUGE_DECIBELS, words)


def _note_on(missing: Sequence[str]) -> str:
    if not missing:
        return ""
    more = len(missing) - MOST_WORDS_NAMED
    words = ", ".join(missing[:MOST_WORDS_NAMED]) + (f" and {more} more" if more > 0 else "")
    return (
        f"The speech model lacks these words, so they cannot be heard: {words}. "
        "Reword the story's phrases, or use another model."
    )
