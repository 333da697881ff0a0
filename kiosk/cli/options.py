"""What the commands that work on a kiosk share: the settings, the data folder and the store."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path
from string import digits
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn

import typer

from kiosk.cli.output import cannot_read, exit_on, give_up, print_line
from kiosk.text import closest

if TYPE_CHECKING:
    from kiosk.site.settings import Settings
    from kiosk.storage.store import Store

Access = Literal["read", "salvage", "change", "create"]
"""What a command does with the data folder. To salvage is to read, but to make do with the last
good database. Only a command that can set up a new kiosk may create the folder.
"""

SettingsPath = Annotated[
    Path | None,
    typer.Option(
        "--settings",
        metavar="FILE",
        help="Default: settings.toml in ~/.config/wayside or /etc/wayside, if there is one.",
    ),
]
DataPath = Annotated[Path | None, typer.Option(metavar="DIR", help="The kiosk's data folder.")]


def settings_or_exit(path: Path | None) -> Settings:
    from kiosk.site.settings import SettingsError, find_settings, load_settings

    with exit_on(SettingsError):
        return load_settings(path or find_settings())


def or_last_good(settings: Settings, path: Path | None, folder: Path) -> Settings:
    """The settings, unless their file was emptied and the kiosk runs on its last good ones."""
    from kiosk.site.settings import find_settings
    from kiosk.site.stories.last_good import in_place_of_emptied

    if (file := path or find_settings()) and (last_good := in_place_of_emptied(file, folder)):
        print_line(f"Warning: {file} is empty, so the last good settings are in use.", err=True)
        return last_good
    return settings


def data_folder(settings: Settings, data: Path | None) -> Path:
    """Chooses the data folder: `--data`, then the settings, then the default."""
    from kiosk.storage.store import default_data_folder

    return data or settings.data or default_data_folder()


def folder_of(path: Path | None, data: Path | None) -> Path:
    """The data folder. With `--data`, the settings need not be readable."""
    return data or data_folder(settings_or_exit(path), None)


@contextmanager
def store_or_exit(folder: Path, access: Access, *, must_exist: bool = True) -> Iterator[Store]:
    """Opens the database. Unless it `must_exist`, an unused folder is read as an empty one."""
    from kiosk.site.new_folder import removed_on_failure
    from kiosk.storage.store import DATABASE, Store, holds_a_kiosk

    try:
        is_new = not holds_a_kiosk(folder)
    except OSError as error:
        cannot_read(folder, error)
    if is_new and access == "create":
        refuse_misspelt(folder)
    elif is_new and (must_exist or access != "read"):
        _no_kiosk(folder)
    elif is_new:
        print_line(f"No kiosk has kept its data in {folder} yet.", err=True)
    only_reads = access in ("read", "salvage")
    with (
        removed_on_failure(folder) if is_new and not only_reads else nullcontext(),
        closing(Store(folder / DATABASE, only_reads=only_reads)) as store,
    ):
        if access == "read" and store.trouble:
            give_up(store.trouble)
        if not (only_reads or store.lasts):
            raise typer.Exit(2)  # The store has said why.
        yield store
    if is_new and access == "create":
        print_line(f"No kiosk had kept its data in {folder}, so this is a new one.", err=True)


def refuse_misspelt(folder: Path) -> None:
    """Gives up if it is not there, and a kiosk's folder beside it has nearly its name."""
    if not os.path.exists(folder) and _meant(folder):  # noqa: PTH110 (see `settings_in_force`)
        _no_kiosk(folder, " For a new kiosk, make the folder first.")


def settings_in_force(path: Path | None, data: Path | None) -> Settings:
    """Loads the settings, with what staff have changed on the screen."""
    from kiosk.site.settings.changes import with_changes
    from kiosk.storage.store import DATABASE, Store

    settings = settings_or_exit(path)
    database = data_folder(settings, data) / DATABASE
    if data and not os.path.isdir(data):  # noqa: PTH112 (Path.is_dir raises in a closed folder)
        _no_kiosk(data)
    if not os.path.exists(database):  # noqa: PTH110 (and so does Path.exists)
        return settings
    with closing(Store(database, only_reads=True)) as store:
        if store.trouble:
            print_line(store.trouble, err=True)
        return with_changes(settings, store)


def _no_kiosk(folder: Path, advice: str = "") -> NoReturn:
    hint = f"Did you mean --data {meant}?" if (meant := _meant(folder)) else "Check --data."
    give_up(f"No kiosk has kept its data in {folder}. {hint}{advice}")


def _meant(folder: Path) -> Path | None:
    """Finds the folder that was probably meant. A different number means a different kiosk."""
    from kiosk.storage.store import DATABASE

    with suppress(OSError):
        names = (database.parent.name for database in folder.parent.glob(f"*/{DATABASE}"))
        others = [name for name in names if name.rstrip(digits) != folder.name.rstrip(digits)]
        if name := closest(folder.name, others, cutoff=0.75):
            return folder.with_name(name)
    return None
