"""Render the story's pictures into assets/ and its QR labels into labels/.

Needs `rsvg-convert` (Debian's librsvg2-bin), Pillow and segno.
"""

import io
import random
import subprocess
from pathlib import Path

import segno
from PIL import Image, ImageChops, ImageDraw, ImageFont

STORY = Path(__file__).resolve().parent.parent
LABELS = {
    "tuba": "LOST-401",
    "diving-helmet": "LOST-402",
    "hamper": "LOST-403",
    "teeth": "LOST-405",
    "umbrellas": "LOST-406",
}


def with_grain(picture: Image.Image) -> Image.Image:
    """Print it on rough paper. The seed is fixed, so an unchanged drawing keeps its bytes."""
    width, height = picture.width * 2 // 3, picture.height * 2 // 3
    noise = Image.frombytes("L", (width, height), random.Random(0).randbytes(width * height))
    grain = noise.resize(picture.size, Image.Resampling.BICUBIC).point(
        lambda v: 116 + v * 24 // 255
    )
    return ImageChops.overlay(picture.convert("RGB"), grain.convert("RGB"))


def render_picture(drawing: Path) -> None:
    png = subprocess.run(["rsvg-convert", drawing], capture_output=True, check=True).stdout
    picture = Image.open(io.BytesIO(png)).convert("RGBA")
    target = STORY / "assets" / f"{drawing.stem}.webp"
    is_layer = picture.getchannel("A").getextrema()[0] == 0
    if is_layer:
        picture.save(target, lossless=True)
    else:
        with_grain(picture).save(target, quality=72, method=6)


def render_label(name: str, payload: str) -> None:
    """A label of 75 by 100 mm at 300 dpi."""
    png = io.BytesIO()
    segno.make_qr(payload, error="q").save(png, kind="png", scale=26)
    code = Image.open(png)
    label = Image.new("L", (886, 1181), "white")
    middle = label.width // 2
    label.paste(code, (middle - code.width // 2, 270))
    pen = ImageDraw.Draw(label)
    pen.rounded_rectangle((20, 20, 865, 1160), radius=36, outline="black", width=5)
    for text, y, size in (
        ("MUSEUM OF LOST PROPERTY", 100, 40),
        (name.replace("-", " ").capitalize(), 205, 100),
        ("Show this to the camera", 1050, 48),
        (payload, 1112, 32),
    ):
        pen.text((middle, y), text, "black", ImageFont.load_default(size), anchor="mm")
    label.save(STORY / "labels" / f"{name}.png", dpi=(300, 300), optimize=True)


if __name__ == "__main__":
    for drawing in sorted((STORY / "art" / "svg").glob("*.svg")):
        render_picture(drawing)
    for name, payload in LABELS.items():
        render_label(name, payload)
