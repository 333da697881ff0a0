"""Compiles words that change or can be tapped: labels, cycles, buttons, and verbs with targets."""

import re
from dataclasses import replace

from kiosk.rea import instructions as op
from kiosk.rea.compiler.constructs.prose import emit_prose, styled
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.syntax import nodes
from kiosk.rea.syntax.lexical import identifier

_VERB = re.compile(r'["“]?(.*?)["”]?\s*(?:\{if\s(.*)\})?')


def _label(emitter: Emitter, command: nodes.Command) -> None:
    name = emitter.arguments(command).take_name()
    emitter.findings.labels.add(name or "")
    styled(emitter, replace(emitter.here.style, label=name), command.body)


def _replace(emitter: Emitter, command: nodes.Command) -> None:
    name, _, value = command.rest.partition("=")
    emitter.emit(
        op.Relabel(identifier(name.strip()), emitter.expression(value, emitter.at(command.offset)))
    )


def _cycle(emitter: Emitter, command: nodes.Command) -> None:
    words = "".join(n.text for n in command.body or () if isinstance(n, nodes.Text | nodes.Mark))
    options = tuple(filter(None, (option.strip() for option in words.split("|"))))
    position = emitter.at(command.offset)
    if not options:
        emitter.report("flow/empty-cycle", command.offset)
    elif variable := emitter.writable(command.rest, position):
        key = emitter.key("cycle")
        style = replace(emitter.here.style, label=key, link=op.LinkTarget(f"cycle:{key}", position))
        emitter.program.cycles[key] = cycle = op.Cycle(key, variable, options, style, position)
        emit_prose(emitter, cycle)


def _button(emitter: Emitter, command: nodes.Command) -> None:
    arguments = emitter.arguments(command)
    label, target, action = (
        arguments.text("label", "title"),
        arguments.text("target"),
        arguments.text("action"),
    )
    if not (label and (target or action)):
        emitter.report("parse/missing-attribute", command.offset, "button", "a label and a target")
        return
    way = "#" + target.removeprefix("#") if target else f"event:{action}"
    emitter.findings.screen_events.add(action or "")
    link = op.LinkTarget(identifier(way), emitter.at(command.offset))
    label = emitter.translated(label, link.position)
    with emitter.passage():
        emit_prose(emitter, op.Write(label, replace(emitter.here.style, link=link)))


def _verbs(emitter: Emitter, command: nodes.Command) -> None:
    """Compiles verbs as the choices that tapping a target offers, which needs no dragging."""
    menu: list[nodes.Node] = []
    for verb in command.properties:
        words, condition = (
            match.groups() if (match := _VERB.fullmatch(verb.value)) else (verb.key, None)
        )
        choice = nodes.Choice(1, True, verb.offset, 0, label=[nodes.Text(words)], source=verb.key)
        choice.conditions = [nodes.Command("", condition, verb.offset)] if condition else []
        menu += [choice, nodes.Command("verb", f"verb {verb.key}", verb.offset)]
        emitter.findings.screen_events.add(verb.key)
    routine = op.Routine(
        emitter.key("verbs").replace("#", ":"), "handler", emitter.at(command.offset)
    )
    with emitter.inside(routine):
        emitter.body(menu)
    emitter.emit(op.UseVerbs(routine))


def _target(emitter: Emitter, command: nodes.Command) -> None:
    name = emitter.arguments(command).take_name() or ""
    emitter.findings.targets.add(name)
    link = op.LinkTarget(f"target:{name}", emitter.at(command.offset))
    styled(emitter, replace(emitter.here.style, link=link), command.body)


COMMANDS: dict[str, Compile] = {
    "label": _label,
    "replace": _replace,
    "cycle": _cycle,
    "button": _button,
    "verbs": _verbs,
    "verb": lambda emitter, command: emitter.emit_stop(op.Verb(command.rest.strip()), "verb"),
    "target": _target,
}
