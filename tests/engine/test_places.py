import random
from datetime import UTC, datetime

import pytest

from kiosk.engine import Reading
from kiosk.engine.bindings import Binding, Bindings, Place
from kiosk.engine.commands import Advance, Choose, Locate, Undo
from kiosk.engine.handlers import zones
from kiosk.engine.overrides import Override
from kiosk.engine.state.zone_cache import ZoneCache
from kiosk.engine.values.geometry import Point, Shape, centre_of
from kiosk.package.story import load_story
from tests.rigs.devices.gps import MILL, north_of

NOON = datetime(2026, 6, 1, 12, tzinfo=UTC)


def program_of(folder, source):
    (folder / "places.rea").write_text(source)
    return load_story(folder / "places.rea").program


def at(home, north, east=0):
    return "@({:.7f}, {:.7f})".format(*north_of(home, north, east))


@pytest.mark.parametrize("home", [MILL, (0.0, 179.9999), (79.999, 20.0), (-89.99, 0.0)])
def test_skipping_far_places_changes_nothing(tmp_path, monkeypatch, home):
    chance = random.Random(str(home))

    def spot():
        return chance.uniform(-150, 150), chance.uniform(-150, 150)

    def area():
        a, b, c = (at(home, *spot()) for _ in range(3))
        ring = f"circle({a}, 80) - circle({a}, 40)"
        return chance.choice([f"circle({a}, 30)", f"area({a}, {b}, {c})", ring])

    source = "".join(f"{{zone z{n} area={area()}}}\n" for n in range(8))
    source += "{on enter begin}\nIn {event.zone}.\n{end on}\n{on exit begin}\nOut.\n{end on}\n"
    source += "{define card c repeatable=true begin}\nBound.\n{end card}\n[#hub]\n"
    source += (
        f"+ [Shut]\n  {{triggers off}}\n+ [Open]\n  {{triggers on}}\n  {{zone z0 area={area()}}}\n"
    )
    program = program_of(tmp_path, source + "- -> hub\n")
    bound = Bindings(Binding("location", n, "c", Place(*north_of(home, *spot()), 40)) for n in "ab")
    script, here = [], 0j
    for _ in range(150):
        step = complex(chance.gauss(0, 12), chance.gauss(0, 12))
        here = complex(*spot()) if chance.random() < 0.1 else here + step
        script += [Locate(*north_of(home, here.real, here.imag), chance.choice([None, 5, 40, 190]))]
        moved = {chance.choice(["z1", "a"]): Override(Point(*north_of(home, *spot())))}
        script += chance.choice(
            [[]] * 20 + [[Choose(0)], [Choose(1)], [Undo()], [Advance(70)], [moved]]
        )

    def play():
        reading = Reading.start(program, 1, NOON, bindings=bound)
        for each in script:
            if isinstance(each, dict):
                reading.override(each)
            else:
                yield reading.apply(each), reading.step_log.places, reading.save()["state"]

    def forgetful(machine, fresh=zones._fresh_cache):
        machine.zone_cache = ZoneCache()
        return fresh(machine)

    quick = list(play())
    monkeypatch.setattr(zones, "_fresh_cache", forgetful)
    monkeypatch.setattr(zones.NearbyZones, "around", lambda self, _: list(self.areas))
    assert quick == list(play())
    assert sum(len(places) for _, places, _ in quick) > 5


def test_places_say_how_they_stand_and_no_override_is_saved(tmp_path):
    source = f"{{zone z area=circle({at(MILL, 0)}, 20)}}\n"
    for n in range(3):
        source += (
            f"{{waypoint w{n} area=circle({at(MILL, n * 99)}, 20) begin}}\nA.\n{{end waypoint}}\n"
        )
    program = program_of(tmp_path, source)
    plain = Reading.start(program, 1, NOON)
    wide = Reading.start(program, 1, NOON, overrides={"z": Override(radius=33)})
    assert wide.apply(Locate(*MILL)) == plain.apply(Locate(*MILL))
    assert wide.save() == plain.save()
    assert [(p.kind, p.state, p.area.radius, p.written.radius) for p in wide.places()] == [
        ("zone", "inside", 33, 20),
        ("waypoint", "done", 20, 20),
        ("waypoint", "waiting", 20, 20),
        ("waypoint", "not open yet", 20, 20),
    ]


def test_a_polygon_keeps_its_shape_when_moved_and_gets_a_margin():
    square = Shape(
        "area", tuple(Point(*north_of(MILL, *by)) for by in [(0, 0), (0, 40), (40, 40), (40, 0)])
    )
    centre = Point(10, 180)
    area = Override(centre, 5).applied_to(square)
    assert centre_of(area).outside_by(centre) < 0.01
    assert area.outside_by(centre) == pytest.approx(-25, abs=0.01)
