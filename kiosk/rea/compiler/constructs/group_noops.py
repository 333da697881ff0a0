"""Compiles the commands for several readers that always play as they do for one, and `{lock}`."""

from kiosk.rea import instructions as op
from kiosk.rea.compiler.attributes import Attributes
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.weave import arms


def _alone(emitter: Emitter, command: Command) -> None:
    """Compiles `{parallel}` or `{thread}`, so that every reader reads every thread in turn."""
    emitter.arguments(command)
    emitter.report("env/solo-degradation", command.offset, command.name)
    emitter.program.usage.skipped += [node for _, arm in arms(command)[1:] for node in arm]
    outer, emitter.here.together = emitter.here.together, command.name
    emitter.body(arms(command)[0][1])
    emitter.here.together = outer


def _unseen(emitter: Emitter, command: Command) -> None:
    emitter.arguments(command)
    emitter.report("env/solo-degradation", command.offset, command.name)
    emitter.program.usage.skipped.append(command)


def _lock(emitter: Emitter, command: Command) -> None:
    attributes = Attributes(emitter, emitter.arguments(command))
    if attributes.arguments.get("key", "type") or not (
        condition := attributes.expression("condition")
    ):
        emitter.skip(command, "An encrypted {lock}")
        return
    here = emitter.here
    lock = op.Extent(emitter.local_key("lock"), here.routine, emitter.at(command.offset))
    here.routine.locks.append(lock)
    emitter.emit(op.JumpUnless(condition, lock.end))
    emitter.place(lock.start)
    outer, here.lock = here.lock, lock
    emitter.body(command.body)
    here.lock = outer
    emitter.place(lock.end)


COMMANDS: dict[str, Compile] = {
    **dict.fromkeys(("parallel", "thread"), _alone),
    **dict.fromkeys(("presence", "react", "synchronize"), _unseen),
    "lock": _lock,
}
