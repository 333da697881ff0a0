"""Instructions for several readers. A reader in no group passes straight through them."""

from zlib import crc32

from kiosk.engine.group import operations
from kiosk.engine.group.model import GroupMessage
from kiosk.engine.instructions.dealing import id_from
from kiosk.engine.instructions.waits import seconds_of
from kiosk.engine.state.model import ActiveWait, CallFrame
from kiosk.engine.values.types import show, to_number
from kiosk.engine.view import paragraphs
from kiosk.engine.vm.group_sync import do, is_for_me, meeting_name
from kiosk.engine.vm.machine import InstructionHandler, Machine
from kiosk.rea import instructions as op

_MACHINE_COPY_COST = 200
_LONGEST_MESSAGE = 4_000
"""In characters, so that a group with all its messages stays small enough to store."""


def _meet(machine: Machine, frame: CallFrame, step: op.Meet) -> None:
    state = machine.state
    if state.membership:
        state.counters[step.name] = state.counters.get(step.name, 0) + 1
    if step.kind == "wait" and not _must_wait(machine, step):
        frame.index = step.extent.end.index
    elif state.membership:
        frame.wait = ActiveWait(step, seconds_of(machine, step.escape) if step.escape else None)


def _must_wait(machine: Machine, step: op.Meet) -> bool:
    if not machine.state.membership:
        return False
    number = to_number(machine.evaluate(step.readers)) if step.readers else None
    name = meeting_name(machine.state, step)
    do(machine, operations.Meet(name, None if number is None else int(number)))
    membership = machine.state.membership
    return not (membership.apart or membership.expected.meetings[name].over)


def _exclusive(machine: Machine, frame: CallFrame, step: op.Exclusive) -> None:
    if not (membership := machine.state.membership):
        return
    action = id_from(machine, step.action) or f"{step.extent.routine.name}#{step.extent.key}"
    if not (claim := membership.expected.claims.get(action)):
        do(machine, operations.ClaimExclusive(action))
    elif claim.holder != membership.reader:
        frame.index = step.taken.index


def _tell(machine: Machine, frame: CallFrame, step: op.Tell) -> None:
    state = machine.state
    if not (membership := state.membership):
        return
    to = show(machine.evaluate(step.to)) if step.to else None
    if words := _words_of(machine, step.extent):
        digest = crc32(repr((to, words)).encode())
        mark = f"{step.extent.routine.name}#{step.extent.key}/{digest:x}"
        state.counters[mark] = state.counters.get(mark, 0) + 1
        do(machine, operations.Say(GroupMessage(f"{mark}@{state.counters[mark]}", words, to)))
    plays_every_role = membership.apart and not state.role
    if not (is_for_me(machine, to) or plays_every_role):
        frame.index = step.extent.end.index


def _words_of(machine: Machine, block: op.Extent) -> tuple[str, ...]:
    """Gives what a block prints up to its first pause, by trying it on a copy."""
    machine.budget.spend(_MACHINE_COPY_COST)
    copy = machine.copy()
    copy.budget, depth = machine.budget, len(copy.state.frames)
    inside = range(block.start.index, block.end.index)
    while copy.budget.left > 0 and copy.frame.pause is None:
        frames = copy.state.frames
        is_inside = copy.frame.routine is block.routine and copy.frame.index in inside
        if len(frames) < depth or (len(frames) == depth and not is_inside):
            break
        copy.execute(copy.frame)
    text = "\0".join(paragraphs(copy.output.finish()))[:_LONGEST_MESSAGE]
    return tuple(filter(None, text.split("\0")))


HANDLERS: dict[type, InstructionHandler] = {
    op.Meet: _meet,
    op.Exclusive: _exclusive,
    op.Tell: _tell,
}
