"""Reads a track from a GPX, KML or TCX file.

lxml goes on past a flaw, where the libraries of the single formats would refuse a whole walk for
one odd value or a missing end. Only tags and numbers are used, which are ASCII, so it does not
matter which encoding a file declares, or whether that is true.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress

from lxml import etree

from kiosk.field.tracks.points import Points
from kiosk.field.tracks.track import EXPORT, Remark, Track, TrackError
from kiosk.field.tracks.xml_formats import BY_ROOT, XmlFormat

_HARMLESS = ("ENTITY", "CHAR", "ENCODING", "RESERVED_XML_NAME", "NAME_REQUIRED", "MISPLACED_CDATA")
"""Parts of the names of libxml2's errors that spoil some text, and lose no element."""
_SURROGATE = re.compile(r"&#(?:x0*d[89a-f]\w\w|0*5[5-7]\d{3});", re.IGNORECASE)
"""Android writes an emoji as two of these, and lxml cannot go on past them."""
_ROOT = rf"(?:\w+:)?(?:{'|'.join(BY_ROOT)})"
_ASIDE = r"<!--.*?(?:-->|\Z)|<!\[CDATA\[.*?(?:\]\]>|\Z)"
_ROOT_TAG = re.compile(
    rf"(?is){_ASIDE}|(?P<end></{_ROOT}\s*>)"
    rf"|(?P<start>(?P<declared><\?xml\s[^<]*)?<{_ROOT}(?:\s[^<>]*)?(?<!/)>)"
)
_BETWEEN_FILES = re.compile(rf"(?s)(?:[\s\x1a\ufeff]|<\?[^<]*|<!DOCTYPE[^<]*|{_ASIDE})*+")
_TAG = re.compile(r"<(/?)([\w:.-]++)[^<>]*>")


def read_xml(text: str) -> Track:
    points = _points_in(text := _SURROGATE.sub("", text))
    if line := points.remarks[Remark.BROKEN]:
        points = _points_in(_without_stray_ends(text))
        points.remarks[Remark.BROKEN] = line
    return points.as_track()


def _points_in(text: str) -> Points:
    points, line = Points(), 1
    for document, rest in _documents(text):
        _parse(document, line, points)
        line += document.count("\n")
        if (blank := _BETWEEN_FILES.match(rest)) and blank[0] != rest:
            points.remarks[Remark.TRAILING] = line + blank[0].count("\n")
        line += rest.count("\n")
    return points


def _documents(text: str) -> Iterator[tuple[str, str]]:
    """Each of the files that were joined into this one, and whatever follows its end."""
    start, end, depth = 0, None, 0
    for tag in _ROOT_TAG.finditer(text):
        if tag["end"]:
            depth -= 1
            end = tag.end() if depth <= 0 else None
        elif tag["start"]:
            if end or (depth and tag["declared"]):
                end = end or tag.start()
                yield text[start:end], text[end : tag.start()]
                start, end, depth = tag.start(), None, 0
            depth += 1
    yield text[start:end], text[end:] if end else ""


def _parse(document: str, first_line: int, points: Points) -> None:
    elements, remarks = _Elements(points), points.remarks
    parser = etree.XMLParser(
        target=elements, encoding="utf-8", recover=True, resolve_entities=False, huge_tree=True
    )
    with suppress(etree.XMLSyntaxError):
        etree.fromstring(document.encode(), parser)
    flaws = [
        flaw
        for flaw in parser.error_log.filter_from_fatals()
        if not any(part in flaw.type_name for part in _HARMLESS)
    ]
    if flaws and not (elements.depth and flaws[0].line > document.count("\n")):
        remarks[Remark.BROKEN] = remarks[Remark.BROKEN] or first_line + flaws[0].line - 1
    elif elements.depth:
        remarks[Remark.CUT_OFF] = 1


def _without_stray_ends(text: str) -> str:
    """Drops end tags that end nothing. lxml lets each end an element, and stops after the root."""
    unclosed = Counter[str]()

    def kept(tag: re.Match[str]) -> str:
        if tag[1] and not unclosed[tag[2]]:
            return "\n" * tag[0].count("\n")
        unclosed[tag[2]] += -1 if tag[1] else not tag[0].endswith("/>")
        return tag[0]

    return _TAG.sub(kept, text)


class _Elements:
    """The parser's target. No tree is built, so a long track takes little memory."""

    def __init__(self, points: Points) -> None:
        self.points = points
        self.depth = 0
        self._format: XmlFormat | None = None
        self._text: list[str] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        name = _plain(tag)
        if not self._format:
            if name not in BY_ROOT:
                what = "a web page" if name == "html" else "XML"
                raise TrackError(f"is {what}, not GPX, KML or TCX. {EXPORT}")
            self._format = BY_ROOT[name](self.points)
        self._format.start(name, attributes)
        self.depth += 1
        self._text.clear()

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        if self._format:
            self._format.end(_plain(tag), "".join(self._text).strip())
        self.depth -= 1
        self._text.clear()

    def close(self) -> None:
        if self._format:
            self._format.close("".join(self._text))


def _plain(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower()
