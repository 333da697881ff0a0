"""`wayside pack` and `check`: they archive and check a story."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.authoring.check import check_story
from kiosk.cli.author.diagnostics import Strict, show_diagnostics
from kiosk.cli.loading import StoryPath, load_or_exit
from kiosk.cli.options import DataPath, SettingsPath, settings_in_force
from kiosk.cli.output import (
    ARCHIVE,
    AsArray,
    cannot_read,
    cannot_write,
    give_up,
    print_line,
    replaceable_or_exit,
)
from kiosk.package import PackageError


def pack(
    path: Annotated[Path, typer.Argument(metavar="STORY", help="A folder or a .rea file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.reast", help="Default: beside the story."),
    ] = None,
) -> None:
    from kiosk.authoring.pack import FaultyStoryError, pack_story, story_root

    root = story_root(path)
    try:
        target = output or root.parent / f"{root.name if root.is_dir() else root.stem}.reast"
    except OSError as error:
        cannot_read(path, error)
    if target.suffix.lower() not in (".reast", ".zip"):
        give_up(f"{target}: the name of an archive must end in .reast")
    replaceable_or_exit(target, ARCHIVE)
    try:
        packed = pack_story(path, target)
    except PackageError as error:
        give_up(str(error))
    except OSError as error:
        cannot_write(target, error)
    except FaultyStoryError as faulty:
        for each in faulty.errors:
            print_line(f"{each.file}:{each.line} {each.code} {each.message}", err=True)
        typer.echo("Nothing was packed. Mend the errors first: wayside check shows how.", err=True)
        raise typer.Exit(1) from None
    for note in packed.notes:
        print_line(note)
    print_line(f"Packed {packed.files} files into {target}.")
    if packed.warnings:
        typer.echo(f"Warnings: {packed.warnings}. wayside check shows them.")


def check(
    path: StoryPath,
    as_json: AsArray = False,
    strict: Strict = False,
    site: Annotated[
        bool, typer.Option("--site", help="Also list the sensors and words that this kiosk lacks.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    story = load_or_exit(path)
    settings = settings_in_force(settings_path, data) if site or settings_path or data else None
    diagnostics = check_story(story, settings)
    texts = {file.path: file.text for file in story.files}
    texts |= {each.file.path: each.file.text for each in story.package.translations.values()}
    texts |= story.package.worlds.texts if story.package.worlds else {}
    show_diagnostics(diagnostics, texts, as_json=as_json, strict=strict)
