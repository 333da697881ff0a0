from tests.rigs.devices.camera import qr
from tests.rigs.screen.staff import StaffKiosk

STORY = """
{define card gate name="The gate", trigger=scan, match="^GATE-101$" begin}A gate.{end card}
{define card owl name="The owl", trigger=nfc, match="^owl$" begin}An owl.{end card}
{zone mill, circle(@(48.1, 17.1), 40)}
* [Leave]
"""


def tap(kiosk, text):
    kiosk.tap_at(*kiosk.scroll_to(text, tappable=True).point())


def test_staff_watch_a_device_change_it_and_walk_the_round(tmp_path):
    (story := tmp_path / "mill.rea").write_text(STORY)
    page = "kiosk.ui.staff.health.overview:HealthPage"
    with StaffKiosk(tmp_path, story, page=page, size=(480, 854)) as kiosk:
        kiosk.see("Needs a look: Tag reader, GPS")
        tap(kiosk, "Camera")
        kiosk.show_camera(qr("BUS TICKET"))
        kiosk.see("BUS TICKET")
        kiosk.see(kind="CameraPicture")
        kiosk.scroll_to("A number from 1 to 200.")
        tap(kiosk, "Frames per second")
        kiosk.answer("900")
        kiosk.see("camera.frames_per_second cannot be 900. Allowed: a number from 1 to 200.")
        kiosk.tap("OK")
        tap(kiosk, "Frames per second")
        kiosk.answer("4")
        kiosk.show_camera(qr("TRAM TICKET"))
        kiosk.see("TRAM TICKET")
        kiosk.scroll_to("Changed here. It was: 10")
        assert kiosk.faults() == []
        kiosk.tap("Switch off")
        kiosk.see("Switch on")
        kiosk.tap("Back")
        tap(kiosk, "Changed here: 2")
        kiosk.see("camera.enabled = false")
        kiosk.tap_at(*kiosk.things("Undo", tappable=True)[-1].point())
        kiosk.tap("Back")
        kiosk.scroll_to("Changed here: 1")
        kiosk.tap("Back")

        tap(kiosk, "Opening round")
        kiosk.see("0 of 3 found")
        kiosk.type("MENU")
        kiosk.see("Code “MENU” belongs to nothing")
        kiosk.see("GPS: switched off")
        kiosk.show_camera(qr("GATE-101"))
        kiosk.see("Found: The gate")
        kiosk.measure("location", lat=48.101, lng=17.1)
        kiosk.see("70 m")
        assert kiosk.faults() == []
        kiosk.leave()
        kiosk.staff("kiosk.ui.staff.label_check:LabelCheckPage")
        kiosk.see("1 of 3 found")
        kiosk.measure("location", lat=48.1, lng=17.1)
        tap(kiosk, "The owl")
        kiosk.tap("Tick by hand")
        kiosk.see("The round is complete.")
        kiosk.see("Last full round: today")
