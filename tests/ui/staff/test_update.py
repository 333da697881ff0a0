import shutil

from kiosk.storage.usb import STICKS_VARIABLE
from tests.rigs.live_library import WHEEL, Unit, scanned, story
from tests.rigs.photos import photo
from tests.rigs.screen.staff import StaffKiosk

SIZE = (800, 480)


def test_an_update_waits_for_the_visitor_and_a_backup_brings_it_back(tmp_path):
    unit, stick = Unit(tmp_path), tmp_path / "sticks/STICK"
    unit.bind(old := story(tmp_path, 1, cards=WHEEL + scanned("lamp", "^LAMP-101$")))
    stick.parent.mkdir()
    options = {"settings": f'story = "{old}"', "environment": {STICKS_VARIABLE: str(stick.parent)}}
    with StaffKiosk(tmp_path, page=None, begin=True, size=SIZE, **options) as kiosk:
        kiosk.staff("kiosk.ui.staff.update:UpdatePage")
        kiosk.tap("Install from a USB stick")
        kiosk.see("There is no USB stick")
        (story(stick, 2, cards="") / "staff.toml").touch()
        (stick / "half.reast").write_text("PK\3\4")
        kiosk.tap("Look again")
        kiosk.tap("half.reast")
        kiosk.see("cut short")
        kiosk.tap("OK")
        kiosk.tap("Install from a USB stick")
        kiosk.tap("Mill-2-en")
        kiosk.see("(short code 101) will do nothing")
        kiosk.scroll_to("for the card wheel")
        kiosk.scroll_to("staff.toml")
        assert kiosk.faults() == []
        shutil.rmtree(stick / "Mill-2-en")
        kiosk.tap("Install")
        kiosk.see("The next visitor gets Mill 2")
        kiosk.tap("", spoken="Back")
        kiosk.tap_at(*kiosk.scroll_to("Back up and restore", tappable=True).point())
        kiosk.tap("Back up to a USB stick")
        kiosk.see("You can pull it out")
        kiosk.tap("OK")
        kiosk.leave()
        kiosk.tap("Go in")
        kiosk.see("Inside 1.")

        kiosk.staff("kiosk.ui.staff.update:UpdatePage")
        kiosk.tap("Go back to Mill 1")
        kiosk.see("Go forward to Mill 2")
        assert unit.shows == ["Mill 1"]
        kiosk.leave()
        kiosk.staff("kiosk.ui.staff.backup:BackupPage")
        kiosk.tap("Restore from a USB stick")
        kiosk.tap(".wayside")
        kiosk.see("with Mill 2")
        kiosk.see("This kiosk loses: its copy of Mill 1")
        kiosk.tap("Restore")
        kiosk.see("Restored.")
    assert unit.shows == ["Mill 2"]


def test_a_saved_story_is_reloaded_at_the_readers_place(tmp_path):
    text = (mill := story(tmp_path, 1)) / "story/main.rea"
    with StaffKiosk(tmp_path, mill, "--watch", page=None, begin=True, size=SIZE) as kiosk:
        kiosk.tap("Go in")
        kiosk.see("Leave")
        text.write_text(text.read_text().replace("Leave", "Climb"))
        kiosk.see("Climb")
        kiosk.see("Inside 1.")


def test_a_spreadsheet_on_a_stick_is_installed_and_its_labels_are_saved_there(tmp_path):
    (stick := tmp_path / "sticks/STICK").mkdir(parents=True)
    (stick / "Valley.csv").write_text("Title,Photo\nLamp,lamp.jpg\n")
    options = {"environment": {STICKS_VARIABLE: str(stick.parent)}, "size": SIZE}
    with StaffKiosk(tmp_path, page="kiosk.ui.staff.update:UpdatePage", **options) as kiosk:
        kiosk.tap("Install from a USB stick")
        kiosk.tap("Valley.csv")
        kiosk.see('Row 2, column B "Photo"')
        kiosk.tap("", spoken="Back")
        (stick / "lamp.jpg").write_bytes(photo())
        kiosk.tap("Install from a USB stick")
        kiosk.tap("Valley.csv")
        kiosk.see("Valley passed the check")
        kiosk.tap("Install")
        kiosk.see("The next visitor gets Valley")
        kiosk.tap_at(*kiosk.scroll_to("Save the labels", tappable=True).point())
        kiosk.see("Valley labels.pdf is on the stick")
        kiosk.tap("OK")
        kiosk.leave()

        kiosk.staff("tests.ui.staff.long_job:LongJobPage")
        kiosk.tap("Start")
        for step, bars in ("Step 1 · Copying files", 1), ("Step 2 · Checking the story", 0):
            kiosk.see(step, within="Busy")
            assert len(kiosk.things(kind="GaugeBar")) == bars
            kiosk.publish("shake")
        kiosk.see("All is there.")
    assert (stick / "Valley labels.pdf").read_bytes().startswith(b"%PDF")
