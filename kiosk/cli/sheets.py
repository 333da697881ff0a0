"""What the commands that read a CSV file of bindings share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from kiosk.cli.output import cannot_read, give_up, say

if TYPE_CHECKING:
    from kiosk.station.bindings import BindingError


def read_or_exit(file: Path) -> bytes:
    from kiosk.station.bindings.grid import read_file

    try:
        return read_file(file)
    except OSError as error:
        cannot_read(file, error)


def refuse_rows(file: Path, error: BindingError, outcome: str) -> NoReturn:
    for problem in error.problems:
        say(f"{file.name}: {problem}", err=True)
    give_up(outcome)
