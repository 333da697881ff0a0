"""`wayside models`: what the camera, the microphone and read-aloud need."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from hardware.models import models_folder
from kiosk.cli.output import exit_on, give_up, print_line
from kiosk.models.install import download, install_file, installed
from kiosk.models.sources import DEFAULTS, ModelError, ModelKind, find_model, published
from kiosk.progress import phase
from kiosk.storage.files import in_words

models = typer.Typer(no_args_is_help=True)

_NAME_HELP = "vision, speech, voice, or a name from the list. Default: each kind that is missing."


@models.command("list")
def list_(
    kind: Annotated[
        str | None, typer.Argument(help="speech or voice, to see all that its maker offers.")
    ] = None,
) -> None:
    """Print the models that are installed, or those that can be fetched."""
    if kind is None:
        _list_installed()
        return
    if not (known := next((each for each in DEFAULTS if each == kind), None)):
        give_up(f"The kinds of model are {', '.join(DEFAULTS)}.")
    with exit_on(ModelError):
        for model in published(known):
            print_line(f"{model.name:<44}{model.size / 1e6:6.0f} MB  {model.language}")


@models.command()
def get(name: Annotated[str | None, typer.Argument(help=_NAME_HELP)] = None) -> None:
    """Fetch a model from its maker, check it and install it."""
    names = [name] if name else [kind for kind in DEFAULTS if kind not in _installed().values()]
    if not names:
        print_line("Each kind of model is installed already.")
    # One maker that is out of reach must not keep the others' models away.
    if not all(list(map(_get, names))):
        raise typer.Exit(2)


@models.command()
def install(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Install a model from its maker's file, with no network."""
    with exit_on(ModelError):
        _report(install_file(file))


def _installed() -> dict[Path, ModelKind]:
    try:
        with suppress(FileNotFoundError):
            models_folder().stat()
        return installed()
    except OSError as error:
        give_up(f"{models_folder()} cannot be read: {in_words(error)}. On a kiosk, use sudo.")


def _list_installed() -> None:
    found = _installed()
    for kind in DEFAULTS:
        places = [str(path) for path in found if found[path] == kind]
        for place in places or [f"None yet. Run: wayside models get {kind}"]:
            print_line(f"{kind:<8}{place}")


def _get(name: str) -> bool:
    try:
        model = find_model(name)
        print_line(f"Fetching {model.name}, {model.size / 1e6:.0f} MB.")
        with phase("Fetching", model.size) as add_done:
            download(model, add_done)
    except ModelError as error:
        print_line(str(error), err=True)
        return False
    _report(model.name)
    return True


def _report(name: str) -> None:
    print_line(f"{name} is installed in {models_folder()}.")
