"""The walk report's page."""

from typing import NamedTuple

from kiosk.field.hit_rates import HitRates
from kiosk.field.outcome import Outcome, clock_time
from kiosk.field.report.backdrop import backdrops_of
from kiosk.field.report.drawing import Drawing
from kiosk.field.report.framing import close_up, whole_walk
from kiosk.field.report.outlines import line, metres_along
from kiosk.field.report.scene import Scene, scene_of
from kiosk.field.report.wording import distance, hours
from kiosk.package.story import Story
from kiosk.reports.html import render
from kiosk.reports.words import duration
from kiosk.station.bindings.words import card_name
from kiosk.station.words import counted


class Moment(NamedTuple):
    at: float
    what: str
    text: str
    icon: str = ""


def to_html(story: Story, outcome: Outcome, rates: HitRates | None = None) -> bytes:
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


def _verdict(outcome: Outcome) -> str:
    if not outcome.places:
        return "This story has no places"
    fired = sum(bool(place.entries) for place in outcome.places)
    return f"{fired:,} of {counted(len(outcome.places), 'place')} fired"


def _headlines(scene: Scene) -> list[tuple[str, str]]:
    outcome = scene.outcome
    return [
        ("Length of the track", distance(sum(map(metres_along, scene.stretches)))),
        ("Time", hours(outcome.seconds)),
        ("With no fix", hours(sum(gap.seconds for gap in outcome.gaps))),
        (f"Fixes refused, of {len(outcome.fixes):,}", f"{len(outcome.refused):,}"),
    ]


def _timeline(story: Story, scene: Scene) -> list[Moment]:
    outcome, cards = scene.outcome, story.program.cards
    moments = [
        Moment(
            entry.at, "Fired again" if again else "Fired", f"{site.number}. {site.name}", "fired"
        )
        for site in scene.sites
        for again, entry in enumerate(site.place.entries)
    ]
    moments += [Moment(at, "Card", card_name(cards[card])) for at, card in outcome.cards]
    moments += [
        Moment(gap.at, "No fix", f"For {duration(gap.seconds)}", "dark") for gap in outcome.gaps
    ]
    moments += [Moment(note.at, "Note", note.text, "note") for note in outcome.notes]
    moments += [Moment(choice.at, "Assumed", choice.text) for choice in outcome.choices]
    return sorted(moments, key=lambda moment: moment.at)
