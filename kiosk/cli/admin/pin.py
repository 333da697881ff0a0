"""`wayside pin`: sets the staff PIN, or a new one in place of one that is forgotten."""

import sys

import typer

from kiosk.cli.options import DataPath, SettingsPath, folder_of, refuse_misspelt, store_or_exit
from kiosk.cli.output import exit_on
from kiosk.site.pin import Pin, PinError, check_new
from kiosk.storage.store import StoreError
from kiosk.text import decoded


def pin(settings_path: SettingsPath = None, data: DataPath = None) -> None:
    refuse_misspelt(folder := folder_of(settings_path, data))
    with exit_on(PinError, StoreError):
        check_new(digits := _ask().strip())
        with store_or_exit(folder, "create") as store:
            Pin(store).set(digits)
    typer.echo(f"The staff PIN is set for the kiosk whose data is in {folder}.")


def _ask() -> str:
    """Reads the PIN from the user. As an argument it would stay in the shell's history."""
    if not sys.stdin.isatty():
        return decoded(sys.stdin.buffer.readline(100), errors="replace")
    try:
        return str(typer.prompt("New PIN", hide_input=True, confirmation_prompt=True))
    except UnicodeDecodeError:
        return ""  # It is then refused like any other that is not all digits.
