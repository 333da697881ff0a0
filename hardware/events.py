"""The events that devices put on the bus, and that a visit takes off it."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

MAX_VALUE_LENGTH = 8192 + 1
"""Values are cut here: one past the 8 KB that a story accepts, so a cut value is still refused."""


@dataclass(frozen=True)
class TriggerEvent:
    """One input from a device, such as a scan or a press."""

    kind: str
    """An open set: `scan`, `nfc`, `shake`, `listen`, `text`, `location`, or a device's own."""
    value: str = field(default="", repr=False)
    """What was scanned or said. It is private, so it stays out of logs and tracebacks."""
    source: str = ""
    """The device's name."""
    captured_at: float = field(default_factory=time.monotonic)
    """When it happened, on the bus's clock. Decoding may deliver it much later."""
    details: Mapping[str, str | float] = field(default_factory=dict, repr=False)
    """More that a story can read under `event.`, such as a tag's `uid` or a shake's `intensity`."""


@dataclass(frozen=True)
class Measurement:
    """A sensor's values, such as a position. No fence stops it, and the latest wins.

    `location` has `lat` and `lng`, and may have `acc`, `alt`, `speed` and `heading`, in degrees,
    metres and seconds. `tilt` has `x` and `y` in degrees, and `acceleration` has `x`, `y` and `z`
    in m/s². A sensor with nothing to say stays silent.
    """

    kind: str
    values: Mapping[str, float] = field(repr=False)
    source: str = ""
    captured_at: float = field(default_factory=time.monotonic)


ControlName = Literal["next", "select", "presence", "talk", "left", "right"]


@dataclass(frozen=True)
class Control:
    """A key or a presence sensor. It is for the screen, not the story, so no fence stops it."""

    name: ControlName
    source: str = ""


@dataclass(frozen=True)
class Delivery:
    event: TriggerEvent
    behind_fence: bool = False
    """Captured while the fence was closed, and let through because the story was waiting for it."""


@dataclass(frozen=True)
class Fenced:
    """A notice that an input was dropped at the fence. Its value is gone."""

    kind: str


Arrival = Delivery | Fenced | Measurement | Control
