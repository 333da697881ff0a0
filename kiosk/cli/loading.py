"""What the subcommands share: a story argument, and how to give up."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

if TYPE_CHECKING:
    from kiosk.package.story import Story

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

StoryPath = Annotated[
    Path,
    typer.Argument(
        metavar="STORY", help="A .rea file, a folder of a story or of worlds, or a .reast archive."
    ),
]


def load_or_exit(path: Path) -> Story:
    from kiosk.package import PackageError
    from kiosk.package.story import load_story

    try:
        return load_story(path)
    except PackageError as error:
        give_up(str(error))


def give_up(cause: str) -> NoReturn:
    typer.echo(printable(cause), err=True)
    raise typer.Exit(2)


def cannot_write(path: Path, error: OSError) -> NoReturn:
    from kiosk.station.disk import in_words

    lacks_folder = isinstance(error, FileNotFoundError) and not path.parent.exists()
    cause = f"there is no folder {path.parent}" if lacks_folder else in_words(error)
    give_up(f"{path} cannot be written: {cause}")


def printable(text: str) -> str:
    """Spells out control characters: a story or a sticker must not drive the terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)
