"""Renders the walk report's page, and chooses the ground that each of its maps shows."""

from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from hardware.globe import METRES_PER_DEGREE, squeeze_at
from kiosk.field.outcome import WalkOutcome, clock_time
from kiosk.field.replay.hit_rates import HitRates
from kiosk.field.report.drawing import Drawing, distance, hours
from kiosk.field.report.map_data import MapData, MappedPlace, backdrops_of, map_data_of
from kiosk.field.report.outlines import envelope, line, metres_along, point_of
from kiosk.field.report.projection import Projection
from kiosk.package.story import Story
from kiosk.reports.html import render
from kiosk.reports.words import duration
from kiosk.site.bindings.names import card_name
from kiosk.text import counted

_PAGE = 960, (420, 760), 60
"""The main map's width, its least and most height, and the fewest metres that it shows."""
_SHORT_WALK = 600
"""Metres. A shorter one still gets the places that would be on a map of this."""


class TimelineRow(NamedTuple):
    at: float
    what: str
    text: str
    icon: str = ""


def to_html(story: Story, outcome: WalkOutcome, rates: HitRates | None = None) -> bytes:
    map_data = map_data_of(outcome)
    backdrops = backdrops_of(story.package, outcome.maps)
    projection = whole_walk(map_data, [line(backdrop.corners) for backdrop in backdrops])
    return render(
        "walk.html",
        "walk.css",
        title=story.package.title,
        outcome=outcome,
        places=map_data.places,
        verdict=_verdict(outcome),
        headlines=_headlines(map_data),
        backdrops=backdrops,
        whole=Drawing(map_data, projection, backdrops) if projection else None,
        close_ups=[
            (mapped, Drawing(map_data, near, backdrops, mapped))
            for mapped in map_data.places
            if not mapped.place.entries and (near := close_up(mapped))
        ],
        rates=rates,
        rated={rate.name: rate for rate in rates.places} if rates else {},
        timeline=_timeline(story, map_data),
        distance=distance,
        clock_time=clock_time,
    )


def _verdict(outcome: WalkOutcome) -> str:
    if not outcome.places:
        return "This story has no places"
    fired = sum(bool(place.entries) for place in outcome.places)
    return f"{fired:,} of {counted(len(outcome.places), 'place')} fired"


def _headlines(map_data: MapData) -> list[tuple[str, str]]:
    outcome = map_data.outcome
    return [
        ("Length of the track", distance(sum(map(metres_along, map_data.stretches)))),
        ("Time", hours(outcome.seconds)),
        ("With no fix", hours(sum(gap.seconds for gap in outcome.gaps))),
        (f"Fixes refused, of {len(outcome.fixes):,}", f"{len(outcome.refused):,}"),
    ]


def _timeline(story: Story, map_data: MapData) -> list[TimelineRow]:
    outcome, cards = map_data.outcome, story.program.cards
    moments = [
        TimelineRow(
            entry.at,
            "Fired again" if again else "Fired",
            f"{mapped.number}. {mapped.name}",
            "fired",
        )
        for mapped in map_data.places
        for again, entry in enumerate(mapped.place.entries)
    ]
    moments += [TimelineRow(at, "Card", card_name(cards[card])) for at, card in outcome.cards]
    moments += [
        TimelineRow(gap.at, "No fix", f"For {duration(gap.seconds)}", "dark")
        for gap in outcome.gaps
    ]
    moments += [TimelineRow(note.at, "Note", note.text, "note") for note in outcome.notes]
    moments += [TimelineRow(choice.at, "Assumed", choice.text) for choice in outcome.choices]
    return sorted(moments, key=lambda moment: moment.at)


def whole_walk(map_data: MapData, maps: list[BaseGeometry]) -> Projection | None:
    """Frames the main map, if there is anything to draw. Nothing far or vast shrinks the walk."""
    grounds = [mapped.ground for mapped in map_data.places if not mapped.ground.is_empty]
    if not (core := map_data.stretches or grounds):
        return None
    walk = envelope(core)
    widest = 2.5 * max(_span([walk]), _SHORT_WALK)
    things = [walk, *(ground for ground in grounds if _span([walk, ground]) <= widest)]
    maps = [drawn for drawn in maps if _span([*things, drawn]) <= 2 * _span(things)]
    for drawn in maps:
        if envelope([drawn, *things]).equals(envelope([drawn])):
            return Projection.around([drawn], *_PAGE, margins=0)
    return Projection.around(things + maps, *_PAGE, margins=120)


def close_up(mapped: MappedPlace) -> Projection | None:
    """Frames a missed place so that the gap shows, with the whole place if there is room."""
    gap = mapped.place.closest_m or 0
    if mapped.ground.is_empty or not mapped.place.closest:
        return None
    things = [line(mapped.shortfall or [point_of(mapped.place.closest)])]
    if _span([mapped.ground]) <= (8 * gap or 400):
        things.append(mapped.ground)
    return Projection.around(things, 320, (260, 260), max(15, min(3 * gap or 60, 60)), margins=80)


def _span(things: list[BaseGeometry]) -> float:
    west, south, east, north = envelope(things).bounds
    return max((east - west) * squeeze_at((south + north) / 2), north - south) * METRES_PER_DEGREE
