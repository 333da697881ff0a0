"""How each field of a reading's state is saved, and how the state and its undo states are read."""

from collections.abc import Iterator, Mapping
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
from kiosk.engine.saves.frames import load_frames
from kiosk.engine.saves.groups import MEMBERSHIP
from kiosk.engine.saves.values import NAMED, VALUE
from kiosk.engine.state.growing_set import GrowingSet
from kiosk.engine.state.model import Away, Find, ReadingState, Reign, Wallet, Zone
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
SMALL = _REQUIRED | _OPTIONAL
PRINTED = tuple_of(SAVED_BLOCK)
GROWING_SETS = dict.fromkeys(
    ("drawn", "spent", "met"), Codec(lambda ids: GrowingSet(map(str, ids)))
)
GROWING_MAPS = {
    "visits": dict_of(INTEGER),
    "counters": dict_of(INTEGER),
    "taken": dict_of(_NAMES),
    "away": dict_of(one_of(Away)),
    "found": dict_of(PRINTED),
}
_GROWING = GROWING_SETS | GROWING_MAPS
"""Fields that grow all through a reading, of which an undo state saves only what differs."""
FIELD_NAMES = {key: key for key in SMALL | _GROWING}
FIELD_NAMES |= {"chance": "rng", "party": "membership", "visits": "anchor_counts"}


def load_state(program: Program, data: Mapping[str, Any], lost: list[Position]) -> ReadingState:
    """Reads a state, less what no longer fits the story. Adds to `lost` where it resumes."""
    data = {"found": {}, **data}  # An older save has none.
    codecs = _REQUIRED | _GROWING | {key: _OPTIONAL[key] for key in _OPTIONAL if key in data}
    values = {FIELD_NAMES[key]: codec.load(data[key]) for key, codec in codecs.items()}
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
        old = dict.fromkeys(base[key], True) if key in GROWING_SETS else base[key]
        data[key] = {name: entry for name, entry in (old | data[key]).items() if entry is not None}
    return data


def load_history(program: Program, save: Mapping[str, Any]) -> list[ReadingState]:
    """Reads the undo states. Older saves have whole ones, under `history`."""
    states = [*save["history"], *reversed([*_steps_back(save)])]
    return [load_state(program, state, []) for state in states]


def _steps_back(save: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    state = save["state"]
    for changes in reversed(save.get("undo", ())):
        yield (state := with_changes(state, changes))
