"""Draws stickers as SVG for a designer: a group for each, with live text and a vector code."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from fpdf import FPDF

from kiosk.authoring.labels.layout import FRAME, QUIET_MODULES, LabelLayout, by_size, lay_out
from kiosk.authoring.labels.pdf import Printout
from kiosk.authoring.labels.pdf_text import MM_PER_POINT, PdfText
from kiosk.authoring.labels.stickers import Sticker
from kiosk.progress import as_phase


def draw_svg(stickers: Sequence[Sticker], title: str, size: str = "medium") -> Printout:
    """One drawing, in millimetres, that is just large enough for its labels."""
    root = Element("svg", {"data-creator": "Wayside", "xmlns": "http://www.w3.org/2000/svg"})
    root.attrib |= {"font-family": "Roboto, 'Noto Sans', sans-serif", "text-anchor": "middle"}
    measure, width, top = PdfText(FPDF()), 0.0, 0.0
    for each, some in by_size(stickers, size).items():
        for start in as_phase("Drawing labels", range(0, len(some), each.columns)):
            for column, sticker in enumerate(some[start : start + each.columns]):
                group = SubElement(root, "g", id=f"label-{sticker.code or f'n{len(root) + 1}'}")
                _draw(
                    group, sticker, lay_out(sticker, title, each, column * each.width, top), measure
                )
                width = max(width, (column + 1) * each.width)
            top += each.height
    root.attrib |= {"width": f"{width:g}mm", "height": f"{top:g}mm"}
    root.set("viewBox", f"0 0 {width:g} {top:g}")
    indent(root)
    return Printout(tostring(root, "unicode").encode(), 1, "".join(sorted(measure.lacking)))


def _draw(group: Element, sticker: Sticker, layout: LabelLayout, measure: PdfText) -> None:
    x, y, width, height = layout.frame
    frame = {"fill": "#fff", "stroke": _grey(FRAME), "stroke-width": "0.25"}
    SubElement(
        group, "rect", _numbers(x=x, y=y, width=width, height=height, rx=layout.radius) | frame
    )
    rows = list(sticker.qr.matrix_iter(border=QUIET_MODULES))
    squares = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, on in enumerate(row) if on)
    left, top, side, _ = layout.qr
    place = f"translate({left:g} {top:g}) scale({side / len(rows):g})"
    SubElement(group, "path", d="".join(squares), transform=place)
    for text, box, points, bold, shade in layout.texts:
        fitted = measure.fit(text, box, points, bold=bold)
        size = fitted.points * MM_PER_POINT
        style = {"font-size": f"{size:.2f}", "fill": _grey(shade)}
        style |= {"font-weight": "bold"} if bold else {}
        for row, line in enumerate(fitted.lines):
            baseline = fitted.top + (row + 0.5) * fitted.leading + 0.3 * size
            SubElement(
                group, "text", _numbers(x=box[0] + box[2] / 2, y=baseline) | style
            ).text = line


def _numbers(**values: float) -> dict[str, str]:
    return {name: f"{round(value, 2):g}" for name, value in values.items()}


def _grey(shade: int) -> str:
    return "#" + f"{shade:02x}" * 3
