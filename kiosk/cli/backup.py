"""`wayside backup`."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.installed import installs_or_exit
from kiosk.cli.output import say
from kiosk.cli.site import DataPath, SettingsPath


def backup(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Such as hall.wayside, or a folder to put it in.")
    ],
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Save the stories, bindings, journal, PIN and settings in one file."""
    import os

    from kiosk.station.backup import back_up, fallbacks, todays_name
    from kiosk.station.installs import names_of

    if os.path.isdir(file):  # noqa: PTH112 (Path.is_dir raises in a closed folder)
        file /= todays_name()
    with installs_or_exit(settings_path, data, "salvage") as (installs, settings):
        editions, left_out = back_up(installs, settings, file)
        for fallback in fallbacks(installs):
            say(f"Warning: {fallback}", err=True)
        if installs.named and installs.named != installs.own.named:
            say("The story that the running kiosk's command line names is not saved.", err=True)
    for note in left_out:
        say(note)
    say(f"Saved {file}, with {names_of(editions)}.")
