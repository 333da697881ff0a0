"""`wayside fleet`: several kiosks, and the server that they meet on."""

import typer

fleet = typer.Typer(no_args_is_help=True, help="Set up, watch and update several kiosks.")
