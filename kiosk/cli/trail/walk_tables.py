"""What `wayside walk` prints for a person."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from kiosk.cli.output import printable
from kiosk.field.outcome import PlaceOutcome, WalkNote, WalkOutcome, clock_time
from kiosk.field.replay.hit_rates import HitRates
from kiosk.package.story import Story
from kiosk.text import counted

MOST_LINES = 40
MOST_TIMES = 4


def print_outcome(story: Story, outcome: WalkOutcome) -> None:
    console = Console(highlight=False)
    believed = f"{len(outcome.believed):,} of {len(outcome.fixes):,} fixes believed"
    heading = f"{story.package.title}: a walk of {clock_time(outcome.seconds)}, {believed}"
    console.print(_plain(heading, "bold"))
    for remark in outcome.remarks:
        console.print(_plain(remark))
    table = _table("Place", ("Entered", "Closest"), "What happened")
    for place in outcome.places:
        name = _plain(place.name, "green" if place.entries else "red")
        table.add_row(name, str(len(place.entries)), _closest(place), _plain(_story_of(place)))
    fired = sum(bool(place.entries) for place in outcome.places)
    if outcome.places:
        console.print(
            "", table, "", f"{fired} of {counted(len(outcome.places), 'place')} fired.", sep="\n"
        )
    else:
        console.print("This story has no zones or waypoints.")
    sections = {
        "Cards": [WalkNote(*played) for played in outcome.cards],
        "Done for you, as the story needed it": outcome.choices,
        "Where it departs from the recording": outcome.departures,
        "Notes": outcome.notes,
        "No fix": [WalkNote(gap.at, f"for {clock_time(gap.seconds)}") for gap in outcome.gaps],
    }
    for title, remarks in sections.items():
        if remarks:
            _print_section(console, title, remarks)


def print_rates(rates: HitRates) -> None:
    table = _table("Place", ("Fires", "Twice", "Wrong stretch", "Radius"), "Advice")
    for place in rates.places:
        shares = map(_percent, (place.fires, place.twice, place.wrong))
        radius = "" if place.radius is None else f"{place.radius:g} m"
        table.add_row(_plain(place.name), *shares, radius, place.advice)
    heading = f"\n{counted(rates.runs, 'run')} with {rates.error:g} m of GPS error\n"
    Console(highlight=False).print(Text(heading, "bold"), table)


def _table(first: str, figures: Sequence[str], last: str) -> Table:
    middle = (Column(title, justify="right", no_wrap=True) for title in figures)
    columns = Column(first, overflow="fold"), *middle, Column(last)
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def _print_section(console: Console, title: str, remarks: Sequence[WalkNote]) -> None:
    console.print(Text(f"\n{title}", "bold"))
    for remark in remarks[:MOST_LINES]:
        console.print(_plain(f"{clock_time(remark.at):>8}  {remark.text}"))
    if len(remarks) > MOST_LINES:
        console.print(f"{'':8}  and {len(remarks) - MOST_LINES} more")


def _story_of(place: PlaceOutcome) -> str:
    times = ", ".join(clock_time(entry.at) for entry in place.entries[:MOST_TIMES])
    return place.why or f"Fired at {times}{' and later' * (len(place.entries) > MOST_TIMES)}."


def _closest(place: PlaceOutcome) -> str:
    if not (metres := place.closest_m):
        return "unknown" if metres is None else "inside"
    return f"{max(1, metres):.0f} m" if metres < 1000 else f"{metres / 1000:,.1f} km"


def _percent(share: float) -> str:
    """Writes a share as a percentage, where only all is 100% and only none is 0%."""
    return f"{share if share in (0, 1) else min(0.99, max(0.01, share)):.0%}"


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)
