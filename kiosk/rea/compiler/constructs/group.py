"""Compiles the commands for several readers. A lone reader takes the first arm of each."""

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes, named
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.weave import arms


def _extent(emitter: Emitter, command: Command) -> op.Extent:
    key = emitter.local_key(command.name)
    return op.Extent(key, emitter.here.routine, emitter.at(command.offset))


def _first_arm(
    emitter: Emitter, command: Command, opener: op.Meet | op.Exclusive | op.Tell
) -> None:
    emitter.report("env/solo-degradation", command.offset, command.name)
    emitter.program.has_group_commands = True
    emitter.emit(opener, is_content=False)
    emitter.place(opener.extent.start)
    outer, emitter.here.together = emitter.here.together, command.name
    emitter.body(arms(command)[0][1])
    emitter.here.together = outer
    emitter.place(opener.extent.end)


def _other_arms(emitter: Emitter, command: Command, start: op.JumpTarget) -> None:
    """Compiles the arms for the readers who came too late."""
    done = op.JumpTarget()
    emitter.emit(op.Jump(done), is_content=False)
    emitter.place(start)
    for _, arm in arms(command)[1:]:
        emitter.body(arm)
    emitter.place(done)


def _ballot(emitter: Emitter, command: Command) -> None:
    timeout = Attributes(emitter, emitter.arguments(command)).duration("timeout")
    extent = _extent(emitter, command)
    meet = op.Meet(
        extent, timeout, op.JumpTarget(), False, "vote" if command.name == "vote" else "race"
    )
    emitter.here.routine.extents[extent.key] = meet
    _first_arm(emitter, command, meet)
    _other_arms(emitter, command, meet.escaped)


def _exclusive(emitter: Emitter, command: Command) -> None:
    step = op.Exclusive(_extent(emitter, command), named(emitter.arguments(command).get("action")))
    _first_arm(emitter, command, step)
    code, start = emitter.here.routine.code, step.extent.start.index
    if len(arms(command)) == 1 and _only_updates(code[start:]):
        # Each reader has a turn at such a block, and the engine loses none of their updates.
        code[start - 1] = op.Jump(step.extent.start)
    else:
        emitter.program.exclusives.append(step.extent)
        _other_arms(emitter, command, step.taken)


def _only_updates(code: list[op.Instruction]) -> bool:
    """Whether it does nothing but work out variables from what they were."""
    acts = [
        step
        for step in code
        if not isinstance(step, op.Break) and (not isinstance(step, op.Write) or step.text.strip())
    ]
    return all(isinstance(step, op.Set) and step.target in step.value.variables for step in acts)


def _tell(emitter: Emitter, command: Command) -> None:
    to = Attributes(emitter, emitter.arguments(command)).value("to")
    emitter.program.usage.skipped += [node for _, arm in arms(command)[1:] for node in arm]
    _first_arm(emitter, command, op.Tell(_extent(emitter, command), to))


COMMANDS: dict[str, Compile] = {
    **dict.fromkeys(("whisper", "broadcast"), _tell),
    **dict.fromkeys(("vote", "race"), _ballot),
    "exclusive": _exclusive,
}
