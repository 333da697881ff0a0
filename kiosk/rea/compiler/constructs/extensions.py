"""Compiles `.rext` modules, and the `{use}` that binds one to a name."""

import re
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from kiosk.rea import instructions as op
from kiosk.rea import limits
from kiosk.rea.compiler.emitter import Compile, DeferredChecks, Emitter
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.expressions import Term, parts_of
from kiosk.rea.program import Program
from kiosk.rea.source import SourceFile
from kiosk.rea.syntax.lexical import NAME, identifier
from kiosk.rea.syntax.nodes import Command, Node
from kiosk.rea.syntax.tree import is_blank

STANDARD = (
    SourceFile(
        "std/dice.rext",
        """
        {function d(sides) begin}{return random(1, sides)}{end function}
        {function roll(count, sides) begin}{return dice(count + "d" + sides)}{end function}
        {function advantage(sides) begin}{return max(d(sides), d(sides))}{end function}
        {function disadvantage(sides) begin}{return min(d(sides), d(sides))}{end function}
        """,
    ),
)

_USE = re.compile(rf'\s*["“”]?([^"“”\s]+?)(?:\.rext)?["“”]?(?:\s+as\s+({NAME}))?\s*')
_PRINTS = (op.Show, op.Mention, op.BeginLine, op.Offer, op.Vary)


def compile_module(emitter: Emitter, nodes: list[Node]) -> None:
    """Compiles a module. Its `{set}`s are constants, put in for their names as it is compiled."""
    commands = [node for node in nodes if isinstance(node, Command)]
    declarations = [each for each in commands if each.name in ("function", "use")]
    constants = [each for each in commands if each.name == "set"]
    for constant in constants:
        name, _, source = constant.rest.partition("=")
        value, scope = emitter.expression(source, emitter.at(constant.offset)), emitter.here.scope
        if _is_small(value.term):
            known = {**scope.constants, identifier(name.strip()): value.term}
            emitter.here.scope = replace(scope, constants=known)
        else:
            emitter.report("eval/expression-too-long", constant.offset)
    emitter.body([*declarations])
    code = [
        step
        for by_file in emitter.program.functions.values()
        if emitter.file.path in by_file
        for step in by_file[emitter.file.path].body.code
    ]
    prints = any(
        isinstance(s, _PRINTS) or (isinstance(s, op.Write) and s.text.strip()) for s in code
    )
    if prints or len(declarations) + len(constants) < sum(not is_blank(node) for node in nodes):
        emitter.report("ext/prose-node", 0)


def _is_small(term: Term) -> bool:
    """Whether a constant is within bounds. One made of others can double with every line."""
    pending = [(term, 0)]
    for _ in range(limits.ARRAY_ITEMS):
        if not pending:
            return True
        term, depth = pending.pop()
        if depth > limits.NESTING:
            break
        pending += [(part, depth + 1) for part in parts_of(term)]
    return False


def _use(emitter: Emitter, command: Command) -> None:
    if not (match := _USE.fullmatch(command.rest)):
        emitter.report("parse/missing-attribute", command.offset, "use", '"a path" as a name')
        return
    path = identifier(match[1]).replace("\\", "/").removeprefix("./")
    alias = identifier(match[2] or path.rpartition("/")[2])
    emitter.findings.uses.append((alias, f"{path}.rext", emitter.at(command.offset)))


def bind_modules(
    program: Program, reporter: Reporter, findings: DeferredChecks, *, packaged: bool
) -> None:
    """Binds each `{use}` to its module. In a lone file, a missing one costs only its calls."""
    by_path = {path.lower(): path for path in program.modules}
    graph: dict[str, set[str]] = {}
    for alias, path, position in findings.uses:
        if module := by_path.get(path.lower()):
            program.aliases.setdefault(alias, {})[position.file.path] = module
            graph.setdefault(position.file.path, set()).add(module)
        else:
            reporter.add("ext/unresolved-use" if packaged else "ext/unbound-alias", position, path)
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as cycle:
        ring = cycle.args[1]
        position = next(position for *_, position in findings.uses if position.file.path in ring)
        reporter.add("ext/use-cycle", position, " > ".join(ring))


COMMANDS: dict[str, Compile] = {"use": _use}
