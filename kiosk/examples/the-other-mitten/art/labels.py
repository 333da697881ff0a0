"""Render the story's QR labels into labels/."""

import io
from pathlib import Path

import segno
from PIL import Image, ImageDraw, ImageFont

STORY = Path(__file__).resolve().parent.parent
LABELS = {
    "tuba": "LOST-401",
    "diving-helmet": "LOST-402",
    "hamper": "LOST-403",
    "teeth": "LOST-405",
    "umbrellas": "LOST-406",
}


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
    for name, payload in LABELS.items():
        render_label(name, payload)
