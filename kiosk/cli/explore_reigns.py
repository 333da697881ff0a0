"""What `wayside explore` prints of a game's balance."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import typer

from kiosk.cli.output import printable
from kiosk.station.words import counted

if TYPE_CHECKING:
    from kiosk.desk.explore.balance import Balance, Cause, Lengths

_LONGEST_BAR = 30


def balance_lines(balance: Balance) -> Iterator[str]:
    reigns, visits = counted(balance.reigns, "random reign"), counted(balance.visits, "visit")
    yield typer.style(f"\n{reigns} in {visits}", bold=True)
    if balance.endless:
        endless = counted(balance.endless, "reign")
        yield typer.style(f"{endless} would not end, and had to be given up.", "yellow", bold=True)
    if balance.lengths:
        yield from _lengths(balance.lengths)
        yield typer.style("\nCauses of death", bold=True)
        yield from _shares([(_name(c), c.reigns, c.share, _remark(c)) for c in balance.causes])
    if balance.objectives:
        yield typer.style("\nVisits that achieve each objective", bold=True)
        yield from _shares(
            [
                (o.objective, o.visits, o.share, "" if o.visits else "never")
                for o in balance.objectives
            ]
        )
    yield ""


def _lengths(lengths: Lengths) -> Iterator[str]:
    lower, median, upper = lengths.quartiles
    yield (
        f"Length in cards: shortest {lengths.shortest}, lower quartile {lower}, median {median},"
        f" upper quartile {upper}, longest {lengths.longest}."
    )
    most = max(bar.reigns for bar in lengths.histogram)
    for bar in lengths.histogram:
        span = f"{bar.shortest}-{bar.longest}" if bar.longest > bar.shortest else bar.longest
        drawn = "#" * math.ceil(bar.reigns / most * _LONGEST_BAR)
        yield f"  {span:>7} {bar.reigns:>6,}  {drawn}".rstrip()


def _shares(rows: Sequence[tuple[str, int, float, str]]) -> Iterator[str]:
    width = max(len(name) for name, *_ in rows)
    for name, count, share, remark in rows:
        line = printable(f"  {name:<{width}} {count:>6,} {share:>7.1%}")
        yield f"{line}  {typer.style(remark, 'yellow', bold=True)}" if remark else line


def _name(cause: Cause) -> str:
    if not cause.meter:
        return "empty deck"
    return f"{cause.meter} {cause.side}{f' ({cause.card})' if cause.card else ''}"


def _remark(cause: Cause) -> str:
    if cause.is_too_common:
        return "over a third"
    return "never happens" if cause.meter and not cause.reigns else ""
