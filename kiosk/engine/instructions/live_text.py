"""Instructions for words that change where they stand, or that offer verbs when tapped."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from kiosk.engine.instructions.control import assign
from kiosk.engine.instructions.prose import put
from kiosk.engine.state.model import CallFrame
from kiosk.engine.values.types import show
from kiosk.engine.view import Block, Span
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op


def relabelled(blocks: tuple[Block, ...], labels: Mapping[str, str]) -> tuple[Block, ...]:
    if not labels:
        return blocks
    return tuple(replace(block, spans=_respelled(block.spans, labels)) for block in blocks)


def _respelled(spans: tuple[Span, ...], labels: Mapping[str, str]) -> tuple[Span, ...]:
    kept: list[Span] = []
    for label, run in groupby(spans, key=lambda span: span.label):
        if label is None or label not in labels:
            kept += run
        else:
            first, text = next(run), labels[label]
            kept.append(
                replace(first, text=text, link=first.link and replace(first.link, label=text))
            )
    return tuple(kept)


def turn_cycle(machine: Machine, cycle: op.Cycle, by: int) -> str:
    now = show(machine.state.variables.get(".".join(cycle.variable.path)))
    index = cycle.options.index(now) + by if now in cycle.options else 0
    word = machine.state.labels[cycle.key] = cycle.options[index % len(cycle.options)]
    assign(machine, cycle.variable, word, cycle.position)
    return word


def _relabel(machine: Machine, _: CallFrame, step: op.Relabel) -> None:
    machine.state.labels[step.label] = show(machine.evaluate(step.value))


def _use_verbs(machine: Machine, _: CallFrame, step: op.UseVerbs) -> None:
    machine.state.verbs = step.menu.name


def _verb(machine: Machine, frame: CallFrame, step: op.Verb) -> None:
    target, handlers = show(frame.event.get("target")), machine.program.handlers
    candidates = [
        *handlers.get((step.verb, None), ()),
        *handlers.get((step.verb, ("card", target)), ()),
    ]
    fitting = [handler for handler in candidates if handler.value in (None, target)]
    machine.push(
        [CallFrame("handler", on.body) for on in fitting or handlers.get(("default", None), [])]
    )


HANDLERS: dict[type, InstructionHandler] = {
    op.Relabel: _relabel,
    op.Cycle: lambda machine, frame, step: put(
        machine, frame, turn_cycle(machine, step, 0), step.style
    ),
    op.UseVerbs: _use_verbs,
    op.Verb: _verb,
}
