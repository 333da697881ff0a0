"""The items of an array that was made by `append`."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")


class SharedItems(Sequence[Item]):
    """The first items of a list that only grows. They never change, and stand in for a tuple.

    Arrays that were appended one to the next share one list, so a loop does not copy it each time.
    Only the list's `owner` adds to it.
    """

    __slots__ = ("_all", "_length", "_owner")

    def __init__(self, items: list[Item], owner: object) -> None:
        self._all, self._length, self._owner = items, len(items), owner

    def can_grow(self, owner: object) -> bool:
        return owner is self._owner and self._length == len(self._all)

    def grown(self, item: Item) -> "SharedItems[Item]":
        """These items and one more, if they `can_grow`."""
        self._all.append(item)
        return SharedItems(self._all, self._owner)

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Item]:
        return islice(self._all, self._length)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._all[range(self._length)[index]]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | SharedItems) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))
