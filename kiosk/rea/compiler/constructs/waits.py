"""Compiles what depends on the real world: waits, places, blocks for an input, and timers."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.constructs.prose import emit_prose
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.compiler.input_filters import is_closed_by_mistake, note_filter_in_body
from kiosk.rea.definitions import RouteDefinition
from kiosk.rea.expressions import Constant, Expression, Template, Variable, joined
from kiosk.rea.input_kinds import BLOCKS, kind_of_feature, kinds_read_by
from kiosk.rea.patterns.pattern import Unmatchable
from kiosk.rea.source import Position
from kiosk.rea.syntax.arguments import Attribute
from kiosk.rea.syntax.expression_parser import ExpressionError, ExpressionParser
from kiosk.rea.syntax.lexical import NAME, identifier
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.signatures import SIGNATURES, VALUE_FILTERS
from kiosk.text import closest

_LOCATION = Variable(("context", "location"))
_ANY_ATTRIBUTE = re.compile(rf"[\s,]+({NAME})\s*=")
_WAIT_ATTRIBUTE = re.compile(r"(?:^|[\s,])(?:escape|escape_to|readers|name)\s*=|(?:^|\s)when\s")


def _wait(emitter: Emitter, command: Command) -> None:
    position = emitter.at(command.offset)
    leading = _leading_condition(emitter, command)
    attributes = Attributes(emitter, emitter.arguments(command, skip=len(leading)))
    if leading := leading.strip().rstrip(","):
        attributes.arguments.attributes["when"] = Attribute(leading, position)
    until = attributes.when()
    if emitter.here.together == "thread":
        return  # Its reader reads the other threads too.
    if attributes.arguments.get("readers") and not until:
        _wait_for_readers(emitter, command, attributes)
        return
    if not (until or attributes.arguments.get("escape")):
        emitter.body(command.body)
        return
    until = until or _never(position)
    _check_escape(emitter, "link/wait-no-escape", attributes, until)
    wait = _wait_until(emitter, attributes, until)
    escape_to = attributes.arguments.get("escape_to")
    if escape_to and not (wait.needs or attributes.arguments.get("escape")):
        emitter.reporter.add("link/escape-never-taken", escape_to.position)
    with _extent(emitter, wait):
        emitter.body(command.body)
    _emit_escape(emitter, attributes, wait)


def _leading_condition(emitter: Emitter, command: Command) -> str:
    """What a `{wait}` has before its first attribute, even if that is misspelt."""
    leading = _WAIT_ATTRIBUTE.split(command.rest, maxsplit=1)[0]
    parser = ExpressionParser(leading, 0, emitter.here.scope)
    try:
        parser.parse(emitter.at(command.offset))
    except ExpressionError:
        key = _ANY_ATTRIBUTE.match(leading)
        return "" if key and closest(key[1], SIGNATURES["wait"].attributes, 0.7) else leading
    return leading[: parser.offset] if _ANY_ATTRIBUTE.match(leading, parser.offset) else leading


def _wait_for_readers(emitter: Emitter, command: Command, attributes: Attributes) -> None:
    watch = _watch(emitter, attributes, "readers", emitter.at(command.offset))
    meet = op.Meet(*watch, "wait", attributes.value("readers"))
    emitter.program.has_group_commands = True
    with _extent(emitter, meet, stop="meeting"):
        emitter.body(command.body)
    _emit_escape(emitter, attributes, meet)


def _waypoint(emitter: Emitter, command: Command) -> None:
    if not (place := _place(emitter, command)):
        return
    name, area, attributes = place
    proviso = attributes.when()
    until = joined("matches", Expression(_LOCATION, emitter.at(command.offset)), area)
    until = joined("and", until, proviso) if proviso else until
    _check_escape(emitter, "link/waypoint-no-escape", attributes, until)
    until.variables += (_LOCATION,)
    wait = _wait_until(emitter, attributes, until)
    wait.place, wait.proviso = (name, area), proviso
    hint = attributes.template("hint")
    wait.has_hint = bool(hint)
    with _extent(emitter, wait):
        _paragraph(emitter, hint)
    emitter.emit(op.ReachWaypoint(name))
    emitter.body(command.body)
    _emit_escape(emitter, attributes, wait)


def _zone(emitter: Emitter, command: Command) -> None:
    if place := _place(emitter, command):
        name, area, _ = place
        emitter.emit(op.OpenZone(name, area))
        outer, emitter.here.zone = emitter.here.zone, name
        emitter.body(command.body)
        emitter.here.zone = outer


def _place(emitter: Emitter, command: Command) -> tuple[str, Expression, Attributes] | None:
    arguments = emitter.arguments(command)
    name, area = arguments.take_name(), arguments.get("area", "at") or arguments.take_subject()
    if not (name and area):
        emitter.report(
            "parse/missing-attribute", command.offset, command.name, "a name and an area"
        )
        return None
    arguments.attributes["area"] = area
    attributes = Attributes(emitter, arguments)
    expression = attributes.expression("area") or _never(area.position)
    emitter.program.places.setdefault(name, expression)
    emitter.program.note_sensors(["location"], emitter.at(command.offset))
    return name, expression, attributes


def _route(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    if not (name := arguments.take_name()):
        emitter.report("parse/missing-attribute", command.offset, "route", "a name")
        return
    attributes = Attributes(emitter, arguments)
    listed = [line.value for line in command.properties if line.key == "waypoint"]
    names = ",".join([arguments.text("waypoints") or "", *listed]).split(",")
    stages = dict.fromkeys(filter(None, (identifier(each.strip(' []"“”')) for each in names)))
    position = emitter.at(command.offset)
    emitter.program.routes.setdefault(name, RouteDefinition(tuple(stages), position))
    unfinished = op.JumpTarget()
    complete = Expression(Variable(("story", name, "complete")), position)
    emitter.emit(op.JumpUnless(complete, unfinished))
    _paragraph(emitter, attributes.template("complete"))
    emitter.body(command.body)
    emitter.place(unfinished)


def _wait_until(emitter: Emitter, attributes: Attributes, until: Expression) -> op.Wait:
    needs = kinds_read_by(until.variables)
    if any(variable.path[2:] == ("inside",) for variable in until.variables):
        needs |= {"location"}
    emitter.program.note_sensors(needs, until.position)
    return op.Wait(*_watch(emitter, attributes, "wait", until.position), until, needs)


def _watch(
    emitter: Emitter, attributes: Attributes, kind: str, position: Position
) -> tuple[op.Extent, Expression | None, op.JumpTarget, bool]:
    extent = op.Extent(emitter.local_key(kind), emitter.here.routine, position)
    return (
        extent,
        attributes.duration("escape"),
        op.JumpTarget(),
        bool(attributes.arguments.get("escape_to")),
    )


@contextmanager
def _extent(
    emitter: Emitter, opener: op.StartWait | op.StartTimer, stop: str = "hold"
) -> Iterator[None]:
    emitter.here.routine.extents[opener.extent.key] = opener
    emitter.emit(opener)
    emitter.place(opener.extent.start)
    yield
    if isinstance(opener, op.StartWait) or opener.is_block:
        emitter.emit_stop(op.AwaitOutcome(opener.extent), stop)
    emitter.place(opener.extent.end)


def _emit_escape(emitter: Emitter, attributes: Attributes, watch: op.StartWait) -> None:
    done = op.JumpTarget()
    emitter.emit(op.Jump(done))
    emitter.place(watch.escaped)
    if divert := _divert_to(attributes.arguments.get("escape_to")):
        emitter.emit(divert)
    emitter.place(done)


def _check_escape(emitter: Emitter, code: str, attributes: Attributes, until: Expression) -> None:
    reads_world = any(variable.path[0] == "context" for variable in until.variables)
    if reads_world and not attributes.arguments.get("escape", "escape_to"):
        emitter.reporter.add(code, until.position)


def _divert_to(target: Attribute | None) -> op.Divert | None:
    if not target:
        return None
    anchor = identifier(target.text.strip().removeprefix("->").strip().removeprefix("#"))
    return op.Divert(anchor, target.position)


def _paragraph(emitter: Emitter, words: Template) -> None:
    if words:
        emitter.line_break(paragraph=True)
        with emitter.passage():
            style = emitter.here.style
            for piece in words:
                step = op.Write(piece, style) if isinstance(piece, str) else op.Print(piece, style)
                emit_prose(emitter, step)
        emitter.line_break(paragraph=True)


def _never(position: Position) -> Expression:
    return Expression(Constant(False), position)


def _input_block(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    attributes = Attributes(emitter, arguments)
    position = emitter.at(command.offset)
    block = op.AwaitInput(*_watch(emitter, attributes, command.name, position), command.name)
    block.target = attributes.target()
    block.pattern = attributes.pattern("pattern") or attributes.pattern("match")
    attributes.note_overridden("pattern", "match")
    note_filter_in_body(emitter, command, arguments)
    # A block that takes nothing stops the story, so only a word in capitals is taken for a code.
    codes = [key for key in arguments.unknown if arguments.attributes[key].text.isupper()]
    if is_closed_by_mistake(emitter, attributes, VALUE_FILTERS, codes):
        block.target, block.pattern = None, Unmatchable()
    if name := arguments.get("name"):
        block.into = emitter.writable(name.text, name.position)
    block.shows_event = bool(arguments.get("pattern") or attributes.flag("read"))
    emitter.program.note_sensors([command.name], position)
    with _extent(emitter, block):
        emitter.body(None if block.shows_event else command.body)
    emitter.body(command.body if block.shows_event else None)
    _emit_escape(emitter, attributes, block)


def _timer(emitter: Emitter, command: Command) -> None:
    attributes = Attributes(emitter, emitter.arguments(command))
    if not attributes.arguments.get("duration"):
        emitter.report("parse/missing-attribute", command.offset, "timer", "a duration")
    if not (duration := attributes.duration("duration")):
        emitter.body(command.body)
        return
    extent = op.Extent(emitter.local_key("timer"), emitter.here.routine, emitter.at(command.offset))
    on_expire = _divert_to(attributes.arguments.get("on_expire"))
    with _extent(emitter, op.StartTimer(extent, duration, on_expire, command.body is not None)):
        emitter.body(command.body)


def _require(emitter: Emitter, command: Command) -> None:
    devices = [each for each in emitter.arguments(command).subjects if each.text != "optional"]
    kinds = {kind_of_feature(device.text) for device in devices}
    emitter.findings.required_devices += devices
    if not kinds:
        emitter.report("parse/missing-attribute", command.offset, "require", "a sensor")
    emitter.program.note_sensors(kinds, position := emitter.at(command.offset))
    if not re.search(r"\boptional\b(?!\s*=\s*false)", command.rest):
        emitter.program.required |= kinds
        emitter.program.usage.sensors |= dict.fromkeys(kinds, position)


def _vibrate(emitter: Emitter, command: Command) -> None:
    arguments = emitter.arguments(command)
    pattern = arguments.get("pattern", "duration") or arguments.take_subject()
    if pattern and pattern.expression and not pattern.quoted:
        emitter.program.note_sensors(["vibration"], emitter.at(command.offset))
        emitter.emit(op.Vibrate(pattern.expression))
    else:
        emitter.report("parse/invalid-vibrate", command.offset)


COMMANDS: dict[str, Compile] = {
    "wait": _wait,
    "waypoint": _waypoint,
    "zone": _zone,
    "route": _route,
    **dict.fromkeys(BLOCKS, _input_block),
    "timer": _timer,
    "require": _require,
    "vibrate": _vibrate,
}
