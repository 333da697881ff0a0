"""`wayside walk`: replays a track through a story, and reports on its places."""

import json
import math
from pathlib import Path
from typing import Annotated, Any

import typer

from kiosk.cli.loading import StoryPath, load_or_exit, track_or_exit
from kiosk.cli.open_installs import installs_or_exit
from kiosk.cli.options import DataPath, SettingsPath
from kiosk.cli.output import (
    WALK_GEOJSON,
    WALK_PAGE,
    AsObject,
    FileKind,
    exit_on,
    give_up,
    print_line,
    replaceable_or_exit,
    write_or_exit,
)
from kiosk.cli.trail.walk_tables import print_outcome, print_rates
from kiosk.field.outcome import WalkOutcome
from kiosk.field.replay.hit_rates import RUNS, HitRates, hit_rates
from kiosk.field.replay.noise import USUAL_ERROR
from kiosk.field.replay.run import replay
from kiosk.package.story import Story
from kiosk.site.bindings import BindingStore
from kiosk.site.overrides import OverrideError, OverrideStore, read_overrides
from kiosk.site.overrides.descriptions import unknown_place

_NOISE = "Hit rates"


def walk(
    story_path: StoryPath,
    track_path: Annotated[
        Path,
        typer.Argument(
            metavar="TRACK", help="A recorded walk, or GPX, KML, KMZ, TCX, FIT or NMEA."
        ),
    ],
    as_json: AsObject = False,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="Default: a recording's own, or else 1.")
    ] = None,
    site: Annotated[
        bool, typer.Option("--site", help="Use this kiosk's bindings and overrides.")
    ] = False,
    overrides_path: Annotated[
        Path | None,
        typer.Option("--overrides", metavar="FILE", help="As `wayside places export` writes it."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="Write a page with a map.")
    ] = None,
    geojson: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the track and the places.")
    ] = None,
    noise: Annotated[
        bool,
        typer.Option("--noise", help="Replay many times with GPS error.", rich_help_panel=_NOISE),
    ] = False,
    runs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Default: 200.", rich_help_panel=_NOISE)
    ] = None,
    error: Annotated[
        float | None,
        typer.Option(metavar="METRES", help="The size of the error.", rich_help_panel=_NOISE),
    ] = None,
    min_rate: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="Exit with 1 if a place fires rightly less often, such as 0.95 or 95%.",
            rich_help_panel=_NOISE,
        ),
    ] = None,
    settings_path: SettingsPath = None,
    data: DataPath = None,
) -> None:
    if not noise and (runs, error, min_rate) != (None, None, None):
        give_up("--runs, --error and --min-rate need --noise")
    if not site and (settings_path or data):
        give_up("--data and --settings need --site")
    if error is not None and not 0 <= error <= 1000:
        give_up("--error is a number of metres from 0 to 1000")
    least = _share(min_rate or "0")
    _check_outputs(report, geojson, story_path, track_path, overrides_path)
    story, track = load_or_exit(story_path), track_or_exit(track_path)
    setting = _of_site(story, settings_path, data) if site else {}
    setting["seed"] = seed
    with exit_on(OverrideError):
        of_file = read_overrides(overrides_path, story) if overrides_path else {}
    if overrides_path:
        setting["overrides"] = {**setting.get("overrides", {}), **of_file}
    outcome = replay(story, track, **setting)
    known = [place.name for place in outcome.places]
    for name in of_file:
        if name not in known:
            print_line(f"Warning: {unknown_place(name, known)}", err=True)
    error = USUAL_ERROR if error is None else error
    rates = hit_rates(story, track, runs or RUNS, error=error, **setting) if noise else None
    _write_files(story, outcome, rates, report, geojson)
    if as_json:
        typer.echo(json.dumps(_as_data(outcome, rates)))
    else:
        print_outcome(story, outcome)
        if rates:
            print_rates(rates)
    if rates and (weak := rates.under(least)):
        names = ", ".join(place.name for place in weak)
        print_line(f"Under {least * 100:g}%: {names}", err=True)
        raise typer.Exit(1)


def _share(text: str) -> float:
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        number = math.nan
    if not 0 <= number <= 100:
        give_up(f"--min-rate is a share such as 0.95 or 95%, not {text}")
    return number / 100 if number > 1 or text.endswith("%") else number


def _check_outputs(report: Path | None, geojson: Path | None, *inputs: Path | None) -> None:
    if report and report.suffix.lower() not in (".html", ".htm"):
        give_up(f"{report}: the report's name must end in .html")
    if geojson and geojson.resolve() in [path.resolve() for path in (*inputs, report) if path]:
        give_up(f"{geojson} would be overwritten. Give --geojson a name of its own")
    for path, kind in (report, WALK_PAGE), (geojson, WALK_GEOJSON):
        if path:
            replaceable_or_exit(path, kind)


def _of_site(story: Story, settings_path: Path | None, data: Path | None) -> dict[str, Any]:
    with installs_or_exit(settings_path, data, "read") as (kiosk, _):
        bindings, overrides = BindingStore(kiosk.store), OverrideStore(kiosk.store)
        return {"bindings": bindings.of(story), "overrides": overrides.of(story)}


def _write_files(
    story: Story,
    outcome: WalkOutcome,
    rates: HitRates | None,
    page: Path | None,
    geojson: Path | None,
) -> None:
    if not (page or geojson):
        return
    from kiosk.field.report import to_geojson, to_html

    if page:
        _write(page, to_html(story, outcome, rates), WALK_PAGE)
    if geojson:
        _write(geojson, to_geojson(outcome, rates), WALK_GEOJSON)


def _write(path: Path, content: bytes, kind: FileKind) -> None:
    write_or_exit(path, content, kind)
    print_line(f"Wrote {path}", err=True)


def _as_data(outcome: WalkOutcome, rates: HitRates | None) -> dict[str, Any]:
    places: list[dict[str, Any]] = [
        {
            "name": place.name,
            "entered": len(place.entries),
            # Rounding must not put a fix inside that was not.
            "closest_m": place.closest_m and max(0.1, round(place.closest_m, 1)),
            "kind": place.kind,
            "miss": place.miss,
            "why": place.why or None,
        }
        for place in outcome.places
    ]
    for place, rate in zip(places, rates.places if rates else (), strict=False):
        place |= vars(rate)
    told = {"choices": outcome.choices, "notes": outcome.notes, "departures": outcome.departures}
    return {
        "places": places,
        "cards": [{"at": round(at, 1), "card": card} for at, card in outcome.cards],
        **{key: [{"at": round(r.at, 1), "text": r.text} for r in told[key]] for key in told},
        "remarks": outcome.remarks,
    }
