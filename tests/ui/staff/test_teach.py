"""Teaching a thing and showing it, on the real window, with the real model."""

from PIL import Image

from tests.rigs.devices.vision import EXAMPLE, FRAME, WALL, card, held_up, with_model
from tests.rigs.screen.staff import StaffKiosk

STORY = """\
{define card hamper name="The hamper" begin}Something inside hiccups.{end card}
You are in the yard.
* [Go home]
"""


def test_staff_teach_a_thing_and_another_view_of_it_wakes_its_card(tmp_path):
    (story := tmp_path / "yard.rea").write_text(STORY)
    page = "kiosk.ui.staff.bindings.card:BindPage"
    with StaffKiosk(tmp_path, story, page=page, size=(800, 480), environment=with_model()) as kiosk:
        kiosk.tap("The hamper")
        kiosk.tap_at(*kiosk.scroll_to("Show the thing").point())
        kiosk.see("These pictures are kept")
        for number in 1, 2, 3:
            kiosk.see(f"View {number} of 3")
            kiosk.show_camera(held_up(card("hamper"), number))
            kiosk.tap("Take it")
        kiosk.see("A last check")
        kiosk.tap("Take it")
        kiosk.see("It is still in the picture.")
        assert not kiosk.faults()
        kiosk.show_camera(Image.new("RGB", FRAME, WALL))
        kiosk.tap("Take it")
        kiosk.see("The camera can tell it by its pattern.")
        kiosk.tap("Bind")
        kiosk.see("The thing “The hamper” now wakes")
        kiosk.leave()

        kiosk.see("Looking")
        kiosk.show_camera(held_up(card("hamper"), 4, wall=card("scene-station")))
        kiosk.see("Something inside hiccups.")

        kiosk.staff()
        kiosk.tap("Why did nothing happen?")
        kiosk.see("Thing “The hamper”")


def test_the_example_is_played_by_showing_its_things_or_by_touch(tmp_path):
    with StaffKiosk(tmp_path, EXAMPLE, page=None, begin=True, environment=with_model()) as kiosk:
        kiosk.see("Looking")
        kiosk.show_camera(held_up(card("ship"), 1))
        kiosk.see("I was on my way to the seaside")
        kiosk.tap("Back to the story")
        kiosk.tap("Choose from a list")
        kiosk.tap("The hamper")
        kiosk.see("I was packed for a picnic")
