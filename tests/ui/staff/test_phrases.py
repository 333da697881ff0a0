from tests.rigs.screen.staff import StaffKiosk

STORY = """\
{define card cave trigger=listen, match="^open (sesame|the door)$" begin}It opens.{end card}
{define card bell trigger=listen, match="ring the bell" begin}It rings.{end card}

* [Go in]
"""


def test_staff_see_how_often_each_phrase_is_heard(tmp_path):
    (story := tmp_path / "cave.rea").write_text(STORY)
    page = "kiosk.ui.staff.health.phrases:PhrasesPage"
    with StaffKiosk(tmp_path, story, page=page, size=(720, 1280)) as kiosk:
        kiosk.see("Say “open sesame”")
        for tries, heard in enumerate(("open the door", "", "ring the bell"), 1):
            kiosk.publish("listen", heard)
            kiosk.see(f"Heard 1 of {tries}")
        kiosk.see("Taken for: ring the bell")
        kiosk.tap("Other talk")
        kiosk.see("Talk about something else")
        kiosk.publish("listen", "")
        kiosk.see("Ignored 1 of 1")
        assert kiosk.faults() == []
