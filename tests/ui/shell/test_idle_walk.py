"""The reset, on a walk and under inputs that do nothing."""

from contextlib import closing

from kiosk.site.journal import store as ledger
from kiosk.storage.store import Store
from tests.rigs.screen.window import Kiosk

TRAIL = """\
{waypoint mill, circle(@(48.15, 17.10), 20) begin}
  The wheel turns.
{end waypoint}
* [Go in]
"""


def test_a_visitor_on_the_way_to_a_place_is_not_idle(tmp_path):
    (story := tmp_path / "trail.rea").write_text(TRAIL)
    with Kiosk(tmp_path, story, "--simulate", settings="[visit]\nidle_after = 70") as kiosk:

        def is_warned_after(latitude):
            kiosk.report(f"locate {latitude} 17.10")
            kiosk.settle()
            kiosk.skip(40)
            return bool(kiosk.things(kind="StillThere"))

        kiosk.see("Walk on")
        for _ in range(2):
            kiosk.skip(400)
            assert not kiosk.things(kind="StillThere"), "the receiver has no fix yet"
        kiosk.skip(200)
        kiosk.see(kind="StillThere")
        assert not any(map(is_warned_after, (48.140, 48.141, 48.142)))
        assert is_warned_after(48.1421), "a fix that wanders is no visitor"
        assert not is_warned_after(48.143)
        assert not is_warned_after(48.15)
        kiosk.see("The wheel turns.")
        assert is_warned_after(48.16), "the story awaits no place now"


def test_stray_scans_are_no_visit_and_hold_off_the_reset_only_for_a_while(tmp_path):
    (story := tmp_path / "hall.rea").write_text(
        '{define card bell trigger=scan, match="^BELL$" begin}Ding.{end card}\nA hall.\n* [On]'
    )
    options = {"size": (480, 320), "settings": "visit.idle_after = 120", "begin": False}
    with Kiosk(tmp_path, story, **options) as kiosk:

        def is_warned_after_stray():
            with kiosk.answered_with("That did nothing… yet"):
                kiosk.type("BUS TICKET")
            kiosk.skip(80)
            return bool(kiosk.things(kind="StillThere"))

        assert [is_warned_after_stray() for _ in range(5)] == [False] * 4 + [True]
        is_warned_after_stray()
        kiosk.see(kind="Attract")

        assert [is_warned_after_stray() for _ in range(5)][-1]
        kiosk.type("BELL")
        kiosk.see("Ding.")
        assert not kiosk.things(kind="StillThere")
    with closing(Store(tmp_path / "data" / "wayside.db")) as store:
        entries = ledger.read(store).entries
    assert [each.number for each in entries if each.measure == "visits"] == [1]
