"""Says of each place how near the walk came, and why it did not fire."""

from bisect import bisect_right

from kiosk.engine.handlers.zones import VAGUEST_FIX
from kiosk.engine.values.geometry import on_globe
from kiosk.engine.view import PlaceView
from kiosk.field.outcome import Miss, PlaceOutcome, clock_time
from kiosk.field.replay.harness import Phase, ReplayHarness
from kiosk.field.replay.track_index import Approach, TrackIndex

NEAR_METRES = 50

_HELD_UP: dict[Miss, str] = {
    "condition": "its condition was not true",
    "too vague": "the fix was too vague to count",
    "busy": "another card was still playing",
    "fenced": "the fence was closed",
}
"""A walk may be in a place several times. The first of these that applies came nearest."""


class MissAnalysis:
    def __init__(self, harness: ReplayHarness) -> None:
        self._harness = harness
        self._believed = TrackIndex(harness.believed)
        self._refused = TrackIndex([fix for fix in harness.refused if on_globe(fix.lat, fix.lng)])
        self._firsts = [phase.first for phase in harness.phases]

    def of(self, place: PlaceView) -> PlaceOutcome:
        entries = tuple(self._harness.entries.get(place.name, ()))
        near = self._believed.approach(place.area) if place.area else None
        miss, why = (None, "") if entries else self._miss(place, near)
        metres, fix = (near.metres, self._harness.believed[near.closest]) if near else (None, None)
        return PlaceOutcome(place.name, place.kind, place.area, entries, metres, fix, miss, why)

    def _miss(self, place: PlaceView, near: Approach | None) -> tuple[Miss, str]:
        if not place.area:
            return "no area", "Its area could not be worked out. Try wayside check."
        if near and near.inside:
            return self._though_inside(place, near.inside)
        if (doubted := self._refused.approach(place.area)) and doubted.inside:
            return "fix refused", "The only fixes inside it were too wild or vague to be believed."
        if not near:
            return "no fix", "The walk has no fix that could be believed."
        unopened = "" if self._openings(place) else " The story never opened it, either."
        if near.metres > NEAR_METRES:
            return "never near", f"The walk never came near it.{unopened}"
        passed = f"The walk {self._passed(near.metres, near.closest)}"
        if unopened or _is_open(place, self._phase(near.closest)):
            return "near miss", f"{passed}.{unopened}"
        return "near miss", self._while_open(place) or f"{passed}, while it was not open."

    def _while_open(self, place: PlaceView) -> str:
        """Describes a near miss while the place was open. A loop passes its last place early."""
        phases, fixes = self._harness.phases, self._harness.believed
        spans = zip(phases, [*self._firsts[1:], len(fixes)], strict=True)
        numbers = [n for p, end in spans if _is_open(place, p) for n in range(p.first, end)]
        near = TrackIndex([fixes[n] for n in numbers]).approach(place.area) if place.area else None
        if not near or near.inside or near.metres > NEAR_METRES:
            return ""
        return f"While it was open, the walk {self._passed(near.metres, numbers[near.closest])}."

    def _passed(self, metres: float, number: int) -> str:
        return f"passed {max(1, round(metres))} m outside it at {self._time(number)}"

    def _though_inside(self, place: PlaceView, inside: list[int]) -> tuple[Miss, str]:
        causes = {self._hindrance(place, number): number for number in reversed(inside)}
        for miss, words in _HELD_UP.items():
            if miss in causes:
                return miss, f"The walk was inside it at {self._time(causes[miss])}, but {words}."
        was_inside = f"The walk was inside it at {self._time(inside[0])}"
        if not any(self._phase(number).waiting for number in inside):
            return "not open", f"{was_inside}, while no story was being read."
        if not (openings := self._openings(place)):
            return "not open", f"{was_inside}, but the story never opened it.{self._blocker()}"
        if passed := self._while_open(place):
            return "near miss", f"{passed} It went inside only at other times."
        if openings[-1] > inside[0]:
            return "not open", f"{was_inside}, before the story opened it."
        return "not open", f"{was_inside}, after the story had stopped waiting for it."

    def _hindrance(self, place: PlaceView, number: int) -> Miss:
        phase = self._phase(number)
        if not _is_open(place, phase):
            return "not open"
        if place.kind == "waypoint":
            return "busy" if phase.interrupted else "condition"
        if phase.fenced or phase.interrupted:
            return "fenced" if phase.fenced else "busy"
        is_vague = (self._harness.believed[number].acc or VAGUEST_FIX + 1) > VAGUEST_FIX
        return "too vague" if is_vague else "not open"

    def _phase(self, number: int) -> Phase:
        return self._harness.phases[bisect_right(self._firsts, number) - 1]

    def _openings(self, place: PlaceView) -> list[int]:
        return [phase.first for phase in self._harness.phases if _is_open(place, phase)]

    def _blocker(self) -> str:
        last = next(phase.waiting for phase in reversed(self._harness.phases) if phase.waiting)
        return "".join(f" It was still waiting for {name}." for name in last.waypoints)

    def _time(self, number: int) -> str:
        return clock_time(self._harness.believed[number].at - self._harness.start)


def _is_open(place: PlaceView, phase: Phase) -> bool:
    if not (waiting := phase.waiting):
        return False
    return place.kind == "bound" or place.name in waiting.zones or place.name in waiting.waypoints
