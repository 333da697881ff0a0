"""What a card looks like, judged by the pixels of the real window."""

import os
import subprocess
import sys

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.rigs.screen.window import ROOT, Kiosk

RED, GREEN, BLUE, PURPLE = (200, 0, 0), (0, 200, 0), (0, 0, 200), (120, 0, 120)

STORY = """\
{define deck d back="back.png"}
{define card torn deck="d", name="Torn", image="corrupt.png" begin}
  {face begin}worth 2{end face}
{end card}
{define card knight deck="d", name="Knight", image="art.png" begin}
  {layer image="green.png", vertical="20%", horizontal="80%", width="30%"}
  {layer image="blue.png", vertical="20%", horizontal="80%", width="10%"}
  {layer image="blue.png" when false}
  {layer image="veil.png"}
  {face vertical="20%", horizontal="20%" begin}**5**{end face}
  {face vertical="100%" begin}Sworn to [the road > #road]{end face}
{end card}
{define card lost deck="d", name="Lost", image="missing.png" begin}
{end card}
[!A map < corrupt.png, fallback="green.png"]

{play deck="d"}

[#road]
The road is long.
"""


@pytest.fixture
def story(tmp_path):
    (folder := tmp_path / "story").mkdir()
    (folder / "story.rea").write_text(STORY)
    Image.new("RGB", (500, 700), RED).save(folder / "art.png")
    Image.new("RGB", (500, 700), PURPLE).save(folder / "back.png")
    Image.new("RGB", (100, 50), GREEN).save(folder / "green.png")
    Image.new("RGB", (50, 50), BLUE).save(folder / "blue.png")
    veil = Image.new("RGBA", (50, 70))
    veil.paste((0, 0, 200, 128), (0, 30, 50, 45))
    veil.save(folder / "veil.png")
    (folder / "corrupt.png").write_bytes((folder / "art.png").read_bytes()[:100])
    return folder


def picture_of(kiosk, card):
    return kiosk.screenshot().crop((*card.point(0, 0), *card.point(1, 1)))


def colour_at(picture, across, down):
    found = picture.getpixel((round(picture.width * across), round(picture.height * down)))
    return pytest.approx(found, abs=6)


def test_art_layers_and_faces_are_one_picture_at_every_size(tmp_path, story):
    with Kiosk(tmp_path, story) as kiosk:
        assert {"Torn", "worth 2", "Lost"} <= set(kiosk.texts(within="Card"))
        assert "Knight" not in kiosk.texts(within="Card")
        assert colour_at(picture_of(kiosk, kiosk.see(kind="Picture")), 0.5, 0.3) == GREEN
        kiosk.key("next", "next")  # The ring takes a card out of its fan.
        small = picture_of(kiosk, kiosk.see("knight", kind="Card"))
        kiosk.tap("knight", kind="Card")
        card = kiosk.see("knight", kind="Card", within="CloseUp")
        large = picture_of(kiosk, card)

        assert large.width > 2 * small.width
        for picture in (small, large):
            assert colour_at(picture, 0.8, 0.2) == BLUE, "the later layer is on top"
            assert colour_at(picture, 0.68, 0.2) == GREEN
            assert colour_at(picture, 0.62, 0.2) == RED, "a layer is as wide as it says"
            assert colour_at(picture, 0.8, 0.27) == RED, "its height follows its picture"
            assert colour_at(picture, 0.1, 0.53) == (100, 0, 100), "a bare layer covers the card"
        difference = ImageChops.difference(large.resize(small.size), small)
        assert max(ImageStat.Stat(difference).mean) < 8

        five = kiosk.see("5", within="Card")
        assert five.point() == pytest.approx(card.point(0.2, 0.2), abs=3)
        band = kiosk.see("Sworn to", within="Card")
        assert band.point()[0] == pytest.approx(card.point()[0], abs=2)
        assert card.point(down=0.9)[1] < band.point(down=1)[1] < card.point(down=1)[1]

        kiosk.tap("Turn over")
        kiosk.see(kind="CardBack")
        back = picture_of(kiosk, card)
        assert all(colour_at(back, x, y) == PURPLE for x, y in [(0.8, 0.2), (0.2, 0.2), (0.5, 0.9)])
        kiosk.tap("Turn over")
        kiosk.tap("the road", kind="Target")
        kiosk.see("The road is long.")


NOTES = """\
{define deck d}
{define card map deck="d", name="Map" begin}
  {face begin}[north > ^Where the star is.] or [south > *Follow the swallows.]{end face}
  {detail begin}
    Drawn in [ink > ^Of oak galls.] by [someone > *Ask the miller.] on [the quay > #quay].
  {end detail}
{end card}
{play deck="d", optional=true}

[#quay]
Gulls wheel.
"""


def test_footnotes_hints_and_links_work_on_both_sides_of_a_card(tmp_path):
    (story := tmp_path / "notes.rea").write_text(NOTES)
    with Kiosk(tmp_path, story, size=(800, 480)) as kiosk:

        def read(words, note):
            kiosk.tap(words, kind="Target")
            kiosk.see(note)
            kiosk.tap("Close")

        kiosk.tap("map", kind="Card")
        read("north", "Where the star is.")
        read("south", "Follow the swallows.")
        kiosk.tap("Turn over")
        read("ink", "Of oak galls.")
        read("someone", "Ask the miller.")
        kiosk.tap("quay", kind="Target")
        kiosk.see("Gulls wheel.")


def test_a_hand_of_forty_is_browsed_by_touch(tmp_path):
    cards = "".join(
        f'{{define card c{n} deck="d" begin}}\nCard {n}.\n{{end card}}\n' for n in range(40)
    )
    (story := tmp_path / "many.rea").write_text(f'{{define deck d}}\n{cards}{{play deck="d"}}\n')
    with Kiosk(tmp_path, story, size=(480, 800)) as kiosk:
        seen = set(kiosk.texts(kind="Card"))
        assert len(seen) < 20
        while kiosk.things("More"):
            kiosk.tap("More")
            seen |= set(kiosk.texts(kind="Card"))
        assert len(seen) == 40
        kiosk.tap("c39", kind="Card")
        kiosk.tap("Play")
        kiosk.see("Card 39.")


def test_the_card_widgets():
    """A window cannot be closed and opened again, so they get a process of their own."""
    display = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1280x24", "-nolisten", "tcp"]
    with subprocess.Popen(display, stdout=subprocess.PIPE, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            tests = [sys.executable, "-m", "pytest", "-q", "tests/ui/cards/card_widgets.py"]
            environment = os.environ | {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11"}
            run = subprocess.run(
                tests,
                cwd=ROOT,
                env=environment,
                capture_output=True,
                text=True,
                timeout=300,
                check=False,
            )
        finally:
            server.terminate()
    assert run.returncode == 0, run.stdout + run.stderr
