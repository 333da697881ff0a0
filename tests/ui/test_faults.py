"""Pages that cannot be drawn, and pages that have no end, on the real window."""

import json
import time

from tests.rigs.screen.staff import StaffKiosk
from tests.rigs.screen.window import PATIENCE

STORY = """\
A hall.
* [Go down]
- A CURSED cellar.
* [Go through]
- A yard. It has a [well > ^It is CURSED.].
* [Go out]
- A gate.
* [CURSED key]
"""
RUNAWAY = """\
Hello.
* [Read the log]
- {set story.log = "Wind and rain. "}
{while true begin}
{set story.log = story.log + story.log}
{story.log}

{end while}
* [Read it all]
- {set story.n = 0}
{while story.n < 200 begin}
{set story.n = story.n + 1}
{story.log}

{end while}
* [Shut it]
- Done.
"""


class CursedKiosk(StaffKiosk):
    launcher = ("-m", "tests.rigs.screen.failing_text")


def test_a_visitor_gets_past_what_cannot_be_drawn_and_staff_hear_of_it(tmp_path):
    (story := tmp_path / "hall").mkdir()
    (story / "story.rea").write_text(STORY)
    manifest = {"rea": "1.0", "id": "hall", "title": "The Hall", "intro": "A CURSED welcome."}
    (story / "manifest.json").write_text(json.dumps(manifest))
    with CursedKiosk(tmp_path, story, page=None, size=(800, 480)) as kiosk:
        kiosk.tap("The Hall", within="FallbackScreen")
        kiosk.tap("Go down")
        kiosk.see("Where to next?")
        assert kiosk.texts()[1:] == ["Go through", "Back", "Begin again", "Finish"]

        kiosk.process.terminate()
        kiosk.process.wait(PATIENCE)
        kiosk.start()
        kiosk.tap("Go through", within="FallbackScreen")
        kiosk.see("A yard.", within="VisitScreen")
        kiosk.tap("well", kind="Target")
        kiosk.see("A yard.", within="VisitScreen")
        time.sleep(0.5)  # Sooner, it would be the same fault.
        kiosk.tap("well", kind="Target")
        kiosk.tap("Carry on", within="FallbackScreen")
        kiosk.key("next")
        kiosk.select("Go out")
        kiosk.see("Where to next?")
        assert kiosk.texts()[1:] == ["Back", "Begin again", "Finish"]
        kiosk.tap("Back")
        kiosk.see("A yard.")

        kiosk.staff("kiosk.ui.staff.health.overview:HealthPage")
        kiosk.see("10 faults")
        advice = kiosk.see("ValueError at failing_text.py", kind="Text")
        assert "CURSED" not in advice.text
        kiosk.tap_at(*advice.point())
        kiosk.tap("Clear", kind="PushButton")
        kiosk.scroll_to("No faults")
        (tmp_path / "kiosk.log").write_text("")


def test_a_page_without_end_is_cut_short_and_the_author_is_told(tmp_path):
    (story := tmp_path / "log.rea").write_text(RUNAWAY)
    with StaffKiosk(tmp_path, story, page=None, begin=True, size=(800, 480)) as kiosk:
        for choice in ("Read the log", "Read it all", "Shut it"):
            kiosk.tap(choice)
        kiosk.see("Done.")
        assert "log.rea:4: The story ran on too long" in kiosk.log
        assert "log.rea:16: The page that ends here has over 60,000 characters" in kiosk.log
