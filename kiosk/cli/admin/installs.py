"""`wayside install` and `rollback`: they switch the kiosk's story."""

from typing import Annotated

import typer

from kiosk.cli.loading import StoryPath
from kiosk.cli.open_installs import Beside, installs_or_exit, print_when_shown
from kiosk.cli.options import DataPath, SettingsPath
from kiosk.cli.output import print_line
from kiosk.site.installs import names_of


def install(
    story: StoryPath,
    beside: Beside = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    with installs_or_exit(settings_path, data, "create") as (installs, _):
        update = installs.prepare(story, beside=beside)
        installs.switch(update)
        for note in update.left_out:
            print_line(note)
        for warning in update.warnings:
            print_line(f"Warning: {warning}")
        for orphan in update.orphans:
            print_line(f"Left without a card: the {orphan}")
        for change in update.labels:
            print_line(change)
        instead = f" in place of {names_of(update.replaces)}" if update.replaces else ""
        print_line(f"Installed {names_of(update.editions)}{instead}. To go back: wayside rollback")
        print_when_shown(installs)


def rollback(
    original: Annotated[
        bool, typer.Option("--original", help="Go back to the story that the settings name.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    with installs_or_exit(settings_path, data, "change") as (installs, _):
        editions = installs.roll_back(to_own=original)
        way = "back" if installs.state().rolled_back else "forward"
        print_line(f"Went {way} to {names_of(editions)}.")
        print_when_shown(installs)
