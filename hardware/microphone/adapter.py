"""When the microphone listens, and what it tells the story."""

from collections.abc import Callable, Sequence

from hardware.adapter import Link
from hardware.health import DeviceMissingError
from hardware.microphone.options import MicrophoneOptions


class MicrophoneAdapter:
    name = "microphone"
    kinds = frozenset({"listen"})
    Options = MicrophoneOptions

    def __init__(self, options: MicrophoneOptions) -> None:
        self.push_to_talk = options.push_to_talk
        self.listening = False
        self.on_listening: Callable[[bool], None] = lambda _: None

    def expect(self, patterns: Sequence[str | None]) -> None:
        """Name the story's patterns for speech. None takes anything."""

    def talk(self) -> None:
        """Begin one utterance, or end the one under way."""

    async def run(self, link: Link) -> None:
        raise DeviceMissingError("No microphone was found.")
