"""`wayside restore`."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.installed import installs_or_exit
from kiosk.cli.output import say
from kiosk.cli.site import DataPath, SettingsPath


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="One that `backup` has saved.")],
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Turn this unit into the one that a backup was made of."""
    from kiosk.station import backup
    from kiosk.station.disk import is_running

    with installs_or_exit(settings_path, data) as (installs, settings):
        opened = backup.open_backup(installs, settings, file)
        kept = backup.restore(installs, settings, opened)
        for why in opened.set_aside:
            say(f"A setting does not fit this unit, and is left out: {why}")
        say(f"Restored {opened.description}. To undo it: wayside restore {kept}")
        if is_running(installs.data):
            say("The kiosk starts again between visitors.")
        if caveat := installs.caveat:
            say(caveat)
