"""What `install`, `rollback`, `backup` and `restore` share."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from kiosk.cli.loading import give_up, printable
from kiosk.cli.site import settings_or_exit

if TYPE_CHECKING:
    from kiosk.station.installs import Installs
    from kiosk.station.settings import Settings


@contextmanager
def installs_or_exit(
    path: Path | None, data: Path | None, *, if_unused: str | None = None
) -> Iterator[tuple[Installs, Settings]]:
    """As the kiosk that is running sees them, or else as the next `wayside run` will.

    With `if_unused`, it gives up in those words where no kiosk has kept its data.
    """
    from kiosk.station.disk import is_running
    from kiosk.station.installs import InstallError, Installs, OwnStories
    from kiosk.station.installs.named import read_named
    from kiosk.station.settings.changes import with_changes
    from kiosk.station.store import Store, default_data_folder

    settings = settings_or_exit(path)
    data = (data or settings.data or default_data_folder()).absolute()
    if if_unused and not os.path.exists(data):  # noqa: PTH110 (Path.exists raises in a closed folder)
        give_up(f"No kiosk has kept its data in {data}, so {if_unused}. Check --data.")
    with suppress(OSError):
        if data.stat().st_uid != os.geteuid():
            give_up(f"{data} is another user's. Run this with: sudo -u {_owner(data)} wayside")
    named = read_named(data) if is_running(data) else None
    own = OwnStories(named.paths if named else [settings.story] if settings.story else [], data)
    with closing(Store(data / "wayside.db")) as store:
        if not store.lasts:
            raise typer.Exit(2)  # The store has said why.
        try:
            yield (
                Installs(store, data, own, named.turn if named else None),
                with_changes(settings, store),
            )
        except InstallError as error:
            give_up(str(error))


def say(line: str) -> None:
    typer.echo(printable(line))


def say_when(installs: Installs) -> None:
    from kiosk.station.disk import is_running

    if is_running(installs.data):
        say("The kiosk switches between visitors.")
    else:
        say("`wayside run` shows it, unless its command line names a story.")
    if caveat := installs.caveat:
        say(caveat)


def _owner(folder: Path) -> str:
    try:
        return folder.owner()
    except KeyError:
        return f"'#{folder.stat().st_uid}'"
