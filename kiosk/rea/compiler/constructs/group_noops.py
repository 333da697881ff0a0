"""Compiles the commands for several readers that always play as they do for one."""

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


COMMANDS: dict[str, Compile] = {
    **dict.fromkeys(("parallel", "thread"), _alone),
    **dict.fromkeys(("presence", "react", "synchronize"), _unseen),
}
