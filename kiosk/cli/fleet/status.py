"""What `wayside fleet status` prints."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import UTC, datetime

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from kiosk.cli.output import print_line, printable
from kiosk.fleet.push.store import PushState
from kiosk.fleet.status import Outcome, Sighting
from kiosk.text import counted

_OUTCOMES: Mapping[Outcome, tuple[str, str]] = {
    "waiting": ("Not yet", "yellow"),
    "taking": ("Taking it", "yellow"),
    "taken": ("Taken", "green"),
    "by hand": ("Changed by hand", "yellow"),
    "failed": ("Failed", "red"),
}
_COLOURS = {"bad": "red", "warning": "yellow"}
_UNITS = ("day", 86400), ("hour", 3600), ("minute", 60)


def print_status(push_state: PushState, kiosks: Sequence[Sighting]) -> None:
    if not push_state.pushes:
        print_line("Nothing has been pushed.")
    else:
        print_line(
            f"{'Rolled back to' if push_state.rolled_back else 'Pushed'} {push_state.title}."
        )
    if not kiosks:
        print_line(
            "No kiosk has joined. Each needs the [fleet] table that `wayside fleet add` writes."
        )
        return
    heads = (
        "Kiosk",
        "Last seen",
        "Wayside",
        "Story",
        "Sensors",
        *(["Push"] if push_state.pushes else []),
    )
    columns = (Column(head, overflow="fold") for head in heads)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for kiosk in kiosks:
        table.add_row(*_cells(kiosk, push_state)[: len(heads)])
    Console(highlight=False).print("", table)
    if remarks := [
        f"{each.name}: {line}" for each in kiosks for line in _remarks(each, push_state)
    ]:
        for line in "", *remarks:
            print_line(line)


def as_record(push_state: PushState, kiosks: Sequence[Sighting]) -> dict[str, object]:
    push = push_state.current
    return {
        "format": 1,
        "push": push and {"number": push.number, "title": push.title, "at": _iso(push.at)},
        "rolled_back": push_state.rolled_back,
        "kiosks": [
            {
                "name": each.name,
                "online": each.is_online,
                "last_seen": _iso(each.at),
                "seconds_ago": round(each.seconds_ago),
                "wayside": each.status.wayside,
                "stories": [story.model_dump() for story in each.status.stories],
                "sensors": [asdict(sensor) for sensor in each.status.sensors],
                "push": each.progress_with(push_state.wanted).outcome
                if push_state.pushes
                else None,
                "remarks": _remarks(each, push_state),
            }
            for each in kiosks
        ],
    }


def ago(seconds: float) -> str:
    spans = (counted(int(seconds // size), unit) for unit, size in _UNITS if seconds >= size)
    return f"{next(spans, counted(int(seconds), 'second'))} ago"


def _cells(kiosk: Sighting, push_state: PushState) -> list[Text]:
    status = kiosk.status
    stories = dict.fromkeys(f"{each.title} {each.version}".strip() for each in status.stories)
    sensors = [
        Text(printable(f"{each.title}: {each.state.lower()}"), _COLOURS.get(each.verdict, ""))
        for each in status.sensors
    ]
    return [
        Text.assemble((printable(kiosk.name), "bold")),
        Text(ago(kiosk.seconds_ago), "green" if kiosk.is_online else "red"),
        Text(printable(status.wayside) or "Not known"),
        Text("\n".join(map(printable, stories))),
        Text("\n").join(sensors or [Text("None")]),
        Text(*_OUTCOMES[kiosk.progress_with(push_state.wanted).outcome]),
    ]


def _remarks(kiosk: Sighting, push_state: PushState) -> list[str]:
    progress = kiosk.progress_with(push_state.wanted)
    why = {
        "failed": f"{progress.why} It keeps its story, and will try again.",
        "by hand": "Its story was changed there. That stays until the next push.",
    }.get(progress.outcome)
    return [*filter(None, [why]), *progress.notes, *kiosk.status.notes]


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
