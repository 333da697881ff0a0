"""`wayside translate`: the PO file that goes to a translator."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.authoring.translation import (
    TranslationError,
    TranslationProgress,
    checked_tag,
    open_catalogue,
    progress_of,
    save_catalogue,
    update_translation,
)
from kiosk.cli.output import cannot_write, exit_on, give_up, print_line
from kiosk.package import PackageError
from kiosk.package.translations import KIOSK_FOLDER, key_of
from kiosk.text import counted


def translate(
    folder: Annotated[Path, typer.Argument(metavar="STORY", help="A story's folder.")],
    language: Annotated[str, typer.Argument(metavar="TAG", help="A language, such as cy.")],
    own_words: Annotated[
        bool,
        typer.Option(
            "--kiosk",
            help="The kiosk's own words instead of the story's. STORY may then be a data folder.",
        ),
    ] = False,
) -> None:
    try:
        with exit_on(TranslationError), exit_on(PackageError):
            done = (_update_own_words if own_words else update_translation)(folder, language)
    except OSError as error:
        cannot_write(folder, error)
    left = f"{done.untranslated:,} to translate, {done.stale:,} to correct"
    print_line(f"Wrote {done.path}, with {counted(done.texts, 'text')}: {left}.")


def _update_own_words(folder: Path, language: str) -> TranslationProgress:
    """The file starts with the translations that Wayside ships, if it has any."""
    from kiosk.ui.languages import catalogues
    from kiosk.ui.message_template import add_messages
    from kiosk.ui.update_translations import template

    if not folder.is_dir():
        give_up(f"{folder}: name a story's folder, or a kiosk's data folder")
    path = folder / KIOSK_FOLDER / f"{checked_tag(language)}.po"
    catalogue, own = open_catalogue(path, language, "Wayside")
    for each in template():
        if each.id:
            catalogue.add(each.id, locations=each.locations)
    add_messages(catalogue)
    shipped = {key_of(each): each for one in catalogues(language) for each in one if each.id}
    if shipped and not path.exists():
        catalogue.header_comment = catalogues(language)[0].header_comment
    save_catalogue(path, catalogue, shipped | own)
    return progress_of(path, [each for each in catalogue if each.id])
