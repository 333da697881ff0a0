"""What the screen needs to know of the site's devices and settings."""

from collections.abc import Callable
from typing import Protocol


class Microphone(Protocol):
    on_listening: Callable[[bool], None]

    @property
    def listening(self) -> bool: ...

    @property
    def push_to_talk(self) -> bool: ...

    def talk(self) -> None: ...


class Devices(Protocol):
    @property
    def microphone(self) -> Microphone | None: ...


class ScreenSettings(Protocol):
    @property
    def sleep_after(self) -> float: ...
