"""Whether the reader is in each zone and each of staff's places, and what is still to be told."""

from dataclasses import replace

from kiosk.engine.language.values import Value
from kiosk.engine.machine import Machine
from kiosk.engine.state import Frame, Zone
from kiosk.engine.surroundings import Fix

LEAST_MARGIN = 15
MARGIN_BEYOND_ERROR = 10
"""Metres. A zone is left only from further out than the fix could be wrong."""

VAGUEST_FIX = 150
"""Working receivers claim errors of up to 140 m. A vaguer fix must be deep inside to enter."""


def track(machine: Machine) -> list[str]:
    """Gives the zones and places just entered. No fix is no news: it leaves all as they were."""
    state, entered = machine.state, list[str]()
    if not (fix := machine.world.current_fix()):
        return entered
    for name, zone in state.zones.items():
        if (inside := is_inside(zone, fix)) != zone.inside:
            state.zones[name] = replace(zone, inside=inside)
            entered += [name] * inside
    were_at = state.at_places
    state.at_places = {
        name: were_at.get(name, False)
        for name, area in machine.bindings.places.items()
        if is_inside(Zone(area, name in were_at), fix)
    }
    return entered + [name for name in state.at_places if name not in were_at]


def is_inside(zone: Zone, fix: Fix) -> bool:
    outside_by, error = zone.area.outside_by(fix.point), fix.accuracy or 0
    if zone.inside:
        return outside_by <= max(LEAST_MARGIN, error + MARGIN_BEYOND_ERROR)
    return outside_by <= (0 if error <= VAGUEST_FIX else -error / 2)


def next_news(machine: Machine) -> list[Frame] | str | None:
    """The handlers of an edge that was crossed, or the name of a place whose input is due.

    Exits come first, as they did on the ground. Either counts as told once it is given.
    """
    zones = machine.state.zones
    due = [name for name, z in zones.items() if z.owes_input or z.inside != z.told_inside]
    if not due:
        return _next_place(machine)
    name = min(due, key=lambda name: zones[name].inside)
    zone = zones[name]
    has_crossed = zone.inside != zone.told_inside
    zones[name] = Zone(zone.area, zone.inside, zone.inside, has_crossed and zone.inside)
    return _handlers(machine, "enter" if zone.inside else "exit", name) if has_crossed else name


def _next_place(machine: Machine) -> str | None:
    state = machine.state
    for name, is_told in state.at_places.items():
        if not is_told:
            state.at_places = {**state.at_places, name: True}
            return name
    return None


def _handlers(machine: Machine, edge: str, zone: str) -> list[Frame]:
    event: dict[str, Value] = {"kind": "location", "value": zone, "zone": zone}
    with machine.sensing(event):
        return [
            Frame("handler", handler.body, aside=True, event=event)
            for subject in (None, ("zone", zone))
            for handler in machine.program.handlers.get((edge, subject), ())
            if handler.when is None or machine.holds(handler.when)
        ]
