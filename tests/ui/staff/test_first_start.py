"""A kiosk's first start, its opening hours and its backlight, on the real window."""

import time
from contextlib import closing

import pytest

from kiosk.site.pin import Pin
from kiosk.storage.store import Store
from tests.rigs.devices.camera import qr
from tests.rigs.screen.staff import StaffKiosk
from tests.rigs.system import SystemFolder

WIDE = 800, 480


@pytest.fixture
def system(tmp_path):
    return SystemFolder.make(tmp_path / "system")


def installed(folder, story, system, *flags, **options):
    environment = {"RIG_SYSTEM": str(system.folder)}
    flags = "--fullscreen", *flags
    return StaffKiosk(
        folder, story, *flags, page=None, size=WIDE, environment=environment, **options
    )


def power_cut(kiosk):
    kiosk.process.kill()
    kiosk.process.wait()
    kiosk.start()


def test_staff_set_up_a_new_kiosk_by_finger(tmp_path, story, system):
    with installed(tmp_path, story, system, "--kiosk") as kiosk:
        kiosk.see("Step 1 of 6")
        kiosk.xdotool("key", "Escape")
        kiosk.type("MOTH")
        kiosk.skip(3600)
        assert not kiosk.things("Leave")
        kiosk.tap("Turn")
        kiosk.wait(lambda report: report["things"][0]["size"] == [480, 800], "the turn")
        power_cut(kiosk)

        kiosk.see("Step 1 of 6")
        kiosk.rotation = 90
        kiosk.tap("This is right")
        kiosk.tap("7 inches")
        kiosk.enter_pin("2580")
        kiosk.enter_pin("2580")
        kiosk.see("Step 4 of 6")
        assert not kiosk.things("Back")
        kiosk.tap("Time zone")
        kiosk.tap("Search")
        kiosk.answer("japan")
        kiosk.tap("Japan")
        kiosk.tap("", spoken="Hour up")
        assert kiosk.faults() == []
        kiosk.tap("This is right")
        kiosk.tap("Next")
        kiosk.see("Found")
        kiosk.tap("Use what was found")
        kiosk.tap("Open to visitors")
        kiosk.see(kind="Attract")
        asked = int(system.systemctl_calls.read_text().partition("@")[2].partition(".")[0])
        assert round((asked - time.time()) / 3600) in (1, -23)

        power_cut(kiosk)
        kiosk.see(kind="Attract")
    with closing(Store(tmp_path / "data/wayside.db")) as store:
        assert Pin(store).attempt("2580")
        assert store.setting("settings")["changes"] == {
            "screen.rotation": 90,
            "screen.width_mm": 91.5,
            "time_zone": "Asia/Tokyo",
        }


def test_a_display_that_gives_its_size_is_not_asked_and_a_shell_can_set_the_pin(
    tmp_path, story, system
):
    system.millimetres.write_text("[[100, 60]]")
    with installed(tmp_path, story, system, "--kiosk") as kiosk:
        kiosk.see("Step 1 of 5")
        with closing(Store(tmp_path / "data/wayside.db")) as store:
            Pin(store).set("2580")
        assert kiosk.see("Touch to begin", tappable=True).size[1] >= 12 * 8


def test_outside_the_hours_it_is_dark_and_staff_still_get_in(tmp_path, story, system):
    def wait_until_lit(wanted):
        kiosk.wait(lambda _: system.is_lit is wanted, f"a light that is {wanted}")

    system.synchronised.touch()
    settings = 'time_zone = "Europe/London"\nvisit.handheld = true'
    with installed(tmp_path, story, system, settings=settings, begin=True) as kiosk:
        wait_until_lit(True)
        kiosk.tap("Open the case")
        kiosk.staff("kiosk.ui.staff.settings.hours:HoursPage")
        kiosk.tap("Monday")
        kiosk.tap("", spoken="Closes: hour up")
        kiosk.see("Monday: 09:00 to 18:00")
        assert kiosk.faults() == []
        kiosk.tap("Closed")
        kiosk.tap("Save for every day")
        kiosk.see("Opening hours")
        kiosk.leave()

        kiosk.skip(900)
        kiosk.see("Closed for now")
        kiosk.skip(20)
        wait_until_lit(False)
        kiosk.show_camera(qr("MOTH-1"))
        kiosk.wait(lambda report: not report["devices"], "the camera to stop")
        kiosk.gesture()
        kiosk.see("Staff only")
        wait_until_lit(True)
        kiosk.leave()
        kiosk.see("A moth spells MOTH-1")

        kiosk.skip(900)
        kiosk.see("Closed for now")
        system.synchronised.unlink()
        kiosk.see("A moth spells MOTH-1")


def test_sleep_turns_the_backlight_off(tmp_path, story, system):
    with installed(tmp_path, story, system, settings="screen.sleep_after = 600") as kiosk:
        kiosk.wait(lambda _: system.is_lit, "the light")
        kiosk.skip(600)
        kiosk.wait(lambda _: not system.is_lit, "the dark")
        kiosk.tap_at(400, 240)
        kiosk.wait(lambda _: system.is_lit, "the light")
        kiosk.see(kind="Attract")
