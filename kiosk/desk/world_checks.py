"""What `wayside world check` says of a folder of worlds."""

from functools import cache

from PIL import Image

from kiosk.package.files import File
from kiosk.package.images import check_image
from kiosk.package.limits import IMAGE_FORMATS
from kiosk.package.worlds import SOUNDS, Worlds, as_record
from kiosk.rea.records import Record
from kiosk.worlds.checks import Asset, review


def check_worlds(worlds: Worlds) -> list[Record]:
    inspect = cache(_inspect)
    findings = review(
        worlds.catalogue, lambda id, key: list(map(inspect, worlds.asset_files(id, key)))
    )
    records = [*worlds.records, *map(as_record, findings)]
    return sorted(records, key=lambda record: (record.file, record.line, record.column))


def _inspect(file: File) -> Asset:
    if file.name.rpartition(".")[2].lower() in SOUNDS:
        return Asset(file.path, "sound")
    try:
        check_image(file)
        with file.open() as stream, Image.open(stream, formats=IMAGE_FORMATS) as picture:
            size = picture.size
            picture.draft(None, (1, 1))
            picture.load()
    except Exception:  # On a broken image, a plugin may raise nearly anything.
        return Asset(file.path, "picture")
    return Asset(file.path, "picture", size)
