"""`wayside backup` and `restore`: a whole kiosk in one file."""

import os
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.open_installs import installs_or_exit
from kiosk.cli.options import DataPath, SettingsPath
from kiosk.cli.output import give_up, print_line
from kiosk.site.backup import back_up, fallbacks, open_backup, todays_name
from kiosk.site.backup import restore as restore_backup
from kiosk.site.installs import names_of
from kiosk.site.pin import Pin
from kiosk.storage.files import is_running


def backup(
    # As text, since a Path drops a last slash.
    name: Annotated[
        str, typer.Argument(metavar="FILE", help="Such as hall.wayside, or a folder to put it in.")
    ],
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    is_folder = os.path.isdir(Path(name))  # noqa: PTH112 (Path.is_dir raises in a closed folder)
    if name.endswith(("/", "/.", os.sep)) and not is_folder:
        give_up(f"The backup cannot be saved: there is no folder {name}")
    with installs_or_exit(settings_path, data, "salvage") as (installs, settings):
        file = Path(name, todays_name()) if is_folder else Path(name)
        editions, left_out = back_up(installs, settings, file)
        for fallback in fallbacks(installs):
            print_line(f"Warning: {fallback}", err=True)
        if installs.named and installs.named != installs.own.named:
            print_line(
                "The story that the running kiosk's command line names is not saved.", err=True
            )
    for note in left_out:
        print_line(note)
    print_line(f"Saved {file}, with {names_of(editions)}.")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One that `backup` has saved.")],
    agreed: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before anything is replaced.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    with installs_or_exit(settings_path, data, "create") as (installs, settings):
        opened = open_backup(installs, settings, file)
        if opened.losses:
            print_line(f"This is {opened.description}. This kiosk loses:")
            for loss in opened.losses:
                print_line(f"  {loss}")
            if not (agreed or _agrees()):
                give_up("Nothing was restored. A script can agree with --yes.")
        kept = restore_backup(installs, settings, opened)
        for why in opened.set_aside:
            print_line(f"A setting does not fit this kiosk, and is left out: {why}")
        if not Pin(installs.store).is_set():
            print_line("Neither the backup nor this kiosk has a PIN. Set one with: wayside pin")
        elif not opened.has_pin:
            print_line("The backup has no PIN, so this kiosk keeps its own.")
        print_line(f"Restored {opened.description}. To undo it: wayside restore {kept}")
        if is_running(installs.data):
            print_line("The kiosk starts again between visitors.")
        if caveat := installs.caveat:
            print_line(caveat)


def _agrees() -> bool:
    try:
        return typer.confirm("Restore it?")
    except typer.Abort:
        return False
