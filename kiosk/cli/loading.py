"""Opens the story or the track that a command is given."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from kiosk.cli.output import cannot_read, exit_on, give_up, print_line
from kiosk.package import PackageError
from kiosk.package.story import Story, load_story

if TYPE_CHECKING:
    from kiosk.field.recording.file import Recording
    from kiosk.field.tracks import Track
    from kiosk.site.bindings import BindingError


StoryPath = Annotated[
    Path,
    typer.Argument(
        metavar="STORY", help="A .rea file, a folder of a story or of worlds, or a .reast archive."
    ),
]


Language = Annotated[
    str | None, typer.Option(metavar="TAG", help="One of the story's languages, such as cy.")
]


def load_or_exit(path: Path, language: str | None = None) -> Story:
    with exit_on(PackageError):
        story = load_story(path)
        if language is None:
            return story
        story = story.in_language(language) or refuse_language(language, story.languages)
        story.compile()
        return story


def refuse_language(language: str, known: list[str]) -> NoReturn:
    give_up(f"--language {language}: there is no such translation. Try {' or '.join(known)}.")


def track_or_exit(path: Path) -> Track | Recording:
    from kiosk.field.recording.file import is_recording, read_recording
    from kiosk.field.tracks import TrackError, read_track

    with exit_on(TrackError):
        return read_recording(path) if is_recording(path) else read_track(path)


def read_or_exit(file: Path) -> bytes:
    from kiosk.site.bindings.csv_file import read_file

    try:
        return read_file(file)
    except OSError as error:
        cannot_read(file, error)


def refuse_rows(file: Path, error: BindingError, outcome: str) -> NoReturn:
    for problem in error.problems:
        print_line(f"{file.name}: {problem}", err=True)
    give_up(outcome)
