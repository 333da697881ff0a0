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


def run(
    story: Annotated[
        list[Path] | None,
        typer.Argument(
            help="A .rea file, a folder or a .reast archive. Several, or a folder of them, make "
            "a shelf. Default: the one in the settings, or else the examples."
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
    from kiosk.station.library import Edition, Library
    from kiosk.station.store import Store, default_data_folder
    from kiosk.ui.window import NoDisplayError, open_window

    logging.basicConfig(format="%(levelname)s: %(message)s")
    flags = {"size": _parse_size(size), "fullscreen": fullscreen}
    settings = _settings(settings_path, (data or default_data_folder()) if unattended else None)
    given = {name: value for name, value in flags.items() if value is not None}
    settings = replace(settings, screen=settings.screen.model_copy(update=given))
    # Absolute, because a device's library may change the working directory.
    data = (data or settings.data or default_data_folder()).absolute()
    named = story or ([settings.story] if settings.story else [])
    stories, on_opened = _stories(named, data if unattended else None)
    try:
        window = open_window(settings.screen)
    except NoDisplayError as error:
        typer.echo(error, err=True)
        raise typer.Exit(1) from None

    from kiosk.ui.app import Kiosk

    library = Library([Edition(loaded, path.absolute()) for path, loaded in stories.items()])
    with closing(Store(data / "wayside.db")) as store, marked_running(data):
        kiosk = Kiosk(window, library, store, settings, simulate=simulate, seed=seed)
        asyncio.run(kiosk.run(on_opened))


def _settings(path: Path | None, last_good_in: Path | None) -> Settings:
    from kiosk.station.last_good import settings_or_last_good
    from kiosk.station.settings import find_settings

    if last_good_in and (path := path or find_settings()):
        return settings_or_last_good(path, last_good_in)
    return settings_or_exit(path)


def _stories(
    named: list[Path], last_good_in: Path | None
) -> tuple[dict[Path, Story], Callable[[], None]]:
    """The stories to offer, and what to do once one is on the screen."""
    import logging

    from kiosk.examples import examples
    from kiosk.station.library import stories_at

    paths = [path for each in named for path in stories_at(each)]
    if paths and last_good_in:
        stories, keep_copies = _or_last_good(paths, last_good_in)
        if stories:
            return stories, keep_copies
        logging.getLogger(__name__).warning("No story can be started, so the example is in use")
        paths = []
    return {each: load_or_exit(each) for each in paths or examples()}, lambda: None


def _or_last_good(paths: list[Path], data: Path) -> tuple[dict[Path, Story], Callable[[], None]]:
    from threading import Thread

    from kiosk.station.last_good import LastGoodStory

    stories, sound = {}, []
    for path in map(Path.absolute, paths):
        last_good = LastGoodStory(data, f"shelf-{path.name}" if len(paths) > 1 else "story")
        if opened := last_good.open(path):
            stories[opened[0]] = opened[1]
        if path in stories:
            sound.append((last_good, path))

    def keep_copies() -> None:
        for last_good, path in sound:
            last_good.keep(path)

    # A daemon, so that a long copy cannot hold up a shutdown.
    return stories, Thread(target=keep_copies, daemon=True).start


def _parse_size(text: str | None) -> tuple[int, int] | None:
    from kiosk.station.settings import parse_size

    try:
        return None if text is None else parse_size(text)
    except ValueError as error:
        raise typer.BadParameter(f"write {error}", param_hint="--size") from None
