"""What a story must pass before it is installed, and what staff are told of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from kiosk.diagnostics import Diagnostic
from kiosk.site.installs.state import InstallError
from kiosk.site.stories.checks import check_story
from kiosk.site.stories.library import Edition, opening_of


@dataclass(frozen=True)
class Update:
    """Stories that are copied and checked, but not yet switched to."""

    editions: Sequence[Edition]
    beside: bool | None
    """Whether the kiosk's other stories stay. With None, they do on a shelf."""
    replaces: Sequence[Edition]
    warnings: Sequence[str]
    orphans: Sequence[str]
    """The bindings that would be left without a card."""
    labels: Sequence[str]
    """What would become of each printed label that cannot go on as it is."""
    left_out: Sequence[str]
    """What the copies lack."""


def check(edition: Edition) -> list[str]:
    """Checks a story, and returns its warnings. Raises `InstallError` or `PackageError`."""
    diagnostics = check_story(edition.story)
    if errors := [diagnostic for diagnostic in diagnostics if is_error(diagnostic)]:
        count = f"{len(errors)} errors. The first is" if errors[1:] else "an error"
        raise InstallError(f"{edition.path.name} has {count} in {describe(errors[0])}")
    reading = opening_of(edition.story)
    if reading.view.waiting == "end" and not reading.view.page and not reading.usable_kinds:
        raise InstallError(f"{edition.path.name} is empty: a visitor would see nothing.")
    return [describe(diagnostic) for diagnostic in diagnostics if diagnostic.severity != "info"]


def is_error(diagnostic: Diagnostic) -> bool:
    return diagnostic.severity in ("error", "fatal")


def describe(diagnostic: Diagnostic) -> str:
    return f"{diagnostic.file}, line {diagnostic.line}: {diagnostic.message}"


def names_of(editions: Sequence[Edition]) -> str:
    """Lists the stories' names, each once, whatever its languages."""
    firsts = {edition.story.package.id: edition.name for edition in reversed(editions)}
    return ", ".join(dict.fromkeys(firsts[edition.story.package.id] for edition in editions))
