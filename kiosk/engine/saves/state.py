"""A reading's state as JSON, with the states that undo can return to.

An undo state is written only as it differs from the next state, so ten steps of undo do not make
a save ten times as long.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from kiosk.engine.saves.blocks import SAVED_BLOCK
from kiosk.engine.saves.codecs import (
    FLAG,
    INTEGER,
    NUMBER,
    TEXT,
    Codec,
    dict_of,
    one_of,
    optional,
    pair,
    record,
    set_of,
    tuple_of,
)
from kiosk.engine.saves.frames import dump_frame, load_frames
from kiosk.engine.saves.groups import MEMBERSHIP
from kiosk.engine.saves.values import NAMED, VALUE
from kiosk.engine.state.model import Away, Find, ReadingState, Reign, Wallet, Zone
from kiosk.engine.state.ordered_set import OrderedSet
from kiosk.engine.values.geometry import Shape
from kiosk.engine.values.variables import Variables
from kiosk.engine.view import Side
from kiosk.rea.definitions import COINS
from kiosk.rea.program import Program
from kiosk.rea.source import Position
from kiosk.worlds.rng import Rng

_POSITIVE, _NAMES = Codec(lambda data: max(1, int(data))), set_of(TEXT)
_BOUND = pair(TEXT, one_of(Side))
_REIGN = record(
    Reign,
    number=INTEGER,
    deck=TEXT,
    unit=TEXT,
    depth=Codec(lambda data: max(0, int(data))),
    answered=FLAG,
    strained=_NAMES,
    cause=optional(_BOUND),
    length=INTEGER,
)
_WALLET = record(
    Wallet,
    total=INTEGER,
    silver_per_gold=_POSITIVE,
    bronze_per_silver=_POSITIVE,
    names=Codec(lambda data: {coin: str(data[coin]) for coin in COINS}, dict),
)
_ZONE = Codec(
    lambda data: Zone(VALUE.load(data[0]), *map(bool, data[1:])),
    lambda zone: [VALUE.dump(zone.area), zone.inside, zone.told_inside, zone.owes_input],
)
_FIND = record(
    Find, card=optional(TEXT), place=optional(TEXT), aside=FLAG, items=tuple_of(TEXT), coins=INTEGER
)
_STACKS = tuple_of(pair(TEXT, INTEGER))

# One row for each field of `ReadingState`, by its key in a save. Only `frames` and `checkpoints`
# have none, since they cannot be read without the program.
_REQUIRED = {
    # As text, since JavaScript and its like would round a number of this size.
    "chance": Codec(lambda data: Rng(int(data, 16)), lambda rng: f"{rng.state:x}"),
    "variables": Codec(lambda data: Variables(NAMED.load(data)), lambda v: NAMED.dump(v.values)),
    "page": tuple_of(SAVED_BLOCK),
    "chapter": TEXT,
    "turns": INTEGER,
    "bag": Codec(lambda data: dict(_STACKS.load(data)), lambda bag: _STACKS.dump(bag.items())),
    "cooling": dict_of(INTEGER),
    "wallet": _WALLET,
    "role": optional(TEXT),
    "fenced": FLAG,
    "undo_allowed": FLAG,
    "zones": dict_of(_ZONE),
    "reached": _NAMES,
    "labels": dict_of(TEXT),
    "verbs": TEXT,
    "map": TEXT,
}
_OPTIONAL = {
    "at_places": dict_of(FLAG),
    "reign": optional(_REIGN),
    "achieved": tuple_of(TEXT),
    "deaths": set_of(_BOUND),
    "longest": tuple_of(_REIGN),
    "party": optional(MEMBERSHIP),
    "finds": INTEGER,
    "find": optional(_FIND),
    "entered": _NAMES,
    "idle": NUMBER,
    "holding": _NAMES,
}
"""Fields that an older save may lack. A new field goes here."""
_PRINTED = tuple_of(SAVED_BLOCK)
_CARDS = Codec(lambda data: OrderedSet.of(map(str, data)), list)
_GROWING_SETS = dict.fromkeys(("drawn", "spent", "met"), _CARDS)
_GROWING = _GROWING_SETS | {
    "visits": dict_of(INTEGER),
    "counters": dict_of(INTEGER),
    "taken": dict_of(_NAMES),
    "away": dict_of(one_of(Away)),
    "found": dict_of(_PRINTED),
}
"""Fields that grow all through a reading, of which an undo state saves only what differs."""
_FIELD_NAMES = {"chance": "rng", "party": "membership", "visits": "anchor_counts"}
_SMALL = _REQUIRED | _OPTIONAL
_SLOW_TO_DUMP = ("page", "zones", "party")
"""Fields that are replaced and never changed, and so need not be dumped at every step."""


class StateWriter:
    """Dumps one reading's state at step after step, and reuses what the last save had of it.

    It knows a value by its identity, so it reuses only the dumps of those that never change.
    """

    def __init__(self) -> None:
        self._last: dict[object, tuple[object, Any]] = {}
        self._used: dict[object, tuple[object, Any]] = {}

    def dump(
        self, state: ReadingState, history: Sequence[ReadingState] = ()
    ) -> tuple[dict[str, Any], list[dict[str, Any]]]:
        """Gives the state's dump, and those of the undo states, the earliest first."""
        self._last, self._used = self._used, {}
        data = self._whole(state)
        undo = [self._once(self._step_back, *pair) for pair in pairwise(history)]
        return data, undo + [self._changes(past, state, data) for past in history[-1:]]

    def _once(self, dump: Callable[..., Any], *values: object) -> Any:
        key = dump, *map(id, values)
        # The values are kept too, so that no other can take their ids.
        entry = self._used.get(key) or self._last.get(key) or (values, dump(*values))
        self._used[key] = entry
        return entry[1]

    def _whole(self, state: ReadingState) -> dict[str, Any]:
        data = self._small(state)
        for key, codec in _GROWING.items():
            data[key] = self._found(state) if key == "found" else codec.dump(_field(state, key))
        return data | {"checkpoints": self._checkpoints(state)}

    def _small(self, state: ReadingState) -> dict[str, Any]:
        data: dict[str, Any] = {"frames": list(map(dump_frame, state.frames))}
        for key, codec in _SMALL.items():
            value = _field(state, key)
            data[key] = self._once(codec.dump, value) if key in _SLOW_TO_DUMP else codec.dump(value)
        return data

    def _found(self, state: ReadingState) -> dict[str, Any]:
        return {card: self._once(_PRINTED.dump, blocks) for card, blocks in state.found.items()}

    def _checkpoints(self, state: ReadingState) -> dict[str, Any]:
        kept = state.checkpoints.items()
        return {name: [at, self._once(self._whole, past)] for name, (at, past) in kept}

    def _step_back(self, state: ReadingState, later: ReadingState) -> dict[str, Any]:
        return self._changes(state, later, self._once(self._small, later))

    def _changes(
        self, state: ReadingState, later: ReadingState, later_data: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Dumps what an undo state has otherwise than the next. None is an entry that it lacks."""
        data = {
            key: value
            for key, value in self._once(self._small, state).items()
            # These two hold Rea's values, and Python takes true to be equal to 1.
            if key in ("frames", "variables") or value != later_data[key]
        }
        for key, codec in _GROWING.items():
            own, other = _field(state, key), _field(later, key)
            if key in _GROWING_SETS:
                changes = {name: name in own or None for name in own.differences(other)}
            else:
                names = sorted({name for name, _ in own.items() ^ other.items()})
                changes = dict.fromkeys(names) | codec.dump({n: own[n] for n in names if n in own})
            if changes:
                data[key] = changes
        if [*map(id, state.checkpoints.values())] != [*map(id, later.checkpoints.values())]:
            data["checkpoints"] = self._checkpoints(state)
        return data


def load_state(program: Program, data: Mapping[str, Any], lost: list[Position]) -> ReadingState:
    """Reads a state, less what no longer fits the story. Adds to `lost` where it resumes."""
    data = {"found": {}, **data}  # An older save has none.
    codecs = _REQUIRED | _GROWING | {key: _OPTIONAL[key] for key in _OPTIONAL if key in data}
    values = {_FIELD_NAMES.get(key, key): codec.load(data[key]) for key, codec in codecs.items()}
    state = ReadingState(load_frames(program, data["frames"], lost), **values)
    for name, (at, kept) in data["checkpoints"].items():
        state.checkpoints[name] = int(at), load_state(program, kept, [])
    if lost and not state.frames[-1].pause:
        state.page = ()
    # A side path that is lost may be the one that would have opened the fence again.
    state.fenced &= len(state.frames) == len(data["frames"])
    playing = {frame.card for frame in state.frames}
    state.away = {id: at for id, at in state.away.items() if at != "in play" or id in playing}
    state.zones = {name: zone for name, zone in state.zones.items() if isinstance(zone.area, Shape)}
    state.achieved = tuple(id for id in state.achieved if id in program.objectives)
    return state


def with_changes(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """Rebuilds a state's whole dump from its base's dump and the changes that were saved."""
    data = {**base, **changes}
    for key in changes.keys() & _GROWING.keys():
        old = dict.fromkeys(base[key], True) if key in _GROWING_SETS else base[key]
        data[key] = {name: entry for name, entry in (old | data[key]).items() if entry is not None}
    return data


def _field(state: ReadingState, key: str) -> Any:
    return getattr(state, _FIELD_NAMES.get(key, key))


def load_history(program: Program, save: Mapping[str, Any]) -> list[ReadingState]:
    """Reads the undo states. Older saves have whole ones, under `history`."""
    states = [*save["history"], *reversed([*_steps_back(save)])]
    return [load_state(program, state, []) for state in states]


def _steps_back(save: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    state = save["state"]
    for changes in reversed(save.get("undo", ())):
        yield (state := with_changes(state, changes))
