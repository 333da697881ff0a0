"""Decides what a pair of braces holds: a command, a value to print, or a mistake."""

import re

from kiosk.rea.compiler.constructs import (
    cards,
    choices,
    control,
    dealing,
    extensions,
    group,
    group_noops,
    live_text,
    maps,
    media,
    prose,
    routines,
    state_machines,
    swipe,
    waits,
    worlds,
)
from kiosk.rea.compiler.emitter import Compile, Emitter
from kiosk.rea.syntax.expression_parser import CONSTANTS, RESERVED
from kiosk.rea.syntax.inline import SEPARATORS
from kiosk.rea.syntax.nodes import Command

_COMMANDS: dict[str, Compile] = {
    **prose.COMMANDS,
    **control.COMMANDS,
    **choices.COMMANDS,
    **cards.COMMANDS,
    **dealing.COMMANDS,
    **swipe.COMMANDS,
    **routines.COMMANDS,
    **waits.COMMANDS,
    **worlds.COMMANDS,
    **maps.COMMANDS,
    **media.COMMANDS,
    **live_text.COMMANDS,
    **state_machines.COMMANDS,
    **extensions.COMMANDS,
    **group_noops.COMMANDS,
    **group.COMMANDS,
}
_NEED_A_BLOCK = frozenset("if switch once for while menu function on face detail".split())
_WRITTEN_AS_A_CALL = re.compile(r"\s*(if|while|return)\(")
_APPLY_COMMON_ATTRIBUTES = frozenset({*control.CONDITIONALS, *routines.COMMANDS})
"""Their own compilers do."""
_UNSUPPORTED = frozenset({"capture", "challenge", "mediasession"})


def compile_command(emitter: Emitter, command: Command) -> None:
    if command.name in _APPLY_COMMON_ATTRIBUTES:
        _compile(emitter, command)
    else:
        with control.common_attributes(emitter, command):
            _compile(emitter, command)


def _compile(emitter: Emitter, command: Command) -> None:
    if call := _WRITTEN_AS_A_CALL.match(command.source):
        command.name = call[1]
    name, scope = command.name, emitter.here.scope
    is_value = not name or name in (*CONSTANTS, "not", *scope.parameters, *scope.constants)
    if command.source.lstrip().startswith("->"):
        state_machines.transition(emitter, command)
    elif is_value and command.body is None and not (name in _COMMANDS and _has_subject(command)):
        control.print_expression(emitter, command)
    elif name in _NEED_A_BLOCK and command.body is None:
        emitter.report("parse/missing-block", command.offset, name)
    elif name in _COMMANDS:
        _COMMANDS[name](emitter, command)
    elif name in _UNSUPPORTED:
        emitter.skip(command, f"{{{name}}}")
    elif name in RESERVED | SEPARATORS:
        emitter.report("parse/reserved-word-misuse", command.offset, name)
    else:
        emitter.report("parse/unknown-command", command.offset, name or command.source)


def _has_subject(command: Command) -> bool:
    """Tells `{play card}` from `{play}`, in a function that has a parameter called `play`."""
    return bool(re.match(r"\s+[^\s\-+*/%<>=!?]", command.rest))
