"""How the commands print, write their files and give up."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, NamedTuple, NoReturn

import typer

from kiosk.storage.files import in_words, write_atomically
from kiosk.text import counted

_END = 256 * 1024


class FileKind(NamedTuple):
    name: str
    pattern: bytes
    """What such a file matches. Of a large one, only the two ends are looked at."""

    def may_replace(self, path: Path) -> bool:
        """Says whether the path is free, empty, or holds a file of this kind."""
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a closed folder)
            return True
        with suppress(OSError):
            if path.is_file():
                ends = _ends(path)
                return not ends or bool(re.match(self.pattern, ends, re.DOTALL))
        return False


def _ends(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(_END)
        file.seek(max(len(start), path.stat().st_size - _END))
        return start + file.read()


_PAGE = rb'<!doctype html>.*<p class="brand">Wayside</p>'
_PACKED = (
    rb"PK\x03\x04.{6}\0\0!\0.*"
    rb"PK\x01\x02.{8}\0\0!\0.{22}\0\0\xa4\x81.{4}manifest\.jsonPK\x05\x06.{18}\Z"
)
"""A ZIP whose entries have no date, and whose list ends with the manifest, of mode 644."""

SAVE = FileKind("a save", rb'\s*\{\s*"format":\s*\d+,\s*"story":\s*\{')
LABELS = FileKind("a sheet of labels", rb'%PDF.*/Creator \(Wayside\)|<svg data-creator="Wayside" ')
ARCHIVE = FileKind("an archive that wayside pack made", _PACKED)
BINDINGS = FileKind("an export of bindings", rb"(\xef\xbb\xbf)?card,name,kind,value,")
PLACES = FileKind("an export of places", rb'.*kind = "wayside-places"')
VISITS = FileKind(
    "a report of visits", rb"(?!.*\.closeups)\s*" + _PAGE + rb"|[^\n]*Day,Story,Measure,Name,"
)
WALK_PAGE = FileKind("a report of a walk", rb"(?=.*\.closeups)\s*" + _PAGE)
WALK_GEOJSON = FileKind("a walk's GeoJSON", rb'\{"type":"FeatureCollection","format":')


_CONTROLS = re.compile(r"[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

AsObject = Annotated[bool, typer.Option("--json", help="Print one object.")]
AsArray = Annotated[bool, typer.Option("--json", help="Print one array.")]


def printable(text: str) -> str:
    """Spells out control characters: a story or a sticker must not drive the terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def print_line(line: str, *, err: bool = False) -> None:
    typer.echo(printable(line), err=err)


def give_up(cause: str) -> NoReturn:
    print_line(cause, err=True)
    raise typer.Exit(2)


@contextmanager
def exit_on(*errors: type[Exception]) -> Iterator[None]:
    """Gives up with the text of any of these errors."""
    try:
        yield
    except errors as error:
        give_up(str(error))


def cannot_read(path: Path, error: OSError) -> NoReturn:
    give_up(f"{path} cannot be read: {in_words(error)}")


def cannot_write(path: Path, error: OSError) -> NoReturn:
    lacks_folder = isinstance(error, FileNotFoundError) and not path.parent.exists()
    cause = f"there is no folder {path.parent}" if lacks_folder else in_words(error)
    give_up(f"{path} cannot be written: {cause}")


def replaceable_or_exit(path: Path, kind: FileKind) -> None:
    if not kind.may_replace(path):
        give_up(f"{path} is not {kind.name}, so it is not overwritten. Choose another name.")


def refuse_to_empty(path: Path, lack: str) -> None:
    """Gives up before an empty export replaces a file: the kiosk may have lost its data."""
    if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113 (it raises in a closed folder)
        give_up(f"{lack}, so {path} is not overwritten. Choose another name.")


def write_or_exit(path: Path, content: bytes, kind: FileKind) -> None:
    replaceable_or_exit(path, kind)
    try:
        write_atomically(path, content)
    except OSError as error:
        cannot_write(path, error)


def write_export(
    file: Path, suffix: str, kind: FileKind, content: bytes, count: int, noun: str
) -> None:
    """Writes an export and says how much it holds. `-` is standard output."""
    if str(file) == "-":
        typer.echo(content, nl=False)
        return
    if file.suffix.lower() != suffix:
        give_up(f"{file}: the file's name must end in {suffix}")
    if not count:
        refuse_to_empty(file, f"There is no {noun}")
    write_or_exit(file, content, kind)
    print_line(f"{counted(count, noun)} written to {file}.")
