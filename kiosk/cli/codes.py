"""`wayside codes`: what to print on each label, for visitors who type instead of scanning."""

import typer

from kiosk.cli.loading import StoryPath, load_or_exit, printable


def codes(path: StoryPath) -> None:
    """List the short code of each label and tag."""
    from kiosk.rea.labels import survey

    found = survey(load_or_exit(path).program)
    for label in found.labels:
        typer.echo(printable(f"{label.code:<6}  {label.kind:<4}  {label.value}  ({label.name})"))
    for gap in found.gaps:
        typer.echo(printable(str(gap)), err=True)
