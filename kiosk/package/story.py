"""A package together with its compiled program."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path
from threading import Lock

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


class Story:
    """A package and its program, in the language of `translator`: all that a reading needs."""

    def __init__(self, package: Package, translator: Translator | None = None) -> None:
        self.package = _with_manifest_translated(package, translator) if translator else package
        self.translator = translator
        self._program: Program | None = None
        self._compiling = Lock()

    @property
    def program(self) -> Program:
        return self._program or self.compile()

    def compile(self) -> Program:
        """Compiles it, only once however many threads ask. Raises `PackageError`."""
        with self._compiling:
            self._program = self._program or _compile(self.package, self.translator)
            return self._program

    @property
    def languages(self) -> list[str]:
        """Its own, and then those of its translations."""
        return [self.package.language, *self.package.translations]

    @cached_property
    def translations(self) -> dict[str, "Story"]:
        """The story in each of its other languages. Each is compiled when it is needed."""
        return {
            language: Story(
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
        story = open_story(path, verify=verify)
        story.compile()
    return story


def open_story(path: Path, *, verify: bool = True) -> Story:
    """Opens a story, and leaves it to be compiled when it is needed. Raises `PackageError`."""
    package = open_package(path, verify=verify)
    return Story(package, Translator() if package.translations else None)


def compile_package(package: Package, translator: Translator | None) -> Program:
    """Compiles a package, in the language of `translator`. Raises `PackageError`."""
    return Story(package, translator).compile()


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
