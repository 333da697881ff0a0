"""Puts what a reading has already printed into its program's language.

In a story that has translations, every span knows its passage. The same passage of the new
program is laid out in its place, with the values and the alternatives that were printed before.
No story code runs, so a change of language changes nothing else.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from kiosk.engine.instructions.choices import option_for
from kiosk.engine.instructions.prose import relabelled
from kiosk.engine.presenters.story import name_of
from kiosk.engine.state.model import CallFrame, Choosing, ReadingState, Reign
from kiosk.engine.values.types import show
from kiosk.engine.view import Block, Question, Span
from kiosk.engine.vm.machine import Budget, Machine
from kiosk.rea import instructions as op
from kiosk.rea.expressions import Expression, Parameter, terms_in

_NEW_PARAGRAPH = Span("\n\n")
_OF_THE_STORY = (("story", "card"), ("story", "world"), ("story", "meta"), ("story", "deck"))
"""Paths whose values are themselves in the story's language."""


def translate_state(machine: Machine, state: ReadingState) -> ReadingState:
    """A copy of a state, with its page, its options and its checkpoints translated."""
    present, machine.state = machine.state, state.copy()
    machine.budget, frames = Budget(), machine.state.frames
    state = machine.state
    for depth, frame in enumerate(frames):
        state.frames = frames[: depth + 1]
        _translate_pause(machine, frame)
    state.page = translate_blocks(machine, state.page)
    state.reign = state.reign and _with_unit(machine, state.reign)
    state.longest = tuple(_with_unit(machine, reign) for reign in state.longest)
    for name, (at, kept) in state.checkpoints.items():
        state.checkpoints[name] = at, translate_state(machine, kept)
    machine.state = present
    return state


def translate_blocks(machine: Machine, blocks: Sequence[Block]) -> tuple[Block, ...]:
    spans: list[list[Span]] = [[] for _ in blocks]
    for index, run in _runs(blocks):
        spans[index] += _laid_out(machine, run)
    translated = []
    for block, own in zip(blocks, spans, strict=True):
        if block.kind not in ("paragraph", "heading"):
            translated.append(_shown(machine, replace(block, spans=tuple(own))))
            continue
        speaker = name_of(machine, block.origin) if block.origin else block.speaker
        for is_break, paragraph in groupby(own, lambda span: span is _NEW_PARAGRAPH):
            if not is_break:
                translated.append(replace(block, spans=tuple(paragraph), speaker=speaker))
    return relabelled(tuple(translated), machine.labels)


def _translate_pause(machine: Machine, frame: CallFrame) -> None:
    pause, step = frame.pause, frame.waiting_at
    if isinstance(pause, Question) and isinstance(step, op.Ask):
        frame.pause = replace(pause, placeholder=machine.fill(step.placeholder))
    elif isinstance(pause, Choosing):
        options = []
        for option in pause.options:
            with machine.trial():
                _step_back(machine, option.offer)
                options.append(option_for(machine, option.offer))
        asks = (each for each in frame.routine.code[frame.index :: -1] if isinstance(each, op.Ask))
        question, ask = pause.question, next(asks, None)
        if question and ask:
            question = replace(question, placeholder=machine.fill(ask.placeholder))
        frame.pause = replace(pause, options=tuple(options), question=question)


def _step_back(machine: Machine, offer: op.Offer) -> None:
    """Has a label's varying text give the alternative that it gave last."""
    counters = machine.state.counters
    for label in filter(None, (offer.before, offer.label)):
        for step in label.code:
            if isinstance(step, op.Vary) and counters.get(step.key):
                counters[step.key] -= 1


def _with_unit(machine: Machine, reign: Reign) -> Reign:
    begins = [step for step in machine.program.steps() if isinstance(step, op.BeginReign)]
    own = (step for step in begins if show(machine.peek(step.deck)) == reign.deck)
    begin = next(own, begins[0] if begins else None)
    return replace(reign, unit=machine.fill(begin.unit) or reign.unit) if begin else reign


