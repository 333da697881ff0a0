"""A set of names that costs the same to copy and to compare, however large it grows."""

from collections.abc import Iterable, Iterator, Set
from itertools import count, islice


class GrowingSet(Set[str]):
    """Names in the order of their coming.

    Copies share one list, and each has so many of its first names. A copy that loses a name, or
    gains another than the list has next, gets a list of its own.
    """

    __slots__ = ("_length", "_names", "_places")

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._begin_list(names)

    def __contains__(self, name: object) -> bool:
        return self._places.get(name, self._length) < self._length

    def __iter__(self) -> Iterator[str]:
        return islice(self._names, self._length)

    def __len__(self) -> int:
        return self._length

    def has_all(self, names: frozenset[str]) -> bool:
        """Does as `>=`, and seldom has to ask after the names one by one."""
        has_whole_list = self._length == len(self._names)
        return self._places.keys() >= names and (has_whole_list or self >= names)

    def add(self, name: str) -> None:
        place = self._places.get(name, len(self._names))
        if place < self._length:
            return
        if place > self._length:
            self._begin_list(self)
        if self._length == len(self._names):
            self._places[name] = self._length
            self._names.append(name)
        self._length += 1

    def discard(self, *names: str) -> None:
        if lost := {name for name in names if name in self}:
            self._begin_list(name for name in self if name not in lost)

    def copy(self) -> "GrowingSet":
        copy = object.__new__(GrowingSet)
        copy._names, copy._places, copy._length = self._names, self._places, self._length
        return copy

    def gained_since(self, earlier: "GrowingSet") -> list[str] | None:
        """The names that have come since a copy was made, or None if the two have gone apart."""
        has_only_grown = self._names is earlier._names and self._length >= earlier._length
        return self._names[earlier._length : self._length] if has_only_grown else None

    def _begin_list(self, names: Iterable[str]) -> None:
        self._names = list(dict.fromkeys(names))
        self._places: dict[object, int] = dict(zip(self._names, count()))
        self._length = len(self._names)
