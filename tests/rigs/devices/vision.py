"""The vision model, and made-up camera views of the examples' cards."""

import fcntl
import os
import random
from functools import cache
from pathlib import Path
from unittest import mock

from PIL import Image, ImageEnhance, ImageFilter

from hardware.models import MODELS_VARIABLE
from hardware.vision.model import model_file
from kiosk.examples import examples
from kiosk.models.install import download
from kiosk.models.sources import find_model

ART = examples()[0] / "assets"
EXAMPLE = examples()[0].with_name("show-and-tell")
FRAME = 640, 480
WALL = 172, 168, 160


@cache
def with_model():
    """The environment in which there is a model. It is fetched once, to the user's cache."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "wayside-tests"
    folder.mkdir(parents=True, exist_ok=True)
    environment = {MODELS_VARIABLE: str(folder / "vision-models")}
    with mock.patch.dict(os.environ, environment), (folder / "vision.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not model_file().is_file():
            download(find_model("vision"), lambda size: None)
    return environment


def card(name, *, framed=False):
    picture = Image.open(ART / f"{name}.webp").convert("RGBA")
    if framed:
        picture.alpha_composite(Image.open(ART / "frame.webp").convert("RGBA"))
    return picture


def held_up(picture, seed, *, height=0.9, wall=None):
    """A frame in which a picture is held by hand: tilted, off centre, and in some light."""
    chance = random.Random(seed)
    tall = FRAME[1] * height * chance.uniform(0.85, 1.05)
    wide = tall * picture.width / picture.height * chance.uniform(0.85, 1)
    held = picture.convert("RGBA").resize((round(wide), round(tall)))
    held = held.rotate(chance.uniform(-14, 14), Image.Resampling.BICUBIC, expand=True)
    frame = wall.convert("RGB").resize(FRAME) if wall else Image.new("RGB", FRAME, WALL)
    corner = [(a - b) // 2 + chance.randint(-20, 20) for a, b in zip(FRAME, held.size, strict=True)]
    frame.paste(held, corner, held)
    softened = frame.filter(ImageFilter.GaussianBlur(0.6))
    return ImageEnhance.Brightness(softened).enhance(chance.uniform(0.7, 1.1))
