"""A package together with its compiled program."""

from dataclasses import dataclass
from pathlib import Path

from kiosk.diagnostics import Diagnostic
from kiosk.package.errors import PackageError
from kiosk.package.loader import open_package
from kiosk.package.package import Package
from kiosk.rea.compiler import compile_story
from kiosk.rea.program import About, Program
from kiosk.rea.source import SourceFile
from kiosk.rea.worlds import keys_for


@dataclass(frozen=True)
class Story:
    """A package and the program compiled from it: all that a reading needs."""

    package: Package
    program: Program

    @property
    def files(self) -> tuple[SourceFile, ...]:
        return *self.package.parts, *self.package.deck_files, *self.package.modules

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [*self.package.diagnostics, *self.program.diagnostics]


def load_story(path: Path, *, verify: bool = True) -> Story:
    """Opens and compiles a story. Raises `PackageError` if it cannot be played at all."""
    package = open_package(path, verify=verify)
    about = About(
        package.declared_id,
        package.title,
        package.version,
        package.language,
        package.has_one_role,
        package.context_names,
    )
    worlds = package.worlds.playable if package.worlds else {}
    program = compile_story(
        package.parts,
        package.deck_files,
        about,
        package.domains,
        package.modules,
        package.presets,
        {key: worlds[id] for id, key in keys_for(worlds).items()},
        package.worlds.broken if package.worlds else (),
        package.worlds.boon_positions() if package.worlds else {},
    )
    for diagnostic in program.diagnostics:
        if diagnostic.severity == "fatal":
            raise PackageError(
                diagnostic.code, f"{diagnostic.file}:{diagnostic.line}", diagnostic.message
            )
    return Story(package, program)
