"""Finds the pictures, sounds and films that a story names and cannot show."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache

from kiosk.package import files, layout
from kiosk.package.errors import DAMAGED, MediaError, PackageError
from kiosk.package.files import File
from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.package.manifest import read_manifest
from kiosk.package.package import SOUND_NAMES, Package, themed_sounds
from kiosk.package.references import THEME, picture_paths
from kiosk.package.story import Story
from kiosk.package.text import read_text
from kiosk.progress import as_phase
from kiosk.rea.diagnostics import Reporter
from kiosk.rea.program import AssetKind, AssetUse
from kiosk.rea.source import Position

Decoders = Mapping[AssetKind, Callable[[File], object]]
"""Each opens a file as the kiosk would, and raises `MediaError` if it cannot."""

_SVG = re.compile(rb"(?s)(\xef\xbb\xbf)?\s*(<svg|<[?!].*<svg)")
_AT_ONCE = 2
"""A large photograph takes hundreds of megabytes to decode."""


def check_art(story: Story, reporter: Reporter, decoders: Decoders) -> None:
    package = story.package
    assets = (
        *story.program.usage.assets,
        *_cover(package),
        *_logo(package),
        *_sounds(package, reporter),
    )
    find = cache(package.file)
    uses = list({(kind, file): None for kind, name, _ in assets if (file := find(name))})
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        found = pool.map(lambda use: _fault_in(use[0], use[1], decoders), uses)
        faults = dict(zip(as_phase("Opening pictures and recordings", uses), found, strict=True))
    for kind, name, near in assets:
        position = near.at_word(name)
        if not (file := find(name)):
            reporter.add("link/missing-media", position, name, among=package.file_names)
            continue
        if files.composed(file.path) != files.composed(files.tidy(name)):
            reporter.add("link/media-case", position, name, file.path)
        if fault := faults[kind, file]:
            code, cause = fault
            reporter.add(code, position, name, cause)


def _cover(package: Package) -> Iterator[AssetUse]:
    if package.file_names and (file := package.file(layout.MANIFEST)):
        manifest = read_text(file)
        name = read_manifest(file, []).cover
        if name:
            yield AssetUse("image", name, Position(manifest, max(0, manifest.text.find('"cover"'))))


def _sounds(package: Package, reporter: Reporter) -> Iterator[AssetUse]:
    """The files that the theme gives for the interface's sounds. Other mistakes are reported."""
    if (sounds := themed_sounds(package.file)) and (file := package.file(THEME)):
        theme = read_text(file)
        for name, source in sounds.items():
            position = Position(theme, max(0, theme.text.find(f'"{name}"')))
            if name not in SOUND_NAMES:
                reporter.add("link/unknown-sound", position, name, among=SOUND_NAMES)
            elif isinstance(source, str):
                yield AssetUse("audio", source, position)
            elif not isinstance(source, bool):
                reporter.add("link/sound-without-file", position, name)


def _logo(package: Package) -> Iterator[AssetUse]:
    # The screen logs a theme that cannot be read, and does without it.
    with suppress(PackageError, ValueError, LookupError, TypeError, RecursionError):
        if file := package.file(THEME):
            theme = read_text(file)
            if logo := json.loads(theme.text)["logo"]:
                name = next(filter(package.file, picture_paths(logo)), str(logo))
                yield AssetUse("image", name, Position(theme, theme.text.index('"logo"')))


def _fault_in(kind: AssetKind, file: File, decoders: Decoders) -> tuple[str, str] | None:
    """Why an asset cannot be used, as a diagnostic's code and a cause, or None."""
    if file.size > MAX_ASSET_BYTES:
        return "link/unreadable-media", f"it is larger than {MAX_ASSET_BYTES // 1_000_000} MB"
    try:
        with file.open() as stream:
            if kind == "image" and _SVG.match(stream.read(2000)):
                return "env/missing-image", ""
        decoders[kind](file)
    except MediaError as error:
        return "link/unreadable-media", str(error)
    except PackageError:
        return "link/unreadable-media", DAMAGED
    return None
