"""The `wayside` command. A subcommand is imported only when it runs, so that each starts fast."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from kiosk.cli.shortcut import usual_play
from kiosk.version import version

_PANELS = {
    "Play": "run play",
    "Write a story": "new check explore pack labels codes world",
    "Test a trail": "walk places",
    "Look after a kiosk": "install rollback bindings backup restore report pin doctor decode",
    "Several kiosks": "fleet",
}
_COMMANDS = {name: panel for panel, names in _PANELS.items() for name in names.split()}
"""Each is the function, or the group of commands, that has the name of its module."""


class _OnDemand(TyperGroup):
    def list_commands(self, _: Any) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, _: Any, name: str) -> Any:
        if name not in _COMMANDS:
            return None
        command, holder = getattr(import_module(f"kiosk.cli.{name}"), name), typer.Typer()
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
    if options := usual_play(sys.argv[1:]):
        from kiosk.cli.play import play

        # Still run by typer, which turns a refusal, Ctrl-C or a closed pipe into an exit code.
        bare = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
        bare.command("play", add_help_option=False)(lambda: play(**options))
        bare([], prog_name="wayside")
    else:
        app(prog_name="wayside")
