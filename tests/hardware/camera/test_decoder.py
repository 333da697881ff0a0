import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import segno
import zxingcpp
from PIL import ExifTags, Image

from hardware.camera import decoder
from hardware.camera.decoder import read_codes, read_file, read_with_zbar
from hardware.images import ImageError
from tests.rigs.devices.camera import qr, side_by_side

TEXTS = ["REAST-1", "café", "Žltý kôň", "Привет", "日本語", "🙂", "a~b\\é", " a\x1b[0m\r\n\0b "]
CODE = "REAST-1"


def sixteen_bit():
    levels = np.where(np.asarray(qr(CODE).convert("1")), 60_000, 5_000)
    return Image.fromarray(levels.astype(np.uint16))


PICTURES = {
    "light-on-dark.png": lambda: qr(CODE, dark="white", light="black"),
    "red.png": lambda: qr(CODE, dark="red"),
    "red-on-equally-bright-green.png": lambda: qr(CODE, dark="#ff0000", light="#008200"),
    "faint.png": lambda: qr(CODE, dark="#f8f8f8"),
    "black-on-transparent.png": lambda: qr(CODE, light=None),
    "white-on-transparent.png": lambda: qr(CODE, dark="white", light=None),
    "transparent.gif": lambda: qr(CODE, light=None),
    "sixteen-bit.png": sixteen_bit,
    "float.tiff": lambda: sixteen_bit().convert("F"),
    "cmyk.jpg": lambda: qr(CODE).convert("CMYK"),
    "one-bit.bmp": lambda: qr(CODE).convert("1"),
    "mirrored.webp": lambda: qr(CODE).transpose(Image.Transpose.FLIP_LEFT_RIGHT),
}


def barcode(text, name):
    code = zxingcpp.create_barcode(text, getattr(zxingcpp.BarcodeFormat, name))
    return Image.fromarray(np.asarray(code.to_image(scale=3)))


@pytest.mark.parametrize("read", [read_codes, read_with_zbar])
@pytest.mark.parametrize("text", TEXTS, ids=ascii)
def test_both_decoders_give_the_exact_text(read, text):
    assert read(qr(text).convert("L")) == [text]


def test_zbar_is_the_second_try(monkeypatch):
    monkeypatch.setattr(zxingcpp, "read_barcodes", lambda *_, **__: [])
    grey = qr(CODE).convert("L")
    assert decoder.read_codes(grey) == [CODE]
    assert decoder.read_codes(grey, second_try=False) == []


def test_a_system_without_libzbar_still_decodes(tmp_path):
    qr(CODE).save(tmp_path / "code.png")
    Image.new("L", (50, 50)).save(tmp_path / "blank.png")
    program = (
        "import ctypes.util, pathlib, sys\n"
        "ctypes.util.find_library = lambda name: None\n"
        "from hardware.camera.decoder import pyzbar, read_file\n"
        "print(pyzbar, *(read_file(pathlib.Path(path)) for path in sys.argv[1:]))"
    )
    command = [sys.executable, "-c", program, tmp_path / "code.png", tmp_path / "blank.png"]
    assert subprocess.check_output(command, text=True) == "None ['REAST-1'] []\n"


@pytest.mark.parametrize("name", PICTURES)
def test_pictures_as_people_save_them(tmp_path, name):
    PICTURES[name]().save(tmp_path / name)
    assert read_file(tmp_path / name) == [CODE]


@pytest.mark.parametrize("orientation", [3, 6, 8])
def test_a_photograph_that_exif_turns_upright(tmp_path, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    upright = side_by_side(qr(CODE), barcode("bars", "Code128"))
    stored = upright.rotate({3: 180, 6: 90, 8: 270}[orientation], expand=True)
    stored.save(tmp_path / "photo.jpg", exif=exif)
    assert sorted(read_file(tmp_path / "photo.jpg")) == [CODE, "bars"]


@pytest.mark.parametrize(
    ("name", "text"),
    [("EAN13", "4006381333931"), ("Code39", "AB-1"), ("DataMatrix", "é"), ("PDF417", "ticket")],
)
def test_barcodes(name, text):
    assert read_codes(barcode(text, name)) == [text]


def test_micro_qr(tmp_path):
    segno.make_micro("A1").save(tmp_path / "micro.png", scale=6)
    assert read_file(tmp_path / "micro.png") == ["A1"]


def test_each_different_code_is_read_once():
    assert sorted(read_codes(side_by_side(qr("a"), qr("b"), qr("a")).convert("L"))) == ["a", "b"]


def cut_png(path):
    qr(CODE).save(path)
    path.write_bytes(path.read_bytes()[:200])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (Path.mkdir, "not a file"),
        (os.mkfifo, "not a file"),
        (Path.touch, "not an image"),
        (cut_png, "damaged"),
        # Only a header, so the refusal comes before any pixel is read.
        (lambda path: path.write_bytes(b"P5 8000 6251 255 "), "50 megapixels"),
        (lambda path: path.write_bytes(b"P5 90000 90000 255 "), "50 megapixels"),
    ],
)
def test_an_unreadable_file_names_its_cause(tmp_path, make, cause):
    make(tmp_path / "bad.png")
    with pytest.raises(ImageError, match=cause):
        read_file(tmp_path / "bad.png")
