"""What `wayside world check` says of a folder of worlds."""

from functools import cache

from PIL import Image

from kiosk.package.files import File
from kiosk.package.images import check_image
from kiosk.package.limits import IMAGE_FORMATS
from kiosk.package.worlds import SOUNDS, Worlds, as_record
from kiosk.rea.records import Record
from kiosk.rea.sensors import SUPPLIED
from kiosk.worlds.catalogue.findings import Findings, quoted, suggestion
from kiosk.worlds.catalogue.layout import Role
from kiosk.worlds.checks import Asset, review


def check_worlds(worlds: Worlds) -> list[Record]:
    inspect = cache(_inspect)
    findings = review(
        worlds.catalogue, lambda id, key: list(map(inspect, worlds.asset_files(id, key)))
    )
    records = [*worlds.records, *map(as_record, findings)]
    return sorted(records, key=lambda record: (record.file, record.line, record.column))


def check_triggers(worlds: Worlds) -> list[Record]:
    """For worlds on their own. In a story, the compiler says this."""
    findings = Findings()
    for source in worlds.catalogue.sources.values():
        for trigger in source.files[Role.CARDS].at("boonTriggers").items:
            kind = trigger.at("trigger")
            if isinstance(kind.value, str) and kind.value.lower() not in SUPPLIED:
                message = f"No device gives an input of the kind {quoted(kind.value)}."
                findings.warn("D2", kind, message, suggestion(kind.value, SUPPLIED))
    return list(map(as_record, findings.all))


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
