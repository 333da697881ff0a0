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


def end_meeting(progress: Stepper) -> bool:
    for frame in progress.machine.state.foreground():
        vigil = frame.vigil
        if vigil and isinstance(vigil.watch, Meet) and _ends(progress, frame, vigil, vigil.watch):
            return True
    return False


def _ends(progress: Stepper, frame: CallFrame, vigil: ActiveWait, step: Meet) -> bool:
    machine = progress.machine
    party, name = machine.state.party, meeting_name(machine.state, step)
    is_undecided = step.kind != "wait" and not isinstance(frame.pause, Awaiting)
    if not party and is_undecided:
        frame.vigil = None
        return True
    meeting = _as_known(party, name, step)
    if meeting.over or not party or (party.apart and not is_undecided):
        with progress.move():
            frame.vigil = None
            _go_on(progress, frame, step, meeting)
        progress.history.clear()
        return True
    if step.kind == "wait" or vigil.escape is None or vigil.waited < vigil.escape:
        return False
    do(machine, operations.Close(name))
    frame.vigil = replace(vigil, escape=None)
    if isinstance(frame.pause, Choosing):
        frame.pause = Awaiting()
        progress.step += 1
    return True


def _as_known(party: Membership | None, name: str, step: Meet) -> Barrier:
    """Only the group can say how a vote went, since other ballots may be on their way."""
    if not party:
        return Barrier()
    group = party.expected if party.apart or step.kind == "wait" else party.group
    return group.meetings.get(name, Barrier())


def _go_on(progress: Stepper, frame: CallFrame, step: Meet, meeting: Barrier) -> None:
    machine = progress.machine
    progress.return_to(frame, (step.extent.end if step.kind == "wait" else step.escaped).index)
    if step.kind == "wait":
        return
    party, variables = machine.state.party, machine.state.variables
    ballot, is_tied = rules.winner(meeting)
    progress.outcome.decided = ballot.label if ballot else None
    if step.kind == "vote":
        variables.set("vote.result", ballot.label if ballot else None)
        variables.set("vote.tied", is_tied)
    elif party:
        first = next(iter(meeting.arrived), None)
        variables.set("race.winner", first and party.expected.member(first).name)
        ballot = ballot if first == party.reader else None
    if ballot and (offer := frame.routine.options.get(ballot.option)):
        choices.choose(machine, offer)
