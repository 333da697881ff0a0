"""How the commands print, write their files and give up."""

import os
import re
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from kiosk.cli.file_kinds import FileKind

_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

AsObject = Annotated[bool, typer.Option("--json", help="Print one object.")]
AsArray = Annotated[bool, typer.Option("--json", help="Print one array.")]


def printable(text: str) -> str:
    """Spells out control characters: a story or a sticker must not drive the terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def say(line: str, *, err: bool = False) -> None:
    typer.echo(printable(line), err=err)


def give_up(cause: str) -> NoReturn:
    say(cause, err=True)
    raise typer.Exit(2)


def cannot_read(path: Path, error: OSError) -> NoReturn:
    from kiosk.station.disk import in_words

    give_up(f"{path} cannot be read: {in_words(error)}")


def cannot_write(path: Path, error: OSError) -> NoReturn:
    from kiosk.station.disk import in_words

    lacks_folder = isinstance(error, FileNotFoundError) and not path.parent.exists()
    cause = f"there is no folder {path.parent}" if lacks_folder else in_words(error)
    give_up(f"{path} cannot be written: {cause}")


def replaceable_or_exit(path: Path, kind: FileKind) -> None:
    if not kind.may_replace(path):
        give_up(f"{path} is not {kind.name}, so it is not overwritten. Choose another name.")


def refuse_to_empty(path: Path, lack: str) -> None:
    """For a unit with nothing to write, which may be one that has lost it all."""
    if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113 (it raises in a closed folder)
        give_up(f"{lack}, so {path} is not overwritten. Choose another name.")


def write_or_exit(path: Path, content: bytes, kind: FileKind) -> None:
    from kiosk.station.disk import write_atomically

    replaceable_or_exit(path, kind)
    try:
        write_atomically(path, content)
    except OSError as error:
        cannot_write(path, error)


def write_export(
    file: Path, suffix: str, kind: FileKind, content: bytes, count: int, noun: str
) -> None:
    """`-` is standard output."""
    from kiosk.station.words import counted

    if str(file) == "-":
        typer.echo(content, nl=False)
        return
    if file.suffix.lower() != suffix:
        give_up(f"{file}: the file's name must end in {suffix}")
    if not count:
        refuse_to_empty(file, f"There is no {noun}")
    write_or_exit(file, content, kind)
    say(f"{counted(count, noun)} written to {file}.")
