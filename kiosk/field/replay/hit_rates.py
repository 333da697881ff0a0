"""How often each place would fire, over many noisy replays of one walk."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kiosk.engine.bindings import Bindings
from kiosk.engine.overrides import Overrides
from kiosk.engine.values.geometry import Point
from kiosk.field.outcome import PlaceOutcome, WalkOutcome
from kiosk.field.recording.entries import Located
from kiosk.field.recording.file import Recording
from kiosk.field.replay.approaches import Pass, passes_by
from kiosk.field.replay.noise import USUAL_ERROR, varied
from kiosk.field.replay.run import replay
from kiosk.field.tracks import Track
from kiosk.package.story import Story
from kiosk.progress import phase
from kiosk.workers import on_all_cores

RUNS = 200
RADII = range(10, 105, 5)
"""The metres that may be suggested. A place that needs more should be moved."""

_SPARE = 3
"""Metres that a suggestion keeps in hand."""
_GOOD_ENOUGH = 0.015
_FEWEST_TO_SHARE_OUT = 40


@dataclass(frozen=True)
class PlaceRate:
    """How reliably one place fires. Each rate is a share of the runs, from 0 to 1."""

    name: str
    fires: float
    twice: float
    """It fired more often than the walk came to it."""
    wrong: float
    """It fired from another stretch of the path."""
    right: float
    """It fired, and only from the right stretch."""
    radius: float | None
    suggested_radius: float | None
    """Its own, if that is as good as any. None if it has no radius, or none would serve."""

    @property
    def advice(self) -> str:
        if self.radius is None:
            return "" if self.right >= 1 - _GOOD_ENOUGH else "It has no radius: redraw it"
        if self.suggested_radius is None:
            return "No radius would serve: move it"
        verb = "Keep" if self.suggested_radius == self.radius else "Try"
        return f"{verb} {self.suggested_radius:g} m"


@dataclass(frozen=True)
class HitRates:
    runs: int
    error: float
    places: tuple[PlaceRate, ...]

    def under(self, rate: float) -> list[PlaceRate]:
        return [place for place in self.places if place.right < rate]


class _Result(NamedTuple):
    """One place in one run, with how near the fixes came to its edge on each sort of pass."""

    right: int
    wrong: int
    nearest_meant: float
    nearest_other: float


def hit_rates(
    story: Story,
    walk: Track | Recording,
    runs: int = RUNS,
    *,
    seed: int | None = None,
    bindings: Bindings | None = None,
    overrides: Overrides | None = None,
    error: float = USUAL_ERROR,
) -> HitRates:
    """Replays a walk many times with GPS error. Only the fixes vary, so the deal is the same."""

    def replayed(walk: Track | Recording) -> WalkOutcome:
        return replay(story, walk, seed=seed, bindings=bindings, overrides=overrides)

    truth = replayed(walk)
    passes = _passes(truth)

    def trial(number: int) -> list[_Result]:
        return _results(replayed(_noisy(walk, (seed or 0) * runs + number, error)), truth, passes)

    trials, numbers = [], range(runs)
    outcomes = map(trial, numbers) if runs < _FEWEST_TO_SHARE_OUT else on_all_cores(trial, numbers)
    with phase("Replaying with GPS error", runs) as add_done:
        for results in outcomes:
            trials.append(results)
            add_done(1)
    columns = zip(truth.places, _results(truth, truth, passes), *trials, strict=True)
    return HitRates(runs, error, tuple(_rate(place, true, rest) for place, true, *rest in columns))


def _noisy(walk: Track | Recording, seed: int, error: float) -> Track | Recording:
    if isinstance(walk, Track):
        return replace(walk, fixes=tuple(filter(None, varied(walk.fixes, seed, error))))
    fixes, entries = iter(varied(walk.track.fixes, seed, error)), []
    for entry in walk.entries:
        if not isinstance(entry, Located):
            entries.append(entry)
        elif fix := next(fixes):
            entries.append(replace(entry, fix=replace(fix, at=entry.fix.at)))
    return replace(walk, entries=tuple(entries))


def _passes(truth: WalkOutcome) -> list[list[Pass]]:
    """Finds each place's passes. A waypoint fires only once, and after the one that it follows."""
    every, opens = [], -math.inf
    for place in truth.places:
        fired = [entry.fix.at for entry in place.entries[:1] if entry.fix]
        since = min([opens, *fired]) if place.kind == "waypoint" else -math.inf
        passes = passes_by(place.area, truth.believed, since) if place.area else []
        if place.kind == "waypoint":
            meant = next((each.at for each in passes if each.is_meant), math.inf)
            passes = [
                each if each.is_meant or since < each.at < meant else replace(each, samples=())
                for each in passes
            ]
            opens = max([since, *fired])
        every.append(passes)
    return every


def _results(outcome: WalkOutcome, truth: WalkOutcome, passes: list[list[Pass]]) -> list[_Result]:
    believed = {round(fix.at, 1): Point(fix.lat, fix.lng) for fix in outcome.believed}
    entries = {place.name: place.entries for place in outcome.places}

    def nearest(place: PlaceOutcome, passes: Iterable[Pass]) -> float:
        moments = (at for each in passes if each.nearest < RADII.stop for at in each.samples)
        points = filter(None, (believed.get(round(at, 1)) for at in moments))
        return min(map(place.area.outside_by, points), default=math.inf) if place.area else math.inf

    results = []
    for place, its_passes in zip(truth.places, passes, strict=True):
        are_meant = [
            next((each.is_meant for each in its_passes if entry.fix.at < each.until), True)
            for entry in entries.get(place.name, ())
            if entry.fix
        ]
        meant = nearest(place, (each for each in its_passes if each.is_meant))
        other = nearest(place, (each for each in its_passes if not each.is_meant))
        results.append(_Result(sum(are_meant), len(are_meant) - sum(are_meant), meant, other))
    return results


def _rate(place: PlaceOutcome, true: _Result, runs: Sequence[_Result]) -> PlaceRate:
    def share(test: Callable[[_Result], object]) -> float:
        return sum(map(bool, map(test, runs))) / len(runs)

    def would_serve(wider_by: float, spare: float) -> float:
        return share(lambda run: run.nearest_meant + spare <= wider_by < run.nearest_other - spare)

    area = place.area
    radius = suggested = area.radius if area and area.kind in ("circle", "buffer") else None
    if radius is not None:
        best = max(RADII, key=lambda each: would_serve(each - radius, _SPARE))
        if would_serve(best - radius, 0) < 0.5 > would_serve(0, 0):
            suggested = None
        elif would_serve(best - radius, 0) - would_serve(0, 0) > _GOOD_ENOUGH:
            suggested = best
    return PlaceRate(
        place.name,
        share(lambda run: run.right or run.wrong),
        share(lambda run: run.right + run.wrong > max(1, true.right)),
        share(lambda run: run.wrong),
        share(lambda run: run.right and not run.wrong),
        radius,
        suggested,
    )
