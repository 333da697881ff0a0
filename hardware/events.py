"""What devices put on the bus, and what the station takes off it."""

import time
from dataclasses import dataclass, field

MAX_VALUE_LENGTH = 8192 + 1
"""Values are cut here: one past the 8 KB that a story accepts, so a cut value is still refused."""


@dataclass(frozen=True)
class TriggerEvent:
    """Something that happened in the world."""

    kind: str
    """An open set: `scan`, `nfc`, `shake`, `listen`, `text`, `location`, or a device's own."""
    value: str = field(default="", repr=False)
    """What was scanned or said. It is private, so it stays out of logs and tracebacks."""
    source: str = ""
    """The device's name."""
    captured_at: float = field(default_factory=time.monotonic)
    """When it happened, on the bus's clock. Decoding may deliver it much later."""


@dataclass(frozen=True)
class Delivery:
    event: TriggerEvent
    behind_fence: bool = False
    """Captured while the fence was closed, and let through because the story was waiting for it."""


@dataclass(frozen=True)
class Fenced:
    """Something was dropped at the fence. What it said is gone."""

    kind: str
