"""How long a replay takes, in CPU time. Run it with `python -m tests.bench.walk`."""

import math
import tempfile
import time
from pathlib import Path

from hardware.gps import Fix
from kiosk.field.replay.run import replay
from kiosk.field.tracks import Track
from kiosk.package.story import load_story
from tests.rigs.devices.gps import MILL, north_of

PLACES = 200
SECONDS = 4 * 3600
PACE = 1.3


def spot(second):
    """On a winding path of about 20 km."""
    return north_of(MILL, second * PACE, east=200 * math.sin(second / 300))


def circle(number):
    return "circle(@({:.6f}, {:.6f}), 20)".format(*spot((number + 0.5) * SECONDS / PLACES))


def triangle(number):
    middle = spot((number + 0.5) * SECONDS / PLACES)
    corners = (north_of(middle, *by) for by in ((30, 0), (-20, 25), (-20, -25)))
    return "area({})".format(", ".join("@({:.6f}, {:.6f})".format(*each) for each in corners))


def zones(area):
    return "".join(
        f"{{zone p{n} area={area(n)}}}\n"
        f'{{define card c{n} trigger=location, match="^p{n}$" begin}}\nStop {n}.\n{{end card}}\n'
        for n in range(PLACES)
    )


def waypoints(area):
    return "".join(
        f"{{waypoint p{n} area={area(n)} begin}}\nStop {n}.\n{{end waypoint}}\n"
        for n in range(PLACES)
    )


def main():
    stories = {"zones": zones(circle), "polygons": zones(triangle), "waypoints": waypoints(circle)}
    print(f"{PLACES} places   hours   fixes  fired  CPU s  µs a fix")
    for name, source in stories.items():
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "bench.rea")).write_text(source)
            story = load_story(path)
        for hours in (1, 2, 4):
            track = Track(tuple(Fix(at, *spot(at), acc=5) for at in range(hours * 3600)))
            began = time.process_time()
            outcome = replay(story, track)
            spent, fixes = time.process_time() - began, len(track.fixes)
            fired = sum(len(place.entries) for place in outcome.places)
            print(
                f"{name:12} {hours:5} {fixes:7} {fired:6} {spent:6.2f} {spent / fixes * 1e6:9.0f}"
            )


if __name__ == "__main__":
    main()
