"""What `wayside world check` says of a folder of worlds."""

from functools import cache

from kiosk.diagnostics import Diagnostic
from kiosk.package.errors import MediaError, PackageError
from kiosk.package.files import File
from kiosk.package.pictures import open_picture
from kiosk.package.worlds import SOUNDS, Worlds
from kiosk.rea.input_kinds import SUPPLIED
from kiosk.sound.decoder import check_sound
from kiosk.text import did_you_mean
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import FileRole
from kiosk.worlds.checks import AssetFile, lint


def check_worlds(worlds: Worlds) -> list[Diagnostic]:
    inspect = cache(_inspect)
    findings = lint(
        worlds.catalogue, lambda id, key: list(map(inspect, worlds.asset_files(id, key)))
    )
    diagnostics = [*worlds.diagnostics, *findings]
    return sorted(
        diagnostics, key=lambda diagnostic: (diagnostic.file, diagnostic.line, diagnostic.column)
    )


def check_triggers(worlds: Worlds) -> list[Diagnostic]:
    """Warns of triggers that no device supplies. In a story, the compiler does this."""
    findings = Findings()
    for source in worlds.catalogue.sources.values():
        for trigger in source.files[FileRole.CARDS].at("boonTriggers").items:
            kind = trigger.at("trigger")
            if isinstance(kind.value, str) and kind.value.lower() not in SUPPLIED:
                message = f"No device gives an input of the kind {quoted(kind.value)}."
                findings.warn("D2", kind, message, did_you_mean(kind.value, SUPPLIED))
    return list(findings.all)


def _inspect(file: File) -> AssetFile:
    is_sound = file.name.rpartition(".")[2].lower() in SOUNDS
    try:
        if is_sound:
            check_sound(file.open)
            return AssetFile(file.path, "sound")
        with file.open() as stream:
            return AssetFile(file.path, "picture", open_picture(stream).size)
    except (MediaError, PackageError):
        return AssetFile(file.path, "sound" if is_sound else "picture", is_damaged=True)
