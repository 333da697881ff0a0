"""Compiles functions and `{on}` handlers."""

import re
from dataclasses import replace

from kiosk.rea import instructions as op
from kiosk.rea.builtins import ARITY
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.definitions import Function, Handler
from kiosk.rea.expressions import Constant, Expression
from kiosk.rea.syntax.expression_parser import LEXICAL, RESERVED
from kiosk.rea.syntax.heads import parse_head
from kiosk.rea.syntax.lexical import NAME, identifier
from kiosk.rea.syntax.nodes import Command

CARD_EVENTS = ("acquire", "lose", "use", "missed")
STORY_EVENTS = (
    *CARD_EVENTS,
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
    """
    screenshot idle proximity tilt time_match weather_match reader_join reader_leave reader_idle
    """.split()
)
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
    head = parse_head(source, emitter.at(offset), emitter.here.scope)
    written = [(subject.position, identifier(subject.text), None) for subject in head.subjects]
    defaults = [(value.position, name, value.value) for name, value in head.attributes.items()]
    emitter.findings.expressions += [default for *_, default in defaults]
    in_order = sorted([*written, *defaults], key=lambda parameter: parameter[0].offset)
    return {name: default for _, name, default in in_order}


def _acts(instruction: op.Instruction) -> bool:
    is_space = isinstance(instruction, op.Write) and not instruction.text.strip()
    return not (is_space or isinstance(instruction, _ONLY_COMPUTE))


def _on(emitter: Emitter, command: Command) -> None:
    head = emitter.head(command)
    is_hook = command.name in _HOOKS
    event = _HOOKS[command.name] if is_hook else head.take_name()
    if not event:
        emitter.report("parse/missing-attribute", command.offset, "on", "an event")
        return
    if event in _UNSUPPORTED_EVENTS and not emitter.here.state:
        emitter.skip(command, f"{{on {event}}}")
        return
    attributes = Attributes(emitter, head)
    value = head.take_name()
    subject: tuple[str, str] | None = None
    if emitter.here.state:
        subject = "state", ".".join(emitter.here.state)
    elif event in CARD_EVENTS:
        named = ((kind, name) for key, kind in _SUBJECTS.items() if (name := attributes.name(key)))
        subject = next(named, ("card", value) if value else emitter.here.hook_subject)
    elif event in _ZONE_EVENTS:
        event, zone = _ZONE_EVENTS[event], attributes.name("zone") or value or emitter.here.zone
        subject = ("zone", zone) if zone else None
    siblings = emitter.program.handlers.setdefault((event, subject), [])
    name = ":".join(("on", event, *(subject or ()), str(len(siblings) + 1)))
    handler = Handler(event, op.Routine(name, "handler", emitter.at(command.offset)), subject)
    handler.value, handler.is_hook = value, is_hook
    handler.match = attributes.pattern("match") or attributes.pattern("pattern")
    handler.intensity = attributes.number("intensity", 0)
    siblings.append(handler)
    _handler_body(emitter, handler, attributes, command)


def _handler_body(
    emitter: Emitter, handler: Handler, attributes: Attributes, command: Command
) -> None:
    """A handler that prints has paragraphs of its own. One that does not disturbs no line."""
    with emitter.inside(handler.body) as body:
        handler.when = attributes.when()
        if attributes.head.get("match", "pattern") and not handler.match:
            handler.when = Expression(Constant(False), handler.body.position)
        if handler.when:
            emitter.emit(op.Guard(handler.when))
        emitter.line_break(paragraph=True)
        emitter.body(command.body)
        emitter.line_break(paragraph=True)
    if not body.has_prose:
        code = handler.body.code
        for index, instruction in enumerate(code):
            if isinstance(instruction, op.Break | op.Write):
                code[index] = op.Jump(op.Label(index + 1))


COMMANDS: dict[str, Compile] = {"function": _function, "on": _on, **dict.fromkeys(_HOOKS, _on)}
