"""Works out a reading's trail, its maps and how its places stand. Looking changes nothing."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import starmap

from kiosk.engine.bindings import is_only_chosen
from kiosk.engine.presenters.story import property_of
from kiosk.engine.values.geometry import Point, Shape, bearing, point_inside
from kiosk.engine.values.types import Array
from kiosk.engine.view import (
    MapExtent,
    MapView,
    NextWaypoint,
    PinView,
    PlaceKind,
    PlaceState,
    PlaceView,
    Tally,
    Trail,
)
from kiosk.engine.vm import finds
from kiosk.engine.vm.machine import Machine, option_naming
from kiosk.engine.vm.places import area_of, bound_areas, on_site, zone_areas
from kiosk.rea.definitions import CardDefinition, MapDefinition
from kiosk.rea.expressions import Variable
from kiosk.rea.instructions import Wait
from kiosk.rea.program import spoken_name

Bounds = tuple[Point, Point]

_spot_in = lru_cache(maxsize=512)(point_inside)
"""The screen asks for the trail several times a second."""


def trail(machine: Machine) -> Trail | None:
    program, fix = machine.program, machine.sensors.current_fix()
    if not (program.places or program.maps or machine.bindings.places):
        return None
    drawn = _current_map(machine)
    with machine.trial():
        bounds = _bounds(machine, drawn) if drawn else None
        return Trail(
            _map_view(machine, drawn, bounds) if drawn and bounds else None,
            _next_waypoint(machine, bounds),
            bool(fix),
            fix.accuracy if fix else None,
            machine.sensors.measured("heading"),
            tuple(places_ahead(machine)),
            Tally(len(finds.visited(machine)), len(finds.stops(machine))),
        )


def stops_ahead(machine: Machine) -> dict[str, Shape]:
    """Gives the stops that are open, and that the reader has not been to."""
    left = finds.stops(machine).keys() - finds.visited(machine)
    return {name: area for name, area in places_ahead(machine).items() if name in left}


def stop_name(machine: Machine, name: str) -> str:
    """Gives the label of a pin that stands on a place, or the name of its card, or its own."""
    if name in machine.bindings.places:
        return name
    with machine.trial():
        area, drawn = _area(machine, name), _current_map(machine)
        pins = _pins(machine, drawn, hidden=True) if drawn else {}
        point = area and _nearest_within(area, pins)
        card = finds.stops(machine).get(name)
        return (
            (point and pins[point])
            or (card and property_of(machine, card, "name"))
            or spoken_name(name)
        )


def maps(machine: Machine) -> tuple[MapExtent, ...]:
    with machine.trial():
        drawn = [(each.image, _bounds(machine, each)) for each in machine.program.maps.values()]
    return tuple(MapExtent(image, *bounds) for image, bounds in drawn if bounds)


def areas(machine: Machine) -> dict[str, Shape | None]:
    with machine.trial():
        values = {name: machine.evaluate(area) for name, area in machine.program.places.items()}
    return {name: area if isinstance(area, Shape) else None for name, area in values.items()}


def places(machine: Machine) -> tuple[PlaceView, ...]:
    state, awaited, live = machine.state, _awaited_places(machine), _live_places(machine)
    routines = machine.program.routines.values()
    openers = (opener for routine in routines for opener in routine.extents.values())
    waypoints = {each.place[0] for each in openers if isinstance(each, Wait) and each.place}

    def of_story(name: str, written: Shape | None) -> PlaceView:
        if zone := state.zones.get(name):
            area = on_site(machine, name, zone.area)
            return PlaceView(name, "zone", area, "inside" if zone.inside else "waiting", zone.area)
        if name in awaited:
            return PlaceView(name, "waypoint", awaited[name], "waiting", written)
        kind: PlaceKind = "waypoint" if name in waypoints else "zone"
        ahead = area_of(machine, name, machine.program.places[name])
        return PlaceView(
            name, kind, ahead, "done" if name in state.reached else "not open yet", written
        )

    def bound(name: str, written: Shape) -> PlaceView:
        card = _card_at(machine, name)
        idle: PlaceState = "not open yet" if is_only_chosen(card) else "done"
        now: PlaceState = (
            "inside" if name in state.at_places else "waiting" if name in live else idle
        )
        return PlaceView(name, "bound", on_site(machine, name, written), now, written)

    return (
        *starmap(of_story, areas(machine).items()),
        *starmap(bound, machine.bindings.places.items()),
    )


def places_ahead(machine: Machine) -> dict[str, Shape]:
    zones = machine.state.zones
    return (
        _awaited_places(machine)
        | {name: area for name, area in zone_areas(machine).items() if not zones[name].inside}
        | {
            name: area
            for name, area in _live_places(machine).items()
            if name not in machine.state.at_places
        }
    )


def _card_at(machine: Machine, bound_place: str) -> CardDefinition:
    return machine.program.cards[machine.bindings.card_for("location", bound_place) or ""]


def _live_places(machine: Machine) -> dict[str, Shape]:
    """Gives the bound places that have an action on offer, or a card that is not used up."""

    def is_live(name: str) -> bool:
        card = _card_at(machine, name)
        if is_only_chosen(card):
            return bool(option_naming(machine, card))
        return machine.state.obstacle(card.id) in (None, "cooldown")

    return {name: area for name, area in bound_areas(machine).items() if is_live(name)}


def _awaited_places(machine: Machine) -> dict[str, Shape]:
    with machine.trial():
        return {
            watch.place[0]: area
            for watch in machine.state.watches()
            if isinstance(watch, Wait) and watch.place
            if (area := area_of(machine, *watch.place))
        }


def _next_waypoint(machine: Machine, bounds: Bounds | None) -> NextWaypoint | None:
    fix, awaited = machine.sensors.current_fix(), _awaited_places(machine)
    if not (ahead := awaited or stops_ahead(machine)):
        return None
    name = min(ahead, key=lambda n: ahead[n].outside_by(fix.point) if fix and not awaited else 0)
    spot, words = _spot_in(ahead[name]), stop_name(machine, name)
    waits = (each for each in machine.state.watches() if isinstance(each, Wait))
    return NextWaypoint(
        words,
        max(0, ahead[name].outside_by(fix.point)) if fix else None,
        bearing(fix.point, spot) if fix and spot else None,
        _pin(words, spot, bounds) if spot and bounds else None,
        is_nearest=not awaited,
        has_hint=any(wait.has_hint for wait in waits),
    )


def _area(machine: Machine, name: str) -> Shape | None:
    if bound := machine.bindings.places.get(name):
        return on_site(machine, name, bound)
    written = machine.program.places.get(name)
    return area_of(machine, name, written) if written else None


def _current_map(machine: Machine) -> MapDefinition | None:
    drawn = machine.program.maps
    return drawn.get(machine.state.map) or next(iter(drawn.values()), None)


def _pins(machine: Machine, drawn: MapDefinition, *, hidden: bool) -> dict[Point, str]:
    """Gives the labels of the story's pins, with or without those that are not visible now."""
    return {
        point: machine.fill(pin.label)
        for pin in drawn.pins
        if pin.at.term != Variable(("context", "location"))
        and (hidden or pin.visible is None or machine.holds(pin.visible))
        and isinstance(point := machine.evaluate(pin.at), Point)
    }


