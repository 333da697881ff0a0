"""Draws a walk's map: the paths, marks and labels that `walk_map.html` sets down."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from kiosk.field.outcome import clock_time
from kiosk.field.report.labels import LabelBox, Labeller, shortened
from kiosk.field.report.map_data import MapData, MapImage, MappedPlace
from kiosk.field.report.outlines import line, pieces, point_of
from kiosk.field.report.projection import Projection, Spot, path_data
from kiosk.reports.words import duration

_CROWD = 40
"""With more places than this in sight, marks are small and only misses have labels."""
_ARROW_EVERY = 170


class MapMark(NamedTuple):
    kind: str
    spot: Spot
    title: str = ""
    turn: int = 0
    size: float = 1


class Drawing:
    """One map. With a `subject` it is a close-up, where other places are faint outlines."""

    def __init__(
        self,
        map_data: MapData,
        projection: Projection,
        backdrops: Sequence[MapImage],
        subject: MappedPlace | None = None,
    ) -> None:
        self.projection = projection
        self.grid = projection.grid
        self.backdrops = [
            (n, projection.fitting(*each.corners)) for n, each in enumerate(backdrops)
        ]
        self.paths: list[tuple[str, str]] = []
        self.marks: list[MapMark] = []
        self._map_data, self._subject = map_data, subject
        self._spots: list[Spot] = []
        self._wanted_labels: list[tuple[Spot, str, *tuple[str, ...]]] = []
        self._track = self._drawn(map_data.stretches)
        self._labeller = Labeller(projection, self._track)
        self.labels = self._labeller.labels
        seen = [(mapped, projection.drawn(mapped.ground)) for mapped in map_data.places]
        seen = [(mapped, drawn) for mapped, drawn in seen if not drawn.is_empty]
        self.places = [mapped for mapped, _ in seen]
        self._draw_areas(seen)
        self._draw_track()
        self._draw_shortfalls([subject] if subject else self.places)
        self._draw_events()
        self._mark_places([pair for pair in seen if subject is None or pair[0] is subject])
        self._write_labels()

    def _drawn(self, things: Iterable[BaseGeometry]) -> BaseGeometry:
        parts = [piece for thing in things for piece in pieces(self.projection.drawn(thing))]
        return shapely.GeometryCollection(parts)

    def _mark(self, mark: MapMark, room: float = 11) -> None:
        if self.projection.shows(mark.spot):
            self.marks.append(mark)
            self._labeller.reserve_round(mark.spot, room * mark.size)
            if room > 5:
                self._spots.append(mark.spot)

    def _draw_areas(self, seen: list[tuple[MappedPlace, BaseGeometry]]) -> None:
        others = [drawn for mapped, drawn in seen if self._subject and mapped is not self._subject]
        self.paths.append(("other", "".join(path_data(drawn, 40) for drawn in others[:6])))
        for mapped, drawn in sorted(seen, key=lambda pair: -pair[1].area):
            if self._subject in (None, mapped):
                self.paths.append(
                    (f"area {mapped.state}{'' if drawn.area else ' thin'}", path_data(drawn))
                )

    def _draw_track(self) -> None:
        track = path_data(self._track, 150 if self._subject else 5000)
        dark = path_data(self._drawn(straight for _, straight in self._map_data.gaps))
        self.paths += [("casing", track), ("dark", dark), ("track", track)]
        refused = (
            shapely.get_coordinates(self.projection.drawn(self._map_data.refused)).round(1).tolist()
        )
        crosses = _thinned(refused)
        for spot in crosses[:: len(crosses) // (30 if self._subject else 500) + 1]:
            self.marks.append(MapMark("refused", spot))
        for stretch in pieces(self._track.simplify(5, preserve_topology=False)):
            for along in range(_ARROW_EVERY // 2, min(int(stretch.length), 8000), _ARROW_EVERY):
                behind, here, ahead = (stretch.interpolate(along + step) for step in (-18, 0, 18))
                # Only where the way is plain, and so never in a standing receiver's scribble.
                if behind.distance(ahead) > 35 and not self._subject and self.projection.scale < 3:
                    turn = math.degrees(math.atan2(ahead.y - behind.y, ahead.x - behind.x))
                    x, y = shapely.shortest_line(here, self._track).coords[1]
                    self.marks.append(
                        MapMark("onward", (round(x, 1), round(y, 1)), turn=round(turn))
                    )

    def _draw_shortfalls(self, places: list[MappedPlace]) -> None:
        for mapped in places:
            if mapped.shortfall and (self._subject or mapped.place.miss == "near miss"):
                self.paths.append(("gap", path_data(self.projection.drawn(line(mapped.shortfall)))))
                (x, y), (to_x, to_y) = map(self.projection.spot, mapped.shortfall)
                self._mark(MapMark("nearest", (x, y), f"Closest to {mapped.name}"), 4)
                for eighths in range(9):
                    along = x + (to_x - x) * eighths / 8, y + (to_y - y) * eighths / 8
                    self._labeller.reserve_round(along, 2)
                if self._subject:
                    middle = (x + to_x) / 2, (y + to_y) / 2
                    self._wanted_labels.append(
                        (middle, "measure", distance(mapped.place.closest_m or 0))
                    )

    def _draw_events(self) -> None:
        outcome, spot = self._map_data.outcome, self.projection.spot
        if not self._subject:
            entries = (entry.fix for mapped in self.places for entry in mapped.place.entries)
            for entered in _thinned(spot(point_of(fix)) for fix in entries if fix):
                self._mark(
                    MapMark("entry", entered, size=0.6 if len(self.places) > _CROWD else 1), 4
                )
        if outcome.believed and not self._subject:
            start, end = (spot(point_of(outcome.believed[index])) for index in (0, -1))
            is_loop = math.dist(start, end) < 20
            self._mark(MapMark("start", start))
            self._wanted_labels.append((start, "end", "Start and end" if is_loop else "Start"))
            if not is_loop:
                self._mark(MapMark("end", end))
                self._wanted_labels.append((end, "end", "End"))
        for note in outcome.notes:
            if note.fix:
                self._mark(MapMark("note", at := spot(point_of(note.fix)), note.text))
                self._wanted_labels.append(
                    (at, "note", shortened(note.text) or "Note", clock_time(note.at))
                )
        longest = sorted(self._map_data.gaps, key=lambda pair: -pair[0].seconds)[:6]
        for gap, straight in longest:
            drawn = self.projection.drawn(straight)
            if not drawn.is_empty and (drawn.length > 100 or not self._subject):
                middle = drawn.centroid.x, drawn.centroid.y
                self._wanted_labels.append(
                    (middle, "silence", f"No fix for {duration(gap.seconds)}")
                )

    def _mark_places(self, seen: list[tuple[MappedPlace, BaseGeometry]]) -> None:
        is_crowded = len(seen) > _CROWD
        for mapped, drawn in sorted(seen, key=lambda pair: pair[1].area):
            spot, name = self._free_spot(drawn), f"{mapped.number}. {shortened(mapped.name)}"
            self._mark(MapMark(mapped.state, spot, name, size=0.6 if is_crowded else 1))
            wordings = [name, str(mapped.number)]
            if mapped.place.miss == "near miss":
                wordings.insert(0, f"{name}, {distance(mapped.place.closest_m or 0)} off")
            if not self._subject and not (is_crowded and mapped.state == "fired"):
                self._wanted_labels.append((spot, mapped.state, *wordings))

    def _free_spot(self, drawn: BaseGeometry) -> Spot:
        """Finds where to mark a place: its middle, or its edge if another mark is there."""
        is_hollow = not drawn.contains(drawn.centroid)
        corners = shapely.get_coordinates(drawn)
        middle = drawn.point_on_surface() if is_hollow else drawn.centroid
        spots = [(middle.x, middle.y), *corners[:: len(corners) // 8 + 1].tolist()]
        free = (
            spot
            for spot in spots
            if self.projection.shows(spot)
            and all(math.dist(spot, other) > 18 for other in self._spots)
        )
        x, y = next(free, spots[0])
        return round(x, 1), round(y, 1)

    def _write_labels(self) -> None:
        projection = self.projection
        self._labeller.reserve(
            LabelBox(0, projection.height - 40, projection.ruler[1] + 30, projection.height)
        )
        self._labeller.reserve(LabelBox(projection.width - 36, 0, projection.width, 50))
        order = "measure", "missed", "end", "fired", "note", "silence"
        for wanted in sorted(self._wanted_labels, key=lambda wanted: order.index(wanted[1])):
            if projection.shows(wanted[0]):
                self._labeller.add(*wanted)


def _thinned(spots: Iterable[Spot]) -> list[Spot]:
    """Keeps one of each set of spots that would lie on top of each other."""
    return list({(x // 8, y // 8): (x, y) for x, y in spots}.values())


def distance(metres: float) -> str:
    if metres >= 999.5:
        return f"{metres / 1000:,.{0 if metres >= 99_950 else 1}f} km".replace(".0 ", " ")
    return "under 1 m" if 0 < metres < 1 else f"{metres:.0f} m"


def hours(seconds: float) -> str:
    whole, minutes = divmod(round(seconds / 60), 60)
    return f"{whole:,} h {minutes} min".removesuffix(" 0 min") if whole else duration(seconds)
