"""The variables of a reading."""

from collections.abc import Iterator, Mapping
from functools import reduce

from kiosk.engine.values.types import Array, Value, array, changed, item_of, position_in, storable


class Variables:
    """Values by their whole dotted path, which makes the common read one look-up.

    A path may also go on into an array, as `story.things.0` does, or stop at a branch, as
    `story.player` does above `story.player.gold`.
    """

    def __init__(self, values: Mapping[str, Value] | None = None) -> None:
        self.values: dict[str, Value] = {}
        self._leaves_under: dict[str, int] = {}
        for path, value in (values or {}).items():
            self._store(path, value)

    def copy(self) -> "Variables":
        copy = Variables()
        copy.values, copy._leaves_under = self.values.copy(), self._leaves_under.copy()
        return copy

    def get(self, path: str) -> Value:
        if path in self.values:
            return self.values[path]
        if self._leaves_under.get(path):
            names = (leaf[len(path) + 1 :].partition(".")[0] for leaf in self._under(path))
            return array((), {name: self.get(f"{path}.{name}") for name in dict.fromkeys(names)})
        for branch in _branches(path):
            if branch in self.values:
                return reduce(item_of, path[len(branch) + 1 :].split("."), self.values[branch])
        return None

    def set(self, path: str, value: Value) -> None:
        value = storable(value)
        if path not in self.values:
            for branch in _branches(path):
                if isinstance(holder := self.values.get(branch), Array):
                    self.values[branch] = _with(holder, path[len(branch) + 1 :].split("."), value)
                    return
        if value is None or isinstance(value, Array):
            self.clear(path)
        if value is not None:
            self._store(path, value)

    def clear(self, path: str) -> None:
        """Deletes a path and all that is under it."""
        for leaf in [path, *self._under(path)]:
            if self.values.pop(leaf, None) is not None:
                self._count(leaf, -1)

    def _store(self, path: str, value: Value) -> None:
        if path not in self.values:
            self._count(path, 1)
        self.values[path] = value

    def _count(self, leaf: str, change: int) -> None:
        for branch in _branches(leaf):
            self._leaves_under[branch] = self._leaves_under.get(branch, 0) + change

    def _under(self, path: str) -> list[str]:
        if not self._leaves_under.get(path):
            return []
        return [leaf for leaf in self.values if leaf.startswith(path + ".")]


def _branches(path: str) -> Iterator[str]:
    """Yields the paths above a path, the nearest first."""
    while path := path.rpartition(".")[0]:
        yield path


def _with(holder: Array, keys: list[str], value: Value) -> Array:
    key, *deeper = keys
    if deeper:
        inner = item_of(holder, key)
        value = _with(inner if isinstance(inner, Array) else array(), deeper, value)
    items, named = list(holder.items), dict(holder.named)
    if (index := position_in(holder, key)) is not None:
        lost, items[index] = [items[index]], value
        return changed(holder, tuple(items), named, lost=lost, gained=[value])
    lost = [named[key]] if key in named else []
    if value is None:
        named.pop(key, None)
        return changed(holder, holder.items, named, lost=lost)
    if key == str(len(items)):
        return changed(holder, (*items, value), named, gained=[value])
    return changed(holder, holder.items, named | {key: value}, lost=lost, gained=[value])