def _nearest_within(area: Shape, points: Iterable[Point]) -> Point | None:
    inside = [point for point in points if area.outside_by(point) <= 0]
    return min(inside, key=area.outside_by, default=None)


def _bounds(machine: Machine, drawn: MapDefinition) -> Bounds | None:
    corners = machine.evaluate(drawn.bounds)
    match corners.items if isinstance(corners, Array) else ():
        case [Point() as one, Point() as other]:
            if one.latitude != other.latitude and _east_of(one, other):
                return one, other
    return None


def _map_view(machine: Machine, drawn: MapDefinition, bounds: Bounds) -> MapView:
    labels = _pins(machine, drawn, hidden=False)
    for name, area in _live_places(machine).items():
        if isinstance(centre := area.parts[0], Point):
            labels[centre] = name
    pins = {point: _pin(label, point, bounds) for point, label in labels.items()}
    for been in filter(None, (_area(machine, name) for name in finds.visited(machine))):
        if spot := _nearest_within(been, labels) or _spot_in(been):
            pins[spot] = replace(_pin(labels.get(spot, ""), spot, bounds), visited=True)
    (top_left, bottom_right), fix = bounds, machine.sensors.current_fix()
    corner = Point(top_left.latitude, bottom_right.longitude)
    size = top_left.outside_by(corner), corner.outside_by(bottom_right)
    reader = _pin("", fix.point, bounds) if fix else None
    return MapView(drawn.image, drawn.caption, tuple(pins.values()), reader, *size)


def _pin(label: str, point: Point, bounds: Bounds) -> PinView:
    top_left, bottom_right = bounds
    down = (top_left.latitude - point.latitude) / (top_left.latitude - bottom_right.latitude)
    return PinView(label, _east_of(top_left, point) / _east_of(top_left, bottom_right), down)


def _east_of(origin: Point, point: Point) -> float:
    return math.remainder(point.longitude - origin.longitude, 360)
