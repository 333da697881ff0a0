"""`wayside restore`."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.installed import installs_or_exit
from kiosk.cli.output import give_up, say
from kiosk.cli.site import DataPath, SettingsPath


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One that `backup` has saved.")],
    agreed: Annotated[
        bool, typer.Option("--yes", "-y", help="Do not ask before anything is replaced.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Turn this unit into the one that a backup was made of."""
    from kiosk.station import backup
    from kiosk.station.disk import is_running
    from kiosk.station.pin import Pin

    with installs_or_exit(settings_path, data, "create") as (installs, settings):
        opened = backup.open_backup(installs, settings, file)
        if opened.losses:
            say(f"This is {opened.description}. This unit loses:")
            for loss in opened.losses:
                say(f"  {loss}")
            if not (agreed or _agrees()):
                give_up("Nothing was restored. A script can agree with --yes.")
        kept = backup.restore(installs, settings, opened)
        for why in opened.set_aside:
            say(f"A setting does not fit this unit, and is left out: {why}")
        if not Pin(installs.store).is_set():
            say("Neither the backup nor this unit has a PIN. Set one with: wayside pin")
        elif not opened.has_pin:
            say("The backup has no PIN, so this unit keeps its own.")
        say(f"Restored {opened.description}. To undo it: wayside restore {kept}")
        if is_running(installs.data):
            say("The kiosk starts again between visitors.")
        if caveat := installs.caveat:
            say(caveat)


def _agrees() -> bool:
    try:
        return typer.confirm("Restore it?")
    except typer.Abort:
        return False
