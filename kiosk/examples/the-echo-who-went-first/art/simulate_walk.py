"""Make walks/simulated-walk.gpx: a family on the map's path, as a receiver might log them."""

import math
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

STORY = Path(__file__).resolve().parent.parent
# Points are metres east and south of the map's north-west corner, as in its drawing.
NORTH, WEST = 54.7554, 1.9
METRES_IN_A_DEGREE = 111_195
STOPS = {(150, 410), (290, 105), (400, 240), (650, 110), (590, 470), (400, 520)}
WOOD = (140, 250)
BEGAN = datetime(2026, 5, 16, 10, 0, tzinfo=UTC)
SECONDS_APART = 3
# A receiver's error drifts: this much of it is still there at the next fix.
MEMORY = math.exp(-SECONDS_APART / 45)

Point = tuple[float, float]


def route() -> list[Point]:
    line = ElementTree.parse(STORY / "art/svg/map.svg").findall(".//*[@id='route']")[0]
    pairs = (pair.split(",") for pair in line.attrib["points"].split())
    return [(float(x), float(y)) for x, y in pairs]


def footsteps(chance: random.Random) -> Iterator[Point]:
    corners = route()
    yield from [corners[0]] * 20
    for (x, y), end in pairwise(corners):
        steps = round(math.dist((x, y), end) / chance.uniform(1.05, 1.35) / SECONDS_APART)
        for step in range(steps):
            yield x + (end[0] - x) * step / steps, y + (end[1] - y) * step / steps
        if end in STOPS:
            yield from [end] * (chance.randint(60, 110) // SECONDS_APART)


def track_points(chance: random.Random) -> Iterator[str]:
    east = south = 0.0
    for count, (x, y) in enumerate(footsteps(chance)):
        hdop = 1.8 if math.dist((x, y), WOOD) < 90 else 1.0
        drift = 3 * hdop * math.sqrt(1 - MEMORY**2)
        east, south = (MEMORY * error + chance.gauss(0, drift) for error in (east, south))
        lat = NORTH - (y + south) / METRES_IN_A_DEGREE
        lon = WEST + (x + east) / METRES_IN_A_DEGREE / math.cos(math.radians(lat))
        time = BEGAN + timedelta(seconds=count * SECONDS_APART)
        yield (
            f'<trkpt lat="{lat:.6f}" lon="{lon:.6f}">'
            f"<time>{time:%Y-%m-%dT%H:%M:%SZ}</time><hdop>{hdop}</hdop></trkpt>\n"
        )


def gpx() -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gpx version="1.1" creator="Wayside" xmlns="http://www.topografix.com/GPX/1/1">\n'
        "<trk><name>Simulated walk round Little Yonder</name>\n"
        "<desc>Simulated by a script. Nobody walked this, and the island is invented.</desc>\n"
        f"<trkseg>\n{''.join(track_points(random.Random(1)))}</trkseg></trk></gpx>\n"
    )


if __name__ == "__main__":
    (STORY / "walks" / "simulated-walk.gpx").write_text(gpx(), encoding="utf-8")
