"""Builds a `.reast` archive. The same files always give the same bytes."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

from kiosk.authoring.check import check_story
from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.model import RECORD, without_history
from kiosk.diagnostics import Diagnostic
from kiosk.package import PackageError, layout
from kiosk.package import files as names
from kiosk.package.contents import Contents, manifest_bytes, open_entry
from kiosk.package.folder import real
from kiosk.package.manifest import hash_of
from kiosk.package.story import load_story
from kiosk.rea.worlds import GENERATED
from kiosk.storage.files import replacing


class FaultyStoryError(Exception):
    def __init__(self, errors: list[Diagnostic]) -> None:
        self.errors = errors


@dataclass(frozen=True)
class Packed:
    files: int
    warnings: int
    notes: list[str]
    """What was left out."""


def pack_story(source: Path, target: Path) -> Packed:
    """Checks a story and writes its archive. On `PackageError`, `FaultyStoryError` or `OSError`,
    `target` is left as it was.
    """
    contents = Contents(source, verify=False)
    if contents.is_archive:
        raise PackageError("pkg/invalid-archive", str(source), "is packed already")
    hashes, manifest = {}, _manifest_for(contents)
    with replacing(target) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            for path, original in contents.read_all_but_manifest():
                is_record = path == manifest.get("exhibit")
                content = _record_for_others(original) if is_record else original
                hashes[names.composed(path)] = hash_of(content)
                with open_entry(archive, names.composed(path)) as entry:
                    entry.write(content)
            with open_entry(archive, layout.MANIFEST) as entry:
                entry.write(manifest_bytes(manifest | {"integrity": hashes}))
        # What is checked is the archive itself, just as a kiosk will open it.
        diagnostics = check_story(load_story(draft))
        if errors := [
            diagnostic for diagnostic in diagnostics if diagnostic.severity in ("error", "fatal")
        ]:
            raise FaultyStoryError(errors)
    diagnostics += layout.of_unloaded_cards(contents.story.diagnostics)
    warnings = sum(diagnostic.severity in ("warning", "degraded") for diagnostic in diagnostics)
    return Packed(len(hashes) + 1, warnings, contents.notes)


def story_root(source: Path) -> Path:
    """The folder or the lone file that a path to a story means."""
    return real(layout.root_of(source))


def _record_for_others(content: bytes) -> bytes:
    try:
        return without_history(content)
    except ExhibitError as error:
        raise PackageError("pkg/invalid-archive", RECORD, f"cannot be read: {error}") from None


def _manifest_for(contents: Contents) -> dict[str, object]:
    """The author's own keys, and all that was so far told by the names of files and folders."""
    package = contents.story.package
    # No id is made up: the archive must be the same story as its source.
    manifest = {"rea": "1.0", "manifest": "1.0"} | contents.manifest_to_change()
    manifest["title"] = package.title
    if not manifest.get("parts") and package.parts[0].path != GENERATED:
        manifest["parts"] = [{"file": part.path} for part in package.parts]
    if not contents.manifest and package.deck_files:
        folders = (file.path.rpartition("/")[0] for file in package.deck_files)
        manifest["decks"] = list(dict.fromkeys(folders))
    return manifest
