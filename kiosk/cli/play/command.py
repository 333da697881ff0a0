"""`wayside play`: a story in a terminal, for a person or for a program."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from kiosk.cli.loading import Language, StoryPath, load_or_exit
from kiosk.cli.options import SettingsPath
from kiosk.cli.output import give_up, print_line
from kiosk.cli.play.player import Player
from kiosk.engine import Reading, SaveError
from kiosk.engine.group.model import Seat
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
    group: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Read in a group: nats://HOST:PORT/NAME."),
    ] = None,
    reader: Annotated[
        str | None, typer.Option(metavar="ID", help="Who you are in the group.")
    ] = None,
    settings: SettingsPath = None,
    language: Language = None,
) -> None:
    if (group is None) != (reader is None):
        give_up("--group and --reader go together: give both, or neither")
    clock = _read_clock(now) if now else None
    story = load_or_exit(path, language)
    for world in story.program.broken_worlds:
        print_line(
            f'The world "{world}" has errors, and is left out. See `wayside check`.', err=True
        )

    def begin(seat: Seat | None) -> Reading:
        if load:
            return _resume(story.program, load, clock, seat)
        chance = int.from_bytes(os.urandom(8)) if seed is None else seed
        return Reading.start(story.program, chance, clock or datetime.now().astimezone(), seat=seat)

    if group is None or reader is None:
        _serve(Player(begin(None)), as_json)
    else:
        from kiosk.cli.play.group_player import GroupPlayer, joined_group

        if load:
            begin(None)  # A bad save is refused before the group hears of this reader.
        with joined_group(group, reader, story, settings) as client:
            _serve(GroupPlayer(begin(client.seat), client), as_json)


def _serve(player: Player, as_json: bool) -> None:
    if as_json:
        player.serve_json()
    else:
        from kiosk.cli.play.terminal import Terminal

        Terminal(player).play()


def _read_clock(text: str) -> datetime:
    try:
        clock = datetime.fromisoformat(text)
        return clock if clock.tzinfo else clock.astimezone()
    except (ValueError, OverflowError):
        give_up(f"--now {text}: write a date and time like 2026-06-15T10:30")


def _resume(program: Program, path: Path, now: datetime | None, seat: Seat | None) -> Reading:
    try:
        return Reading.restore(program, json.loads(path.read_bytes()), now, seat=seat)
    except OSError as error:
        give_up(f"{path}: cannot be read ({error.strerror})")
    except (ValueError, RecursionError):
        give_up(f"{path}: this is not a Wayside save, or it is cut short")
    except SaveError as error:
        give_up(f"{path}: {error}")
