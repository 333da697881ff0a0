"""Builds a `.reast` archive. The same files always give the same bytes."""

import base64
import hashlib
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from kiosk.desk.checks import check_story
from kiosk.package import Package, PackageError, layout, names, open_package
from kiosk.package.files import File, Listing
from kiosk.package.folder import disk_file, real
from kiosk.package.limits import MAX_PACKAGE_BYTES
from kiosk.package.loader import is_archive, list_story
from kiosk.package.story import load_story
from kiosk.package.text import read_text
from kiosk.rea.records import Record
from kiosk.rea.worlds import GENERATED
from kiosk.station.disk import replacing

_JUNK = re.compile(r"(?i)(~|#|\.(bak|backup|old|orig|rej|sw[op]|tmp|draft|reast|zip|pyc))$")
_MEDIA = r"\.(?:png|jpe?g|webp|gif|mp3|m4a|aac|og[gav]|opus|flac|mp4|m4v|mov|mkv|webm)"
"""These are compressed already."""
_NAMED_FILE = re.compile(
    rf'(?i)(?<=["“<=])(?:[^"“”<>=\n{{}}]|\{{[^{{}}\n]*\}}){{1,300}}?'
    rf"(?:{_MEDIA}|\.(?:bmp|wav|svg|[ot]tf))\b"
)
_THEME = "theme.json"


class FaultyStoryError(Exception):
    def __init__(self, errors: list[Record]) -> None:
        self.errors = errors


@dataclass(frozen=True)
class Packed:
    files: int
    warnings: int


def pack_story(source: Path, target: Path) -> Packed:
    """Raises `PackageError`, `FaultyStoryError` or `OSError`, and leaves `target` as it was."""
    package = open_package(source, verify=False)
    listing = _files_of(source, package)
    own_manifest = listing.find(layout.MANIFEST)
    files = [file for file in listing if file != own_manifest and not _JUNK.search(file.path)]
    manifest = _manifest_for(package, own_manifest)
    with replacing(target) as draft:
        with zipfile.ZipFile(draft, "w") as archive:
            manifest["integrity"] = {
                names.composed(file.path): _add(archive, file.path, file.chunks(MAX_PACKAGE_BYTES))
                for file in files
            }
            text = json.dumps(manifest, indent=2, ensure_ascii=False) + "\n"
            _add(archive, layout.MANIFEST, [text.encode(errors="replace")])
        # What is checked is the archive itself, just as a kiosk will open it.
        records = check_story(load_story(draft))
        if errors := [record for record in records if record.severity in ("error", "fatal")]:
            raise FaultyStoryError(errors)
    return Packed(len(files) + 1, sum(r.severity in ("warning", "degraded") for r in records))


def story_root(source: Path) -> Path:
    """The folder or the lone file that a path to a story means."""
    return real(source.parent if source.name.lower() in (layout.MANIFEST, layout.WORLD) else source)


def _files_of(source: Path, package: Package) -> Listing:
    root = story_root(source)
    if root.is_dir():
        return layout.unwrap(list_story(root))
    if is_archive(root):
        raise PackageError("pkg/invalid-archive", str(source), "is packed already")
    [story] = package.parts
    files, text = [disk_file(root, root.parent, story.path)], story.text
    if theme := package.file(_THEME):
        files.append(theme)
        text += read_text(theme, []).text
    return Listing([*files, *_named_in(text, package, root.parent)])


def _named_in(text: str, package: Package, folder: Path) -> Iterator[File]:
    """A name with a live value, such as `art/{story.hat}.png`, brings all that it could be."""
    for name in {found.strip() for found in _NAMED_FILE.findall(text)}:
        wildcard = names.tidy(re.sub(r"(\{.*?\}|\*)+", "*", name))
        is_live = "{" in name and not names.escapes(name)
        paths = [str(path.relative_to(folder)) for path in folder.glob(wildcard)] if is_live else []
        yield from filter(None, map(package.file, paths or [name]))


def _manifest_for(package: Package, own: File | None) -> dict[str, object]:
    """The author's own keys, and all that was so far told by the names of files and folders."""
    written = json.loads(read_text(own, []).text, strict=False) if own else {}
    manifest: dict[str, object] = {"rea": "1.0", "manifest": "1.0"}
    # A signature would not survive the new hashes.
    manifest |= {key: value for key, value in written.items() if key not in ("signed", "signature")}
    # As the loader read them. No id is made up: the archive must be the same story as its source.
    known = {"id": package.declared_id, "title": package.title, "version": package.version}
    manifest |= {key: value for key, value in known.items() if value}
    if not written.get("parts") and package.parts[0].path != GENERATED:
        manifest["parts"] = [{"file": part.path} for part in package.parts]
    if not own and package.deck_files:
        folders = (file.path.rpartition("/")[0] for file in package.deck_files)
        manifest["decks"] = list(dict.fromkeys(folders))
    return manifest


def _add(archive: zipfile.ZipFile, name: str, chunks: Iterable[bytes]) -> str:
    """Gives the hash. The entry has no date, owner or mode of this machine's."""
    entry = zipfile.ZipInfo(names.composed(name))
    entry.create_system, entry.external_attr = 3, 0o100644 << 16
    if not re.search(f"(?i){_MEDIA}$", name):
        entry.compress_type = zipfile.ZIP_DEFLATED
    digest = hashlib.sha256()
    with archive.open(entry, "w") as stream:
        for chunk in chunks:
            digest.update(chunk)
            stream.write(chunk)
    return f"sha256-{base64.b64encode(digest.digest()).decode()}"
