"""Collections that grow all through a reading, and yet cost little to copy and to compare.

Each step copies the state, for undo. A ledger's copies share all but its latest changes.
"""

from collections.abc import Iterable, Iterator, Mapping, MutableMapping, MutableSet
from typing import Any, TypeVar

Entry = TypeVar("Entry")

_MOST_RECENT = 64


class Ledger(MutableMapping[str, Entry]):
    """A mapping in no particular order, whose values are hashable and never None."""

    __slots__ = ("_recent", "_settled")

    def __init__(self, entries: Mapping[str, Entry] | None = None) -> None:
        self._settled: dict[str, Entry] = dict(entries) if entries else {}
        """Replaced and never changed."""
        self._recent: dict[str, Entry | None] = {}
        """None hides a settled entry."""

    def get(self, key: str, default: Any = None) -> Any:
        entry = self._recent[key] if key in self._recent else self._settled.get(key)
        return default if entry is None else entry

    def discard(self, key: str) -> None:
        if key in self._settled:
            self._recent[key] = None
        else:
            self._recent.pop(key, None)

    def copy(self) -> "Ledger[Entry]":
        if len(self._recent) > _MOST_RECENT:
            self._settled, self._recent = self.as_dict(), {}
        twin: Ledger[Entry] = Ledger.__new__(Ledger)
        twin._settled, twin._recent = self._settled, self._recent.copy()
        return twin

    def as_dict(self) -> dict[str, Entry]:
        entries = self._settled.copy()
        for key, entry in self._recent.items():
            if entry is None:
                del entries[key]
            else:
                entries[key] = entry
        return entries

    def differences(self, other: "Ledger[Entry]") -> set[str]:
        """The keys that one of the two lacks, or for which their values differ."""
        if self._settled is not other._settled:
            return {key for key, _ in self.as_dict().items() ^ other.as_dict().items()}
        if self._recent == other._recent:
            return set()
        suspects = self._recent.items() ^ other._recent.items()
        return {key for key, _ in suspects if self.get(key) != other.get(key)}

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: str) -> Entry:
        entry: Entry | None = self.get(key)
        if entry is None:
            raise KeyError(key)
        return entry

    def __setitem__(self, key: str, entry: Entry) -> None:
        self._recent[key] = entry

    def __delitem__(self, key: str) -> None:
        if key not in self:
            raise KeyError(key)
        self.discard(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self.as_dict())

    def __len__(self) -> int:
        return len(self.as_dict())


class Roll(MutableSet[str]):
    """A set of ids, kept in a ledger."""

    __slots__ = ("_ledger",)

    def __init__(self, ids: Iterable[str] = ()) -> None:
        self._ledger = Ledger(dict.fromkeys(ids, True))

    def add(self, value: str) -> None:
        if self._ledger.get(value) is None:
            self._ledger[value] = True

    def discard(self, value: str) -> None:
        self._ledger.discard(value)

    def copy(self) -> "Roll":
        twin = Roll.__new__(Roll)
        twin._ledger = self._ledger.copy()
        return twin

    def differences(self, other: "Roll") -> set[str]:
        return self._ledger.differences(other._ledger)

    def __contains__(self, value: Any) -> bool:
        return self._ledger.get(value) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._ledger)

    def __len__(self) -> int:
        return len(self._ledger)
