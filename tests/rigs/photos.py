"""Photographs as a phone takes them: on their side, and with the place where it stood."""

import io

from PIL import Image

GPS, ORIENTATION = 0x8825, 0x112


def exif():
    tags = Image.Exif()
    tags[ORIENTATION] = 6
    tags[GPS] = {1: "N", 2: (48.0, 8.0, 43.21), 3: "E", 4: (17.0, 6.0, 43.21)}
    return tags


def photo(form="JPEG", **options):
    picture = Image.radial_gradient("L").resize((16, 8)).convert("RGB")
    picture.save(file := io.BytesIO(), form, exif=exif().tobytes(), **options)
    return file.getvalue()


def is_located(content):
    return bool(Image.open(io.BytesIO(content)).getexif().get_ifd(GPS))
