"""Finds a trail's map, and its edges from a world file or an overlay."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from kiosk.authoring.exhibit.findings import CellError, ImportFindings
from kiosk.authoring.exhibit.media import SUFFIXES, MediaCopier, MediaFinder
from kiosk.authoring.exhibit.model import ExhibitMap, ObjectPlace
from kiosk.authoring.exhibit.spreadsheet import MapOverlay
from kiosk.package.errors import MediaError
from kiosk.package.files import is_hidden
from kiosk.package.pictures import open_picture
from kiosk.text import decoded

_MERCATOR_RADIUS = 6_378_137


def overlay_map(overlay: MapOverlay, finder: MediaFinder, copier: MediaCopier) -> ExhibitMap:
    """Raises `CellError`."""
    if overlay.content is None:
        picture = copier.add(finder.find(overlay.name, "photo"), "photo")[0]
        return ExhibitMap(picture=picture, **overlay.edges)
    try:
        return ExhibitMap(picture=copier.picture(overlay.content), **overlay.edges)
    except MediaError as error:
        raise CellError(f'"{overlay.name}" cannot be used: {error}.') from None


def map_beside(
    folder: Path, places: Sequence[ObjectPlace], copier: MediaCopier, findings: ImportFindings
) -> ExhibitMap | None:
    """The first picture in a folder whose world file puts the places on it."""
    files = {path.name.lower(): path for path in sorted(folder.iterdir())}
    for path in files.values():
        is_picture = path.suffix.lower() in SUFFIXES["photo"] and not is_hidden(path.name)
        if is_picture and any(name in files for name in _world_files(path)):
            try:
                return world_file_map(path, places, copier)
            except CellError as error:
                findings.notes.append(f"{path.name} is not used as the map. {error}")
    return None


def world_file_map(path: Path, places: Sequence[ObjectPlace], copier: MediaCopier) -> ExhibitMap:
    """Raises `CellError` or `OSError`."""
    wanted = _world_files(path)
    if not (world := next((p for p in path.parent.iterdir() if p.name.lower() in wanted), None)):
        raise CellError(f"There is no world file beside it, such as {wanted[0]}.")
    try:
        numbers = map(float, decoded(world.read_bytes()).replace(",", ".").split())
        across, skew_down, skew_across, down, left, top = numbers
        width, height = open_picture(io.BytesIO(path.read_bytes())).size
    except MediaError as error:
        raise CellError(f"It cannot be used: {error}.") from None
    except ValueError:
        raise CellError(f"{world.name} does not hold six numbers.") from None
    if not (across > 0 > down and abs(skew_down) + abs(skew_across) < across / 100):
        raise CellError("It is turned. Export it with north at the top.")
    # A world file gives the middle of the first pixel.
    west, north = left - across / 2, top - down / 2
    east, south = west + width * across, north + height * down
    if max(abs(north), abs(south)) > 90 or max(abs(west), abs(east)) > 360:
        west, east = (math.degrees(x / _MERCATOR_RADIUS) for x in (west, east))
        north, south = (
            math.degrees(math.asin(math.tanh(y / _MERCATOR_RADIUS))) for y in (north, south)
        )
    if not any(south <= p.latitude <= north and west <= p.longitude <= east for p in places):
        raise CellError("No stop is on it. Export it in WGS 84 or Web Mercator.")
    picture = copier.add(path, "photo")[0]
    return ExhibitMap(picture=picture, north=north, west=west, south=south, east=east)


def _world_files(picture: Path) -> list[str]:
    stem, suffix = picture.stem.lower(), picture.suffix.lower()
    return [f"{stem}{end}" for end in (f"{suffix[:2]}{suffix[-1:]}w", f"{suffix}w", ".wld")]
