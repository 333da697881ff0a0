"""`wayside explore`: thousands of made-up visits."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Annotated, Any

import typer

from kiosk.authoring.explore import Exploration
from kiosk.authoring.explore.result import (
    Balance,
    Cause,
    CommandRoute,
    ExplorationResult,
    Lengths,
    SourceRef,
    Touch,
)
from kiosk.cli.loading import StoryPath, load_or_exit
from kiosk.cli.output import printable
from kiosk.diagnostics import json_object
from kiosk.progress import phase
from kiosk.text import counted

_MOST_LISTED = 25
_VISITS = 2000
_VISITS_WITH_REIGNS = 400
_SECONDS = 120
_LONGEST_BAR = 30


def explore(
    path: StoryPath,
    visits: Annotated[
        int | None,
        typer.Option(
            min=5,
            help=f"How many to play: {_VISITS}, or {_VISITS_WITH_REIGNS} of a story with a reign.",
        ),
    ] = None,
    seconds: Annotated[
        int, typer.Option(min=1, help="The most time to take. It then reports what it has found.")
    ] = _SECONDS,
    seed: Annotated[int, typer.Option(min=0, help="The first visit's. Others count on.")] = 0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
) -> None:
    story = load_or_exit(path)
    if any(diagnostic.severity == "error" for diagnostic in story.diagnostics):
        typer.echo("The story has errors in its text. wayside check shows them.", err=True)
    exploration = Exploration(story.program, seed, seconds)
    exploration.visit(visits or (_VISITS_WITH_REIGNS if exploration.has_reigns else _VISITS))
    if exploration.is_bogged_down:
        typer.echo("Stopped early. Mend the loop with no pause, and explore again.", err=True)
    with phase("Looking for ways out"):
        findings = exploration.findings()
    typer.echo(
        json.dumps(asdict(findings, dict_factory=json_object))
        if as_json
        else "\n".join(_lines(findings))
    )
    if findings.dead_ends or any(fault.record.severity == "error" for fault in findings.faults):
        raise typer.Exit(1)


def _lines(findings: ExplorationResult) -> Iterator[str]:
    if findings.out_of_time:
        yield typer.style(
            "Stopped when the time ran out, so this report may be incomplete."
            " --seconds allows more.",
            "yellow",
            bold=True,
        )
    yield f"{findings.finished:,} of {findings.visits:,} visits reached the end."
    if findings.can_finish:
        yield printable(_touch(findings.touch))
    elif findings.goes_round:
        turn = "reign" if findings.balance else "play of a world"
        yield f"The game goes round, from one {turn} to the next."
    else:
        yield "No way to the end was found. That is right only if the story is meant to go round."
    yield from _listed("Cards never reached", findings.unreached_cards)
    yield from _listed("Passages never reached", findings.unreached_passages)
    yield from _listed("Choices never offered", findings.unoffered_choices)
    if not findings.dead_ends:
        yield "No dead ends were found."
    if balance := findings.balance:
        yield from balance_lines(balance)
        yield from _listed("Cards never dealt in a random reign", balance.never_dealt)
        if balance.lopsided:
            yield from _listed("Cards that came up without two choices", balance.lopsided)
    for dead_end in findings.dead_ends:
        how = "the story only goes round" if dead_end.is_loop else "nothing moves the story on"
        yield typer.style(f"\nDead end: {how}", "red", bold=True)
        yield from (_spot(dead_end.at), *_route(dead_end.route))
    for fault in findings.faults:
        diagnostic = fault.record
        yield typer.style(
            f"\nWhile playing: {diagnostic.severity} {diagnostic.code}", "yellow", bold=True
        )
        yield printable(f"  {diagnostic.file}:{diagnostic.line}  {diagnostic.message}")
        yield from _route(fault.route)


def _touch(touch: Touch) -> str:
    if not touch.can_finish:
        at = touch.stopped_at
        where = f" Most stop at {at.file}:{at.line}." if at else ""
        return f"No visit finished by touch alone.{where}"
    if touch.stand_ins:
        kinds = ", ".join(touch.stand_ins)
        return f"It can be finished by touch alone, with the screen standing in for: {kinds}."
    return "It can be finished by touch alone."


def _listed(heading: str, spots: Sequence[SourceRef]) -> Iterator[str]:
    if not spots:
        yield f"{heading}: none."
        return
    yield typer.style(f"{heading}: {len(spots)}", "yellow", bold=True)
    yield from map(_spot, spots[:_MOST_LISTED])
    if len(spots) > _MOST_LISTED:
        yield f"  and {len(spots) - _MOST_LISTED} more, which --json lists"


def _spot(spot: SourceRef) -> str:
    return printable(f"  {spot.file}:{spot.line}  {spot.name[:80]}")


def _route(route: CommandRoute) -> Iterator[str]:
    yield f"  With --seed {route.seed} --now {route.now}{':' if route.steps else ', at once.'}"
    for number, step in enumerate(route.steps, 1):
        yield printable(f"  {number:>3}. {_in_words(step)}")


def _in_words(step: dict[str, Any]) -> str:
    match step:
        case {"input": kind}:
            return f"{kind} {step.get('value', '')}".strip()
        case {"pick": cards}:
            return f"pick {', '.join(cards) or 'nothing'}"
        case {"bag": card}:
            return f"play {card} from the Bag"
        case {"skip": result}:
            return f"skip the game, as if {result}"
        case {"give_up": _} | {"go_on": _}:
            return next(iter(step)).replace("_", " ")
        case {"advance": seconds}:
            return f"wait {seconds:,} seconds"
        case {"location": [latitude, longitude]}:
            return f"stand at {latitude}, {longitude}"
    verb, what = next(iter(step.items()))
    return f"{verb} {json.dumps(what, ensure_ascii=False)}"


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
