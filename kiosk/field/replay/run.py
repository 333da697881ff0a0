"""Walks a story along a track or a recording, far faster than real time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from hardware.gps import Fix
from hardware.gps.adapter import LOST_SECONDS
from hardware.gps.filter import GAP_INTERVALS
from kiosk.engine.bindings import NO_BINDINGS, Bindings
from kiosk.engine.overrides import NO_OVERRIDES, Overrides
from kiosk.field.outcome import FixGap, WalkOutcome
from kiosk.field.recording.file import Recording
from kiosk.field.replay.harness import ReplayHarness
from kiosk.field.replay.misses import MissAnalysis
from kiosk.field.replay.recorded import RecordedReplay, visits_of
from kiosk.field.tracks import Track
from kiosk.package.story import Story
from kiosk.progress import as_phase
from kiosk.visit.visit import local_time

DEFAULT_SEED = 1


def replay(
    story: Story,
    walk: Track | Recording,
    *,
    seed: int | None = None,
    bindings: Bindings | None = None,
    overrides: Overrides | None = None,
) -> WalkOutcome:
    """Replays a walk. A seed, bindings or overrides take the place of a recording's own."""
    if isinstance(walk, Track):
        return _along(story, walk, seed, bindings, overrides)
    if not visits_of(story, walk):
        outcome = _along(story, walk.track, seed, bindings, overrides)
        remark = "This story was not read on that walk, so only the fixes were replayed."
        return replace(outcome, remarks=(*outcome.remarks, remark))
    recorded = RecordedReplay(story, walk, seed, bindings, overrides)
    recorded.run()
    outcome = _outcome(recorded.harness, walk.track)
    return replace(
        outcome,
        notes=tuple(recorded.notes),
        departures=recorded.departures(),
        remarks=(*outcome.remarks, *recorded.remarks()),
        began=walk.heading.began,
    )


def _along(
    story: Story,
    track: Track,
    seed: int | None,
    bindings: Bindings | None,
    overrides: Overrides | None,
) -> WalkOutcome:
    harness = ReplayHarness(story, now=track.fixes[0].at if track.fixes else 0)
    harness.begin(
        track.began.astimezone() if track.began else local_time(),
        seed=DEFAULT_SEED if seed is None else seed,
        bindings=NO_BINDINGS if bindings is None else bindings,
        overrides=overrides or NO_OVERRIDES,
    )
    for fix in as_phase("Replaying the walk", track.fixes):
        harness.wait_until(fix.at)
        harness.locate(fix, fix)
    return _outcome(harness, track)


def _outcome(harness: ReplayHarness, track: Track) -> WalkOutcome:
    harness.end()
    return WalkOutcome(
        tuple(map(MissAnalysis(harness).of, harness.places)),
        track.fixes,
        tuple(harness.believed),
        tuple(harness.refused),
        tuple(_gaps(harness.believed, harness.start, harness.now)),
        tuple(harness.cards),
        tuple(harness.choices),
        remarks=track.remarks,
        seconds=harness.now - harness.start,
        began=track.began,
        maps=harness.maps,
    )


def _gaps(believed: Sequence[Fix], start: float, end: float) -> Iterator[FixGap]:
    """Finds the losses of fix. A device that logs seldom has not lost its fix in between."""
    usual = median([b.at - a.at for a, b in pairwise(believed)] or [0])
    longest = max(LOST_SECONDS, GAP_INTERVALS * usual)
    for before, after in pairwise([None, *believed, None]):
        since, until = before.at if before else start, after.at if after else end
        if until - since > longest:
            yield FixGap(since - start, until - since, before, after)
