from kiosk.storage.usb import STICKS_VARIABLE
from tests.rigs.screen.staff import StaffKiosk

FIELD = "kiosk.ui.staff.field.overview:FieldPage"
POSTS = "".join(
    f"{{zone post_{n}, circle(@({48.01 + n / 1000:.3f}, 17), 20)}}\n" for n in range(197)
)
TRAIL = f"""\
{POSTS}
{{zone old_mill, circle(@(48, 17), 25)}}
{{zone wood, area(@(48, 17.002), @(48.001, 17.002), @(48.001, 17.003))}}
{{waypoint bridge, circle(@(48.001, 17), 30), hint="Find the bridge.", escape=86400 begin}}
  The planks creak.
{{end waypoint}}
"""


def stand(kiosk, lat, lng=17, acc=4, fixes=1):
    for _ in range(fixes):
        kiosk.measure("location", lat=lat, lng=lng, acc=acc)


def rows(kiosk):
    return [row.text for row in sorted(kiosk.things(kind="PlaceRow"), key=lambda row: row.box[1])]


def test_a_place_is_found_moved_exported_and_in_force_at_once(tmp_path):
    (story := tmp_path / "trail.rea").write_text(TRAIL)
    (stick := tmp_path / "sticks/one").mkdir(parents=True)
    options = {"size": (800, 480), "environment": {STICKS_VARIABLE: str(stick.parent)}}
    with StaffKiosk(tmp_path, story, page=None, begin=True, **options) as kiosk:
        stand(kiosk, 48)
        kiosk.staff(FIELD)
        kiosk.see("No fix")
        stand(kiosk, 48)
        for words in ("Inside", "Entered", "±4 m", "81 m"):
            kiosk.see(words)
        assert rows(kiosk)[:2] == ["old mill", "bridge"]
        assert len(rows(kiosk)) < 20
        assert kiosk.faults() == []

        kiosk.tap("±4 m", anywhere=True)
        stand(kiosk, 48.0006)
        kiosk.see("14 m")
        assert rows(kiosk)[:2] == ["old mill", "bridge"]
        for latitude in (48.0008, 48.0006):
            kiosk.skip(600)
            kiosk.see("Lost 10 min ago")
            stand(kiosk, latitude)
            kiosk.see("±4 m")
        assert rows(kiosk)[:2] == ["bridge", "old mill"]

        kiosk.tap("bridge", kind="PlaceRow")
        kiosk.tap("Change its radius")
        kiosk.tap("15 m", kind="PushButton")
        kiosk.tap("Save")
        kiosk.tap("Back to the story’s own")
        kiosk.tap("Undo it")
        kiosk.see("radius of 30 m")
        kiosk.tap("Move this place here")
        stand(kiosk, 48.0004, acc=40, fixes=5)
        kiosk.see("Accurate only to about 40 m")
        kiosk.tap("Move it anyway")
        kiosk.see("Moved 67 m")
        back = next(each for each in kiosk.things(kind="PushButton") if each.text == "Back")
        kiosk.tap_at(*back.point())
        kiosk.tap("1 change")
        kiosk.tap("Export to a stick")
        kiosk.see("is on the stick")
        assert (
            "{waypoint bridge, circle(@(48.0004, 17), 30), hint="
            in next(stick.iterdir()).read_text()
        )

        kiosk.tap("OK", within="Message")
        kiosk.leave()
        stand(kiosk, 48.0004)
        kiosk.see("The planks creak")
