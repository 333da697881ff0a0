"""What a card looks like, judged by the pixels of the real window."""

import pytest
from PIL import Image, ImageChops, ImageStat

from tests.rigs.window import Kiosk

RED, GREEN, BLUE, PURPLE = (200, 0, 0), (0, 200, 0), (0, 0, 200), (120, 0, 120)

STORY = """\
{define deck d back="back.png"}
{define card knight deck="d", name="Knight", image="art.png" begin}
  {layer image="green.png", vertical="20%", horizontal="80%", width="30%"}
  {layer image="blue.png", vertical="20%", horizontal="80%", width="10%"}
  {layer image="blue.png" when false}
  {layer image="veil.png"}
  {face vertical="20%", horizontal="20%" begin}**5**{end face}
  {face vertical="100%" begin}Sworn to [the road > #road]{end face}
{end card}
{define card torn deck="d", name="Torn", image="corrupt.png" begin}
  {face begin}worth 2{end face}
{end card}
{define card lost deck="d", name="Lost", image="missing.png" begin}
{end card}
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
        kiosk.see(kind="Back")
        back = picture_of(kiosk, card)
        assert all(colour_at(back, x, y) == PURPLE for x, y in [(0.8, 0.2), (0.2, 0.2), (0.5, 0.9)])
        kiosk.tap("Turn over")
        kiosk.tap("the road", kind="Target")
        kiosk.see("The road is long.")
