"""Compiles what depends on the world: waits, places, blocks that want an input, and timers."""

import re

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.compiler.prose import emit_prose
from kiosk.rea.definitions import Route
from kiosk.rea.expressions import Constant, Expression, Operation, Template, Term, Variable
from kiosk.rea.sensors import kind_of_feature, kinds_read_by
from kiosk.rea.source import Position
from kiosk.rea.syntax.heads import Attribute
from kiosk.rea.syntax.lexical import identifier
from kiosk.rea.syntax.nodes import Command

_LOCATION = Variable(("context", "location"))
_MAY_PAUSE = (op.AwaitChoice, op.Ask, op.Wait, op.AwaitInput, op.LayOut, op.Divert, op.Invoke)
_WAIT_ATTRIBUTE = re.compile(r"(?:^|[\s,])(?:escape|escape_to|readers|name)\s*=|(?:^|\s)when\s")


def _wait(emitter: Emitter, command: Command) -> None:
    attributes = Attributes(emitter, emitter.head(command))
    position = emitter.at(command.offset)
    leading = _WAIT_ATTRIBUTE.split(command.rest, maxsplit=1)[0].strip().rstrip(",")
    until = emitter.expression(leading, position) if leading else attributes.when()
    if attributes.head.get("readers") and not until:
        return  # A lone reader is everyone.
    if not (until or attributes.head.get("escape")):
        emitter.body(command.body)
        return
    until = until or _never(position)
    _check_escape(emitter, "link/wait-no-escape", attributes, until)
    done = op.Label()
    emitter.emit(op.SkipIf(until, done))
    emitter.body(command.body)
    wait = _emit_wait(emitter, attributes, until)
    _emit_escape(emitter, attributes, wait, done)


def _waypoint(emitter: Emitter, command: Command) -> None:
    if not (place := _place(emitter, command)):
        return
    name, area, attributes = place
    conditions = [area, *filter(None, [attributes.when()])]
    term: Term = Operation("matches", (_LOCATION, area.term))
    for required in conditions[1:]:
        term = Operation("and", (term, required.term))
    calls = tuple(call for condition in conditions for call in condition.calls)
    variables = tuple(variable for condition in conditions for variable in condition.variables)
    until = Expression(term, emitter.at(command.offset), calls, variables)
    _check_escape(emitter, "link/waypoint-no-escape", attributes, until)
    until.variables += (_LOCATION,)
    arrived = op.Label()
    emitter.emit(op.SkipIf(until, arrived))
    _paragraph(emitter, attributes.template("hint"))
    wait = _emit_wait(emitter, attributes, until)
    emitter.place(arrived)
    emitter.emit(op.Reach(name))
    emitter.body(command.body)
    _emit_escape(emitter, attributes, wait, op.Label())


def _zone(emitter: Emitter, command: Command) -> None:
    if place := _place(emitter, command):
        name, area, _ = place
        emitter.emit(op.OpenZone(name, area))
        outer, emitter.here.zone = emitter.here.zone, name
        emitter.body(command.body)
        emitter.here.zone = outer


def _place(emitter: Emitter, command: Command) -> tuple[str, Expression, Attributes] | None:
    head = emitter.head(command)
    name, area = head.take_name(), head.get("area", "at") or head.take_subject()
    if not (name and area):
        emitter.report(
            "parse/missing-attribute", command.offset, command.name, "a name and an area"
        )
        return None
    head.attributes["area"] = area
    attributes = Attributes(emitter, head.with_flags())
    expression = attributes.expression("area") or _never(area.position)
    emitter.program.places.setdefault(name, expression)
    emitter.program.sensors |= {"location"}
    return name, expression, attributes


def _route(emitter: Emitter, command: Command) -> None:
    head = emitter.head(command)
    if not (name := head.take_name()):
        emitter.report("parse/missing-attribute", command.offset, "route", "a name")
        return
    attributes = Attributes.of(emitter, command, head)
    listed = [line.value for line in command.properties if line.key == "waypoint"]
    names = ",".join([head.text("waypoints") or "", *listed]).split(",")
    stages = dict.fromkeys(filter(None, (identifier(each.strip(' []"“”')) for each in names)))
    position = emitter.at(command.offset)
    emitter.program.routes.setdefault(name, Route(tuple(stages), position))
    unfinished = op.Label()
    complete = Expression(Variable(("story", name, "complete")), position)
    emitter.emit(op.JumpUnless(complete, unfinished))
    _paragraph(emitter, attributes.template("complete"))
    emitter.body(command.body)
    emitter.place(unfinished)


