"""Finds the files that cells name, and makes the story's copies of them."""

import hashlib
import io
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from pathlib import Path

from PIL import Image, ImageStat

from kiosk.authoring.exhibit.findings import CellError
from kiosk.authoring.exhibit.model import RECORD
from kiosk.package import files as names
from kiosk.package.errors import MediaError
from kiosk.package.folder import text_name
from kiosk.package.geotags import without_geotags
from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.package.pictures import open_picture
from kiosk.sound import decoder
from kiosk.storage.files import in_words
from kiosk.text import NotUtf8Error, decoded, did_you_mean

ASSETS = "assets/exhibit"
ASSET_NAME = re.compile(rf"{ASSETS}/[0-9a-f]{{16}}\.\w+")
"""A copy is named by a hash of its source, so an unchanged file is not converted again."""

LONGEST_SIDE = 2048
"""Pixels: enough to zoom into, and within what every Pi can hold as one texture."""

_FILMS = ".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .wmv .ogv".split()
SUFFIXES = {
    "photo": ".jpg .jpeg .png .webp .gif .bmp .tif .tiff .heic .heif .avif".split(),
    "audio": [*".mp3 .m4a .aac .wav .ogg .oga .opus .flac .wma".split(), *_FILMS],
    "film": _FILMS,
    "subtitles": [".vtt", ".srt"],
}
_DEEPEST, _MOST_FILES, _MOST_GUESSES = 4, 100_000, 20


