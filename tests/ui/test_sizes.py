"""Walks the main screens on real panels, with a tape measure."""

import pytest

from tests.rigs.screen.window import Kiosk

STORY = """\
{define deck relics name="Relics of the mill"}
{define card key deck="relics", name="The miller's brass key" begin}
  The key turns.
{end card}
{define card lamp deck="relics", name="Lamp" begin}
  The lamp burns.
{end card}
{define card moth name="The moth", trigger=scan, match="^MOTH" begin}
  A moth settles on your sleeve.
{end card}

You are in the hall of the old mill, where the great wheel has stood still for a century.

* [Open the glass case by the window]
* [Wait]

- {draw deck="relics" begin}
  Take one.
{end draw}

Who shall we say is calling?

{input name=story.name}

Thank you, {story.name}.
"""


class Measured(Kiosk):
    launcher = ("-m", "tests.rigs.screen.inspector")

    def reach(self, text):
        """Scroll down until the middle of this control is clear of the More button, and tap it."""
        for _ in range(30):
            more = [t for t in self.things(kind="PushButton") if t.text == "More"]
            for thing in self.things(text, tappable=True):
                if not more or thing.point()[1] < more[0].box[1]:
                    return self.tap_at(*thing.point())
            assert more, f"No way to {text!r} among {self.texts()}"
            self.tap_at(*more[0].point())
        raise AssertionError(f"Scrolled for ever, looking for {text!r}")


def tour(kiosk):
    """Yields the name of each screen while it is showing."""

    def unfold(text):
        if kiosk.things(spoken=text, within="Bar"):
            return kiosk.tap("", spoken=text, within="Bar")
        kiosk.tap("", spoken="Menu")
        return kiosk.reach(text)

    def shut():
        kiosk.tap_at(1, 1)

    yield "attract"
    kiosk.key("select")
    kiosk.see("You are in the hall")
    yield "page"
    kiosk.reach("Open the glass")
    kiosk.see("Take one")
    yield "hand"
    kiosk.reach("key")
    kiosk.see(kind="CloseUp")
    yield "close-up"
    kiosk.reach("Take")
    kiosk.see("Who shall")
    kiosk.reach("Type your answer")
    kiosk.see(kind="KeyboardSheet")
    yield "keyboard"
    kiosk.tap("", spoken="Z")
    kiosk.tap("", spoken="More letters")
    kiosk.tap("", spoken="é")
    yield "accents"
    kiosk.tap("", spoken="Done")
    kiosk.see("Thank you, Zé.")
    yield "last page"
    kiosk.reach("The End")
    yield "ending"
    kiosk.tap("", spoken="Bag")
    yield "bag"
    shut()
    if kiosk.things(spoken="Menu"):
        kiosk.tap("", spoken="Menu")
        yield "menu"
        shut()
    for control in ("Collection", "Access", "Start over"):
        unfold(control)
        yield control
        shut()


def on_panel(folder, width, height, millimetres, **preferences):
    (story := folder / "the-old-mill").mkdir()
    (story / "story.rea").write_text(STORY)
    return Measured(
        folder,
        story,
        size=(width, height),
        settings=f"[screen]\nwidth_mm = {millimetres}",
        preferences=preferences,
        begin=False,
    )


@pytest.mark.parametrize(
    ("width", "height", "millimetres", "text_scale"),
    [(720, 1280, 87, 2), (800, 480, 154, 2)],
)
def test_every_target_takes_a_finger_and_no_words_are_cut_off(
    tmp_path, width, height, millimetres, text_scale
):
    wrong = []
    with on_panel(tmp_path, width, height, millimetres, text_scale=text_scale, calm=True) as kiosk:
        for screen in tour(kiosk):
            kiosk.settle()
            found = kiosk.report("measure")
            assert found["targets"], screen
            small = [name for name, side in found["targets"] if side * millimetres / width < 12]
            wrong += [(screen, fault) for fault in small + found["faults"]]
    assert wrong == []


def test_a_countdown_leaves_back_clear_and_verbs_leave_the_page_in_sight(tmp_path):
    (story := tmp_path / "chest.rea").write_text(
        '{verbs begin}\n  open: "Open"\n  use: "Use"\n{end verbs}\n'
        "{on default begin}Creak.{end on}\n"
        "{timer duration=500 begin}\n  A {target chest begin}chest{end target} stands here.\n"
        "  * [Leave]\n{end timer}\n"
    )
    panel = {"size": (800, 480), "settings": "[screen]\nwidth_mm = 154"}
    with Kiosk(tmp_path, story, preferences={"text_scale": 2}, **panel) as kiosk:
        kiosk.tap("chest", kind="Target")
        back = kiosk.see(spoken="Back")
        assert back.point(1)[0] <= kiosk.see(kind="TimeLeft").point(0)[0]
        assert kiosk.things("A chest stands here.")
        kiosk.select("Open")
        kiosk.see("Creak.")
