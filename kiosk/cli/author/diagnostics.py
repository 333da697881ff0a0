"""Prints diagnostics for the checking commands, and sets their exit status."""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated

import typer

from kiosk.cli.output import printable
from kiosk.diagnostics import Diagnostic, json_object

Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]

_COLOURS = {"fatal": "red", "error": "red", "warning": "yellow", "degraded": "cyan", "info": "blue"}
_WIDEST_QUOTE = 100


def show_diagnostics(
    diagnostics: list[Diagnostic], texts: Mapping[str, str], *, as_json: bool, strict: bool
) -> None:
    """Prints diagnostics with their lines from `texts`, by path. Exits with 1 on an error."""
    if as_json:
        typer.echo(json.dumps([asdict(each, dict_factory=json_object) for each in diagnostics]))
    else:
        _print(diagnostics, {path: text.split("\n") for path, text in texts.items()})
    failing = {"fatal", "error", "warning"} if strict else {"fatal", "error"}
    if any(diagnostic.severity in failing for diagnostic in diagnostics):
        raise typer.Exit(1)


def _print(diagnostics: list[Diagnostic], lines: Mapping[str, list[str]]) -> None:
    for diagnostic in diagnostics:
        severity = typer.style(diagnostic.severity, _COLOURS[diagnostic.severity], bold=True)
        place = printable(f"{diagnostic.file}:{diagnostic.line}:{diagnostic.column}")
        typer.echo(f"{place} {severity} {diagnostic.code} {printable(diagnostic.message)}")
        if diagnostic.line <= len(lines.get(diagnostic.file, ())):
            typer.echo(_quote(lines[diagnostic.file][diagnostic.line - 1], diagnostic.column))
        if json_path := (diagnostic.path or "").removeprefix("$"):
            typer.echo(f"    At ${printable(json_path)}")
        typer.echo(f"    {printable(diagnostic.hint)}\n" if diagnostic.hint else "")
    counts = Counter[str](diagnostic.severity for diagnostic in diagnostics)
    summary = ", ".join(
        f"{severity}: {counts[severity]}" for severity in _COLOURS if counts[severity]
    )
    typer.echo(summary or "No problems found.")


def _quote(line: str, column: int) -> str:
    start = max(0, column - _WIDEST_QUOTE // 2) if len(line) > _WIDEST_QUOTE else 0
    shown = printable(line[start : start + _WIDEST_QUOTE].replace("\t", " "))
    return f"  | {shown}\n  | {' ' * (column - 1 - start)}^"
