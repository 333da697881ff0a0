"""A reading's state as JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from kiosk.engine.saves.blocks import dump_block, load_block
from kiosk.engine.saves.checks import finite, one_of, text_or_none
from kiosk.engine.saves.frames import dump_frame, load_frames
from kiosk.engine.saves.groups import dump_party, load_party
from kiosk.engine.saves.values import dump_named, dump_value, load_named, load_value
from kiosk.engine.state.ledger import Ledger, Roll
from kiosk.engine.state.model import Away, Bound, ReadingState, Reign, Wallet, Zone
from kiosk.engine.values.geometry import Shape
from kiosk.engine.values.variables import Variables
from kiosk.engine.view import Side
from kiosk.rea.definitions import COINS
from kiosk.rea.program import Program
from kiosk.rea.source import Position
from kiosk.worlds.rng import Rng


def dump_reign(reign: Reign) -> dict[str, Any]:
    cause = list(reign.cause) if reign.cause else None
    return asdict(reign) | {"cause": cause, "strained": sorted(reign.strained)}


def load_reign(data: Mapping[str, Any]) -> Reign:
    return Reign(
        int(data["number"]),
        str(data["deck"]),
        str(data["unit"]),
        max(0, int(data["depth"])),
        bool(data["answered"]),
        frozenset(map(str, data["strained"])),
        load_bound(data["cause"]) if data["cause"] else None,
        int(data["length"]),
    )


def load_bound(data: list[str]) -> Bound:
    meter, side = data
    return str(meter), one_of(Side, side)


_ROLLS = "drawn", "spent", "met"
_LEDGERS = "visits", "counters", "taken", "away"


def dump_state(state: ReadingState) -> dict[str, Any]:
    return {
        **_dump_moment(state),
        **{name: sorted(getattr(state, name)) for name in _ROLLS},
        "visits": state.visits.as_dict(),
        "counters": state.counters.as_dict(),
        "taken": {routine: sorted(keys) for routine, keys in state.taken.as_dict().items()},
        "away": state.away.as_dict(),
        "checkpoints": _dump_checkpoints(state),
    }


def dump_changes(state: ReadingState, base: ReadingState) -> dict[str, Any]:
    """Of what grows with the reading, only the entries that differ. None is one that it lacks."""
    data = _dump_moment(state)
    for name in _ROLLS:
        roll = getattr(state, name)
        if ids := sorted(roll.differences(getattr(base, name))):
            data[name] = {id: id in roll or None for id in ids}
    for name in _LEDGERS:
        ledger = getattr(state, name)
        if keys := sorted(ledger.differences(getattr(base, name))):
            data[name] = {key: _dump_entry(ledger.get(key)) for key in keys}
    if [*map(id, state.checkpoints.values())] != [*map(id, base.checkpoints.values())]:
        data["checkpoints"] = _dump_checkpoints(state)
    return data


def with_changes(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """From what `dump_changes` wrote, and the base's dump, the state's own."""
    data = {**base, **changes}
    for name in changes.keys() & {*_ROLLS, *_LEDGERS}:
        entries = (dict.fromkeys(base[name], True) if name in _ROLLS else base[name]) | data[name]
        data[name] = {key: entry for key, entry in entries.items() if entry is not None}
    return data


def _dump_entry(entry: object) -> object:
    return sorted(entry) if isinstance(entry, frozenset) else entry


def _dump_checkpoints(state: ReadingState) -> dict[str, Any]:
    return {name: [at, dump_state(kept)] for name, (at, kept) in state.checkpoints.items()}


def _dump_moment(state: ReadingState) -> dict[str, Any]:
    """All that does not grow with the reading."""
    return {
        "frames": list(map(dump_frame, state.frames)),
        # As text, since JavaScript and its like would round a number of this size.
        "chance": f"{state.chance.state:x}",
        "variables": dump_named(state.variables.values),
        "page": list(map(dump_block, state.page)),
        "chapter": state.chapter,
        "turns": state.turns,
        "bag": [list(stack) for stack in state.bag.items()],
        "cooling": state.cooling.copy(),
        "wallet": asdict(state.wallet),
        "role": state.role,
        "fenced": state.fenced,
        "undo_allowed": state.undo_allowed,
        "zones": {
            name: [dump_value(zone.area), zone.inside, zone.told_inside, zone.owes_input]
            for name, zone in state.zones.items()
        },
        "reached": sorted(state.reached),
        "labels": state.labels.copy(),
        "verbs": state.verbs,
        "map": state.map,
        "at_places": dict(state.at_places),
        "reign": state.reign and dump_reign(state.reign),
        "achieved": list(state.achieved),
        "deaths": sorted(map(list, state.deaths)),
        "longest": list(map(dump_reign, state.longest)),
        "party": state.party and dump_party(state.party),
        "finds": state.finds,
        "idle": state.idle,
        "holding": sorted(state.holding),
    }


def load_state(program: Program, data: Mapping[str, Any], lost: list[Position]) -> ReadingState:
    frames = load_frames(program, data["frames"], lost)
    playing = {frame.card for frame in frames}
    wallet = data["wallet"]
    # A side path that is lost may be the one that would have opened the fence again.
    lost_side_path = len(frames) < len(data["frames"])
    return ReadingState(
        frames=frames,
        chance=Rng(int(data["chance"], 16)),
        variables=Variables(load_named(data["variables"])),
        page=tuple(map(load_block, data["page"])) if frames[-1].pause or not lost else (),
        chapter=str(data["chapter"]),
        turns=int(data["turns"]),
        visits=Ledger(_counts(data["visits"])),
        counters=Ledger(_counts(data["counters"])),
        taken=Ledger(
            {routine: frozenset(map(str, keys)) for routine, keys in data["taken"].items()}
        ),
        away=Ledger(
            {
                card: one_of(Away, where)
                for card, where in data["away"].items()
                if where != "in play" or card in playing
            }
        ),
        bag={str(card): int(count) for card, count in data["bag"]},
        drawn=Roll(map(str, data["drawn"])),
        spent=Roll(map(str, data["spent"])),
        cooling=_counts(data["cooling"]),
        wallet=Wallet(
            int(wallet["total"]),
            max(1, int(wallet["silver_per_gold"])),
            max(1, int(wallet["bronze_per_silver"])),
            {coin: str(wallet["names"][coin]) for coin in COINS},
        ),
        role=text_or_none(data["role"]),
        fenced=bool(data["fenced"]) and not lost_side_path,
        undo_allowed=bool(data["undo_allowed"]),
        zones={
            name: Zone(area, *map(bool, flags))
            for name, (shape, *flags) in data["zones"].items()
            if isinstance(area := load_value(shape), Shape)
        },
        reached=frozenset(map(str, data["reached"])),
        met=Roll(map(str, data["met"])),
        labels={label: str(text) for label, text in data["labels"].items()},
        verbs=str(data["verbs"]),
        map=str(data["map"]),
        checkpoints={
            name: (int(at), load_state(program, kept, []))
            for name, (at, kept) in data["checkpoints"].items()
        },
        at_places={str(name): bool(told) for name, told in data.get("at_places", {}).items()},
        reign=load_reign(data["reign"]) if data.get("reign") else None,
        achieved=tuple(id for id in data.get("achieved", ()) if id in program.objectives),
        deaths=frozenset(map(load_bound, data.get("deaths", ()))),
        longest=tuple(map(load_reign, data.get("longest", ()))),
        party=load_party(data["party"]) if data.get("party") else None,
        finds=int(data.get("finds", 0)),
        idle=finite(data.get("idle", 0)),
        holding=frozenset(map(str, data.get("holding", ()))),
    )


def _counts(data: Mapping[str, Any]) -> dict[str, int]:
    return {name: int(count) for name, count in data.items()}
