"""The walk report's page."""

from typing import NamedTuple

from kiosk.field.outcome import WalkOutcome, clock_time
from kiosk.field.replay.hit_rates import HitRates
from kiosk.field.report.drawing import Drawing, distance, hours
from kiosk.field.report.extent import close_up, whole_walk
from kiosk.field.report.map_data import MapData, scene_of
from kiosk.field.report.map_image import backdrops_of
from kiosk.field.report.outlines import line, metres_along
from kiosk.package.story import Story
from kiosk.reports.html import render
from kiosk.reports.words import duration
from kiosk.site.bindings.names import card_name
from kiosk.text import counted


class TimelineRow(NamedTuple):
    at: float
    what: str
    text: str
    icon: str = ""


def to_html(story: Story, outcome: WalkOutcome, rates: HitRates | None = None) -> bytes:
    scene = scene_of(outcome)
    backdrops = backdrops_of(story.package, outcome.maps)
    sheet = whole_walk(scene, [line(backdrop.corners) for backdrop in backdrops])
    return render(
        "walk.html",
        "walk.css",
        title=story.package.title,
        outcome=outcome,
        sites=scene.sites,
        verdict=_verdict(outcome),
        headlines=_headlines(scene),
        backdrops=backdrops,
        whole=Drawing(scene, sheet, backdrops) if sheet else None,
        close_ups=[
            (site, Drawing(scene, near, backdrops, site))
            for site in scene.sites
            if not site.place.entries and (near := close_up(site))
        ],
        rates=rates,
        rated={rate.name: rate for rate in rates.places} if rates else {},
        timeline=_timeline(story, scene),
        distance=distance,
        clock_time=clock_time,
    )


def _verdict(outcome: WalkOutcome) -> str:
    if not outcome.places:
        return "This story has no places"
    fired = sum(bool(place.entries) for place in outcome.places)
    return f"{fired:,} of {counted(len(outcome.places), 'place')} fired"


def _headlines(scene: MapData) -> list[tuple[str, str]]:
    outcome = scene.outcome
    return [
        ("Length of the track", distance(sum(map(metres_along, scene.stretches)))),
        ("Time", hours(outcome.seconds)),
        ("With no fix", hours(sum(gap.seconds for gap in outcome.gaps))),
        (f"Fixes refused, of {len(outcome.fixes):,}", f"{len(outcome.refused):,}"),
    ]


def _timeline(story: Story, scene: MapData) -> list[TimelineRow]:
    outcome, cards = scene.outcome, story.program.cards
    moments = [
        TimelineRow(
            entry.at, "Fired again" if again else "Fired", f"{site.number}. {site.name}", "fired"
        )
        for site in scene.sites
        for again, entry in enumerate(site.place.entries)
    ]
    moments += [TimelineRow(at, "Card", card_name(cards[card])) for at, card in outcome.cards]
    moments += [
        TimelineRow(gap.at, "No fix", f"For {duration(gap.seconds)}", "dark")
        for gap in outcome.gaps
    ]
    moments += [TimelineRow(note.at, "Note", note.text, "note") for note in outcome.notes]
    moments += [TimelineRow(choice.at, "Assumed", choice.text) for choice in outcome.choices]
    return sorted(moments, key=lambda moment: moment.at)
