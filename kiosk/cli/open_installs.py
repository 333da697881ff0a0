"""Opens a kiosk's installed stories, for the commands that change them or their bindings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.loading import load_or_exit
from kiosk.cli.options import Access, data_folder, or_last_good, settings_or_exit, store_or_exit
from kiosk.cli.output import exit_on, give_up, print_line
from kiosk.package.story import Story
from kiosk.site.installs import DefaultStories, InstallError, Installs
from kiosk.site.installs.default_stories import CommandLineStory, read_named
from kiosk.site.settings import Settings
from kiosk.site.settings.changes import with_changes
from kiosk.site.stories.library import Library
from kiosk.site.wall_clock import use_time_zone
from kiosk.storage.files import is_running

Beside = Annotated[
    bool | None,
    typer.Option(
        "--add/--only",
        help="Keep the kiosk's other stories, or take them off. Default: a shelf keeps them.",
    ),
]
StoryChoice = Annotated[
    str | None,
    typer.Option(
        "--story",
        metavar="STORY",
        help="Its path, or on a shelf its id or title. Default: the kiosk's story.",
    ),
]


@contextmanager
def installs_or_exit(
    path: Path | None, data: Path | None, access: Access
) -> Iterator[tuple[Installs, Settings]]:
    """Opens the kiosk's installed stories, whatever draft is on its screen."""
    settings = settings_or_exit(path)
    folder = data_folder(settings, data).absolute()
    with suppress(OSError):
        if folder.stat().st_uid != os.geteuid():
            give_up(f"{folder} is another user's. Run this with: sudo -u {_owner(folder)} wayside")
    settings = or_last_good(settings, path, folder)
    named = (read_named(folder) if is_running(folder) else None) or CommandLineStory([])
    usual = [settings.story] if settings.story else []
    own = DefaultStories(usual if named.is_draft else named.paths, folder)
    with store_or_exit(folder, access, must_exist=bool(data)) as store, exit_on(InstallError):
        use_time_zone(settings := with_changes(settings, store))
        yield Installs(store, folder, own, named.paths), settings


def chosen_story(installs: Installs, name: str | None) -> Story:
    """Finds the story that `--story` names, or else the one on the screen, even a draft."""
    if name and os.path.exists(name):  # noqa: PTH110 (Path.exists raises in a closed folder)
        return load_or_exit(Path(name))
    on_screen = DefaultStories(installs.named, None).editions if installs.named else None
    editions = on_screen or installs.editions(installs.state().current)
    shelf = [each.story for each in Library(editions).shelf("")]
    named = [
        story
        for story in shelf
        if not name
        or name.casefold() in (story.package.id.casefold(), story.package.title.casefold())
    ]
    if len(named) != 1:
        cause = f"There is no story {name}" if not named else "The kiosk has several stories"
        give_up(f"{cause}. Give --story one of: {', '.join(each.package.id for each in shelf)}")
    return named[0]


def print_when_shown(installs: Installs) -> None:
    if is_running(installs.data):
        print_line("The kiosk switches between visitors.")
    else:
        print_line("`wayside run` shows it, unless its command line names a story.")
    if caveat := installs.caveat:
        print_line(caveat)


def _owner(folder: Path) -> str:
    try:
        return folder.owner()
    except KeyError:
        return f"'#{folder.stat().st_uid}'"
