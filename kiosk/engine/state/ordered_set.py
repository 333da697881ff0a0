"""A set of names that keeps their order."""

from collections.abc import Iterable


class OrderedSet(dict[str, None]):
    """Names in the order of their coming, which a save can list without sorting thousands."""

    __slots__ = ()

    @classmethod
    def of(cls, names: Iterable[str]) -> "OrderedSet":
        return cls(dict.fromkeys(names))

    def add(self, *names: str) -> None:
        for name in names:
            self[name] = None

    def discard(self, name: str) -> None:
        self.pop(name, None)

    def differences(self, later: "OrderedSet") -> list[str]:
        """The names that only one of two sets has. It is quick if the later has only gained."""
        own, other = list(self), list(later)
        return other[len(own) :] if own == other[: len(own)] else sorted(self.keys() ^ later.keys())

    def copy(self) -> "OrderedSet":
        return OrderedSet(self)
