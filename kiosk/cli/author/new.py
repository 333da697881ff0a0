"""`wayside new`: it starts a story from a template, a spreadsheet or a file of places."""

import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError
from kiosk.authoring.exhibit.importing import ImportOptions, import_file
from kiosk.authoring.new import TemplateError, start_story
from kiosk.cli.output import give_up, print_line
from kiosk.storage.files import in_words
from kiosk.text import counted

_NEXT_STEPS = {
    "wayside run {} --watch": "see it, and every change that you save",
    "wayside check {}": "find mistakes",
    "wayside labels {}": "print its labels",
    "wayside pack {}": "make one file for a kiosk",
}


class _ThemeName(StrEnum):
    DARK = "dark"
    LIGHT = "light"


def _option(names: str, metavar: str | None, words: str, **more: Any) -> Any:
    panel = "With --from"
    return typer.Option(names, metavar=metavar, help=words, rich_help_panel=panel, **more)


def new(
    name: Annotated[Path, typer.Argument(metavar="FOLDER", help="The folder to make.")],
    template: Annotated[
        str | None,
        typer.Option(
            "--template", "-t", help="gallery (the default), trail (a walk) or swipe (a game)."
        ),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option(
            "--from",
            metavar="FILE",
            help="A spreadsheet (XLSX, ODS, CSV) or places (KML, KMZ, GeoJSON, GPX). "
            "Run it again to update the story.",
        ),
    ] = None,
    columns: Annotated[
        list[str] | None, _option("--column", "HEADING=FIELD", "What a column holds.")
    ] = None,
    language: Annotated[
        str, _option("--language", "TAG", "The language of columns that name none.")
    ] = "",
    worksheet: Annotated[str, _option("--worksheet", "NAME", "Read only this worksheet.")] = "",
    media: Annotated[
        Path | None, _option("--media", "FOLDER", "Where the media are. Default: beside FILE.")
    ] = None,
    title: Annotated[
        list[str] | None, _option("--title", "TEXT", "The title. cy=TEXT gives the Welsh one.")
    ] = None,
    welcome: Annotated[list[str] | None, _option("--welcome", "TEXT", "The first words.")] = None,
    reward: Annotated[
        list[str] | None, _option("--reward", "TEXT", "The words that come with the medal.")
    ] = None,
    reward_after: Annotated[
        int | None, _option("--reward-after", "N", "Finds for the reward. Default: 10.", min=1)
    ] = None,
    in_order: Annotated[
        bool | None, _option("--in-order/--any-order", None, "How stops are visited.")
    ] = None,
    map_picture: Annotated[
        Path | None, _option("--map", "PICTURE", "A map with a world file beside it.")
    ] = None,
    logo: Annotated[Path | None, _option("--logo", "PICTURE", "The museum's logo.")] = None,
    theme: Annotated[_ThemeName | None, _option("--theme", None, "Default: dark.")] = None,
    overwrite: Annotated[
        bool, _option("--overwrite", None, "Go on even if edits would be lost.")
    ] = False,
) -> None:
    options = ImportOptions(
        columns=columns or (),
        language=language,
        worksheet=worksheet,
        media=media,
        title=title or (),
        welcome=welcome or (),
        reward=reward or (),
        reward_after=reward_after,
        in_order=in_order,
        map=map_picture,
        logo=logo,
        theme=theme.value if theme else None,
        overwrite=overwrite,
    )
    if source and template:
        give_up("A story starts from a template or from a file. Leave out --template or --from.")
    if not source and options != ImportOptions():
        give_up("Those options are for a story that is made from a file. Add --from FILE.")
    try:
        if source:
            _from_file(name, source, options)
        else:
            started = start_story(name, (template or "gallery").lower())
            print_line(f"Started “{started}”. Open the file in {name / 'story'}, and then:")
    except TemplateError as error:
        give_up(str(error))
    except OSError as error:
        give_up(f"{name} cannot be made: {in_words(error)}")
    typer.echo()
    steps = {step.format(shlex.quote(str(name))): why for step, why in _NEXT_STEPS.items()}
    for step, why in steps.items():
        print_line(f"  {step:<{max(map(len, steps))}}  # {why}")


def _from_file(folder: Path, source: Path, options: ImportOptions) -> None:
    try:
        result = import_file(folder, source, options)
    except ExhibitError as error:
        for line in error.lines:
            print_line(line, err=True)
        if isinstance(error, EditsAtRiskError):
            give_up("Nothing was changed. Add --overwrite to give up these edits.")
        if error.lines[1:]:
            give_up(f"Nothing was changed. Mend these {len(error.lines):,} mistakes first.")
        raise typer.Exit(2) from None
    for note in result.notes:
        print_line(note)
    exhibit = result.exhibit
    noun = "stop" if all(each.place for each in exhibit.objects) else "object"
    print_line(
        f"{'Made' if result.is_new else 'Updated'} “{exhibit.first(exhibit.title)}”: "
        f"{counted(len(exhibit.objects), noun)} in {', '.join(exhibit.languages)}, "
        f"with a reward after {counted(exhibit.finds_for_reward, 'find')}."
    )
