"""The `wayside` command. Each subcommand imports what it needs only when it runs."""

import typer

from kiosk.cli.check import check
from kiosk.cli.codes import codes
from kiosk.cli.decode import decode
from kiosk.cli.doctor import doctor
from kiosk.cli.play import play
from kiosk.cli.run import run

app = typer.Typer(
    help="A story kiosk for museums and walking trails.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables could hold what a visitor scanned.
    pretty_exceptions_enable=False,
)
for command in (run, play, check, codes, decode, doctor):
    app.command()(command)


def main() -> None:
    app(prog_name="wayside")
