"""Instructions that ask the reader something, and what follows from the answer."""

from dataclasses import replace

from kiosk.engine import meters, moves
from kiosk.engine.group import deeds, mirror
from kiosk.engine.group.model import Ballot
from kiosk.engine.language.values import Value, show, to_number
from kiosk.engine.machine import Machine, Step
from kiosk.engine.state import Awaiting, Choosing, Frame, Option, Tally
from kiosk.engine.steps.control import assign
from kiosk.engine.view import Question
from kiosk.rea import instructions as op


def choose(machine: Machine, offer: op.Offer) -> None:
    state, frame = machine.state, machine.frame
    if offer.ballot and isinstance(frame.pause, Choosing):
        label = next(option.label for option in frame.pause.options if option.offer is offer)
        if state.party and frame.vigil and isinstance(meet := frame.vigil.watch, op.Meet):
            _cast(machine, meet, Ballot(offer.key, label, state.chance.fraction()))
            return
        outcome: dict[str, Value] = {"vote.result": label, "vote.tied": False, "race.winner": "you"}
        for path, value in outcome.items():
            state.variables.set(path, value)
    if isinstance(frame.pause, Choosing):
        _note_answer(machine, [option.offer for option in frame.pause.visible], offer)
    frame.pause, frame.index = None, offer.branch.index
    if offer.label and not offer.sticky:
        routine = frame.routine.name
        state.taken[routine] = state.taken.get(routine, frozenset()) | {offer.key}
    for once in offer.spends:
        state.counters[once] = 1
    card = machine.program.cards.get(offer.action or "")
    if card and card.set == "action":
        machine.push(moves.announce(machine, "use", card.id))


def _cast(machine: Machine, meet: op.Meet, ballot: Ballot) -> None:
    need = 1 if meet.kind == "race" else None
    mirror.do(machine, deeds.Meet(mirror.meeting_name(machine.state, meet), need, ballot))
    machine.frame.pause = Awaiting()


def _note_answer(machine: Machine, visible: list[op.Offer], taken: op.Offer) -> None:
    """The first choice refuses a card's speaker, and the second agrees."""
    state = machine.state
    if state.reign:
        state.reign = replace(state.reign, answered=True)
    asker = next((f for f in state.foreground() if f.kind in ("card", "handler")), None)
    card = machine.program.cards.get(asker.card or "") if asker else None
    if asker and card and card.speaker and not asker.answered:
        asker.answered = True
        for offer, change in zip(visible, (1, -1), strict=False):
            if offer is taken:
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


def _offer(machine: Machine, frame: Frame, step: op.Offer) -> None:
    if step.key in machine.state.taken.get(frame.routine.name, ()):
        return
    if all(map(machine.evaluate, step.conditions)):
        frame.options += (Option(step, _words_of(machine, step.label) if step.label else ""),)


def _words_of(machine: Machine, label: op.Routine) -> str:
    first = label.code[0]
    if len(label.code) == 2 and isinstance(first, op.Write) and not first.style.card:
        return first.text.strip()  # Most labels are plain words, which need no typesetting.
    return " ".join(block.text for block in machine.render(label))


def _await_choice(machine: Machine, frame: Frame, step: op.AwaitChoice) -> None:
    offered, frame.options = frame.options, ()
    question, machine.question = machine.question, None
    options = tuple(option for option in offered if option.offer.label)
    if options and machine.pause(Choosing(options, question), step.position):
        return
    machine.typesetter.end_line(paragraph=True)
    if step.menu:
        frame.keep(step.menu, None)
    if offered and not options:
        choose(machine, offered[0].offer)
        return
    frame.index = step.nothing_to_choose.index
    is_unconditional = isinstance(frame.routine.code[step.start.index], op.Offer)
    if is_unconditional and not (offered or step.menu):
        machine.reporter.add("flow/no-eligible-choice", step.position)


def _repeat_menu(machine: Machine, frame: Frame, step: op.RepeatMenu) -> None:
    if not (tally := frame.tallies.get(step.key)):
        return
    select = machine.evaluate(step.select)
    if show(select) == "all" or tally.count + 1 < (to_number(select) or 1):
        frame.keep(step.key, Tally(tally.count + 1))
        frame.index = step.again.index
    else:
        frame.keep(step.key, None)


def _ask(machine: Machine, _: Frame, step: op.Ask) -> None:
    question = Question(step.type, machine.fill(step.placeholder))
    if step.type == "action":
        machine.question = question
    else:
        machine.pause(question, step.position)


STEPS: dict[type, Step] = {
    op.Offer: _offer,
    op.AwaitChoice: _await_choice,
    op.RepeatMenu: _repeat_menu,
    op.Ask: _ask,
}
