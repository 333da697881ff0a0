"""A reign as JSON."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from kiosk.engine.court import Side
from kiosk.engine.saves.checks import one_of
from kiosk.engine.state import Bound, Reign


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
