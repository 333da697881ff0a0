"""Whether the reader is in each zone and each of staff's places, and what is still to be told."""

from dataclasses import replace

from kiosk.engine.state.model import CallFrame, Zone
from kiosk.engine.state.sensors import LastFix
from kiosk.engine.state.zone_cache import NearbyZones, ZoneCache
from kiosk.engine.values.types import Value
from kiosk.engine.vm import places
from kiosk.engine.vm.machine import Machine

LEAST_MARGIN = 15
MARGIN_BEYOND_ERROR = 10
"""Metres. A zone is left only from further out than the fix could be wrong."""

VAGUEST_FIX = 150
"""Working receivers claim errors of up to 140 m. A vaguer fix must be deep inside to enter."""


def track(machine: Machine) -> list[str]:
    """Gives the zones and places just entered. With no fix, all stay as they were."""
    if not (fix := machine.sensors.current_fix()):
        return []
    state, cache = machine.state, _fresh_cache(machine)
    if cache.tracked and cache.tracked[0] is fix and cache.tracked[1] is state.at_places:
        return []
    entered = _track_zones(machine, cache, fix) + _track_bound(machine, cache, fix)
    _fresh_cache(machine).tracked = fix, state.at_places
    return entered


def _fresh_cache(machine: Machine) -> ZoneCache:
    cache, zones = machine.zone_cache, machine.state.zones
    if cache.zones is not zones:
        cache.zones, cache.tracked = zones, None
        cache.inside = [name for name, zone in zones.items() if zone.inside]
        cache.due = [name for name, z in zones.items() if z.owes_input or z.inside != z.told_inside]
        if (areas := places.zone_areas(machine)) != cache.nearby.areas:
            cache.nearby = NearbyZones(areas)
    return cache


def _track_zones(machine: Machine, cache: ZoneCache, fix: LastFix) -> list[str]:
    zones, areas = machine.state.zones, cache.nearby.areas
    crossed = {
        name: replace(zones[name], inside=not zones[name].inside)
        for name in {*cache.inside, *cache.nearby.around(fix.point)}
        if is_inside(Zone(areas[name], zones[name].inside), fix) != zones[name].inside
    }
    if not crossed:
        return []
    machine.state.zones = {**zones, **crossed}
    return [name for name in zones if name in crossed and crossed[name].inside]


def _track_bound(machine: Machine, cache: ZoneCache, fix: LastFix) -> list[str]:
    state, were_at = machine.state, machine.state.at_places
    nearby = cache.bound = cache.bound or NearbyZones(places.bound_areas(machine))
    if not (nearby.areas or were_at):
        return []
    are_at = {
        name
        for name in {*were_at, *nearby.around(fix.point)}
        if name in nearby.areas and is_inside(Zone(nearby.areas[name], name in were_at), fix)
    }
    if are_at != were_at.keys():
        state.at_places = {n: were_at.get(n, False) for n in nearby.areas if n in are_at}
    return [name for name in state.at_places if name not in were_at]


def is_inside(zone: Zone, fix: LastFix) -> bool:
    outside_by, error = zone.area.outside_by(fix.point), fix.accuracy or 0
    if zone.inside:
        return outside_by <= max(LEAST_MARGIN, error + MARGIN_BEYOND_ERROR)
    return outside_by <= (0 if error <= VAGUEST_FIX else -error / 2)


def next_event(machine: Machine) -> list[CallFrame] | str | None:
    """The handlers of an edge that was crossed, or the name of a place whose input is due.

    Exits come first, as they did on the ground. Either counts as told once it is given.
    """
    zones, due = machine.state.zones, _fresh_cache(machine).due
    if not due:
        return _next_place(machine)
    name = min(due, key=lambda name: zones[name].inside)
    zone = zones[name]
    has_crossed = zone.inside != zone.told_inside
    told = Zone(zone.area, zone.inside, zone.inside, has_crossed and zone.inside)
    machine.state.zones = {**zones, name: told}
    if told.owes_input:
        _note_entry(machine, name)
    return _handlers(machine, "enter" if zone.inside else "exit", name) if has_crossed else name


def _next_place(machine: Machine) -> str | None:
    state = machine.state
    for name, is_told in state.at_places.items():
        if not is_told:
            state.at_places = {**state.at_places, name: True}
            _note_entry(machine, name)
            return name
    return None


def _note_entry(machine: Machine, name: str) -> None:
    machine.state.entered |= {name}
    machine.step_log.places.append(name)


def _handlers(machine: Machine, edge: str, zone: str) -> list[CallFrame]:
    event: dict[str, Value] = {"kind": "location", "value": zone, "zone": zone}
    with machine.sensing(event):
        return [
            CallFrame("handler", handler.body, aside=True, event=event)
            for subject in (None, ("zone", zone))
            for handler in machine.program.handlers.get((edge, subject), ())
            if machine.may_run(handler)
        ]
