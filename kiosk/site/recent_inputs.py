"""The latest inputs, for staff who ask why nothing happened. They are in memory only."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import datetime

from hardware.events import TriggerEvent
from kiosk.engine.handlers.explain import InputTrace

CAPACITY = 40


@dataclass(frozen=True)
class RecentInput:
    kind: str
    value: str | None
    """None if it was dropped at the fence."""
    at: datetime
    answer: InputTrace | str
    """The reading's, or in words why it came to no reading."""
    times: int = 1
    """How often it came while the story stood still. This is the latest."""


class RecentInputs:
    def __init__(self, capacity: int = CAPACITY) -> None:
        self._capacity = capacity
        self._entries: dict[Hashable, RecentInput] = {}

    def add(self, trace: InputTrace, at: datetime, situation: Hashable) -> None:
        """Adds an input. The same input in the same situation is one entry."""
        self._add(RecentInput(trace.kind, trace.value, at, trace), situation)

    def add_unheard(self, event: TriggerEvent, reason: str) -> None:
        """Adds an input that came while no story was being read."""
        self._add(RecentInput(event.kind, event.value, datetime.now().astimezone(), reason), reason)

    def _add(self, entry: RecentInput, situation: Hashable) -> None:
        key = entry.kind, entry.value, situation
        earlier = self._entries.pop(key, None)
        self._entries[key] = replace(entry, times=earlier.times + 1) if earlier else entry
        if len(self._entries) > self._capacity:
            # A stuck sensor pushes out its own entries, and not the scan that staff came to see.
            ((busiest, _),) = Counter(each.kind for each in self._entries.values()).most_common(1)
            del self._entries[
                next(key for key, each in self._entries.items() if each.kind == busiest)
            ]

    def newest_first(self) -> list[RecentInput]:
        return list(reversed(self._entries.values()))

    def clear(self) -> None:
        self._entries.clear()
