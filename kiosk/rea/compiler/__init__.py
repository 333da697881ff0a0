"""Compiles source files to a linked program. What it cannot use becomes a diagnostic."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

from kiosk.rea.compiler.commands import compile_command
from kiosk.rea.compiler.constructs import choices, control, extensions, media, prose
from kiosk.rea.compiler.constructs.cards import check_card_properties
from kiosk.rea.compiler.constructs.worlds import BoonPositions, add_boons
from kiosk.rea.compiler.emitter import Compile, Context, DeferredChecks, Emitter
from kiosk.rea.compiler.input_filters import check_handler_names
from kiosk.rea.compiler.linker import index_sensors, link
from kiosk.rea.compiler.references import check_references
from kiosk.rea.compiler.translation import compile_passage, translate_values
from kiosk.rea.compiler.world_names import check_world_names
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.instructions import Chapter, Leave, Routine
from kiosk.rea.lint.on_compile import lint_on_compile
from kiosk.rea.program import About, Program, StoryUsage
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.syntax.expression_parser import DOMAINS, LEXICAL, Scope
from kiosk.rea.syntax.nodes import Command
from kiosk.rea.syntax.parser import parse
from kiosk.rea.syntax.passages import Passage
from kiosk.rea.translator import Translator

if TYPE_CHECKING:
    from kiosk.worlds.model import World

_COMPILERS: dict[type, Compile] = {
    **prose.NODES,
    **media.NODES,
    **control.NODES,
    **choices.NODES,
    Command: compile_command,
    Passage: compile_passage,
}


def compile_story(
    parts: Sequence[SourceFile],
    deck_files: Sequence[SourceFile] = (),
    about: About | None = None,
    domains: Mapping[str, str] | None = None,
    modules: Sequence[SourceFile] = (),
    presets: Mapping[str, object] | None = None,
    worlds: Mapping[str, World] | None = None,
    broken_worlds: Collection[str] = (),
    boon_positions: BoonPositions | None = None,
    translator: Translator | None = None,
) -> Program:
    """Compiles a story. `parts` starts with the entry. `domains` renames `story` and its like."""
    program, reporter, findings = Program(about or About()), Reporter(), DeferredChecks()
    spellings = {name: name for name in (*DOMAINS, *LEXICAL)}
    program.presets = presets or {}
    program.worlds, program.broken_worlds = dict(worlds or {}), broken_worlds
    program.usage = StoryUsage(
        domains or {}, findings.expressions, unknown_names=reporter.unknown_names
    )
    spellings |= {renamed: name for name, renamed in (domains or {}).items()}
    scope = Scope(spellings, context=_context_paths(program.about.context_names))

    def compile_file(file: SourceFile) -> Context:
        # A story of one file can be renamed without losing its saves.
        is_whole_story = len(parts) == 1 and file is parts[0] and "/" not in file.path
        name = "story" if is_whole_story else file.path
        root = Context(Routine(name, "part", Position(file, 0)), scope)
        own_translator = None if file in extensions.STANDARD else translator
        emitter = Emitter(file, root, program, reporter, findings, _COMPILERS, own_translator)
        if file.path in program.modules:
            extensions.compile_module(emitter, parse(file, reporter))
        else:
            emitter.body(parse(file, reporter))
        if file.path not in deck_paths:
            emitter.emit_stop(Chapter(), "last")
        emitter.emit(Leave(), is_content=False)
        root.routine.stops[len(root.routine.code)] = "end"
        return root

    for file in modules:
        if file.path.lower().startswith("std/"):
            reporter.add("ext/reserved-namespace", Position(file, 0))
    deck_paths = {file.path for file in deck_files}
    for file in parts:
        part = compile_file(file).routine
        program.parts[file.path] = program.routines[part.name] = part
    for file in deck_files:
        if compile_file(file).content:
            reporter.add("link/outside-definition", Position(file, 0))
    is_packaged = bool(modules) or "/" in parts[0].path
    modules = (*modules, *extensions.STANDARD) if findings.uses or modules else ()
    program.modules = {file.path for file in modules}
    for file in modules:
        compile_file(file)
    extensions.bind_modules(program, reporter, findings, packaged=is_packaged)
    check_card_properties(reporter, findings)
    check_handler_names(reporter, findings)
    link(program, reporter, deck_paths)
    add_boons(program, reporter, boon_positions or {})
    index_sensors(program, reporter, findings)
    check_world_names(program, reporter, findings)
    check_references(program, reporter, findings)
    lint_on_compile(program, reporter, findings.whens)
    if translator:
        translate_values(program, translator)
    order = {file.path: index for index, file in enumerate((*parts, *deck_files, *modules))}
    program.diagnostics = sorted(
        reporter.diagnostics, key=lambda r: (order.get(r.file, -1), r.line, r.column)
    )
    return program


def _context_paths(names: Mapping[str, str]) -> dict[tuple[str, ...], tuple[str, ...]]:
    """Maps own names to canonical paths: `stunde` and `time.stunde` both to `time.hour`."""
    paths = {}
    for canonical, own in names.items():
        path, name = tuple(canonical.split(".")), tuple(own.split("."))
        paths[name] = paths[(*path[:-1], *name)] = path
    return paths
