"""Reads a track from a GPX, KML or TCX file.

lxml goes on past a flaw, where the libraries of the single formats would refuse a whole walk for
one odd value or a missing end. Only tags and numbers are used, which are ASCII, so it does not
matter which encoding a file declares, or whether that is true.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

from lxml import etree

from kiosk.field.tracks.points import Points
from kiosk.field.tracks.track import EXPORT, Remark, Track, TrackError
from kiosk.field.tracks.xml_formats import BY_ROOT, XmlFormat

_HARMLESS = ("ENTITY", "CHAR", "ENCODING", "RESERVED_XML_NAME", "NAME_REQUIRED", "MISPLACED_CDATA")
"""Parts of the names of libxml2's errors that spoil some text, and lose no element."""
_SURROGATE = re.compile(r"&#(?:x0*d[89a-f]\w\w|0*5[5-7]\d{3});", re.IGNORECASE)
"""Android writes an emoji as two of these, and lxml cannot go on past them."""


def read_xml(text: str) -> Track:
    data, elements = _SURROGATE.sub("", text).encode(), _Elements()
    parser = etree.XMLParser(
        target=elements, encoding="utf-8", recover=True, resolve_entities=False, huge_tree=True
    )
    with suppress(etree.XMLSyntaxError):
        etree.fromstring(data, parser)
    remarks = elements.points.remarks
    flaws = [
        flaw
        for flaw in parser.error_log.filter_from_fatals()
        if not any(part in flaw.type_name for part in _HARMLESS)
    ]
    remarks[Remark.CUT_OFF] = elements.depth > 0
    if flaws and flaws[0].type_name == "ERR_DOCUMENT_END":
        remarks[Remark.TRAILING] = flaws[0].line
    elif flaws and not (elements.depth and flaws[0].line > data.count(b"\n")):
        remarks[Remark.BROKEN], remarks[Remark.CUT_OFF] = flaws[0].line, 0
    return elements.points.as_track()


class _Elements:
    """The parser's target. No tree is built, so a long track takes little memory."""

    def __init__(self) -> None:
        self.points = Points()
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
        """Does nothing, but lxml requires it of a target."""


def _plain(tag: str) -> str:
    return tag.rpartition("}")[2].rpartition(":")[2].lower()
