from contextlib import closing
from datetime import date

from kiosk.storage.store import Store
from tests.rigs.exhibits import Curator
from tests.rigs.journal import make_up_visits
from tests.rigs.screen.staff import StaffKiosk

PAGE = "kiosk.ui.staff.visits:VisitsPage"


def test_staff_see_a_visit_counted_and_take_the_figures_away(tmp_path, story):
    with closing(Store(tmp_path / "data" / "wayside.db")) as store:
        earlier = len(make_up_visits(store, date.today(), 20, busy=10))
    (stick := tmp_path / "sticks" / "stick").mkdir(parents=True)
    sticks = {"WAYSIDE_STICKS": str(stick.parent)}
    with StaffKiosk(tmp_path, story, page=None, begin=True, environment=sticks) as kiosk:
        kiosk.publish("scan", "MOTH-PRIVATE")
        kiosk.see("A moth spells")
        kiosk.staff(PAGE)
        kiosk.see(str(earlier + 1))
        kiosk.see("Gone quiet: The Fog Bell")
        assert kiosk.faults() == []
        for button in ("Save CSV", "Save report"):
            kiosk.tap(button)
            kiosk.see("is on the stick")
            kiosk.tap("OK")
    table, page = (file.read_text() for file in sorted(stick.iterdir()))
    assert "Trigger used,The moth,Scanned code,1" in table
    assert f"<dd>{earlier + 1}</dd>" in page
    assert "PRIVATE" not in table + page


def test_a_visitor_walks_on_from_one_question_and_staff_see_the_answer_to_the_next(tmp_path):
    curator = Curator(tmp_path)
    rows = ("A", "Clogs", "Which wood?", "Alder\nOak"), ("B", "Lamp", "What burns?", "Oil\nGas")
    curator.makes(curator.sheet(("Code", "Title", "Question", "Answers"), *rows))
    with StaffKiosk(tmp_path, curator.story, page=None, begin=True) as kiosk:
        kiosk.publish("scan", "A")
        kiosk.see("Which wood?")
        kiosk.publish("scan", "B")
        kiosk.see("What burns?")
        kiosk.tap("Oil")
        kiosk.see("That is right")
        kiosk.staff(PAGE)
        kiosk.scroll_to("Lamp: What burns?")
        kiosk.see("Oil: 100%")
        assert kiosk.faults() == []
