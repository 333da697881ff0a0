"""Where each place is, once staff's overrides are counted, and whether a wait for one is over."""

from collections import defaultdict
from dataclasses import replace

from kiosk.engine.expressions.evaluator import GEOMETRY
from kiosk.engine.values.geometry import Shape
from kiosk.engine.vm.machine import Machine
from kiosk.rea.expressions import Expression
from kiosk.rea.instructions import OpenZone, Wait


def on_site(machine: Machine, name: str, area: Shape) -> Shape:
    override = machine.overrides.get(name)
    return (override and override.applied_to(area)) or area


def area_of(machine: Machine, name: str, written: Expression) -> Shape | None:
    value = machine.peek(written)
    area, override = value if isinstance(value, Shape) else None, machine.overrides.get(name)
    return override.applied_to(area) if override else area


def zone_areas(machine: Machine) -> dict[str, Shape]:
    """Gives the areas of the zones that the story has opened."""
    return {name: on_site(machine, name, zone.area) for name, zone in machine.state.zones.items()}


def redraw_zones(machine: Machine) -> None:
    """Updates the zones of a save that their author has moved since they were opened."""
    zones, written = dict(machine.state.zones), defaultdict[str, list[Expression]](list)
    for routine in machine.program.routines.values() if zones else ():
        for step in routine.code:
            if isinstance(step, OpenZone) and step.zone in zones:
                written[step.zone].append(step.area)
    for name, (area, *others) in written.items():
        is_fixed = not area.variables and all(call.name in GEOMETRY for call in area.calls)
        if is_fixed and not others and isinstance(shape := machine.evaluate(area), Shape):
            zones[name] = replace(zones[name], area=shape)
    machine.state.zones = zones


def bound_areas(machine: Machine) -> dict[str, Shape]:
    return {name: on_site(machine, name, area) for name, area in machine.bindings.places.items()}


def is_over(machine: Machine, wait: Wait) -> bool:
    if not (wait.place and wait.place[0] in machine.overrides):
        return machine.holds(wait.until)
    area, fix = area_of(machine, *wait.place), machine.sensors.current_fix()
    is_there = bool(area and fix and area.outside_by(fix.point) <= 0)
    return is_there and (wait.proviso is None or machine.holds(wait.proviso))
