"""A photograph on the real window: whole wherever it is shown, and zoomed by fingers and keys."""

from PIL import Image

from tests.rigs.screen.window import Kiosk

STORY = """\
{define card fan name="Fan", image="fan.png", room="Quarry" begin}A fan.{end card}
{define card lamp name="Lamp", image="fan.png", alt="A lamp", trigger=scan, target="LAMP" begin}
  LONG_LABEL

  What is it made of?
  * [Brass]
    That is right.
{end card}
{give fan}
[!A slate fan < fan.png, credit="The museum"]

* [On]
"""
LEFT, MIDDLE, RIGHT = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def test_a_photograph_is_whole_and_zooms(tmp_path):
    (story := tmp_path / "story").mkdir()
    (story / "story.rea").write_text(STORY.replace("LONG_LABEL", "It is very old. " * 40))
    photo = Image.new("RGB", (600, 300), MIDDLE)
    photo.paste(LEFT, (0, 0, 30, 300))
    photo.paste(RIGHT, (570, 0, 600, 300))
    photo.save(story / "fan.png")

    with Kiosk(tmp_path, story, size=(800, 480), settings="[screen]\nwidth_mm = 154") as kiosk:

        def expect(*colours, **wanted):
            def shown(_):
                left, top, width, height = kiosk.see(**wanted).box
                part = (
                    kiosk.screenshot().convert("RGB").crop((left, top, left + width, top + height))
                )
                return {rgb for _, rgb in part.getcolors(1 << 20)} & {LEFT, MIDDLE, RIGHT} == {
                    *colours
                }

            kiosk.wait(shown, f"{colours} in {wanted}")

        expect(LEFT, MIDDLE, RIGHT, kind="Photograph")
        kiosk.tap("The museum", anywhere=True)
        assert {"A slate fan", "The museum"} <= {*kiosk.texts(within="PhotoViewer")}
        expect(LEFT, MIDDLE, RIGHT, kind="ZoomedPicture")

        kiosk.fingers("down", 0, 300, 200, "down", 1, 400, 200)
        kiosk.fingers("move", 0, 250, 200, "move", 1, 450, 200)
        kiosk.fingers("up", 0, 250, 200, "up", 1, 450, 200)
        expect(MIDDLE, kind="ZoomedPicture")
        kiosk.drag((100, 100), (650, 100))
        expect(LEFT, MIDDLE, kind="ZoomedPicture")

        kiosk.key("next", "next", "next", "select")
        expect(MIDDLE, RIGHT, kind="ZoomedPicture")
        kiosk.key("next", "select")

        kiosk.menu("Collection")
        kiosk.see("Quarry")
        expect(LEFT, MIDDLE, RIGHT, kind="Card", within="Collection")

        kiosk.type("LAMP")
        kiosk.see("It is very old.")
        assert not kiosk.things("Brass"), "an answer is in sight before its question"
        while kiosk.things("More", tappable=True):
            kiosk.tap("More")
        kiosk.see("What is it made of?")
        kiosk.tap("Brass")
        kiosk.see("That is right.")
