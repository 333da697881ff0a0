"""Instructions that ask the reader something, and what follows from the answer."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from kiosk.engine.group import operations
from kiosk.engine.group.model import Ballot
from kiosk.engine.instructions.control import assign
from kiosk.engine.instructions.prose import put
from kiosk.engine.state.model import Awaiting, CallFrame, ChoiceOption, Choosing, LoopCounter
from kiosk.engine.values.types import Value, equal, show, to_number
from kiosk.engine.view import Block, Question, Span
from kiosk.engine.vm import card_moves, group_sync, meters
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op


def choose(machine: Machine, offer: op.Offer) -> None:
    state, frame = machine.state, machine.frame
    if offer.ballot and isinstance(frame.pause, Choosing):
        label = next(option.label for option in frame.pause.options if option.offer is offer)
        if state.membership and frame.wait and isinstance(meet := frame.wait.watch, op.Meet):
            _cast(machine, meet, Ballot(offer.key, label, state.rng.fraction()))
            return
        outcome: dict[str, Value] = {"vote.result": label, "vote.tied": False, "race.winner": "you"}
        for path, value in outcome.items():
            state.variables.set(path, value)
    if isinstance(frame.pause, Choosing):
        _note_answer(machine, frame.pause, offer)
        frame.options = tuple([o for o in frame.pause.options if o.before and o.offer is offer])
    frame.pause, frame.index = None, offer.branch.index
    if offer.answer:
        machine.step_log.answers.append(offer.answer)
    if offer.label and not offer.sticky:
        routine = frame.routine.name
        state.taken[routine] = state.taken.get(routine, frozenset()) | {offer.key}
    for once in offer.spends:
        state.counters[once] = 1
    card = machine.program.cards.get(offer.action or "")
    if card and card.set == "action":
        machine.push(card_moves.announce(machine, "use", card.id))


def _cast(machine: Machine, meet: op.Meet, ballot: Ballot) -> None:
    need = 1 if meet.kind == "race" else None
    group_sync.do(
        machine, operations.Meet(group_sync.meeting_name(machine.state, meet), need, ballot)
    )
    machine.frame.pause = Awaiting()


def _note_answer(machine: Machine, pause: Choosing, taken: op.Offer) -> None:
    """Counts an answer: the first choice refuses a card's speaker, and the second agrees."""
    state = machine.state
    if state.reign:
        state.reign = replace(state.reign, answered=True)
    if not machine.program.has_speakers:
        return
    asker = next((f for f in state.foreground() if f.kind in ("card", "handler")), None)
    card = machine.program.cards.get(asker.card or "") if asker else None
    if asker and card and card.speaker and not asker.answered:
        asker.answered = True
        for option, change in zip(pause.visible, (1, -1), strict=False):
            if option.offer is taken:
                meters.add(machine, meters.stress_of(card.speaker), change)


def answer(machine: Machine, text: str) -> None:
    frame = machine.frame
    step, frame.pause = frame.waiting_at, None
    if isinstance(step, op.Ask) and step.target:
        value = _number_within(machine, text, step) if step.type == "number" else text
        assign(machine, step.target, value, step.position)


def _number_within(machine: Machine, text: str, step: op.Ask) -> Value:
    number = to_number(text) or 0
    for bound, keep in ((step.least, max), (step.most, min)):
        if bound and (limit := to_number(machine.evaluate(bound))) is not None:
            number = keep(number, limit)
    return number


def _offer(machine: Machine, frame: CallFrame, step: op.Offer) -> None:
    if _is_taken(machine, frame, step):
        return
    for condition in step.conditions:
        if not machine.evaluate(condition):
            return
    frame.options += (option_for(machine, step),)


def ask_again(machine: Machine) -> None:
    """Asks the waiting group's conditions again. Nothing else runs, and labels stay as they are."""
    frame = machine.frame
    pause, group = frame.pause, frame.waiting_at
    if isinstance(pause, Choosing) and isinstance(group, op.AwaitChoice):
        frame.options = _live_options(machine, pause, group)
        frame.pause, machine.question = None, pause.question
        _present_options(machine, frame, group, pause.settled)


def refresh_options(machine: Machine) -> bool:
    """Does as `ask_again`, unless no option would be left. Says whether any has changed."""
    frame = machine.frame
    pause, group = frame.pause, frame.waiting_at
    if not (isinstance(pause, Choosing) and isinstance(group, op.AwaitChoice)):
        return False
    options = tuple(each for each in _live_options(machine, pause, group) if each.offer.label)
    if has_changed := bool(options) and options != pause.options:
        frame.pause = replace(pause, options=options)
    return has_changed


def _live_options(
    machine: Machine, pause: Choosing, group: op.AwaitChoice
) -> tuple[ChoiceOption, ...]:
    frame, kept = machine.frame, {option.offer: option for option in pause.options}
    reached = set(_offers_reached(machine, frame, group))
    options = [
        kept.get(step) or option_for(machine, step)
        for step in frame.routine.code[group.start.index : frame.index]
        if isinstance(step, op.Offer)
        and pause.settled.get(step.key, step in reached)
        and _is_open(machine, frame, step)
    ]
    if group.shuffled:  # Those that were there keep their order, and new ones come last.
        places = {offer: place for place, offer in enumerate(kept)}
        options.sort(key=lambda option: places.get(option.offer, len(kept)))
    return tuple(options)