class MediaFinder:
    """Finds files in one folder and those below it, however loosely a cell names them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._guesses = 0

    def find(self, cell: str, kind: str) -> Path:
        """The file whose path ends most like the cell. Raises `CellError`."""
        if re.match("(?i)https?://", cell):
            raise CellError("This is a web address. Save the file beside the others, and name it.")
        wanted = [_key(part) for part in names.segments(cell.strip('"'))] or [""]
        alike = self._by_name.get(wanted[-1], [])
        found = [path for path in alike if _key(text_name(path.name)) == wanted[-1]]
        found = found or [path for path in alike if path.suffix.lower() in SUFFIXES[kind]]
        if not found:
            self._guesses += 1
            known = (text_name(path.name) for paths in self._by_name.values() for path in paths)
            hint = did_you_mean(wanted[-1], known, 0.85) if self._guesses <= _MOST_GUESSES else ""
            raise CellError(f'There is no file "{cell}" in {self.root} or below it. {hint}'.strip())

        def fit(path: Path) -> tuple[int, bool, bool]:
            folders = [_key(text_name(part)) for part in path.relative_to(self.root).parent.parts]
            shared = list(takewhile(bool, map(str.__eq__, folders[::-1], wanted[-2::-1])))
            is_exact = names.tidy(cell).rpartition("/")[2] == path.name
            return len(shared), folders == wanted[:-1], is_exact

        best = max(map(fit, found))
        first, *others = (path for path in found if fit(path) == best)
        if other := next((path for path in others if _read(path) != _read(first)), None):
            one, two = (text_name(str(path.relative_to(self.root))) for path in (first, other))
            raise CellError(f'"{cell}" could be {one} or {two}. Write the one that you mean.')
        return first

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """Each file, under its name both with and without its ending."""
        index: dict[str, list[Path]] = {}
        for path in islice(self._walk(), _MOST_FILES):
            for name in {path.name, path.stem}:
                index.setdefault(_key(text_name(name)), []).append(path)
        return index

    def _walk(self) -> Iterator[Path]:
        """The nearest files first, and none from a story that was made here."""
        folders = [self.root]
        for _ in range(_DEEPEST + 1):
            level, folders = folders, []
            for folder in level:
                with suppress(OSError):
                    for path in sorted(folder.iterdir()):
                        if names.is_hidden(path.name):
                            continue
                        if path.is_file():
                            yield path
                        elif not os.path.lexists(path / RECORD):
                            folders.append(path)


class MediaCopier:
    """Puts copies in `draft`, unless the story's `folder` has them. Raises `CellError`.

    Each method returns the copy's path within the story.
    """

    def __init__(self, folder: Path, draft: Path) -> None:
        self._folder, self._draft = folder, draft

    def add(self, path: Path, kind: str) -> tuple[str, str]:
        """Also returns the kind that it really is: an audio column may name a film."""
        if ASSET_NAME.fullmatch(own := f"{ASSETS}/{path.name}") and self._has(own):
            return own, kind  # A sheet from the Studio names the story's own copies.
        content, suffix = _read(path), path.suffix.lower()
        try:
            if kind in ("photo", "logo"):
                return self.picture(content, is_logo=kind == "logo"), kind
            if kind == "subtitles":
                return self._subtitles(content, suffix), kind
            if kind == "film" or (suffix in _FILMS and _is_film(content)):
                decoder.check_film(lambda: io.BytesIO(content))
                kind = "film"
            else:
                decoder.check_sound(lambda: io.BytesIO(content))
        except (MediaError, NotUtf8Error) as error:
            raise CellError(f'"{text_name(path.name)}" cannot be used: {error}.') from None
        suffix = suffix if suffix in SUFFIXES["audio"] else ".media"
        return self._keep(_name(content) + suffix, without_geotags(content)), kind

    def picture(self, content: bytes, *, is_logo: bool = False) -> str:
        """An upright copy of a modest size, with no metadata. Raises `MediaError`."""
        name = _name(content) + (".png" if is_logo else ".jpg")
        if self._has(name):
            return name
        image, encoded = open_picture(io.BytesIO(content), LONGEST_SIDE), io.BytesIO()
        if is_logo:
            image.save(encoded, "PNG")
        else:
            _on_plain_ground(image).save(encoded, "JPEG", quality=88)
        return self._keep(name, encoded.getvalue())

    def drawing(self, image: Image.Image) -> str:
        image.save(encoded := io.BytesIO(), "PNG")
        return self._keep(f"{_name(encoded.getvalue())}.png", encoded.getvalue())

    def _subtitles(self, content: bytes, suffix: str) -> str:
        if suffix not in SUFFIXES["subtitles"] or "-->" not in decoded(content):
            raise MediaError("it is not WebVTT or SRT")
        return self._keep(_name(content) + suffix, content)

    def _has(self, name: str) -> bool:
        return (self._folder / name).is_file() or (self._draft / name).is_file()

    def _keep(self, name: str, content: bytes) -> str:
        if not self._has(name):
            (self._draft / ASSETS).mkdir(parents=True, exist_ok=True)
            (self._draft / name).write_bytes(content)
        return name


def _on_plain_ground(image: Image.Image) -> Image.Image:
    """A cut-out on a plain ground, or a dark one would be lost on a dark page."""
    if image.mode != "RGBA":
        return image
    is_pale = ImageStat.Stat(image.convert("L"), image.getchannel("A")).mean[0] > 200
    ground = Image.new("RGB", image.size, "#3a3733" if is_pale else "#f4f1ea")
    ground.paste(image, mask=image)
    return ground


def _key(name: str) -> str:
    """Equal for names that differ in case, Unicode form, spacing or the curl of an apostrophe."""
    return " ".join(names.folded(name).replace("’", "'").split())


def _name(content: bytes) -> str:
    return f"{ASSETS}/{hashlib.sha256(content).hexdigest()[:16]}"


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size <= MAX_ASSET_BYTES:
            return path.read_bytes()
        why = f"it is larger than the limit of {MAX_ASSET_BYTES // 10**6} MB"
    except OSError as error:
        why = in_words(error)
    raise CellError(f'"{text_name(path.name)}" cannot be read: {why}.')


def _is_film(content: bytes) -> bool:
    with suppress(MediaError):
        decoder.check_film(lambda: io.BytesIO(content))
        return True
    return False
