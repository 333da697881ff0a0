"""The field screen's large figures. Each state is a word, so that none rests on a colour."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kiosk.engine.values.geometry import Point, bearing
from kiosk.site.overrides import SitePlace
from kiosk.site.overrides.descriptions import length
from kiosk.ui.prompts.trail import FAIR_METRES, GOOD_METRES
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.staff.field.model import LivePosition
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, PolledBox, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.drawings import Arrow

_POINTS = "N", "NE", "E", "SE", "S", "SW", "W", "NW"
_STATES = {"inside": "Entered"}
"""A visit stands still in staff mode, so it may be inside a place that the walker has left."""
_FIGURE = 2.3
"""Times the size of ordinary words."""


class Bearing(NamedTuple):
    figure: str
    point: int | None = None
    """Of the compass, in eighths from north."""
    is_inside: bool = False


def way_to(place: SitePlace, here: Point | None) -> Bearing:
    if not (here and place.area and place.centre):
        return Bearing("–")
    if (metres := place.area.outside_by(here)) <= 0:
        return Bearing("Inside", is_inside=True)
    return Bearing(length(max(1, metres)), round(bearing(here, place.centre) / 45) % 8)


def row_height(w: Widgets) -> int:
    return max(w.style.metrics.touch, round(1.25 * _FIGURE * w.body.size) + w.gap)


def fix_panel(w: Widgets, gps: LivePosition) -> Box:
    def draw(lines: tuple[str, str, str]) -> Box:
        figure = _figure(w, lines[0], w.style.theme.ink)
        room = w.width - figure.width - 2 * w.gap
        box = Box(w.width, row_height(w))
        box.put(row([figure, _two_lines(w, *lines[1:], w.style.theme.ink, room)], 2 * w.gap), 0)
        return box

    return PolledBox(w.width, row_height(w), partial(_fix_in_words, gps), draw)


class PlaceRow(Tappable):
    """A place with its live distance and bearing. It is white on black from inside the place."""

    def __init__(
        self, w: Widgets, place: SitePlace, gps: LivePosition, action: Action | None
    ) -> None:
        super().__init__(w.width, row_height(w), action)
        self.text, self.radius = place.title, w.radius
        draw = partial(_draw_row, w, place)
        self.put(PolledBox(self.width, self.height, lambda: way_to(place, gps.position), draw))


def _draw_row(w: Widgets, place: SitePlace, way: Bearing) -> Box:
    theme, metrics = w.style.theme, w.style.metrics
    ink, background = (theme.page, theme.ink) if way.is_inside else (theme.ink, theme.page)
    box, pad = Box(w.width, row_height(w)), metrics.px(18)
    with box.canvas:
        shapes.panel(background, box.rect, w.radius)
        shapes.panel(theme.ink, box.rect, w.radius, outline=2 * metrics.hairline)
    right = row([_figure(w, way.figure, ink), _dial(w, way, ink)], w.gap)
    notes = (
        _STATES.get(place.state, place.state.capitalize()),
        "changed" if place.change else "",
        "" if place.area else "no area",
    )
    room = w.width - right.width - 2.5 * pad
    box.put(_two_lines(w, place.title, " · ".join(filter(None, notes)), ink, room), pad)
    box.put(right, w.width - right.width - pad / 2)
    return box


def _dial(w: Widgets, way: Bearing, ink: Colour) -> Box:
    """A compass arrow with north up, since a receiver cannot tell which way someone stands."""
    dial = Box(2.2 * w.body.size, row_height(w))
    if way.is_inside:
        dial.put(Icon("tick", ink, dial.width * 0.8))
    elif way.point is not None:
        letters = w.words(_POINTS[way.point], replace(w.small, bold=True), ink, w.width)
        dial.put(column([Arrow(ink, 1.6 * w.body.size, 45 * way.point), letters], 0, centred=True))
    return dial


def _figure(w: Widgets, text: str, ink: Colour) -> Box:
    return w.words(text, Font(round(_FIGURE * w.body.size), "sans", bold=True), ink, w.width, 1)


def _two_lines(w: Widgets, first: str, second: str, ink: Colour, room: float) -> Box:
    bold = replace(w.body, bold=True)
    return column([w.words(first, bold, ink, room, 1), w.words(second, w.body, ink, room, 1)], 0)


def _fix_in_words(gps: LivePosition) -> tuple[str, str, str]:
    age, accuracy, receiver = gps.age, gps.accuracy, gps.receiver
    if age is None:
        return "No fix", "It needs open sky", receiver
    since = f"{age:.0f} s" if age < 100 else f"{age / 60:.0f} min"
    if not gps.position:
        return "No fix", f"Lost {since} ago", receiver
    if accuracy is None:
        return "Fix", f"No accuracy, {since} old", receiver
    grade = "Good" if accuracy <= GOOD_METRES else "Fair" if accuracy <= FAIR_METRES else "Poor"
    return f"±{length(max(1, accuracy))}", f"{grade} fix, {since} old", receiver
