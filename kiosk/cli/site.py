"""What the commands that work on a unit share: the settings, and where visits are saved."""

from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.output import give_up

if TYPE_CHECKING:
    from kiosk.station.settings import Settings

DATABASE = "wayside.db"

SettingsPath = Annotated[
    Path | None,
    typer.Option(
        "--settings",
        metavar="FILE",
        help="Default: settings.toml in ~/.config/wayside or /etc/wayside, if there is one.",
    ),
]
DataPath = Annotated[Path | None, typer.Option(metavar="DIR", help="Where visits are saved.")]


def settings_or_exit(path: Path | None) -> Settings:
    from kiosk.station.settings import SettingsError, find_settings, load_settings

    try:
        return load_settings(path or find_settings())
    except SettingsError as error:
        give_up(str(error))


def data_folder(settings: Settings, data: Path | None) -> Path:
    """`--data` comes first, and then the settings."""
    from kiosk.station.store import default_data_folder

    return data or settings.data or default_data_folder()


def database_of(path: Path | None, data: Path | None) -> Path:
    """It may not be there yet. With `--data`, the settings need not be readable."""
    return (data or data_folder(settings_or_exit(path), None)) / DATABASE


def settings_in_force(path: Path | None, data: Path | None) -> Settings:
    """With what staff have changed on the screen. It makes no database where there is none."""
    from kiosk.station.settings.changes import with_changes
    from kiosk.station.store import Store

    settings = settings_or_exit(path)
    database = data_folder(settings, data) / DATABASE
    if not os.path.exists(database):  # noqa: PTH110 (Path.exists raises in a closed folder)
        return settings
    with closing(Store(database)) as store:
        return with_changes(settings, store)
