"""`wayside run`: the kiosk."""

from __future__ import annotations

import asyncio
import logging
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import Language, refuse_language, track_or_exit
from kiosk.cli.options import DataPath, SettingsPath, data_folder, refuse_misspelt, settings_or_exit
from kiosk.cli.output import exit_on, give_up, print_line
from kiosk.package import PackageError
from kiosk.package.translations import base_language
from kiosk.site.installs import DefaultStories
from kiosk.site.installs.live_library import LiveLibrary, Watch
from kiosk.site.settings import Settings, find_settings
from kiosk.site.settings.changes import with_changes, without_fleet
from kiosk.site.settings.model import parse_size
from kiosk.site.stories.last_good import keep_settings, settings_or_last_good
from kiosk.storage.files import AlreadyRunningError, marked_running
from kiosk.storage.store import DATABASE, Store, default_data_folder

if TYPE_CHECKING:
    from kiosk.field.playback import Playback


def run(
    story: Annotated[
        list[Path] | None,
        typer.Argument(
            help="A .rea file, a folder of a story or of worlds, or a .reast archive. Several, or "
            "a folder of them, make a shelf. Default: what is installed, or the one in the "
            "settings, or the examples."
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
        typer.Option(
            "--kiosk",
            help="Run unattended: ask for a set-up while there is no PIN, and fall back on the "
            "last good story and settings.",
        ),
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Reload the story whenever it is saved.")
    ] = False,
    track: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Play a recorded walk, or GPX, KML, KMZ, TCX, FIT or NMEA, in place of the GPS.",
        ),
    ] = None,
    speed: Annotated[
        float | None, typer.Option(metavar="N", help="Play the track N times as fast.")
    ] = None,
    language: Language = None,
) -> None:
    from kiosk.ui.window import NoDisplayError, open_window

    logging.basicConfig(format="%(levelname)s: %(message)s")
    flags = {"size": _parse_size(size), "fullscreen": fullscreen}
    playback = _playback(track, speed)
    settings_path, last_good_in = settings_path or find_settings(), data or default_data_folder()
    settings = _settings(settings_path, last_good_in if unattended else None)
    if data and not unattended:
        refuse_misspelt(data)
    start_again = _starter()
    with ExitStack() as stack:
        may_move = bool(story or watch) and not (data or unattended)
        data, settings = stack.enter_context(_held_folder(settings, data, may_move=may_move))
        if unattended and settings_path:
            keep_settings(settings_path, last_good_in)
        store = stack.enter_context(closing(Store(data / DATABASE)))
        settings = with_changes(settings, store)
        given = {name: value for name, value in flags.items() if value is not None}
        settings = replace(settings, screen=settings.screen.model_copy(update=given))
        live_library = _live_library(
            store, data, settings, story or [], unattended=unattended, watch=watch
        )
        if language is not None:
            settings = _beginning_in(language, settings, live_library.library.languages)
        if playback:
            settings = playback.in_place_of_receiver(settings)
        try:
            window = open_window(settings.screen)
        except NoDisplayError as error:
            typer.echo(error, err=True)
            raise typer.Exit(1) from None

        from kiosk.app.main import Kiosk

        store.take_news()
        kiosk = Kiosk(
            window,
            live_library,
            store,
            settings,
            simulate=simulate,
            seed=seed,
            data=data,
            unattended=unattended,
        )
        # A daemon, so that a long copy cannot hold up a shutdown.
        asyncio.run(kiosk.run(Thread(target=live_library.keep_copies, daemon=True).start))
    if live_library.wants_restart:
        start_again()


@contextmanager
def _held_folder(
    settings: Settings, data: Path | None, *, may_move: bool
) -> Iterator[tuple[Path, Settings]]:
    """The data folder, held for this kiosk alone, and the settings to run with there."""

    # Absolute, because a device's library may change the working directory.
    folder = data_folder(settings, data).absolute()
    with ExitStack() as stack:
        try:
            stack.enter_context(marked_running(folder))
        except AlreadyRunningError as error:
            if not may_move:
                give_up(f"{error}. Stop it, or give this one a --data of its own.")
            print_line(f"{error}, so this story runs apart from it, and keeps nothing.", err=True)
            folder = Path(stack.enter_context(TemporaryDirectory(prefix="wayside-")))
            # The server would take it for the other kiosk.
            settings = without_fleet(settings)
        yield folder, settings


def _beginning_in(language: str, settings: Settings, known: list[str]) -> Settings:
    if base_language(language) not in known:
        refuse_language(language, known)
    visit = settings.visit.model_copy(update={"language": base_language(language)})
    return replace(settings, visit=visit)


def _settings(path: Path | None, last_good_in: Path | None) -> Settings:
    if last_good_in and path:
        return settings_or_last_good(path, last_good_in)
    return settings_or_exit(path)


def _playback(path: Path | None, speed: float | None) -> Playback | None:
    if speed is not None and not (path and 0 < speed < math.inf):
        advice = "write a number above 0, such as 10" if path else "it needs --track"
        raise typer.BadParameter(advice, param_hint="--speed")
    if path is None:
        return None

    from kiosk.field.playback import Playback
    from kiosk.field.recording.file import Recording

    walk = track_or_exit(path)
    track = walk.track if isinstance(walk, Recording) else walk
    for remark in track.remarks:
        print_line(f"{path}: {remark}", err=True)
    return Playback(track, speed or 1)


def _live_library(
    store: Store,
    data: Path,
    settings: Settings,
    paths: list[Path],
    *,
    unattended: bool,
    watch: bool,
) -> LiveLibrary:
    """Opens the stories to show. A named one is the kiosk's own only if run for visitors."""
    last_good_in = data if unattended else None
    own = DefaultStories([settings.story] if settings.story else paths, last_good_in)
    named = own if paths or watch else None
    if paths and settings.story:
        named = DefaultStories(paths, last_good_in)
    is_for_visitors = (unattended or settings.screen.fullscreen) and not watch
    with exit_on(PackageError):
        watcher = Watch(named, partial(print_line, err=True)) if named and watch else None
        is_draft = named is not own or not is_for_visitors
        return LiveLibrary.open(store, data, own, named=named, is_draft=is_draft, watch=watcher)


def _starter() -> Callable[[], None]:
    """Runs the same command again, as the same process, so it needs no service to do that."""
    folder, environment = Path.cwd(), dict(os.environ)

    def start() -> None:
        os.chdir(folder)
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)

    return start


def _parse_size(text: str | None) -> tuple[int, int] | None:
    try:
        return None if text is None else parse_size(text)
    except ValueError as error:
        raise typer.BadParameter(f"write {error}", param_hint="--size") from None
