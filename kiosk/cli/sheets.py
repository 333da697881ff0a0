"""What the commands that read a CSV file of bindings share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import typer

from kiosk.cli.loading import give_up, printable

if TYPE_CHECKING:
    from kiosk.station.bindings import BindingError


def read_or_exit(file: Path) -> bytes:
    from kiosk.station.bindings.grid import read_file
    from kiosk.station.disk import in_words

    try:
        return read_file(file)
    except OSError as error:
        give_up(f"{file} cannot be read: {in_words(error)}")


def refuse_rows(file: Path, error: BindingError, outcome: str) -> NoReturn:
    for problem in error.problems:
        typer.echo(printable(f"{file.name}: {problem}"), err=True)
    give_up(outcome)
