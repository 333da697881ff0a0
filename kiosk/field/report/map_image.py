"""A story's map image, made small enough to embed."""

import io
from base64 import b64encode
from collections.abc import Iterable
from typing import NamedTuple

from kiosk.engine.values.geometry import Point
from kiosk.engine.view import MapExtent
from kiosk.package.errors import MediaError
from kiosk.package.package import Package
from kiosk.package.pictures import open_picture

_LONGEST_SIDE = 1600


class MapImage(NamedTuple):
    address: str
    """The picture itself, as data."""
    corners: tuple[Point, Point]


def backdrops_of(package: Package, maps: Iterable[MapExtent]) -> list[MapImage]:
    """The widest first, so that a detailed one lies over it. A broken picture is left out."""
    widest = sorted(maps, key=lambda each: -each.north_west.outside_by(each.south_east))
    return [
        MapImage(address, (each.north_west, each.south_east))
        for each in widest
        if each.image and (address := _embedded(package, each.image))
    ]


def _embedded(package: Package, name: str) -> str | None:
    try:
        image = open_picture(io.BytesIO(package.asset(name) or b""), _LONGEST_SIDE)
    except MediaError:
        return None
    image.save(packed := io.BytesIO(), "WEBP", quality=72, method=2)
    return "data:image/webp;base64," + b64encode(packed.getvalue()).decode()
