"""The kinds of file that commands write. A file is only ever replaced by one of its own kind."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_END = 256 * 1024


class FileKind(NamedTuple):
    name: str
    pattern: bytes
    """What such a file matches. Of a large one, only the two ends are looked at."""

    def may_replace(self, path: Path) -> bool:
        """An empty file holds nothing to lose."""
        if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a closed folder)
            return True
        with suppress(OSError):
            if path.is_file():
                ends = _ends(path)
                return not ends or bool(re.match(self.pattern, ends, re.DOTALL))
        return False


def _ends(path: Path) -> bytes:
    with path.open("rb") as file:
        start = file.read(_END)
        file.seek(max(len(start), path.stat().st_size - _END))
        return start + file.read()


_PAGE = rb'<!doctype html>.*<p class="brand">Wayside</p>'

SAVE = FileKind("a save", rb'\s*\{\s*"format":\s*\d+,\s*"story":\s*\{')
LABELS = FileKind("a sheet of labels", rb"%PDF.*/Creator \(Wayside\)")
ARCHIVE = FileKind("a packed story", rb"PK\x03\x04(?!.{26}backup\.json).*(?i:manifest\.json|\.rea)")
BINDINGS = FileKind("an export of bindings", rb"(\xef\xbb\xbf)?card,name,kind,value,")
PLACES = FileKind("an export of places", rb'.*kind = "wayside-places"')
VISITS = FileKind(
    "a report of visits", rb"(?!.*\.closeups)\s*" + _PAGE + rb"|[^\n]*Day,Story,Measure,Name,"
)
WALK_PAGE = FileKind("a report of a walk", rb"(?=.*\.closeups)\s*" + _PAGE)
WALK_GEOJSON = FileKind("a walk's GeoJSON", rb'\{"type":"FeatureCollection","format":')
