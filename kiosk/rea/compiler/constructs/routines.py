"""Compiles functions and `{on}` handlers."""

import math
import re
from dataclasses import replace

from kiosk.rea import instructions as op
from kiosk.rea.builtins import ARITY
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.constructs.control import count_execution
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.compiler.input_filters import (
    is_closed_by_mistake,
    note_filter_in_body,
    takes_any_value,
    with_live_target,
)
from kiosk.rea.definitions import TILTS, Function, Handler
from kiosk.rea.expressions import Constant, Expression, fixed_name
from kiosk.rea.input_kinds import INPUT_KINDS
from kiosk.rea.syntax.arguments import parse_arguments
from kiosk.rea.syntax.expression_parser import LEXICAL, RESERVED
from kiosk.rea.syntax.lexical import NAME, identifier
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.signatures import SIGNATURES

CARD_EVENTS = ("acquire", "lose", "use", "missed")
STORY_EVENTS = (
    *CARD_EVENTS,
    *("idle", "time_match"),
    *"story_start story_resume chapter_start chapter_end timer enter exit default".split(),
)
"""Any other event is a kind of input."""

_SIGNATURE = re.compile(rf"\s*({NAME})\s*(?:\((.*)\))?\s*", re.DOTALL)
_HOOKS = {
    **{f"on_{event}": event for event in CARD_EVENTS},
    "on_give": "acquire",
    "on_take": "lose",
}
_SUBJECTS = {"card": "card", "item": "card", "deck": "deck", "set": "set"}
_ZONE_EVENTS = {
    "enter": "enter",
    "exit": "exit",
    "location_enter": "enter",
    "location_exit": "exit",
}
_UNSUPPORTED_EVENTS = frozenset(
    "screenshot proximity weather_match reader_join reader_leave reader_idle".split()
)
KNOWN_EVENTS = frozenset({*STORY_EVENTS, *_ZONE_EVENTS, *_UNSUPPORTED_EVENTS})
_SIGNATURES = {
    **dict.fromkeys(STORY_EVENTS, "on story"),
    **dict.fromkeys(CARD_EVENTS, "on card"),
    **dict.fromkeys(_ZONE_EVENTS, "on zone"),
    **{event: f"on {event}" for event in ("idle", "time_match", "tilt")},
    "default": "on",
}
_THRESHOLDS = {"on idle": ("timeout", 60), "on tilt": ("threshold", 15)}
_DIRECTIONS = {
    **{name: name for name in TILTS},
    "forward": "north",
    "back": "south",
    "right": "east",
    "left": "west",
}
_ONLY_COMPUTE = (op.Jump, op.JumpUnless, op.Switch, op.Leave, op.Break, op.BeginLoop, op.NextTurn)


def _function(emitter: Emitter, command: Command) -> None:
    signature = _SIGNATURE.fullmatch(command.rest)
    if not signature:
        emitter.report("eval/invalid-expression", command.offset, command.source)
        return
    name, path = identifier(signature[1]), emitter.file.path
    parameters = _parameters(emitter, signature[2] or "", command.offset)
    domains = emitter.here.scope.domains
    if misused := (RESERVED & {name}) or (domains.keys() & parameters.keys()) - set(LEXICAL):
        emitter.report("parse/reserved-word-misuse", command.offset, min(misused))
    elif name in ARITY:
        emitter.report("link/redefines-builtin", command.offset, name)
    elif path in emitter.program.functions.get(name, {}):
        code = (
            "ext/duplicate-export"
            if path in emitter.program.modules
            else "link/duplicate-definition"
        )
        emitter.report(code, command.offset, "function", name)
    else:
        namesakes = len(emitter.program.functions.get(name, ()))
        body = op.Routine(
            f"function:{name}:{namesakes + 1}", "function", emitter.at(command.offset)
        )
        with emitter.inside(body, replace(emitter.here.scope, parameters=frozenset(parameters))):
            emitter.body(command.body)
        function = Function(body, tuple(parameters.items()), any(map(_acts, body.code)))
        emitter.program.functions.setdefault(name, {})[path] = function


def _parameters(emitter: Emitter, source: str, offset: int) -> dict[str, Expression | None]:
    arguments = parse_arguments(source, emitter.at(offset), emitter.here.scope)
    written = [(subject.position, identifier(subject.text), None) for subject in arguments.subjects]
    defaults = [(value.position, name, value.value) for name, value in arguments.attributes.items()]
    emitter.findings.expressions += [default for *_, default in defaults]
    in_order = sorted([*written, *defaults], key=lambda parameter: parameter[0].offset)
    return {name: default for _, name, default in in_order}


def _acts(instruction: op.Instruction) -> bool:
    is_space = isinstance(instruction, op.Write) and not instruction.text.strip()
    return not (is_space or isinstance(instruction, _ONLY_COMPUTE))


