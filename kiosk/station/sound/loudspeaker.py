"""The kiosk's one output stream, and which output it goes to."""

from collections.abc import Callable

from kiosk.station.sound.outputs import Output, find_outputs


class Loudspeaker:
    def __init__(self, chosen: Callable[[], str | None]) -> None:
        self.chosen = chosen
        self.faults: dict[str, str] = {}

    def is_chosen(self, output: Output) -> bool:
        return output.name.casefold() == (self.chosen() or "").strip().casefold()

    def outputs(self) -> list[Output]:
        return sorted(find_outputs(), key=lambda output: not self.is_chosen(output))
