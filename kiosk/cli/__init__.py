"""The `wayside` command. A subcommand is imported only when it runs, so that each starts fast."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kiosk.version import version

_PANELS = {
    "Play": {"run": "run", "play": "play.command"},
    "Write a story": {
        "new": "author.story",
        "check": "author.story",
        "explore": "author.explore",
        "pack": "author.story",
        "labels": "author.labels",
        "codes": "author.labels",
        "world": "author.world",
    },
    "Test a trail": {"walk": "trail.walk", "places": "trail.places"},
    "Look after a kiosk": {
        "install": "admin.installs",
        "rollback": "admin.installs",
        "bindings": "admin.bindings",
        "backup": "admin.backups",
        "restore": "admin.backups",
        "report": "admin.report",
        "pin": "admin.pin",
        "doctor": "admin.devices",
        "decode": "admin.devices",
    },
    "Several kiosks": {"fleet": "fleet.commands"},
}
"""The panels of `--help`. Each command is a function, or a group, of that name in its module."""
_COMMANDS = {name: panel for panel, names in _PANELS.items() for name in names}


class _OnDemand(TyperGroup):
    def list_commands(self, _: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, _: Any, name: str) -> Any:
        if name not in _COMMANDS:
            return None
        module = import_module(f"kiosk.cli.{_PANELS[_COMMANDS[name]][name]}")
        command, holder = getattr(module, name), typer.Typer()
        if isinstance(command, typer.Typer):
            holder.add_typer(command, name=name, rich_help_panel=_COMMANDS[name])
        else:
            holder.command(name, rich_help_panel=_COMMANDS[name])(command)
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
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print Wayside's version.")
    ] = False,
) -> None:
    """A story kiosk for museums and walking trails."""


def main() -> None:
    app(prog_name="wayside")
