"""The numbers of swipe play. They are ordinary variables, which a story may read and set."""

from kiosk.engine.values.types import tidy, to_number
from kiosk.engine.view import Side
from kiosk.engine.vm.machine import Machine
from kiosk.rea.definitions import MeterDefinition

LENGTH, COUNT, CAUSE = "story.reign.length", "story.reign.count", "story.reign.cause"


def level(machine: Machine, meter: MeterDefinition) -> float:
    """Reads a meter. One that is unset, or is no number, stands at its start."""
    number = to_number(machine.state.variables.get(f"story.meter.{meter.id}"))
    return plain(meter.start) if number is None else number


def set_level(machine: Machine, meter: MeterDefinition, value: float) -> None:
    machine.state.variables.set(f"story.meter.{meter.id}", plain(value))


def plain(number: float) -> float:
    return tidy(number) or 0


def at_bounds(machine: Machine) -> dict[str, Side]:
    """Gives the meters that have reached or passed a bound, in the order of declaration."""
    levels = ((meter, level(machine, meter)) for meter in machine.program.meters.values())
    return {
        meter.id: "low" if value <= meter.min else "high"
        for meter, value in levels
        if not meter.min < value < meter.max
    }


def clamp(machine: Machine) -> dict[str, Side]:
    """Brings the meters back within their bounds, and gives those that are now at one."""
    reached = at_bounds(machine)
    for name, side in reached.items():
        meter = machine.program.meters[name]
        set_level(machine, meter, meter.min if side == "low" else meter.max)
    return reached


def count_at(machine: Machine, path: str) -> int:
    return int(to_number(machine.state.variables.get(path)) or 0)


def add(machine: Machine, path: str, amount: int) -> None:
    """Adds to a count, which never falls below zero."""
    machine.state.variables.set(path, max(0, count_at(machine, path) + amount))


def stress_of(character: str) -> str:
    return f"story.stress.{character}"
