"""Compiles swipe play: meters, objectives and `{reign}`."""

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes, named
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import MeterDefinition, Objective
from kiosk.rea.syntax.nodes import Command

_KNOWN_UNITS = ("year", "month", "week", "day", "night", "hour", "minute", "turn")
"""The screen has these in its own words, with their plurals, so no story translates them."""


def define_meter(emitter: Emitter, command: Command, name: str, attributes: Attributes) -> None:
    if name in emitter.program.meters:
        emitter.report("link/duplicate-definition", command.offset, "meter", name)
        return
    meter = emitter.program.meters[name] = MeterDefinition(name, emitter.at(command.offset))
    meter.name, meter.icon = attributes.template("name"), attributes.template("icon")
    meter.low, meter.high = attributes.name("low"), attributes.name("high")
    meter.start = attributes.number("start", meter.start)
    least, most = attributes.number("min", meter.min), attributes.number("max", meter.max)
    if least < most:
        meter.min, meter.max = least, most
    else:
        range_ = f"{least:g} to {most:g}"
        emitter.report("parse/invalid-attribute", command.offset, "max", "above `min`", range_)


def define_objective(emitter: Emitter, command: Command, name: str, attributes: Attributes) -> None:
    if name in emitter.program.objectives:
        emitter.report("link/duplicate-definition", command.offset, "objective", name)
        return
    if not (when := attributes.when()):
        emitter.report("parse/missing-attribute", command.offset, "define objective", "when")
    emitter.program.objectives[name] = Objective(
        name,
        emitter.at(command.offset),
        attributes.template("name"),
        attributes.template("description"),
        when,
    )


def _reign(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    if not (deck := named(arguments.get("deck") or arguments.take_subject())):
        emitter.report("parse/missing-attribute", command.offset, "reign", "deck")
        return
    attributes = Attributes(emitter, arguments)
    unit = arguments.text("unit") or ""
    is_known = unit.lower().removesuffix("s") in _KNOWN_UNITS
    words = (unit,) if is_known else attributes.template("unit")
    begin = op.BeginReign(deck, words, emitter.at(command.offset))
    emitter.emit_stop(begin, "reign")
    emitter.emit(op.ReignTurn(begin))


COMMANDS: dict[str, Compile] = {"reign": _reign}
