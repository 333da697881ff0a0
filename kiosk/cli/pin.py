"""`wayside pin`: sets the staff PIN, or a new one in place of one that is forgotten."""

import sys
from contextlib import closing

import typer

from kiosk.cli.loading import give_up
from kiosk.cli.site import DataPath, SettingsPath, settings_or_exit


def pin(settings_path: SettingsPath = None, data: DataPath = None) -> None:
    """Set the staff PIN, or replace a forgotten one."""
    from kiosk.station.pin import Pin, PinError, check_new
    from kiosk.station.store import Store, StoreError, default_data_folder

    folder = data or settings_or_exit(settings_path).data or default_data_folder()
    # Never an argument, which would stay in the shell's history.
    if sys.stdin.isatty():
        digits = typer.prompt("New PIN", hide_input=True, confirmation_prompt=True)
    else:
        digits = sys.stdin.buffer.readline(100).decode("utf-8-sig", errors="replace")
    try:
        check_new(digits := digits.strip())
        with closing(Store(folder / "wayside.db")) as store:
            Pin(store).set(digits)
    except (PinError, StoreError) as error:
        give_up(str(error))
    typer.echo(f"The staff PIN is set for the kiosk whose data is in {folder}.")