def _on(emitter: Emitter, command: Command) -> None:
    is_hook = command.name in _HOOKS
    first = parse_arguments(
        command.rest, emitter.at(command.offset), emitter.here.scope
    ).take_name()
    if not (event := _HOOKS[command.name] if is_hook else first):
        emitter.report("parse/missing-attribute", command.offset, "on", "an event")
        return
    if event in _UNSUPPORTED_EVENTS and not emitter.here.state:
        emitter.skip(command, f"{{on {event}}}")
        return
    signature = "on" if emitter.here.state else _SIGNATURES.get(event, "on")
    attributes = Attributes(emitter, arguments := emitter.arguments(command, signature))
    del arguments.subjects[: not is_hook]
    event = event if emitter.here.state else _ZONE_EVENTS.get(event, event)
    value = identifier(arguments.subjects[0].text) if arguments.subjects else None
    subject = _subject(emitter, event, value, attributes)
    siblings = emitter.program.handlers.setdefault((event, subject), [])
    name = ":".join(("on", event, *(subject or ()), str(len(siblings) + 1)))
    handler = Handler(event, op.Routine(name, "handler", emitter.at(command.offset)), subject)
    handler.value, handler.is_hook = value, is_hook
    handler.once = f"{name}#once" if command.once else None
    siblings.append(handler)
    takes_values = event in INPUT_KINDS and not (subject or value)
    if takes_values:
        note_filter_in_body(emitter, command, arguments)
    _read_filters(emitter, handler, attributes, signature)
    if takes_values and command.counted_as and takes_any_value(event, arguments, handler.when):
        emitter.findings.named_handlers.append((handler, command.counted_as))
    _handler_body(emitter, handler, command)


def _subject(
    emitter: Emitter, event: str, value: str | None, attributes: Attributes
) -> tuple[str, str] | None:
    if emitter.here.state:
        return "state", ".".join(emitter.here.state)
    if event in CARD_EVENTS:
        named = ((kind, name) for key, kind in _SUBJECTS.items() if (name := attributes.name(key)))
        return next(named, ("card", value) if value else emitter.here.hook_subject)
    zone = attributes.name("zone") or value or emitter.here.zone
    return ("zone", zone) if zone and event in _ZONE_EVENTS else None


def _read_filters(
    emitter: Emitter, handler: Handler, attributes: Attributes, signature: str
) -> None:
    arguments, target, position = attributes.arguments, attributes.target(), handler.body.position
    attributes.note_overridden("match", "pattern")
    handler.match = attributes.pattern("match") or attributes.pattern("pattern")
    handler.value = fixed_name(target) or handler.value
    handler.when = with_live_target(emitter, attributes.when(), target)
    key, default = _THRESHOLDS.get(signature, ("intensity", 0))
    handler.threshold = attributes.number(key, math.nan, least=min(1, default))
    is_broken = math.isnan(handler.threshold) and bool(arguments.get(key))
    handler.threshold = default if math.isnan(handler.threshold) else handler.threshold
    if signature == "on time_match":
        handler.moment = arguments.subjects[0].value if arguments.subjects else None
        if not handler.moment:
            emitter.reporter.add("parse/missing-attribute", position, "on", "a datetime pattern")
    elif signature == "on tilt" and (
        given := arguments.get("direction") or arguments.take_subject()
    ):
        handler.value = _DIRECTIONS.get(given.text.lower())
        if is_broken := is_broken or not handler.value:
            attributes.reject("direction", given, " or ".join(TILTS))
    filters = SIGNATURES[signature].attributes - {"when", "require"}
    filters = frozenset() if handler.subject or handler.value else filters
    can_narrow = handler.event in (*INPUT_KINDS, *CARD_EVENTS, *_ZONE_EVENTS)
    texts = [key for key in arguments.unknown if can_narrow and arguments.attributes[key].is_text]
    if is_closed_by_mistake(emitter, attributes, filters, texts) or is_broken:
        handler.when = Expression(Constant(False), position)


def _handler_body(emitter: Emitter, handler: Handler, command: Command) -> None:
    """Compiles a handler's block. Only one that prints gets paragraphs of its own."""
    done = op.JumpTarget()
    with emitter.inside(handler.body) as body:
        if handler.when:
            emitter.emit(op.Guard(handler.when))
        if handler.once:
            emitter.emit(op.Once(handler.once, done))
        count_execution(emitter, command)
        emitter.line_break(paragraph=True)
        emitter.body(command.body)
        emitter.line_break(paragraph=True)
        emitter.place(done)
    if not body.has_prose:
        code = handler.body.code
        for index, instruction in enumerate(code):
            if isinstance(instruction, op.Break | op.Write):
                code[index] = op.Jump(op.JumpTarget(index + 1))


COMMANDS: dict[str, Compile] = {"function": _function, "on": _on, **dict.fromkeys(_HOOKS, _on)}
