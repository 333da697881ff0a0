"""The finishing pass that gives a world's card pictures one size and one look."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil, sqrt
from pathlib import Path

from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from kiosk.package import PackageError, files
from kiosk.package.errors import MediaError
from kiosk.package.folder import disk_file, real
from kiosk.package.images import check_image
from kiosk.package.pictures import open_picture
from kiosk.package.worlds import MASTERS, PICTURES
from kiosk.worlds.checks.art import INSET_SIZE

THUMBNAIL = 100
SHEET = "contact-sheet.png"

_CONTRAST = 1.12
_BRIGHTNESS = 0.99
_SHARPEN = ImageFilter.UnsharpMask(radius=1.1, percent=80, threshold=4)
_GROUND = "#202020"
_UNREAD = ("psd", "svg")
"""Pictures too, so that to leave one out needs a word."""


class InsetError(Exception):
    """The pictures cannot be finished, and nothing was written. The text is for the author."""


@dataclass
class InsetBatch:
    finished: list[Path] = field(default_factory=list)
    """In the order of the contact sheet."""
    skipped: list[str] = field(default_factory=list)


def finish(picture: Image.Image) -> Image.Image:
    inset = ImageOps.fit(picture, INSET_SIZE, Image.Resampling.LANCZOS)
    inset = ImageEnhance.Contrast(inset).enhance(_CONTRAST)
    return ImageEnhance.Brightness(inset).enhance(_BRIGHTNESS).filter(_SHARPEN)


def contact_sheet(thumbnails: Sequence[Image.Image]) -> Image.Image:
    columns = ceil(sqrt(len(thumbnails)))
    rows = ceil(len(thumbnails) / columns)
    sheet = Image.new("RGB", (columns * THUMBNAIL, rows * THUMBNAIL), _GROUND)
    for index, thumbnail in enumerate(thumbnails):
        row, column = divmod(index, columns)
        sheet.paste(thumbnail, (column * THUMBNAIL, row * THUMBNAIL), thumbnail.convert("RGBA"))
    return sheet


def finish_folder(source: Path, out: Path, suffix: str = ".png") -> InsetBatch:
    """Makes insets and a contact sheet from one picture or a folder. May raise `OSError`."""
    pictures = _without_masters(_files_in(source, PICTURES))
    if not pictures:
        raise InsetError(f"{source} holds no picture ({', '.join(PICTURES)}).")
    targets = _targets(pictures, out, suffix)
    batch, thumbnails = InsetBatch(), []
    stems = {picture.stem for picture in pictures}
    for unread in _files_in(source, _UNREAD):
        if unread.stem not in stems:
            batch.skipped.append(f"{unread}: save it as a PNG first")
    for picture, target in targets.items():
        try:
            inset = _open_finished(picture)
        except PackageError as error:
            batch.skipped.append(str(error))
            continue
        _save(inset, target)
        batch.finished.append(target)
        thumbnails.append(inset.resize((THUMBNAIL, THUMBNAIL), Image.Resampling.LANCZOS))
    if thumbnails:
        _save(contact_sheet(thumbnails), out / SHEET)
    return batch


def _files_in(source: Path, suffixes: Sequence[str]) -> list[Path]:
    if not source.exists():
        raise InsetError(f"There is no folder {source}.")
    return [
        path
        for path in (sorted(source.iterdir()) if source.is_dir() else [source])
        if path.suffix[1:].lower() in suffixes and path.is_file()
        if not files.is_hidden(path.name) and path.name != SHEET
    ]


def _without_masters(pictures: list[Path]) -> list[Path]:
    """Drops each TIFF or its like that has a copy in an everyday format."""
    copies = {path.stem for path in pictures if path.suffix[1:].lower() not in MASTERS}
    return [p for p in pictures if p.suffix[1:].lower() not in MASTERS or p.stem not in copies]


def _targets(pictures: list[Path], out: Path, suffix: str) -> dict[Path, Path]:
    homes = {home for picture in pictures for home in (picture.parent, real(picture).parent)}
    if out.exists() and any(map(out.samefile, homes)):
        raise InsetError(f"{out} holds the sources, which are never overwritten. Choose another.")
    taken = {files.folded(Path(SHEET).stem): SHEET}
    for picture in pictures:
        other = taken.setdefault(files.folded(picture.stem), picture.name)
        if other != picture.name:
            raise InsetError(f"{other} and {picture.name} would make one inset. Rename one.")
    targets = {picture: out / f"{picture.stem}{suffix}" for picture in pictures}
    for target in targets.values():
        if target.is_file() and not target.is_symlink() and not _is_inset(target):
            raise InsetError(f"{target} is not an inset, so it is not overwritten. Move it first.")
    return targets


def _is_inset(path: Path) -> bool:
    with suppress(OSError, MediaError), path.open("rb") as stream:
        return open_picture(stream).size == INSET_SIZE
    return False


def _open_finished(path: Path) -> Image.Image:
    file = disk_file(path, real(path).parent, path.name)
    check_image(file)
    try:
        with file.open() as stream:
            return finish(open_picture(stream))
    except MediaError as error:
        cause = "is damaged, or is not a picture"
        raise PackageError("link/unreadable-media", str(path), cause) from error


def _save(picture: Image.Image, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # It could be a link to a source.
    picture.save(target, quality=90)
