"""A package together with its compiled program."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from kiosk.diagnostics import Diagnostic
from kiosk.package.errors import PackageError
from kiosk.package.loader import open_package
from kiosk.package.package import Package
from kiosk.package.translations import base_language
from kiosk.progress import phase
from kiosk.rea.program import About, Program
from kiosk.rea.source import Position, SourceFile
from kiosk.rea.translator import SourceText, TextKind, Translator
from kiosk.rea.world_translation import translated_world
from kiosk.rea.worlds import keys_for

_MANIFEST_KINDS: tuple[TextKind, ...] = ("plain", "plain", "file")


@dataclass(frozen=True)
class Story:
    """A package and the program compiled from it: all that a reading needs."""

    package: Package
    translator: Translator | None = field(default=None, repr=False, compare=False)

    @cached_property
    def program(self) -> Program:
        """Raises `PackageError`, but only in a story from `open_story`. Others are compiled."""
        return _compile(self.package, self.translator)

    def compiled(self) -> "Story":
        """Itself, once its program is at hand. Raises `PackageError`."""
        _ = self.program
        return self

    @property
    def languages(self) -> list[str]:
        """Its own, and then those of its translations."""
        return [self.package.language, *self.package.translations]

    @cached_property
    def translations(self) -> dict[str, "Story"]:
        """The story in each of its other languages. They are compiled when first asked for."""
        return {
            language: compile_package(
                replace(self.package, language=language, translations={}),
                Translator(translation.texts, self.package.file),
            )
            for language, translation in self.package.translations.items()
        }

    def in_language(self, language: str) -> "Story | None":
        wanted = base_language(language)
        if wanted == base_language(self.package.language):
            return self
        return next(
            (s for tag, s in self.translations.items() if base_language(tag) == wanted), None
        )

    @property
    def files(self) -> tuple[SourceFile, ...]:
        return *self.package.parts, *self.package.deck_files, *self.package.modules

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return [*self.package.diagnostics, *self.program.diagnostics]


def load_story(path: Path, *, verify: bool = True) -> Story:
    """Opens and compiles a story. Raises `PackageError` if it cannot be played at all."""
    with phase("Reading the story"):
        return open_story(path, verify=verify).compiled()


def open_story(path: Path, *, verify: bool = True) -> Story:
    """Opens a story that is known to be sound, and leaves it to be compiled when it is needed."""
    package = open_package(path, verify=verify)
    return _story_of(package, Translator() if package.translations else None)


def compile_package(package: Package, translator: Translator | None) -> Story:
    """Compiles a package, in the language of `translator`. Raises `PackageError`."""
    return _story_of(package, translator).compiled()


def _story_of(package: Package, translator: Translator | None) -> Story:
    if translator:
        package = _with_manifest_translated(package, translator)
    return Story(package, translator)


def _compile(package: Package, translator: Translator | None) -> Program:
    from kiosk.rea.compiler import compile_story

    about = About(
        package.declared_id,
        package.title,
        package.version,
        package.language,
        package.has_one_role,
        package.context_names,
    )
    worlds = package.worlds.playable if package.worlds else {}
    if translator:
        worlds = {id: translated_world(world, translator) for id, world in worlds.items()}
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
        translator,
    )
    for diagnostic in program.diagnostics:
        if diagnostic.severity == "fatal":
            raise PackageError(
                diagnostic.code, f"{diagnostic.file}:{diagnostic.line}", diagnostic.message
            )
    return program


def _with_manifest_translated(package: Package, translator: Translator) -> Package:
    position = Position(SourceFile("manifest.json", ""), 0)
    title, intro, cover = (
        translator.translate(("", text), SourceText(kind, position, text))
        for text, kind in zip(
            (package.title, package.intro, package.cover or ""), _MANIFEST_KINDS, strict=True
        )
    )
    return replace(package, title=title, intro=intro, cover=cover or None)
