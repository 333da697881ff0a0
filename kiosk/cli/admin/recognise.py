"""`wayside recognise`: what the camera would make of some pictures."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Annotated, NoReturn, TypeVar

import typer

from hardware.images import ImageError
from hardware.requests import ChildError
from hardware.vision.model import installation_advice, model_file
from hardware.vision.process import RecogniserProcess
from kiosk.cli.output import print_line
from kiosk.package.files import is_hidden
from kiosk.package.folder import text_name
from kiosk.package.layout import THINGS, things_among
from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.storage.files import in_words

T = TypeVar("T")


def recognise(
    things: Annotated[
        Path, typer.Argument(metavar="THINGS", help="Holds a folder of pictures for each thing.")
    ],
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="Pictures to look at.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each image.")
    ] = False,
) -> None:
    if not (pictures := _pictures_in(things)):
        _fail(f"{things} has no things. Give each a folder in it, with a few pictures.")
    if advice := installation_advice():
        _fail(advice)
    try:
        if not asyncio.run(_recognise_all(pictures, images, as_json)):
            raise typer.Exit(2)
    except ChildError as error:
        _fail(f"Cannot go on, because {error}. Run `wayside models get vision` again.")


def _fail(message: str) -> NoReturn:
    print_line(message, err=True)
    raise typer.Exit(2)


def _pictures_in(folder: Path) -> list[tuple[str, Path]]:
    files = {
        text_name(f"{THINGS}/{path.parent.name}/{path.name}"): path
        for path in folder.glob("*/*")
        if not (is_hidden(path.name) or is_hidden(path.parent.name))
    }
    return [(name, files[each]) for name, paths in things_among(files).items() for each in paths]


async def _recognise_all(
    pictures: list[tuple[str, Path]], images: list[str], as_json: bool
) -> bool:
    """Report on every image, and say whether all the files could be read."""
    unread = []

    async def send(path: str | Path, request: Callable[[bytes], Awaitable[T]]) -> T | None:
        try:
            return await request(_read(Path(path)))
        except ImageError as error:
            print_line(f"Cannot read {path}: {error}", err=True)
            unread.append(path)
            return None

    async with RecogniserProcess(model_file()) as recogniser:
        for name, path in pictures:
            await send(path, partial(recogniser.learn, name))
        for image in images:
            if not (seen := await send(image, recogniser.look)):
                continue
            if as_json:
                typer.echo(json.dumps({"file": image, "thing": seen.thing}))
            else:
                print_line(f"{image}: {seen.thing or '(nothing recognised)'}")
    return not unread


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_ASSET_BYTES:
            raise ImageError(f"it is larger than the limit of {MAX_ASSET_BYTES // 10**6} MB")
        if not path.is_file():
            raise ImageError("it is not a file")
        return path.read_bytes()
    except OSError as error:
        raise ImageError(in_words(error)) from error
