"""Draws stickers on sheets of paper, ready to cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from fpdf import FPDF
from PIL import Image

from kiosk.authoring.labels.pdf_text import PdfText
from kiosk.authoring.labels.stickers import Sticker

_WIDTH, _HEIGHT = 88, 80
"""Of a label, in millimetres. Six fit on A4 and on Letter."""
_QR_SIDE = 48
_QUIET_MODULES = 4
_DENSEST_SMALL_VERSION = 6
"""A denser code gets a page to itself, so that its modules stay about a millimetre wide."""
_DOTS_PER_MODULE = 12
_INK, _GREY, _FRAME = 0, 85, 150


@dataclass(frozen=True)
class Printout:
    pdf: bytes
    pages: int
    lacking: str
    """Letters that no installed font has."""


def draw_labels(stickers: Sequence[Sticker], title: str, paper: str = "a4") -> Printout:
    small = [each for each in stickers if int(each.qr.version) <= _DENSEST_SMALL_VERSION]
    large = [each for each in stickers if int(each.qr.version) > _DENSEST_SMALL_VERSION]
    pages = [(small[start : start + 6], 2, 3) for start in range(0, len(small), 6)]
    pages += [([sticker], 1, 1) for sticker in large]
    document = _LabelPages(title, paper)
    for number, page in enumerate(pages, 1):
        document.add_page(*page, f"Page {number} of {len(pages)}")
    return Printout(
        bytes(document.pdf.output()), len(pages), "".join(sorted(document.type.lacking))
    )


class _LabelPages:
    def __init__(self, title: str, paper: str) -> None:
        self.pdf = FPDF(format=paper)
        self.pdf.set_auto_page_break(False)
        self.pdf.set_title(title.encode(errors="replace").decode())
        self.pdf.set_creator("Wayside")
        self.type = PdfText(self.pdf)
        self._title = title

    def add_page(self, stickers: Sequence[Sticker], columns: int, rows: int, folio: str) -> None:
        pdf, scale = self.pdf, 2 / columns
        pdf.add_page()
        width, height = _WIDTH * scale, _HEIGHT * scale
        left, top = (pdf.w - columns * width) / 2, (pdf.h - rows * height) / 2 - 3
        xs = [left + column * width for column in range(columns + 1)]
        ys = [top + row * height for row in range(-(-len(stickers) // columns) + 1)]
        self._cut_marks(xs, ys)
        for sticker, (y, x) in zip(stickers, product(ys, xs[:-1]), strict=False):
            self._label(sticker, x, y, scale)
        pdf.set_text_color(_GREY)
        advice = f"{folio}  ·  Print at actual size on matt paper, and cut between the marks."
        self.type.set(advice, (left, top + rows * height + 8, columns * width, 5), 7.5)

    def _cut_marks(self, xs: Sequence[float], ys: Sequence[float]) -> None:
        pdf = self.pdf
        pdf.set_draw_color(_INK)
        pdf.set_line_width(0.12)
        for x in xs:
            pdf.line(x, ys[0] - 7, x, ys[0] - 2)
            pdf.line(x, ys[-1] + 2, x, ys[-1] + 7)
        for y in ys:
            pdf.line(xs[0] - 7, y, xs[0] - 2, y)
            pdf.line(xs[-1] + 2, y, xs[-1] + 7, y)

    def _label(self, sticker: Sticker, left: float, top: float, scale: float) -> None:
        pdf = self.pdf

        def box(y: float, width: float, height: float) -> tuple[float, float, float, float]:
            x = left + (_WIDTH - width) / 2 * scale
            return x, top + y * scale, width * scale, height * scale

        pdf.set_draw_color(_FRAME)
        pdf.set_line_width(0.25)
        pdf.rect(*box(2.5, _WIDTH - 5, _HEIGHT - 5), round_corners=True, corner_radius=3 * scale)
        pdf.image(_picture(sticker), *box(18, _QR_SIDE, _QR_SIDE))
        pdf.set_text_color(_INK)
        self.type.set(sticker.name, box(9, 76, 9), 15 * scale, bold=True)
        self.type.set(sticker.code, box(66, 76, 6.5), 18 * scale, bold=True)
        pdf.set_text_color(_GREY)
        self.type.set(self._title, box(5, 76, 4), 8.5 * scale)
        self.type.set(sticker.small_print, box(72.7, 76, 3.5), 6.5 * scale)


def _picture(sticker: Sticker) -> Image.Image:
    """Draws the QR code as one image, since viewers leave hairlines between drawn squares."""
    rows = list(sticker.qr.matrix_iter(border=_QUIET_MODULES))
    shades = bytes(0 if is_dark else 255 for row in rows for is_dark in row)
    modules = Image.frombytes("L", (len(rows), len(rows)), shades)
    return modules.resize((len(rows) * _DOTS_PER_MODULE,) * 2, Image.Resampling.NEAREST)
