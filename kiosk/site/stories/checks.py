"""Finds all that is wrong with a story, on any kiosk. Playing it never waits for this."""

import io
from collections.abc import Iterable

from kiosk.diagnostics import Diagnostic
from kiosk.package.files import File
from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.package.pictures import open_picture
from kiosk.package.story import Story
from kiosk.progress import phase
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.lint.on_request import lint
from kiosk.rea.lint.spelling import with_guesses
from kiosk.site.stories.asset_checks import Decoders, check_art
from kiosk.site.stories.library import opening_of
from kiosk.site.stories.translation_checks import check_translations
from kiosk.sound import decoder
from kiosk.sound.subtitles import read_subtitles


def _check_picture(file: File) -> None:
    open_picture(io.BytesIO(file.read(MAX_ASSET_BYTES)), longest=16)


DECODERS: Decoders = {
    "image": _check_picture,
    "audio": lambda file: decoder.check_sound(file.open),
    "video": lambda file: decoder.check_film(file.open),
    "subtitles": read_subtitles,
}


def check_story(story: Story) -> list[Diagnostic]:
    reporter = Reporter()
    check_art(story, reporter, DECODERS)
    # The loader's note of a missing cover is left out: `check_art` has said it better.
    known = [
        diagnostic for diagnostic in story.diagnostics if diagnostic.code != "env/missing-image"
    ]
    with phase("Checking the story"):
        lint(story.program, reporter)
        diagnostics = [*known, *reporter.diagnostics]
        diagnostics += _mistakes_on_opening(story, diagnostics)
        diagnostics += check_translations(story)
        unknown = {**story.program.usage.unknown_names, **reporter.unknown_names}
        return in_order(story, with_guesses(dict.fromkeys(diagnostics), unknown))


def in_order(story: Story, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorts diagnostics: the package's own first, and then as the story is read."""
    order = {file.path: index for index, file in enumerate(story.files)}
    return sorted(diagnostics, key=lambda r: (order.get(r.file, -1), r.file, r.line, r.column))


def _mistakes_on_opening(story: Story, known: list[Diagnostic]) -> list[Diagnostic]:
    """The mistakes, such as an endless loop, that show only when the story runs.

    A warning is left out if its line has a known mistake, of which it is probably the result.
    """
    codes = {(each.file, each.line, each.code) for each in known}
    lines = {(each.file, each.line) for each in known if each.severity in ("error", "warning")}
    return [
        each
        for each in opening_of(story).diagnostics
        if (each.severity == "error" and (each.file, each.line, each.code) not in codes)
        or (each.severity == "warning" and (each.file, each.line) not in lines)
    ]
