"""`wayside new`: a small story to make your own."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.output import give_up, printable, say

_NEXT_STEPS = {
    "wayside run {} --watch": "see it, and every change that you save",
    "wayside check {}": "find mistakes",
    "wayside labels {}": "print its labels",
    "wayside pack {}": "make one file for a kiosk",
}


def new(
    name: Annotated[Path, typer.Argument(metavar="NAME", help="The folder to make.")],
    template: Annotated[
        str,
        typer.Option(
            "--template", "-t", help="gallery (indoors), trail (a walk) or swipe (a game)."
        ),
    ] = "gallery",
) -> None:
    """Start a story from a template."""
    from kiosk.desk.template import TemplateError, start_story
    from kiosk.station.disk import in_words

    try:
        title = start_story(name, template.lower())
    except TemplateError as error:
        give_up(str(error))
    except OSError as error:
        give_up(f"{name} cannot be made: {in_words(error)}")
    typer.echo(printable(f"Started “{title}”. Open the file in {name / 'story'}, and then:") + "\n")
    steps = {step.format(shlex.quote(str(name))): why for step, why in _NEXT_STEPS.items()}
    for step, why in steps.items():
        say(f"  {step:<{max(map(len, steps))}}  # {why}")
