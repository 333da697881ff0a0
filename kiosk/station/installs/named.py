"""A kiosk whose command line names its story leaves a note, for the commands that run beside it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from kiosk.station.disk import write_atomically

_NOTE = "named.json"


@dataclass(frozen=True)
class Named:
    paths: Sequence[Path]
    turn: int
    """The ledger's, when that kiosk started."""
    format: Literal[1] = 1


def read_named(data: Path) -> Named | None:
    with suppress(OSError, ValidationError):
        return TypeAdapter(Named).validate_json((data / _NOTE).read_bytes())
    return None


def write_named(data: Path, named: Named | None) -> None:
    """A kiosk can do without it."""
    with suppress(OSError, ValueError):
        if named is None:
            (data / _NOTE).unlink(missing_ok=True)
        elif named != read_named(data):
            write_atomically(data / _NOTE, TypeAdapter(Named).dump_json(named))
