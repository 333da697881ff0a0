"""Draws stickers on sheets of paper, ready to cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from fpdf import FPDF
from PIL import Image

from kiosk.authoring.labels.layout import (
    FRAME,
    GREY,
    INK,
    QUIET_MODULES,
    LabelSize,
    by_size,
    lay_out,
)
from kiosk.authoring.labels.pdf_text import PdfText
from kiosk.authoring.labels.stickers import Sticker
from kiosk.progress import as_phase

OWN_PAGE = "label"
"""The paper that is each label's own size, as a label printer's is."""
PAPERS = "a4", "letter", OWN_PAGE
_DOTS_PER_MODULE = 12


@dataclass(frozen=True)
class Printout:
    content: bytes
    pages: int
    lacking: str
    """Letters that no installed font has."""


def draw_labels(
    stickers: Sequence[Sticker], title: str, paper: str = "a4", size: str = "medium"
) -> Printout:
    document, pages = _LabelPages(title), list[tuple[list[Sticker], LabelSize]]()
    for each, some in by_size(stickers, size).items():
        count = 1 if paper == OWN_PAGE else each.columns * each.rows
        pages += [(some[start : start + count], each) for start in range(0, len(some), count)]
    for number, (some, each) in enumerate(as_phase("Drawing pages", pages), 1):
        if paper == OWN_PAGE:
            document.add_alone(some[0], each)
        else:
            document.add_sheet(some, each, paper, f"Page {number} of {len(pages)}")
    return Printout(
        bytes(document.pdf.output()), len(pages), "".join(sorted(document.type.lacking))
    )


class _LabelPages:
    def __init__(self, title: str) -> None:
        self.pdf = FPDF()
        self.pdf.set_auto_page_break(False)
        self.pdf.set_title(title.encode(errors="replace").decode())
        self.pdf.set_creator("Wayside")
        self.type = PdfText(self.pdf)
        self._title = title

    def add_alone(self, sticker: Sticker, size: LabelSize) -> None:
        self.pdf.add_page(format=(size.width, size.height))
        self._label(sticker, size, 0, 0)

    def add_sheet(
        self, stickers: Sequence[Sticker], size: LabelSize, paper: str, folio: str
    ) -> None:
        pdf, columns, width, height = self.pdf, size.columns, size.width, size.height
        pdf.add_page(format=paper)
        left, top = (pdf.w - columns * width) / 2, (pdf.h - size.rows * height) / 2 - 3
        xs = [left + column * width for column in range(min(columns, len(stickers)) + 1)]
        ys = [top + row * height for row in range(-(-len(stickers) // columns) + 1)]
        self._cut_marks(xs, ys)
        for sticker, (y, x) in zip(stickers, product(ys, xs[:-1]), strict=False):
            self._label(sticker, size, x, y)
        pdf.set_text_color(GREY)
        advice = f"{folio}  ·  Print at actual size on matt paper, and cut between the marks."
        self.type.set(advice, (left, top + size.rows * height + 8, columns * width, 5), 7.5)

    def _cut_marks(self, xs: Sequence[float], ys: Sequence[float]) -> None:
        pdf = self.pdf
        pdf.set_draw_color(INK)
        pdf.set_line_width(0.12)
        for x in xs:
            pdf.line(x, ys[0] - 7, x, ys[0] - 2)
            pdf.line(x, ys[-1] + 2, x, ys[-1] + 7)
        for y in ys:
            pdf.line(xs[0] - 7, y, xs[0] - 2, y)
            pdf.line(xs[-1] + 2, y, xs[-1] + 7, y)

    def _label(self, sticker: Sticker, size: LabelSize, left: float, top: float) -> None:
        pdf, layout = self.pdf, lay_out(sticker, self._title, size, left, top)
        pdf.set_draw_color(FRAME)
        pdf.set_line_width(0.25)
        pdf.rect(*layout.frame, round_corners=True, corner_radius=layout.radius)
        pdf.image(_picture(sticker), *layout.qr)
        for text, box, points, bold, shade in layout.texts:
            pdf.set_text_color(shade)
            self.type.set(text, box, points, bold=bold)


def _picture(sticker: Sticker) -> Image.Image:
    """Draws the QR code as one image, since viewers leave hairlines between drawn squares."""
    rows = list(sticker.qr.matrix_iter(border=QUIET_MODULES))
    shades = bytes(0 if is_dark else 255 for row in rows for is_dark in row)
    modules = Image.frombytes("L", (len(rows), len(rows)), shades)
    return modules.resize((len(rows) * _DOTS_PER_MODULE,) * 2, Image.Resampling.NEAREST)
