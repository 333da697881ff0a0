"""Instructions that print, and those for words that later change or offer verbs."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from kiosk.engine.instructions.control import assign
from kiosk.engine.instructions.jumps import destination
from kiosk.engine.presenters.story import name_of
from kiosk.engine.state.model import CallFrame
from kiosk.engine.values.types import show, size_of
from kiosk.engine.view import Block, LinkView, Span
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op
from kiosk.worlds.rng import Rng


def put(machine: Machine, frame: CallFrame, text: str, style: op.Style) -> None:
    if style.link:
        frames = machine.state.frames
        depth = max(index for index, each in enumerate(frames) if each.kind != "function")
        link = LinkView("", style.link.target, frame.routine.name.partition("#")[0], depth)
        if destination(machine, link) or is_action(machine, link):
            machine.output.allow_link(style.link, link)
    if style.card:
        machine.state.met.add(style.card)
    machine.output.write(text, style, frame.aside)


def is_action(machine: Machine, link: LinkView) -> bool:
    """Whether a link turns a cycle, presses a button or offers verbs, and leads nowhere."""
    scheme, _, name = link.target.partition(":")
    return scheme in ("cycle", "target") or (
        scheme == "event" and (name, None) in machine.program.handlers
    )


def _print(machine: Machine, frame: CallFrame, step: op.Print) -> None:
    value = machine.evaluate(step.value)
    machine.budget.spend(size_of(value))
    text, style = show(value), step.style
    if style.origin:
        style = replace(style, origin=style.origin._replace(value=text))
    put(machine, frame, machine.wording(text), style)


def _begin_line(machine: Machine, frame: CallFrame, step: op.BeginLine) -> None:
    form = Block(
        "heading" if step.heading else "paragraph",
        level=step.heading or step.indent,
        align=step.align or "left",
        forced_left=step.align == "left",
        quote=step.quote,
        speaker=step.speaker and name_of(machine, step.speaker),
        aside=frame.aside,
        origin=step.speaker if step.speaker and machine.program.passages else "",
    )
    machine.output.begin_line(form)
    if step.speaker:
        machine.state.met.add(step.speaker)


def _show(machine: Machine, frame: CallFrame, step: op.Show) -> None:
    text = machine.fill(step.text)
    spans = (Span(text, ("mono",) if step.kind == "code" else ()),) if text else ()
    if spans or step.kind != "code":
        media = step.media and replace(step.media, credit=machine.fill(step.credit) or None)
        block = Block(
            step.kind, spans, step.level, source=step.source, aside=frame.aside, media=media
        )
        machine.output.add(replace(block, origin=step.passage) if step.passage else block)


def _stop_sound(machine: Machine, _: CallFrame, step: op.StopSound) -> None:
    machine.stopped = tuple(dict.fromkeys((*machine.stopped, step.name)))
    machine.output.silence(step.name)


def _vary(machine: Machine, frame: CallFrame, step: op.Vary) -> None:
    counters, count = machine.state.counters, len(step.alternatives)
    seen = counters.get(step.key, 0)
    counters[step.key] = seen + 1
    if step.mode == "~":
        if seen % count == 0:
            counters[f"{step.key}/order"] = machine.state.rng.bits() >> 11
        order = Rng(counters.get(f"{step.key}/order", 0)).shuffled(step.alternatives)
        frame.index = order[seen % count].index
    elif step.mode == "!" and seen >= count:
        frame.index = step.done.index
    else:
        frame.index = step.alternatives[seen % count if step.mode else min(seen, count - 1)].index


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
    op.Write: lambda machine, frame, step: put(machine, frame, step.text, step.style),
    op.Print: _print,
    op.Mention: lambda machine, frame, step: put(
        machine, frame, name_of(machine, step.card), step.style
    ),
    op.BeginLine: _begin_line,
    op.Break: lambda machine, _, step: machine.output.end_line(paragraph=step.paragraph),
    op.Show: _show,
    op.Caption: lambda machine, frame, step: machine.output.caption(
        Span(machine.fill(step.text), origin=step.origin), frame.aside
    ),
    op.StopSound: _stop_sound,
    op.Vary: _vary,
    op.Relabel: _relabel,
    op.Cycle: lambda machine, frame, step: put(
        machine, frame, turn_cycle(machine, step, 0), step.style
    ),
    op.UseVerbs: _use_verbs,
    op.Verb: _verb,
}
