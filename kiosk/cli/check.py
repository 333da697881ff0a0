"""`wayside check`: what an author should know about a story."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import StoryPath, load_or_exit, printable
from kiosk.cli.site import DataPath, SettingsPath, settings_in_force

if TYPE_CHECKING:
    from kiosk.package.story import Story
    from kiosk.rea.records import Record

_COLOURS = {"fatal": "red", "error": "red", "warning": "yellow", "degraded": "cyan", "info": "blue"}
_WIDEST_QUOTE = 100


def check(
    path: StoryPath,
    as_json: Annotated[bool, typer.Option("--json", help="Print an array of records.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    site: Annotated[
        bool, typer.Option("--site", help="Also list the sensors that this unit lacks.")
    ] = False,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    """Find the mistakes in a story."""
    from kiosk.desk.checks import check_story

    story = load_or_exit(path)
    supplied = _supplied(settings_path, data) if site or settings_path or data else None
    records = check_story(story, supplied)
    if as_json:
        typer.echo(json.dumps(list(map(asdict, records))))
    else:
        _print(records, story)
    failing = {"fatal", "error", "warning"} if strict else {"fatal", "error"}
    if any(record.severity in failing for record in records):
        raise typer.Exit(1)


def _supplied(settings_path: Path | None, data: Path | None) -> frozenset[str]:
    """By the settings alone: no device is opened, so this is safe while the kiosk runs."""
    from hardware.bus import Bus
    from kiosk.station.devices import Devices

    return Devices(settings_in_force(settings_path, data), Bus()).kinds


def _print(records: list[Record], story: Story) -> None:
    lines = {file.path: file.text.split("\n") for file in story.files}
    if worlds := story.package.worlds:
        lines |= {path: text.split("\n") for path, text in worlds.texts.items()}
    for record in records:
        severity = typer.style(record.severity, _COLOURS[record.severity], bold=True)
        place = printable(f"{record.file}:{record.line}:{record.column}")
        typer.echo(f"{place} {severity} {record.code} {printable(record.message)}")
        if record.line <= len(lines.get(record.file, ())):
            typer.echo(_quote(lines[record.file][record.line - 1], record.column))
        typer.echo(f"    {record.hint}\n" if record.hint else "")
    counts = Counter[str](record.severity for record in records)
    summary = ", ".join(
        f"{severity}: {counts[severity]}" for severity in _COLOURS if counts[severity]
    )
    typer.echo(summary or "No problems found.")


def _quote(line: str, column: int) -> str:
    start = max(0, column - _WIDEST_QUOTE // 2) if len(line) > _WIDEST_QUOTE else 0
    shown = printable(line[start : start + _WIDEST_QUOTE].replace("\t", " "))
    return f"  | {shown}\n  | {' ' * (column - 1 - start)}^"
