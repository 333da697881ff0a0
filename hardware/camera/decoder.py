"""Finds QR codes and barcodes. The libraries can crash, so `DecoderProcess` keeps this apart."""

import contextlib
from pathlib import Path

import zxingcpp
from PIL import Image

from hardware.images import grey_versions, load_image

try:
    from pyzbar import pyzbar
except Exception:  # The system has no libzbar.
    pyzbar = None

# What people print. Each rarer format is one more way to read a striped shirt as a code.
FORMATS = zxingcpp.barcode_formats_from_str(
    "QRCode,MicroQRCode,RMQRCode,DataMatrix,Aztec,PDF417,"
    "EAN13,EAN8,UPCA,UPCE,Code128,Code93,Code39,Codabar,ITF"
)

_ZBAR_GUESSES = ("big5", "shift_jis", "latin-1")


def read_codes(grey: Image.Image, *, second_try: bool = True) -> list[str]:
    """The text of each different code in a grey image. The second try is the slow one."""
    texts = read_with_zxing(grey)
    if second_try and not texts:
        texts = read_with_zbar(grey)
    return [text for text in dict.fromkeys(texts) if text]


def read_file(path: Path) -> list[str]:
    for grey in grey_versions(load_image(path)):
        if texts := read_codes(grey):
            return texts
    return []


def read_with_zxing(grey: Image.Image) -> list[str]:
    # The default mode rewrites control characters for display.
    codes = zxingcpp.read_barcodes(grey, formats=FORMATS, text_mode=zxingcpp.TextMode.Plain)
    return [code.text for code in codes]


def read_with_zbar(grey: Image.Image) -> list[str]:
    if pyzbar is None:
        return []
    # zbar's other decoders write to standard error.
    codes = pyzbar.decode(grey, symbols=[pyzbar.ZBarSymbol.QRCODE])
    return [_undo_charset_guess(code.data.decode(errors="replace")) for code in codes]


def _undo_charset_guess(text: str) -> str:
    """Recover UTF-8 that zbar took for another charset, as when `café` comes back as `caf矇`."""
    for guess in _ZBAR_GUESSES:
        with contextlib.suppress(UnicodeError):
            return text.encode(guess).decode("utf-8")
    return text
