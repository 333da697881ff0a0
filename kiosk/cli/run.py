"""`wayside run`: the kiosk."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import load_or_exit
from kiosk.cli.site import DataPath, SettingsPath, settings_or_exit

if TYPE_CHECKING:
    from kiosk.package.story import Story
    from kiosk.station.settings import Settings

LABEL_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")


def run(
    story: Annotated[
        Path | None,
        typer.Argument(
            help="A .rea file, a folder or a .reast archive. "
            "Default: the one in the settings, or else the examples."
        ),
    ] = None,
    settings_path: SettingsPath = None,
    simulate: Annotated[
        bool, typer.Option("--simulate", help="Add a panel that stands in for the sensors.")
    ] = False,
    size: Annotated[
        str | None, typer.Option(metavar="WIDTHxHEIGHT", help="The window's size, in pixels.")
    ] = None,
    fullscreen: Annotated[
        bool | None,
        typer.Option("--fullscreen/--windowed", help="Fill the display, and hide the pointer."),
    ] = None,
    data: DataPath = None,
    seed: Annotated[int | None, typer.Option(help="Deal the same cards on every visit.")] = None,
    unattended: Annotated[
        bool,
        typer.Option("--kiosk", help="Fall back on the last good story and settings, not give up."),
    ] = False,
) -> None:
    """Open a story on the touchscreen."""
    import asyncio
    import logging

    from kiosk.station.disk import marked_running
    from kiosk.station.store import Store, default_data_folder
    from kiosk.ui.window import NoDisplayError, open_window

    logging.basicConfig(format="%(levelname)s: %(message)s")
    flags = {"size": _parse_size(size), "fullscreen": fullscreen}
    settings = _settings(settings_path, (data or default_data_folder()) if unattended else None)
    given = {name: value for name, value in flags.items() if value is not None}
    settings = replace(settings, screen=settings.screen.model_copy(update=given))
    # Absolute, because a device's library may change the working directory.
    data = (data or settings.data or default_data_folder()).absolute()
    stories, on_opened = _stories(story or settings.story, data if unattended else None)
    try:
        window = open_window(settings.screen)
    except NoDisplayError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None

    from kiosk.ui.app import Kiosk, Offering

    offerings = [Offering(loaded, _labels(path)) for path, loaded in stories.items()]
    with closing(Store(data / "wayside.db")) as store, marked_running(data):
        kiosk = Kiosk(window, store, settings, simulate=simulate, seed=seed)
        asyncio.run(kiosk.run(offerings, on_opened))


def _settings(path: Path | None, last_good_in: Path | None) -> Settings:
    from kiosk.station.last_good import settings_or_last_good
    from kiosk.station.settings import find_settings

    if last_good_in and (path := path or find_settings()):
        return settings_or_last_good(path, last_good_in)
    return settings_or_exit(path)


def _stories(
    path: Path | None, last_good_in: Path | None
) -> tuple[dict[Path, Story], Callable[[], None]]:
    """The stories to offer, and what to do once one is on the screen."""
    from threading import Thread

    from kiosk.examples import examples
    from kiosk.station.last_good import LastGoodStory

    paths = [path] if path else examples()
    if path and last_good_in:
        last_good = LastGoodStory(last_good_in)
        if opened := last_good.open(path := path.absolute()):
            # A daemon, so that a long copy cannot hold up a shutdown.
            keeping = Thread(target=last_good.keep, args=[path], daemon=True)
            return dict([opened]), keeping.start if opened[0] == path else lambda: None
        paths = examples()
    return {each: load_or_exit(each) for each in paths}, lambda: None


def _parse_size(text: str | None) -> tuple[int, int] | None:
    from kiosk.station.settings import parse_size

    try:
        return None if text is None else parse_size(text)
    except ValueError as error:
        raise typer.BadParameter(f"write {error}", param_hint="--size") from None


def _labels(story: Path) -> list[Path]:
    pictures = (story.absolute() / "labels").glob("[!.]*")
    return sorted(path for path in pictures if path.suffix.lower() in LABEL_SUFFIXES)
