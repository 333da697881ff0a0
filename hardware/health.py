"""How a device is doing, in words that staff can act on."""

from dataclasses import dataclass
from enum import StrEnum


class State(StrEnum):
    IDLE = "idle"
    """The story has no use for it now."""
    STARTING = "starting"
    WORKING = "working"
    MISSING = "missing"
    HUNG = "hung"
    FAILED = "failed"

    @property
    def is_down(self) -> bool:
        return self in (State.MISSING, State.HUNG, State.FAILED)


@dataclass(frozen=True)
class Health:
    state: State
    advice: str = ""
    """What is wrong, and the likely fix. A working device may have something to tell too."""


class DeviceError(Exception):
    """A fault that an adapter understands. The message is the advice."""

    state = State.FAILED


class DeviceMissingError(DeviceError):
    """The device, or its library, is not there."""

    state = State.MISSING


class DeviceHungError(DeviceError):
    state = State.HUNG