def _runs(blocks: Sequence[Block]) -> list[tuple[int, list[Span]]]:
    """The spans of each printing of a passage, and of each other span, with its first block."""
    runs: list[tuple[int, list[Span]]] = []
    for index, block in enumerate(blocks):
        for span in block.spans:
            after_line_end = len(runs) > 1 and runs[-1][1] == [Span("\n")]
            earlier = runs[-1 - after_line_end][1] if runs else []
            last, own = earlier[-1].origin if earlier else None, span.origin
            if last and own and last.passage == own.passage and last.piece < own.piece:
                earlier.append(span)
                del runs[len(runs) - after_line_end :]
            else:
                runs.append((index, [span]))
    return runs


def _laid_out(machine: Machine, old: list[Span]) -> list[Span]:
    origin = old[0].origin
    if not origin or origin.passage not in machine.program.passages:
        return old
    links = {span.link.target: span.link for span in old if span.link}
    values = {s.origin.expression: s.origin.value for s in old if s.origin and s.origin.expression}
    spans = []
    for step in _steps_taken(machine, origin.passage, (span.origin for span in old)):
        match step:
            case op.Break(paragraph):
                spans.append(_NEW_PARAGRAPH if paragraph else Span("\n"))
                continue
            case op.Caption(template):
                return [replace(old[0], text=machine.fill(template))]
            case op.Write(text, style):
                pass
            case op.Mention(card, style):
                text = name_of(machine, card)
            case op.Print(expression, style) if style.origin:
                value = _value(machine, expression, values.get(expression.source))
                if value is None:
                    return old
                text = machine.wording(value)
                style = replace(style, origin=style.origin._replace(value=value))
            case _:
                continue
        link = links.get(style.link.target) if style.link else None
        marks = style.marks, style.color, link, style.note, style.hints, style.card, style.label
        spans += [Span(text, *marks, style.origin)] * bool(text)
    return _with_link_labels(spans)


def _steps_taken(
    machine: Machine, passage: str, origins: Iterable[op.Origin | None]
) -> Iterator[op.Instruction]:
    picked = {pick for origin in origins if origin for pick in origin.alternatives}
    routine, extent = machine.program.passages[passage]
    index = extent.start
    while index < extent.stop:
        step, index = routine.code[index], index + 1
        if isinstance(step, op.Vary):
            taken = (to for n, to in enumerate(step.alternatives) if f"{step.key}={n}" in picked)
            index = next(taken, step.done).index
        elif isinstance(step, op.Jump):
            index = step.to.index
        else:
            yield step


def _value(machine: Machine, expression: Expression, before: str | None) -> str | None:
    """What a placeholder prints. None if it needs an argument of a call that is over."""
    is_worded = expression.calls or any(v.path[:2] in _OF_THE_STORY for v in expression.variables)
    if any(isinstance(term, Parameter) for term in terms_in(expression.term)):
        return before
    return before if before is not None and not is_worded else show(machine.peek(expression))


def _with_link_labels(spans: list[Span]) -> list[Span]:
    labelled: list[Span] = []
    for link, run in groupby(spans, lambda span: span.link):
        pieces = list(run)
        label = "".join(span.text for span in pieces)
        labelled += (replace(s, link=replace(link, label=label)) if link else s for s in pieces)
    return labelled


def _shown(machine: Machine, block: Block) -> Block:
    """A picture, a sound or a film, with this language's file and description."""
    for step in _steps_taken(machine, block.origin, ()) if _is_known(machine, block) else ():
        if isinstance(step, op.Show):
            is_captioned = any(span.origin for span in block.spans)
            text = machine.fill(step.text)
            spans = block.spans if is_captioned else (Span(text),) * bool(text)
            media = step.media
            if media and block.media:
                credit = machine.fill(step.credit) or None
                media = replace(media, autoplay=block.media.autoplay, credit=credit)
            return replace(block, spans=spans, source=step.source, media=media)
    return block


def _is_known(machine: Machine, block: Block) -> bool:
    return block.origin in machine.program.passages
