"""`wayside check`: what an author should know about a story."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import asdict
from datetime import datetime
from typing import TYPE_CHECKING, Annotated

import typer

from kiosk.cli.loading import StoryPath, load_or_exit, printable

if TYPE_CHECKING:
    from kiosk.package.story import Story
    from kiosk.rea.records import Record

_COLOURS = {"fatal": "red", "error": "red", "warning": "yellow", "degraded": "cyan", "info": "blue"}
_WIDEST_QUOTE = 100


def check(
    path: StoryPath,
    as_json: Annotated[bool, typer.Option("--json", help="Print an array of records.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
) -> None:
    """Find the mistakes in a story."""
    story = load_or_exit(path)
    records = story.records + _errors_on_opening(story)
    if as_json:
        typer.echo(json.dumps(list(map(asdict, records))))
    else:
        _print(records, story)
    failing = {"fatal", "error", "warning"} if strict else {"fatal", "error"}
    if any(record.severity in failing for record in records):
        raise typer.Exit(1)


def _errors_on_opening(story: Story) -> list[Record]:
    """Some mistakes, such as an endless loop, show only when the story runs."""
    from kiosk.engine import Reading

    reading = Reading.start(story.program, seed=0, now=datetime.now().astimezone())
    return [record for record in reading.records if record.severity == "error"]


def _print(records: list[Record], story: Story) -> None:
    files = (*story.package.parts, *story.package.deck_files, *story.package.modules)
    lines = {file.path: file.text.split("\n") for file in files}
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
