"""`wayside pack`: a story as one file, to carry to a kiosk."""

from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.file_kinds import ARCHIVE
from kiosk.cli.output import cannot_read, cannot_write, give_up, replaceable_or_exit, say


def pack(
    path: Annotated[Path, typer.Argument(metavar="STORY", help="A folder or a .rea file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE.reast", help="Default: beside the story."),
    ] = None,
) -> None:
    """Check a story, and build a .reast archive of it."""
    from kiosk.desk.packing import FaultyStoryError, pack_story, story_root
    from kiosk.package import PackageError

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
            say(f"{each.file}:{each.line} {each.code} {each.message}", err=True)
        typer.echo("Nothing was packed. Mend the errors first: wayside check shows how.", err=True)
        raise typer.Exit(1) from None
    for note in packed.notes:
        say(note)
    say(f"Packed {packed.files} files into {target}.")
    if packed.warnings:
        typer.echo(f"Warnings: {packed.warnings}. wayside check shows them.")
