"""Nothing is lost by a slip, and the next visitor need not wait."""

from tests.rigs.screen.window import Kiosk
from tests.ui.test_lobby import install

PANEL = {"size": (800, 480), "settings": "[screen]\nwidth_mm = 154"}
TALL = {"size": (720, 1280), "settings": "[screen]\nwidth_mm = 87"}
DOORS = "One.\n* [First]\n- Two.\n* [Second]\n- Three.\n* [Third]\n- The last words."


def test_the_second_half_of_a_double_tap_chooses_and_ends_nothing(tmp_path):
    (story := tmp_path / "doors.rea").write_text(DOORS)
    steps = [
        ("Touch to begin", "One.", 0.25),
        ("First", "Two.", 0.3),
        ("Second", "Three.", 0.4),
        ("Third", "The last words.", 0.5),
        ("The End", "Begin again", 0.5),
    ]
    with Kiosk(tmp_path, story, begin=False, **TALL) as kiosk:
        for button, then, seconds in steps:
            point = kiosk.see(button, tappable=True).point(0.4)
            kiosk.report("pace 0.7")
            kiosk.tap_at(*point)
            kiosk.see(then)
            kiosk.report(f"pace {seconds}")
            kiosk.tap_at(*point)
            assert kiosk.things(then), f"a double tap on {button}"

        kiosk.report("pace 0.7")
        kiosk.select("Begin again")
        kiosk.see("One.")
        kiosk.select("First")
        kiosk.see("Two.")
        kiosk.report("pace 0.4")
        kiosk.key("select")
        assert kiosk.things("Two."), "a key that is pressed twice"


def test_other_stories_keeps_the_text_size_and_a_new_visit_does_not(tmp_path):
    for name in ("bridge", "mill"):
        install(tmp_path / "shelf", name, f"A {name}.\n* [On]\n- Done.", id=name, title=name)
    options = PANEL | {"settings": "visit.idle_after = 100\nscreen.width_mm = 154"}
    with Kiosk(tmp_path, tmp_path / "shelf", **options) as kiosk:
        usual = kiosk.see("Choose a story").size
        kiosk.tap("mill")
        kiosk.menu("Access")
        kiosk.tap("150%")
        kiosk.tap("", spoken="Close")
        kiosk.tap("On")
        kiosk.tap("The End")
        kiosk.select("Other stories")
        assert kiosk.see("Choose a story").size > usual

        kiosk.select("bridge")
        kiosk.see("A bridge.")
        kiosk.skip(100)
        kiosk.select("Carry on")
        assert not kiosk.things(kind="StillThere")
        kiosk.skip(100)
        kiosk.select("Start a new visit")
        assert kiosk.see("Choose a story").size == usual

        kiosk.tap("mill")
        kiosk.see("A mill.")
        kiosk.skip(100)
        kiosk.press(*(point := kiosk.see("Start a new visit", tappable=True).point()))
        kiosk.skip(2)
        kiosk.release(*point)
        kiosk.see("Choose a story")


def test_a_card_is_taken_only_if_it_is_pulled_far_and_then_fills_the_page(tmp_path, story):
    with Kiosk(tmp_path, story, **PANEL) as kiosk:
        kiosk.tap("Open the case")
        card = kiosk.see("lamp", kind="Card")
        kiosk.drag(card.point(), card.point(0.5, 0.25))
        assert kiosk.things("Take one.")
        assert not kiosk.things(kind="CloseUp")
        kiosk.press(*card.point())
        kiosk.move(*card.point(0.5, -0.1))
        kiosk.see("Take", within="Badge")
        kiosk.release(*card.point(0.5, -0.1))
        kiosk.see("The case is shut.")
        assert kiosk.texts(kind="Card", within="Illustration") == ["lamp"]

        kiosk.tap("", spoken="Scan", within="Bar")
        close = kiosk.see(spoken="Close").point()
        kiosk.tap_at(*close)
        kiosk.see("The case is shut.")
        kiosk.tap_at(*close)
        kiosk.see(spoken="Close")
        kiosk.report("pace 0.3")
        kiosk.tap_at(*close)
        assert kiosk.things(spoken="Close"), "a double tap on the button under Close"