def _settled_offers(machine: Machine, frame: CallFrame, group: op.AwaitChoice) -> dict[str, bool]:
    """Finds the offers whose blocks have changed their own conditions, as a greeting's does.

    To ask those again would swap the choices at the first interruption, whatever it was.
    """
    offered = {option.offer for option in frame.options}
    reached = set(_offers_reached(machine, frame, group))
    if offered <= reached:
        return {}
    opened = {offer for offer in reached - offered if _is_open(machine, frame, offer)}
    return dict(sorted((offer.key, offer in offered) for offer in (offered - reached) | opened))


def _is_open(machine: Machine, frame: CallFrame, offer: op.Offer) -> bool:
    return not _is_taken(machine, frame, offer) and all(map(machine.peek, offer.conditions))


def _offers_reached(
    machine: Machine, frame: CallFrame, group: op.AwaitChoice
) -> Iterator[op.Offer]:
    """Walks forwards through the group's code, obeying only the blocks that decide its way."""
    index = group.start.index
    while index < frame.index - 1:
        step, onward = frame.routine.code[index], None
        match step:
            case op.Offer() if step in group.offers:
                yield step
            case op.Jump(to):
                onward = to
            case op.JumpUnless(condition, to) if not machine.peek(condition):
                onward = to
            case op.Switch(subject, cases, default):
                value = machine.peek(subject)
                onward = next((to for c, to in cases if equal(value, machine.peek(c))), default)
            case op.Once(key, seen, spent_by_choice):
                onward = seen if machine.state.counters.get(key, 0) > 1 - spent_by_choice else None
        index = max(index + 1, onward.index if onward else 0)


def _is_taken(machine: Machine, frame: CallFrame, offer: op.Offer) -> bool:
    return offer.key in machine.state.taken.get(frame.routine.name, ())


def option_for(machine: Machine, offer: op.Offer) -> ChoiceOption:
    before = _as_one_block(machine, offer.before) if offer.before else None
    rest = _words_of(machine, offer.label) if offer.label else ""
    return ChoiceOption(
        offer, f"{before.text}{offer.gap}{rest}".strip() if before else rest, before
    )


def _as_one_block(machine: Machine, words: op.Routine) -> Block:
    spans = [span for block in machine.render(words) for span in (Span(" "), *block.spans)]
    return Block(spans=tuple(spans[1:]))


def _write_chosen(machine: Machine, frame: CallFrame, step: op.WriteChosen) -> None:
    """Prints the chosen words. After a vote no option is at hand, so they are worked out anew."""
    words, frame.options = next((option.before for option in frame.options), None), ()
    if not words and step.offer.before:
        words = _as_one_block(machine, step.offer.before)
    for span in words.spans if words else ():
        marks = tuple(sorted({*step.style.marks, *span.styles}))
        style = replace(
            step.style, marks=marks, card=span.card, label=span.label, origin=span.origin
        )
        put(machine, frame, span.text, replace(style, color=span.color or style.color))


def _words_of(machine: Machine, label: op.Routine) -> str:
    first = label.code[0]
    if len(label.code) == 2 and isinstance(first, op.Write) and not first.style.card:
        return first.text.strip()  # Most labels are plain words, which need no typesetting.
    return " ".join(block.text for block in machine.render(label))


def _await_choice(machine: Machine, frame: CallFrame, step: op.AwaitChoice) -> None:
    if step.shuffled:
        frame.options = tuple(machine.state.rng.shuffled(frame.options))
    _present_options(machine, frame, step, _settled_offers(machine, frame, step))


def _present_options(
    machine: Machine, frame: CallFrame, step: op.AwaitChoice, settled: Mapping[str, bool]
) -> None:
    offered, frame.options = frame.options, ()
    question, machine.question = machine.question, None
    options = tuple([option for option in offered if option.offer.label])
    if options and machine.pause(Choosing(options, question, settled), step.position):
        return
    machine.output.end_line(paragraph=True)
    if step.menu:
        frame.keep(step.menu, None)
    if offered and not options:
        choose(machine, offered[0].offer)
        return
    frame.index = step.nothing_to_choose.index
    is_unconditional = isinstance(frame.routine.code[step.start.index], op.Offer)
    if is_unconditional and not (offered or step.menu):
        machine.reporter.add("flow/no-eligible-choice", step.position)


def _repeat_menu(machine: Machine, frame: CallFrame, step: op.RepeatMenu) -> None:
    if not (counter := frame.loop_counters.get(step.key)):
        return
    select = machine.evaluate(step.select)
    if show(select) == "all" or counter.count + 1 < (to_number(select) or 1):
        frame.keep(step.key, LoopCounter(counter.count + 1))
        frame.index = step.again.index
    else:
        frame.keep(step.key, None)


def _ask(machine: Machine, _: CallFrame, step: op.Ask) -> None:
    question = Question(step.type, machine.fill(step.placeholder))
    if step.type == "action":
        machine.question = question
    else:
        machine.pause(question, step.position)


HANDLERS: dict[type, InstructionHandler] = {
    op.Offer: _offer,
    op.WriteChosen: _write_chosen,
    op.AwaitChoice: _await_choice,
    op.RepeatMenu: _repeat_menu,
    op.Ask: _ask,
}
