"""The `wayside` command. A subcommand is imported only when it runs, so that each starts fast."""

import gc
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from kiosk.progress import progress_on
from kiosk.version import version

_PANELS = {
    "Play": {
        "run": ("run", "Open a story on the touchscreen."),
        "play": ("play.command", "Play a story in the terminal."),
    },
    "Write a story": {
        "new": ("author.new", "Start a story from a spreadsheet, places or a template."),
        "studio": ("author.studio", "Make and change an exhibit in a browser."),
        "check": ("author.story", "Find the mistakes in a story."),
        "explore": (
            "author.explore",
            "Play many visits, to find dead ends and what is never reached, and to balance reigns.",
        ),
        "translate": ("author.translate", "Make or update the PO file for a translator."),
        "pack": ("author.story", "Check a story, and build a .reast archive of it."),
        "labels": ("author.labels", "Make a PDF of QR labels, ready to print."),
        "codes": ("author.labels", "List the short code of each label and tag."),
        "world": ("author.world", "Make, check and balance deck-building worlds."),
    },
    "Test a trail": {
        "walk": (
            "trail.walk",
            "Replay a walk, and say which places fired and why the others did not.",
        ),
        "places": (
            "trail.places",
            "List, export, import and clear the places changed on the site.",
        ),
    },
    "Look after a kiosk": {
        "install": (
            "admin.installs",
            "Check a story, and switch the kiosk to it between visitors.",
        ),
        "rollback": (
            "admin.installs",
            "Go back to the story before the last install. Run it again to go forward.",
        ),
        "bindings": ("admin.bindings", "List, export and import what is bound to cards."),
        "backup": (
            "admin.backups",
            "Save the stories, bindings, journal, PIN and settings in one file.",
        ),
        "restore": ("admin.backups", "Turn this kiosk into the one that a backup was made of."),
        "report": ("admin.report", "Write the counts of visits as a web page or a spreadsheet."),
        "pin": ("admin.pin", "Set the staff PIN, or replace a forgotten one."),
        "models": ("admin.models", "Fetch the models for the camera, the microphone and voices."),
        "doctor": ("admin.devices", "Try each device in the settings, and the fleet's server."),
        "decode": ("admin.devices", "Show what the camera's decoder reads in each image."),
        "recognise": ("admin.recognise", "Show which thing the camera would see in each image."),
    },
    "Several kiosks": {
        "fleet": ("fleet.commands", "Set up, watch and update several kiosks."),
    },
}
"""The panels of `--help`: each command's module and help. It is a function or a group there."""
_COMMANDS = {name: panel for panel, names in _PANELS.items() for name in names}
_NEVER_ENDING = "run", "studio"
"""These work in threads and log as they go, which a bar would draw over."""


class _OnDemand(TyperGroup):
    """Imports a command's module when it is asked for, but not to list it in `--help`."""

    _is_listing = False

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self._is_listing = True
        super().format_help(ctx, formatter)
        self._is_listing = False

    def list_commands(self, _: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, _: Any, name: str) -> Any:
        if not (panel := _COMMANDS.get(name)):
            return None
        module, summary = _PANELS[panel][name]
        if self._is_listing:
            return TyperCommand(name, help=summary, rich_help_panel=panel)
        command, holder = getattr(import_module(f"kiosk.cli.{module}"), name), typer.Typer()
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=name, help=summary)
        else:
            holder.command(name, help=summary)(command)
        return typer.main.get_group(holder).commands[name]


app = typer.Typer(
    cls=_OnDemand,
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables could hold what a visitor scanned.
    pretty_exceptions_enable=False,
)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        typer.echo(f"Wayside {version()}")
        raise typer.Exit


@app.callback()
def wayside(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print Wayside's version.")
    ] = False,
) -> None:
    """A story kiosk for museums and walking trails."""
    # The command has been imported by now. A kiosk goes on loading, until `Preloader` is done.
    if not gc.isenabled() and context.invoked_subcommand != "run":
        gc.freeze()
        gc.enable()
    if sys.stderr.isatty() and context.invoked_subcommand not in _NEVER_ENDING:
        from kiosk.cli.progress_bar import progress_bar

        context.with_resource(progress_on(progress_bar))


def main() -> None:
    gc.disable()  # Loading makes very many objects and little garbage.
    # Nothing here multiplies matrices, and NumPy would start a thread for each core to do it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app(prog_name="wayside")
