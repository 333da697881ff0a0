"""The file that carries overrides to the author. It is TOML, so its Rea lines need no escapes."""

import json
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from kiosk.engine.overrides import Override, Overrides
from kiosk.engine.values.geometry import Point, on_globe
from kiosk.package.story import Story
from kiosk.site.bindings import BindingError
from kiosk.site.bindings.names import quoted
from kiosk.site.bindings.rules import typed_radius
from kiosk.site.overrides.changes import OverrideError, PlaceChange, SitePlace
from kiosk.site.overrides.descriptions import advice, rea_line, summary, where_written
from kiosk.site.settings import SettingsError
from kiosk.site.settings.load import read_settings_text

FORMAT = 1
SUFFIX = ".toml"

_KIND = "wayside-places"
_KEYS = "name", "latitude", "longitude", "radius", "was"
_PASTED_SPACES = re.compile(r"^[ \xa0]*(\w+)[ \xa0]*=[ \xa0]*", re.MULTILINE)
"""Text that has been through an email has no-break spaces."""
_HEAD = """\
# Places that were changed on the site. Paste each Rea line, less its #, over the story's own.
# To try them first: wayside walk STORY TRACK --overrides THIS_FILE
"""


def write(story: Story, places: Sequence[SitePlace]) -> bytes:
    package = story.package
    head = {"kind": _KIND, "format": FORMAT, "story": package.title, "id": package.declared_id}
    tables = (_table(story, place, place.change) for place in places if place.change)
    return "\n".join([_HEAD + _pairs(head), *tables]).encode(errors="replace")


def read_overrides(path: Path, story: Story) -> Overrides:
    """The overrides in a file of places. Raises `OverrideError`."""
    return {name: change.override for name, change in read(path, story).items()}


def read(path: Path, story: Story) -> dict[str, PlaceChange]:
    """The changes in a file of places. Raises `OverrideError`."""
    try:
        return _changes(_document(read_settings_text(path)), story)
    except SettingsError as error:
        raise OverrideError(str(error).replace("a settings file", "a file of places")) from None
    except OverrideError as error:
        raise OverrideError(f"{path}: {error}") from None


def _table(story: Story, place: SitePlace, change: PlaceChange) -> str:
    centre = change.override.centre
    at = (centre.latitude, centre.longitude) if centre else (None, None)
    values = place.name, *at, change.override.radius, change.was
    remarks = [summary(place), advice(place)]
    if line := rea_line(story, place):
        remarks += [f"{where_written(story, place)}:", line]
    comments = "".join(f"# {_printable(remark)}\n" for remark in remarks if remark)
    return f"[[place]]\n{_pairs(dict(zip(_KEYS, values, strict=True)))}{comments}"


def _pairs(values: dict[str, Any]) -> str:
    written = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
    given = (key for key, value in values.items() if value not in (None, ""))
    return "".join(f"{key} = {written[key]}\n" for key in given).replace("\x7f", r"\u007f")


def _printable(remark: str) -> str:
    return "".join(" " if letter < " " or letter == "\x7f" else letter for letter in remark)


def _document(text: str) -> dict[str, Any]:
    try:
        document = tomllib.loads(_PASTED_SPACES.sub(r"\1 = ", text))
    except (ValueError, RecursionError) as error:
        if _KIND in text:
            raise OverrideError(f"It is not valid TOML: {error}") from None
        document = {}
    if document.get("kind") != _KIND:
        raise OverrideError("It is not a file of places. `wayside places export` writes one.")
    if type(written := document.get("format")) is not int or written < 1:
        raise OverrideError(f"It needs the line: format = {FORMAT}")
    if written > FORMAT:
        raise OverrideError("It is from a newer Wayside. Update this one first.")
    return document


def _changes(document: dict[str, Any], story: Story) -> dict[str, PlaceChange]:
    theirs, ours = document.get("id"), story.package.declared_id
    if theirs and ours and theirs != ours:
        raise OverrideError(f"It is for the story {quoted(str(theirs))}, not {quoted(ours)}.")
    tables = document.get("place", [])
    has_strays = bool(document.keys() - {"kind", "format", "story", "id", "place"})
    if has_strays or not isinstance(tables, list) or not all(type(t) is dict for t in tables):
        raise OverrideError("Each place must begin with the line: [[place]]")
    changes: dict[str, PlaceChange] = {}
    for number, table in enumerate(tables, 1):
        name = table.get("name")
        if not isinstance(name, str) or not (name := name.strip()):
            raise OverrideError(f'Place {number} needs a name, as in: name = "bridge"')
        if name in changes:
            raise OverrideError(f"The place {quoted(name)} is there twice.")
        try:
            changes[name] = _change(table)
        except (OverrideError, BindingError) as error:
            raise OverrideError(f"The place {quoted(name)}: {error}") from None
    return changes


def _change(table: dict[str, Any]) -> PlaceChange:
    if strays := [key for key in table if key not in _KEYS]:
        raise OverrideError(f"{quoted(strays[0])} is not one of: {', '.join(_KEYS)}.")
    latitude, longitude, radius = (_number(table, key) for key in _KEYS[1:4])
    centre = None
    if latitude is not None or longitude is not None:
        if latitude is None or longitude is None or not on_globe(latitude, longitude):
            raise OverrideError(
                "It needs a latitude from -90 to 90 and a longitude from -180 to 180."
            )
        centre = Point(latitude, longitude)
    elif radius is None:
        raise OverrideError("It needs a latitude and a longitude, or a radius.")
    radius = None if radius is None else typed_radius(str(radius))
    return PlaceChange(Override(centre, radius), str(table.get("was", "")))


def _number(table: dict[str, Any], key: str) -> float | None:
    if key in table and type(table[key]) not in (int, float):
        raise OverrideError(f"Its {key} must be a number without quotation marks, such as 48.5.")
    return table.get(key)
