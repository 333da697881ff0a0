"""Changed places in words, for staff and for the author."""

import re
from collections.abc import Iterable

from kiosk.engine.values.geometry import Shape, centre_of
from kiosk.package.story import Story
from kiosk.rea.expressions import Expression
from kiosk.rea.source import Position
from kiosk.site.overrides.changes import Fate, SitePlace, in_rea
from kiosk.text import did_you_mean

FATES: dict[Fate, str] = {
    "gone": "This place is gone",
    "caught up": "Its own area now says the same",
    "moved": "Its own area has changed since",
}

_ADVICE: dict[Fate, str] = {
    "gone": "so the change does nothing. It is kept in case the place comes back",
    "caught up": "so the change is no longer needed",
    "moved": "and the change made here still holds over it",
}
_KINDS = {"zone": "A zone", "waypoint": "A waypoint", "bound": "A place bound to a card"}
_SHAPES = {"path": "a path", "area": "a polygon"}


def length(metres: float) -> str:
    if metres < 999.5:
        return f"{metres:.0f} m"
    return f"{metres / 1000:.{1 if metres < 99_950 else 0}f} km"


def shape_of(place: SitePlace) -> str:
    kind = _KINDS.get(place.kind or "", "A place")
    if not place.area:
        return f"{kind} whose area is not known yet. With a centre and a radius, it is a circle."
    if place.is_circle:
        return f"{kind}, with a radius of {place.area.radius:g} m."
    margin = f", with {place.radius:g} m round it" if place.radius else ""
    return f"{kind}: {_SHAPES.get(_core(place.area), 'a compound shape')}{margin}."


def radius_meaning(place: SitePlace) -> str:
    if place.is_circle or not place.area:
        return "A visitor must come this near to its centre."
    if _core(place.area) == "path":
        return "For a path, the radius is how far to either side of the line still counts."
    return "For a shape, the radius is a margin: this far outside its edge still counts."


def summary(place: SitePlace) -> str:
    """A change in words, such as: Moved 32 m. Radius 40 m, not 25 m."""
    centre, radius, own = place.override.centre, place.override.radius, place.own
    parts = []
    if centre:
        parts.append(f"Moved {length(centre_of(own).outside_by(centre))}." if own else "Moved.")
    if radius:
        before = f", not {own.radius:g} m" if own and own.radius not in (0, radius) else ""
        parts.append(f"Radius {radius:g} m{before}.")
    return " ".join(parts)


def advice(place: SitePlace) -> str:
    return f"{FATES[place.fate]}, {_ADVICE[place.fate]}." if place.fate else ""


def unknown_place(name: str, known: Iterable[str]) -> str:
    """What to say of a change in a file, if no place has its name."""
    hint = did_you_mean(name, known)
    return f'There is no place "{name}", so its change does nothing. {hint}'.strip()


def rea_line(story: Story, place: SitePlace) -> str:
    """The author's own line with the new area in it. Empty if there is nothing to paste."""
    if not (place.kind and place.area) or place.fate == "caught up":
        return ""
    area = in_rea(place.area)
    if place.kind == "bound":
        name = "_".join(re.findall(r"\w+", place.name.lower()))
        return f"{{zone {name if name[:1].isalpha() else f'place_{name}'}, {area}}}"
    written = story.program.places[place.name]
    lines = written.position.file.text[_lines_of(written)]
    return " ".join(line.strip() for line in lines.replace(written.source, area, 1).split("\n"))


def where_written(story: Story, place: SitePlace) -> str:
    if place.kind == "bound":
        return "It is bound on the kiosk. As a zone of the story it would be"
    written = story.program.places[place.name]
    file, lines = written.position.file, _lines_of(written)
    first, last = (Position(file, offset).line for offset in (lines.start, lines.stop))
    return f"For {file.path}, " + (f"line {first}" if first == last else f"lines {first} to {last}")


def _lines_of(area: Expression) -> slice:
    """The span of the whole lines that an area's command is written on."""
    text, offset = area.position.file.text, area.position.offset
    opening = max(0, text.rfind("{", 0, offset + 1))
    end = max(opening, text.find(area.source, opening)) + len(area.source)
    return slice(text.rfind("\n", 0, opening) + 1, f"{text}\n".find("\n", end))


def _core(area: Shape) -> str:
    inner = area.parts[0]
    has_margin = area.kind in ("circle", "buffer")
    return _core(inner) if has_margin and isinstance(inner, Shape) else area.kind
