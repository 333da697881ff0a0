"""Ends the waits, votes and races that the group has settled."""

from dataclasses import replace

from kiosk.engine.group import operations, rules
from kiosk.engine.group.membership import Membership
from kiosk.engine.group.model import Barrier
from kiosk.engine.handlers.stepper import Stepper
from kiosk.engine.instructions import choices
from kiosk.engine.state.model import ActiveWait, Awaiting, CallFrame, Choosing
from kiosk.engine.vm.group_sync import do, meeting_name
from kiosk.rea.instructions import Meet


def end_meeting(stepper: Stepper) -> bool:
    for frame in stepper.machine.state.foreground():
        wait = frame.wait
        if wait and isinstance(wait.watch, Meet) and _ends(stepper, frame, wait, wait.watch):
            return True
    return False


def _ends(stepper: Stepper, frame: CallFrame, wait: ActiveWait, step: Meet) -> bool:
    machine = stepper.machine
    membership, name = machine.state.membership, meeting_name(machine.state, step)
    is_undecided = step.kind != "wait" and not isinstance(frame.pause, Awaiting)
    if not membership and is_undecided:
        frame.wait = None
        return True
    meeting = _as_known(membership, name, step)
    if meeting.over or not membership or (membership.apart and not is_undecided):
        with stepper.move():
            frame.wait = None
            _go_on(stepper, frame, step, meeting)
        stepper.history.clear()
        return True
    if step.kind == "wait" or wait.escape is None or wait.waited < wait.escape:
        return False
    do(machine, operations.Close(name))
    frame.wait = replace(wait, escape=None)
    if isinstance(frame.pause, Choosing):
        frame.pause = Awaiting()
        stepper.step += 1
    return True


def _as_known(membership: Membership | None, name: str, step: Meet) -> Barrier:
    """Only the group can say how a vote went, since other ballots may be on their way."""
    if not membership:
        return Barrier()
    group = membership.expected if membership.apart or step.kind == "wait" else membership.group
    return group.meetings.get(name, Barrier())


def _go_on(stepper: Stepper, frame: CallFrame, step: Meet, meeting: Barrier) -> None:
    machine = stepper.machine
    stepper.return_to(frame, (step.extent.end if step.kind == "wait" else step.escaped).index)
    if step.kind == "wait":
        return
    membership, variables = machine.state.membership, machine.state.variables
    ballot, is_tied = rules.winner(meeting)
    stepper.decided = ballot.label if ballot else None
    if step.kind == "vote":
        variables.set("vote.result", ballot.label if ballot else None)
        variables.set("vote.tied", is_tied)
    elif membership:
        first = next(iter(meeting.arrived), None)
        variables.set("race.winner", first and membership.expected.member(first).name)
        ballot = ballot if first == membership.reader else None
    if ballot and (offer := frame.routine.options.get(ballot.option)):
        choices.choose(machine, offer)
