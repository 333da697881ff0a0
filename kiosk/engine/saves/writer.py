"""Writes a reading's states as JSON text, at a cost that follows what each step has changed.

An undo state is written only as it differs from the next state, so ten steps of undo do not make
a save ten times as long.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from kiosk.engine.saves.frames import dump_frame
from kiosk.engine.saves.state import FIELD_NAMES, GROWING_MAPS, GROWING_SETS, PRINTED, SMALL
from kiosk.engine.state.growing_set import GrowingSet
from kiosk.engine.state.model import SHARED_FIELDS, ReadingState

_WITH_VALUES = ("frames", "variables")
"""Rea's values cannot be compared as Python does, which takes true to be 1."""

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def json_object(data: Mapping[str, Any], texts: Mapping[str, str]) -> str:
    """One object with these members, of which the `texts` are JSON already."""
    members = [encode(data)[1:-1]] if data else []
    members += (f"{encode(key)}:{text}" for key, text in texts.items())
    return f"{{{','.join(members)}}}"


class StateWriter:
    """Writes one reading's state step after step, and reuses what it wrote the last time."""

    def __init__(self) -> None:
        self._last: dict[object, tuple[object, Any]] = {}
        self._used: dict[object, tuple[object, Any]] = {}
        self._dumps: dict[str, tuple[object, Any]] = {}
        """The last value of each small field that is never changed in place, with its dump."""
        self._sets = {key: (GrowingSet(), "") for key in GROWING_SETS}
        """Each as it last was, with the text of its names."""

    def write(self, state: ReadingState, history: Sequence[ReadingState] = ()) -> tuple[str, str]:
        """Gives the state, and the list of the undo states with the earliest first."""
        self._last, self._used = self._used, {}
        undo = [self._once(self._step_back, *pair) for pair in pairwise(history)]
        small = self._small(state)
        undo += (self._changes(past, state, small) for past in history[-1:])
        sets = {key: self._grown(key, _field(state, key)) for key in GROWING_SETS}
        return self._whole(state, small, sets), f"[{','.join(undo)}]"

    def _once(self, write: Callable[..., Any], *values: object) -> Any:
        """Reuses a result by the identity of its values, so they must be ones that never change."""
        key = write, *map(id, values)
        # The values are kept too, so that no other can take their ids.
        entry = self._used.get(key) or self._last.get(key) or (values, write(*values))
        self._used[key] = entry
        return entry[1]

    def _whole(self, state: ReadingState, small: dict[str, Any], sets: dict[str, str]) -> str:
        maps = {k: c.dump(_field(state, k)) for k, c in GROWING_MAPS.items() if k != "found"}
        found = {card: self._once(_printed, blocks) for card, blocks in state.found.items()}
        texts = {"found": json_object({}, found), "checkpoints": self._checkpoints(state)}
        return json_object(small | maps, sets | texts)

    def _small(self, state: ReadingState) -> dict[str, Any]:
        data: dict[str, Any] = {"frames": list(map(dump_frame, state.frames))}
        for key, codec in SMALL.items():
            value, last = getattr(state, FIELD_NAMES[key]), self._dumps.get(key)
            if last and last[0] is value:
                data[key] = last[1]
                continue
            data[key] = codec.dump(value)
            if FIELD_NAMES[key] in SHARED_FIELDS:
                self._dumps[key] = value, data[key]
        return data

    def _grown(self, key: str, names: GrowingSet) -> str:
        before, text = self._sets[key]
        if (gained := names.gained_since(before)) is None:
            gained, text = list(names), ""
        if gained:
            text = ",".join(filter(None, (text, encode(gained)[1:-1])))
        self._sets[key] = names.copy(), text
        return f"[{text}]"

    def _checkpoints(self, state: ReadingState) -> str:
        kept = state.checkpoints.items()
        texts = {name: f"[{at},{self._once(self._checkpoint, past)}]" for name, (at, past) in kept}
        return json_object({}, texts)

    def _checkpoint(self, state: ReadingState) -> str:
        sets = {key: encode(list(_field(state, key))) for key in GROWING_SETS}
        return self._whole(state, self._small(state), sets)

    def _step_back(self, past: ReadingState, later: ReadingState) -> str:
        return self._changes(past, later, self._once(self._small, later))

    def _changes(self, past: ReadingState, later: ReadingState, small: Mapping[str, Any]) -> str:
        """Writes what an undo state has otherwise than the next, whose `small` fields are given."""
        own = self._once(self._small, past)
        data = {key: own[key] for key in own if key in _WITH_VALUES or own[key] != small[key]}
        for key in (*GROWING_SETS, *GROWING_MAPS):
            if entries := _changed_entries(key, _field(past, key), _field(later, key)):
                data[key] = entries
        is_same = [*map(id, past.checkpoints.values())] == [*map(id, later.checkpoints.values())]
        return json_object(data, {} if is_same else {"checkpoints": self._checkpoints(past)})


def _field(state: ReadingState, key: str) -> Any:
    return getattr(state, FIELD_NAMES[key])


def _printed(blocks: object) -> str:
    return encode(PRINTED.dump(blocks))


def _changed_entries(key: str, past: Any, later: Any) -> dict[str, Any]:
    """The entries of a growing field that differ from the later's, with None for one it lacks."""
    if key in GROWING_SETS:
        gained = later.gained_since(past)
        names = sorted({*past} ^ {*later}) if gained is None else gained
        return {name: name in past or None for name in names}
    if past == later:
        return {}
    names = sorted({name for name, _ in past.items() ^ later.items()})
    kept: dict[str, Any] = GROWING_MAPS[key].dump({n: past[n] for n in names if n in past})
    return dict.fromkeys(names) | kept
