"""The reset, on a device that is carried between stops."""

from tests.rigs.window import Kiosk

TRAIL = """\
{waypoint mill, circle(@(48.15, 17.10), 20) begin}
  The wheel turns.
{end waypoint}
* [Go in]
"""


def test_a_visitor_on_the_way_to_a_place_is_not_idle(tmp_path):
    (story := tmp_path / "trail.rea").write_text(TRAIL)
    with Kiosk(tmp_path, story, "--simulate", settings="[visit]\nidle_after = 100") as kiosk:

        def is_warned_after(latitude):
            kiosk.report(f"locate {latitude} 17.10")
            kiosk.settle()
            kiosk.skip(60)
            return bool(kiosk.things(kind="StillThere"))

        kiosk.see("Walk on")
        assert not any(map(is_warned_after, (48.140, 48.141, 48.142)))
        assert is_warned_after(48.1421), "a fix that wanders is no visitor"
        assert not is_warned_after(48.143)
        assert not is_warned_after(48.15)
        kiosk.see("The wheel turns.")
        assert is_warned_after(48.16), "the story awaits no place now"
