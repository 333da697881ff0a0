"""A kiosk whose command line names its story leaves a note, for the commands that run beside it."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from kiosk.storage.files import write_atomically

_NOTE = "named.json"


@dataclass(frozen=True)
class CommandLineStory:
    """A note of what a kiosk's command line names, for the commands that run beside it."""

    paths: Sequence[Path]
    is_draft: bool = True
    """False if they stand in for the examples, as the kiosk's own stories."""
    format: Literal[1] = 1


def read_named(data: Path) -> CommandLineStory | None:
    with suppress(OSError, ValueError):
        return TypeAdapter(CommandLineStory).validate_python(
            json.loads((data / _NOTE).read_bytes())
        )
    return None


def write_named(data: Path, named: CommandLineStory | None) -> None:
    """Writes or removes the note. A kiosk can do without it, so a failure is ignored."""
    with suppress(OSError, ValueError):
        if named is None:
            (data / _NOTE).unlink(missing_ok=True)
        elif named != read_named(data):
            write_atomically(data / _NOTE, json.dumps(asdict(named), default=str).encode())
