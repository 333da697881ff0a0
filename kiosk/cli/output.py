"""How the commands print, write their files and give up."""

import re
from pathlib import Path
from typing import Annotated, NoReturn

import typer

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


def write_or_exit(path: Path, content: bytes) -> None:
    from kiosk.station.disk import write_atomically

    try:
        write_atomically(path, content)
    except OSError as error:
        cannot_write(path, error)


def write_export(file: Path, suffix: str, content: bytes, what: str) -> None:
    """`-` is standard output."""
    if str(file) == "-":
        typer.echo(content, nl=False)
        return
    if file.suffix.lower() != suffix:
        give_up(f"{file}: the file's name must end in {suffix}")
    write_or_exit(file, content)
    say(f"{what} written to {file}.")
