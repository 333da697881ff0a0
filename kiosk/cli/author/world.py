"""`wayside world`: tools for the authors of deck-building worlds."""

import json
import shlex
import time
from pathlib import Path
from typing import Annotated

import typer

from kiosk.authoring.new import TemplateError
from kiosk.authoring.worlds.check import check_triggers, check_worlds
from kiosk.cli.author.diagnostics import Strict, show_diagnostics
from kiosk.cli.output import (
    AsArray,
    AsObject,
    cannot_write,
    exit_on,
    give_up,
    print_line,
    printable,
)
from kiosk.package import PackageError
from kiosk.package.worlds import Worlds, open_worlds
from kiosk.worlds.model import World
from kiosk.worlds.policy import simulate

world = typer.Typer(no_args_is_help=True)

WorldsPath = Annotated[
    Path, typer.Argument(metavar="DATA", help="A folder with worlds/<id>/, or one world's folder.")
]


@world.command()
def new(
    folder: Annotated[
        Path, typer.Argument(metavar="FOLDER", help="Its name is the id, as in worlds/salt-marsh.")
    ],
) -> None:
    """Start a three-act world from the card recipe."""
    from kiosk.authoring.worlds.new import start_world

    try:
        title = start_world(folder)
    except TemplateError as error:
        give_up(str(error))
    except OSError as error:
        cannot_write(folder, error)
    typer.echo(printable(f"Started “{title}”. Open {folder / 'cards.json'}, and then:") + "\n")
    for command in ("run", "world check", "world sim"):
        print_line(f"  wayside {command} {shlex.quote(str(folder))}")


@world.command()
def check(path: WorldsPath, as_json: AsArray = False, strict: Strict = False) -> None:
    """Find where worlds break the authoring rules."""
    worlds = _open(path)
    diagnostics = check_worlds(worlds) + check_triggers(worlds)
    show_diagnostics(diagnostics, worlds.texts, as_json=as_json, strict=strict)


@world.command()
def sim(
    path: WorldsPath,
    world_id: Annotated[
        str | None, typer.Option("--world", metavar="ID", help="Needed if there are several.")
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="How many to play.")] = 500,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    as_json: AsObject = False,
) -> None:
    """Let the reference policy play a world, to judge its balance."""
    chosen = _choose(_open(path), world_id, path)
    began = time.perf_counter()
    result = simulate(chosen, games, seed)
    seconds = round(time.perf_counter() - began, 3)
    if as_json:
        figures = {"games": result.games, "wins": result.wins, "mean_turns": result.mean_turns}
        typer.echo(json.dumps(figures | {"seconds": seconds, "losses": dict(result.losses)}))
        return
    print_line(f"{chosen.name}: won {result.wins:,} of {games:,} ({result.win_rate:.1%})")
    typer.echo(
        f"Turns: {result.mean_turns:.2f} on average, give or take {result.turns_deviation:.1f}"
    )
    for cause, count in sorted(result.losses.items(), key=lambda loss: -loss[1]):
        typer.echo(f"Not won ({cause.replace('_', ' ')}): {count:,}")


@world.command()
def insets(
    source: Annotated[Path, typer.Argument(metavar="SOURCE", help="A folder of pictures, or one.")],
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Default: finished/, among the sources.")
    ] = None,
    webp: Annotated[bool, typer.Option("--webp", help="Write WebP, which is smaller.")] = False,
) -> None:
    """Finish card pictures at 600x600, and make a contact sheet of them at 100x100."""
    from kiosk.authoring.worlds.insets import SHEET, InsetError, finish_folder

    out = out or (source if source.is_dir() else source.parent) / "finished"
    try:
        batch = finish_folder(source, out, ".webp" if webp else ".png")
    except InsetError as error:
        give_up(str(error))
    except OSError as error:
        cannot_write(out, error)
    for cause in batch.skipped:
        print_line(f"Left out {cause}", err=True)
    for path in batch.finished:
        print_line(str(path))
    if batch.finished:
        print_line(f"Open {out / SHEET}: each subject must still be clear at 100x100.")
    if batch.skipped:
        raise typer.Exit(1)


def _open(path: Path) -> Worlds:
    with exit_on(PackageError):
        return open_worlds(path)


def _choose(worlds: Worlds, world_id: str | None, path: Path) -> World:
    ids = sorted((*worlds.playable, *worlds.broken))
    if world_id is None and len(ids) == 1:
        [world_id] = ids
    if ids and world_id not in ids:
        cause = f'There is no world "{world_id}"' if world_id else "Choose a world with --world"
        give_up(f"{cause}. {path} has: {', '.join(ids)}.")
    if world_id is None or world_id not in worlds.playable:
        check_it = f"wayside world check {shlex.quote(str(path))}"
        give_up(f"{world_id or path} has errors, and cannot be played. See them with: {check_it}")
    return worlds.playable[world_id]
