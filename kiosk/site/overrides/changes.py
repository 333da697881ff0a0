"""An override beside the place that it changes, and what the story has done since."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal, Self

from kiosk.engine import Reading
from kiosk.engine.bindings import Binding, Bindings
from kiosk.engine.overrides import Override
from kiosk.engine.values.geometry import Point, Shape, centre_of
from kiosk.engine.values.types import show
from kiosk.engine.view import PlaceKind, PlaceState
from kiosk.package.story import Story
from kiosk.rea.lint.maps import misplaced
from kiosk.rea.program import spoken_name

Fate = Literal["gone", "caught up", "moved"]

SAME_METRES = 1.0
"""An author may round a coordinate to five places."""
_ANY_DAY = datetime(2000, 1, 1, tzinfo=UTC)


class OverrideError(Exception):
    """A refused change of places. Its text says why, on one line."""


@dataclass(frozen=True)
class PlaceChange:
    override: Override
    was: str = ""
    """The place's own area when the change was made, in Rea. Empty if it is not known."""

    @classmethod
    def of(cls, place: "SitePlace", override: Override) -> Self:
        return cls(override, in_rea(place.own) if place.own else "")


@dataclass(frozen=True)
class SitePlace:
    """A place of the story or of a binding, with the change that staff have made to it."""

    name: str
    kind: PlaceKind | None
    """None if only its change is left."""
    own: Shape | None
    """As the story or the binding has it when a visit begins."""
    change: PlaceChange | None
    state: PlaceState = "not open yet"
    in_visit: Shape | None = None
    """The same in the visit under way, since an area may depend on a variable."""

    @property
    def title(self) -> str:
        return self.name if self.kind == "bound" else spoken_name(self.name)

    @property
    def override(self) -> Override:
        return self.change.override if self.change else Override()

    @cached_property
    def area(self) -> Shape | None:
        return self.override.applied_to(self.in_visit or self.own)

    @cached_property
    def centre(self) -> Point | None:
        return centre_of(self.area) if self.area else self.override.centre

    @property
    def radius(self) -> float | None:
        return (self.area.radius or None) if self.area else self.override.radius

    @property
    def is_circle(self) -> bool:
        """Whether it is a circle. One whose area is not known can only be made one."""
        area = self.area
        return not area or (area.kind in ("circle", "buffer") and isinstance(area.parts[0], Point))

    @cached_property
    def fate(self) -> Fate | None:
        """What has become of its own area since it was changed, if anything has."""
        if not self.change:
            return None
        if not self.kind:
            return "gone"
        if not self.own or in_rea(self.own) == self.change.was:
            return None
        if _is_alike(self.own, self.override.applied_to(self.own)):
            return "caught up"
        return "moved" if self.change.was else None

    def under(self, override: Override) -> Self:
        return replace(self, change=PlaceChange.of(self, override))


def site_places(
    story: Story, bindings: Bindings, changes: Mapping[str, PlaceChange]
) -> list[SitePlace]:
    opening = Reading.start(story.program, 0, _ANY_DAY, bindings=bindings)
    places: dict[str, SitePlace] = {}
    for view in opening.places():
        place = SitePlace(view.name, view.kind, view.written, changes.get(view.name), view.state)
        places.setdefault(view.name, place)
    gone = (SitePlace(name, None, None, changes[name]) for name in changes if name not in places)
    return [*places.values(), *gone]


def far_away(story: Story, changes: Mapping[str, PlaceChange]) -> dict[str, str]:
    """A warning for each place that is moved far from all maps, or with none from all places."""
    opening = Reading.start(story.program, 0, _ANY_DAY)
    maps = [(each.north_west, each.south_east) for each in opening.maps()]
    centres = [centre_of(each.written) for each in opening.places() if each.written]
    corners = maps or [(centre, centre) for centre in centres]
    bounds = [((a.latitude, a.longitude), (b.latitude, b.longitude)) for a, b in corners]
    where = "outside the map" if maps else "from the story's places"
    warnings = {}
    for name, change in changes.items():
        if at := change.override.centre:
            advice = [misplaced((at.latitude, at.longitude), each) or "" for each in bounds]
            if advice and all(advice):
                guess = next((each for each in advice if each.endswith("?")), advice[0])
                warnings[name] = f"It is far {where}. {guess}"
    return warnings


def far_bindings(story: Story, bindings: Iterable[Binding]) -> list[str]:
    """The same warnings for places that are bound to cards, each with the place's name."""
    places = {
        each.value: PlaceChange(Override(Point(each.place.latitude, each.place.longitude)))
        for each in bindings
        if each.place
    }
    return [f"{name}: {why}" for name, why in far_away(story, places).items()] if places else []


def in_rea(part: Point | Shape) -> str:
    if isinstance(part, Point):
        return f"@({show(round(part.latitude, 6))}, {show(round(part.longitude, 6))})"
    inner = list(map(in_rea, part.parts))
    if part.kind in ("+", "-"):
        is_nested = getattr(part.parts[1], "kind", "") in ("+", "-")
        return f"{inner[0]} {part.kind} {f'({inner[1]})' if is_nested else inner[1]}"
    radius = [show(part.radius)] if part.kind in ("circle", "buffer") else []
    return f"{part.kind}({', '.join(inner + radius)})"


def _is_alike(one: Point | Shape, other: Point | Shape | None) -> bool:
    if isinstance(one, Point):
        return isinstance(other, Point) and one.outside_by(other) <= SAME_METRES
    return (
        isinstance(other, Shape)
        and (one.kind, len(one.parts)) == (other.kind, len(other.parts))
        and abs(one.radius - other.radius) < SAME_METRES / 2
        and all(map(_is_alike, one.parts, other.parts))
    )
