"""Render the drawings that we ship, each from an art/svg/ into the assets/ beside it.

    python -m kiosk.authoring.render_art [DRAWING…]

Needs `rsvg-convert` (Debian's librsvg2-bin), and the font Charis SIL for lettering.
A portrait with parts of the classes `open` and `shut` also gives NAME-blink.webp.
A drawing of the class `inset` goes to assets/insets/; an `overlay` is a layer saved with loss.
"""

import io
import random
import subprocess
import sys
from pathlib import Path

from PIL import Image, ImageChops

from kiosk.authoring.worlds.insets import finish

BLINK_STYLE = Path(__file__).with_name("blink.css")


def with_grain(picture: Image.Image) -> Image.Image:
    """Adds the grain of paper. The seed is fixed, so an unchanged drawing keeps its bytes."""
    width, height = picture.width * 2 // 3, picture.height * 2 // 3
    noise = Image.frombytes("L", (width, height), random.Random(0).randbytes(width * height))
    grain = noise.resize(picture.size, Image.Resampling.BICUBIC).point(
        lambda v: 116 + v * 24 // 255
    )
    return ImageChops.overlay(picture.convert("RGB"), grain.convert("RGB"))


def rasterise(drawing: Path, *options: str | Path) -> Image.Image:
    png = subprocess.run(["rsvg-convert", *options, drawing], capture_output=True, check=True)
    return Image.open(io.BytesIO(png.stdout)).convert("RGBA")


def save_portrait(awake: Image.Image, blinking: Image.Image, target: Path) -> None:
    """Saves both faces losslessly on one palette, or the face would shimmer at each blink."""
    width, height = awake.size
    pair = Image.new("RGB", (width, height * 2))
    pair.paste(awake)
    pair.paste(blinking, (0, height))
    pair = pair.quantize(96, Image.Quantize.FASTOCTREE)
    for top, path in (0, target), (height, target.with_stem(f"{target.stem}-blink")):
        pair.crop((0, top, width, top + height)).save(path, lossless=True, quality=100)


def save_inset(picture: Image.Image, target: Path) -> None:
    """Saves a card picture as `wayside world insets` does, with no grain, which would be lost."""
    target.parent.mkdir(exist_ok=True)
    finish(picture.convert("RGB")).save(target, quality=76, method=6)


def render_picture(drawing: Path) -> None:
    picture = rasterise(drawing)
    target = drawing.resolve().parents[2] / "assets" / f"{drawing.stem}.webp"
    is_layer = picture.getchannel("A").getextrema()[0] == 0
    source = drawing.read_text(encoding="utf-8")
    target.parent.mkdir(exist_ok=True)
    if 'class="inset"' in source:
        save_inset(picture, target.parent / "insets" / target.name)
    elif 'class="overlay"' in source:
        picture.save(target, quality=60)
    elif 'class="shut"' in source:
        save_portrait(picture, rasterise(drawing, "--stylesheet", BLINK_STYLE), target)
    elif is_layer:
        picture.save(target, lossless=True)
    else:
        with_grain(picture).save(target, quality=72, method=6)


if __name__ == "__main__":
    named = [Path(name) for name in sys.argv[1:]]
    for drawing in named or Path(__file__).parents[1].glob("**/art/svg/*.svg"):
        render_picture(drawing)
