"""Finds the pictures, sounds and films that a story names and cannot show."""

import io
import re
from collections.abc import Iterator
from functools import cache

from PIL import Image

from kiosk.package import layout, names
from kiosk.package.limits import IMAGE_FORMATS
from kiosk.package.manifest import read_manifest
from kiosk.package.package import Package
from kiosk.package.story import Story
from kiosk.package.text import read_text
from kiosk.rea.records import Reporter
from kiosk.rea.source import Position
from kiosk.rea.usage import Asset

_OF_OTHER_READERS = re.compile(rb"(?s)(\xef\xbb\xbf)?\s*(<svg|<[?!].*<svg)|....ftypavi[fs]")


def check_art(story: Story, reporter: Reporter) -> None:
    package = story.package
    find, fault_in = cache(package.file), cache(lambda name: _fault_in_picture(package, name))
    for kind, name, near in (*story.program.usage.assets, *_cover(package)):
        position = near.at_word(name)
        if not (file := find(name)):
            reporter.add("link/missing-media", position, name, among=package.file_names)
            continue
        if names.composed(file.path) != names.composed(names.tidy(name)):
            reporter.add("link/media-case", position, name, file.path)
        if not file.size:
            reporter.add("link/unreadable-media", position, name)
        elif kind == "image" and (code := fault_in(file.path)):
            reporter.add(code, position, name)


def _cover(package: Package) -> Iterator[Asset]:
    if package.file_names and (file := package.file(layout.MANIFEST)):
        manifest = read_text(file)
        name = read_manifest(file, []).cover
        if name:
            yield Asset("image", name, Position(manifest, max(0, manifest.text.find('"cover"'))))


def _fault_in_picture(package: Package, name: str) -> str | None:
    data = package.asset(name) or b""
    try:
        with Image.open(io.BytesIO(data), formats=IMAGE_FORMATS) as image:
            if image.format == "PNG":
                image.verify()  # Its checksums tell as much as decoding would, and far sooner.
            else:
                image.draft(None, (1, 1))
                image.load()
    except Exception:  # On a broken image, a plugin may raise nearly anything.
        is_of_another_kind = _OF_OTHER_READERS.match(data[:2000])
        return "env/missing-image" if is_of_another_kind else "link/unreadable-media"
    return None
