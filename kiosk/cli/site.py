"""What `run` and `doctor` share: the settings, and where visits are saved."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import give_up

if TYPE_CHECKING:
    from kiosk.station.settings import Settings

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
