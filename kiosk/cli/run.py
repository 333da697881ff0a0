"""`wayside run`: the kiosk."""

import re
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

SIDES = range(320, 4097)
LABEL_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def run(
    story: Annotated[
        Path | None,
        typer.Argument(help="A .rea file, a folder or a .reast archive. Default: the examples."),
    ] = None,
    simulate: Annotated[
        bool, typer.Option("--simulate", help="Add a panel that stands in for the sensors.")
    ] = False,
    size: Annotated[
        str, typer.Option(metavar="WIDTHxHEIGHT", help="The window's size, in pixels.")
    ] = "1024x640",
    fullscreen: Annotated[
        bool, typer.Option("--fullscreen", help="Fill the display, and hide the pointer.")
    ] = False,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where visits are saved.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Deal the same cards on every visit.")] = None,
) -> None:
    """Open a story on the touchscreen."""
    import asyncio
    import logging

    from kiosk.cli.loading import load_or_exit
    from kiosk.examples import examples
    from kiosk.station.store import Store, default_data_folder
    from kiosk.ui.window import NoDisplayError, open_window

    pixels = _parse_size(size)
    stories = {path: load_or_exit(path) for path in ([story] if story else examples())}
    logging.basicConfig(format="%(levelname)s: %(message)s")
    try:
        window = open_window(pixels, fullscreen=fullscreen)
    except NoDisplayError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None

    from kiosk.ui.app import Kiosk, Offering

    offerings = [Offering(loaded, _labels(path)) for path, loaded in stories.items()]
    with closing(Store((data or default_data_folder()) / "wayside.db")) as store:
        asyncio.run(Kiosk(window, store, simulate=simulate, seed=seed).run(offerings))


def _parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,4})[x×](\d{1,4})", text, re.IGNORECASE)
    if not found or not all(int(side) in SIDES for side in found.groups()):
        raise typer.BadParameter(
            f"write it like 720x1280, with each side from {SIDES[0]} to {SIDES[-1]}",
            param_hint="--size",
        )
    return int(found[1]), int(found[2])


def _labels(story: Path) -> list[Path]:
    pictures = (story / "labels").glob("[!.]*")
    return sorted(path for path in pictures if path.suffix.lower() in LABEL_SUFFIXES)