def _emit_wait(emitter: Emitter, attributes: Attributes, until: Expression) -> op.Wait:
    needs = kinds_read_by(until.variables)
    emitter.program.sensors |= needs
    wait = op.Wait(until, until.position, attributes.value("escape"), op.Label(), needs)
    wait.has_way_out = bool(attributes.head.get("escape_to"))
    emitter.emit_stop(wait, "wait")
    return wait


def _emit_escape(emitter: Emitter, attributes: Attributes, wait: op.Wait, done: op.Label) -> None:
    emitter.emit(op.Jump(done))
    emitter.place(wait.escaped)
    _divert_to(emitter, attributes.head.get("escape_to"))
    emitter.place(done)


def _check_escape(emitter: Emitter, code: str, attributes: Attributes, until: Expression) -> None:
    reads_world = any(variable.path[0] == "context" for variable in until.variables)
    if reads_world and not attributes.head.get("escape", "escape_to"):
        emitter.reporter.add(code, until.position)


def _divert_to(emitter: Emitter, target: Attribute | None) -> None:
    if target:
        anchor = identifier(target.text.strip().removeprefix("->").strip().removeprefix("#"))
        emitter.emit(op.Divert(anchor, target.position))


def _paragraph(emitter: Emitter, words: Template) -> None:
    if words:
        emitter.line_break(paragraph=True)
        for piece in words:
            style = emitter.here.style
            emit_prose(
                emitter,
                op.Write(piece, style) if isinstance(piece, str) else op.Print(piece, style),
            )
        emitter.line_break(paragraph=True)


def _never(position: Position) -> Expression:
    return Expression(Constant(False), position)


def _input_block(emitter: Emitter, command: Command) -> None:
    head = emitter.head(command).with_flags()
    attributes = Attributes(emitter, head)
    block = op.AwaitInput(command.name, emitter.at(command.offset))
    if target := head.get("target"):
        is_fixed = isinstance(target.value.term, Constant)
        block.target = (
            Expression(Constant(target.text), target.position) if is_fixed else target.value
        )
    block.pattern = attributes.pattern("pattern")
    if name := head.get("name"):
        block.into = emitter.writable(name.text, name.position)
    block.shows_event = bool(head.get("pattern") or attributes.flag("read"))
    emitter.program.sensors |= {command.name}
    if not block.shows_event:
        emitter.body(command.body)
    emitter.emit_stop(block, command.name)
    if block.shows_event:
        emitter.body(command.body)


def _timer(emitter: Emitter, command: Command) -> None:
    attributes = Attributes(emitter, emitter.head(command))
    if not (duration := attributes.value("duration")):
        emitter.report("parse/missing-attribute", command.offset, "timer", "a duration")
        emitter.body(command.body)
        return
    routine, on_expire = emitter.here.routine, attributes.head.get("on_expire")
    expired, done = op.Label(), op.Label()
    is_block = command.body is not None
    timer = op.StartTimer(
        emitter.local_key("timer"),
        routine,
        duration,
        op.Label(),
        expired if is_block or on_expire else None,
        expired if is_block else None,
    )
    routine.timers[timer.key] = timer
    emitter.emit(timer)
    emitter.place(timer.start)
    if is_block:
        emitter.body(command.body)
        if not any(isinstance(step, _MAY_PAUSE) for step in routine.code[timer.start.index :]):
            # With nothing to do inside it, the block is a pause of that length.
            never = _never(duration.position)
            emitter.emit_stop(op.Wait(never, never.position, None, expired, frozenset()), "wait")
        emitter.emit(op.StopTimer())
    emitter.emit(op.Jump(done))
    emitter.place(expired)
    routine.stops[expired.index] = f"{timer.key}/expired"
    _divert_to(emitter, on_expire)
    emitter.place(done)


def _require(emitter: Emitter, command: Command) -> None:
    words = [subject.text for subject in emitter.head(command).subjects]
    kinds = {kind_of_feature(word) for word in words if word != "optional"}
    if not kinds:
        emitter.report("parse/missing-attribute", command.offset, "require", "a sensor")
    emitter.program.sensors |= kinds
    if not re.search(r"\boptional\b(?!\s*=\s*false)", command.rest):
        emitter.program.required |= kinds


def _vibrate(emitter: Emitter, command: Command) -> None:
    head = emitter.head(command)
    pattern = head.get("pattern", "duration") or head.take_subject()
    if pattern and pattern.expression and not pattern.quoted:
        emitter.program.sensors |= {"vibration"}
        emitter.emit(op.Vibrate(pattern.expression))
    else:
        emitter.report("parse/invalid-vibrate", command.offset)


COMMANDS: dict[str, Compile] = {
    "wait": _wait,
    "waypoint": _waypoint,
    "zone": _zone,
    "route": _route,
    **dict.fromkeys(("scan", "nfc", "listen"), _input_block),
    "timer": _timer,
    "require": _require,
    "vibrate": _vibrate,
}
