"""`wayside play`: a story in a terminal, for a person or for a program."""

from __future__ import annotations

import json
import secrets
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import StoryPath, give_up, load_or_exit

if TYPE_CHECKING:
    from kiosk.engine import Reading
    from kiosk.rea.program import Program


def play(
    path: StoryPath,
    seed: Annotated[int | None, typer.Option(help="Deal the same cards every time.")] = None,
    load: Annotated[Path | None, typer.Option(metavar="SAVE", help="Resume a save.")] = None,
    now: Annotated[
        str | None, typer.Option(metavar="ISO", help="Start the clock here, as 2026-06-15T10:30.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Read commands and print views, as lines of JSON.")
    ] = False,
) -> None:
    """Play a story in the terminal."""
    from kiosk.cli.player import Player
    from kiosk.engine import Reading

    clock = _read_clock(now) if now else None
    program = load_or_exit(path).program
    if load:
        reading = _resume(program, load, clock)
    else:
        seed = secrets.randbits(64) if seed is None else seed
        reading = Reading.start(program, seed, clock or datetime.now().astimezone())
    if as_json:
        Player(reading).serve_json()
    else:
        from kiosk.cli.terminal import Terminal

        Terminal(Player(reading)).play()


def _read_clock(text: str) -> datetime:
    try:
        clock = datetime.fromisoformat(text)
        return clock if clock.tzinfo else clock.astimezone()
    except (ValueError, OverflowError):
        give_up(f"--now {text}: write a date and time like 2026-06-15T10:30")


def _resume(program: Program, path: Path, now: datetime | None) -> Reading:
    from kiosk.engine import Reading, SaveError

    try:
        return Reading.restore(program, json.loads(path.read_bytes()), now)
    except OSError as error:
        give_up(f"{path}: cannot be read ({error.strerror})")
    except (ValueError, RecursionError):
        give_up(f"{path}: this is not a Wayside save, or it is cut short")
    except SaveError as error:
        give_up(f"{path}: {error}")
