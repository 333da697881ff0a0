"""`wayside rollback`."""

from typing import Annotated

import typer

from kiosk.cli.installed import installs_or_exit, say_when
from kiosk.cli.output import say
from kiosk.cli.site import DataPath, SettingsPath


def rollback(
    original: Annotated[
        bool, typer.Option("--original", help="Go back to the story that the settings name.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Go back to the story before the last install. Run it again to go forward."""
    from kiosk.station.installs import names_of

    with installs_or_exit(settings_path, data, "change") as (installs, _):
        editions = installs.roll_back(to_own=original)
        way = "back" if installs.ledger().rolled_back else "forward"
        say(f"Went {way} to {names_of(editions)}.")
        say_when(installs)
