"""What goes into a copy of a story: the files that it can use, with no GPS position in them."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from kiosk.package import layout, presets
from kiosk.package.archive import list_archive
from kiosk.package.errors import refused_if_unreadable
from kiosk.package.files import File, Listing
from kiosk.package.folder import disk_file, real
from kiosk.package.geotags import without_geotags
from kiosk.package.limits import MAX_ASSET_BYTES
from kiosk.package.loader import is_archive, list_story
from kiosk.package.manifest import hash_of
from kiosk.package.references import References
from kiosk.package.story import Story, load_story
from kiosk.package.text import read_text, strings_in
from kiosk.progress import as_phase

_LABEL_PICTURE = re.compile(r"(?i)labels/[^/]+\.(png|jpe?g|webp)")
_TRANSLATION = re.compile(r"(?i)translations/(kiosk/)?[^/]+\.po")
_COMPRESSED_MEDIA = (
    "png|jpe?g|webp|gif|hei[cf]|avif"
    "|mp3|m4a|aac|og[gav]|opus|flac|wm[av]|mp4|m4v|mov|mkv|webm|avi|mpe?g"
)
_COMPRESSED = re.compile(rf"(?i)\.({_COMPRESSED_MEDIA}|reast|zip)$")
_MEDIA = re.compile(rf"(?i)\.({_COMPRESSED_MEDIA}|bmp|tiff?|svg|wav|[ot]tf)$")
_MOST_NAMED_IN_A_FOLDER = 5


class Contents:
    """A story's files, by an allow-list. Its methods block, and raise `PackageError`."""

    def __init__(self, path: Path, *, verify: bool = True) -> None:
        self.path = path = layout.root_of(path)
        self.story = load_story(path, verify=verify)
        with refused_if_unreadable(path):
            self.is_folder = path.is_dir()
            self.is_archive = not self.is_folder and is_archive(path)
            self.manifest: File | None = None
            if self.is_folder or self.is_archive:
                everything = list_story(path) if self.is_folder else list_archive(path)
                listing = layout.unwrap(everything)
                self.manifest = listing.find(layout.MANIFEST)
                self.files = Listing(_used(self.story, listing))
            else:
                everything = self.files = _with_lone_story(self.story, path)
        taken = {file.where for file in self.files}
        self._everything = [file.path for file in everything]
        self.left = [file.path for file in everything if file.where not in taken]
        self._new_hashes: dict[str, str] = {}

    @property
    def notes(self) -> list[str]:
        """What to tell whoever asked for the copy, once it is made."""
        left = (f"Left out, as the story does not use it: {name}" for name in self._left_in_brief())
        return [*left, *(f"Took the GPS position out of the copy of {n}" for n in self._new_hashes)]

    def read(self) -> Iterator[tuple[str, bytes]]:
        """Each file by its path. The manifest comes last, with hashes that fit the others."""
        yield from self.read_all_but_manifest()
        if self.manifest:
            yield self.manifest.path, self._fitted(self.manifest)

    def read_all_but_manifest(self) -> Iterator[tuple[str, bytes]]:
        for file in as_phase("Copying files", [*self.files]):
            if file != self.manifest:
                original = file.read(MAX_ASSET_BYTES)
                if (content := without_geotags(original)) != original:
                    self._new_hashes[file.path] = hash_of(content)
                yield file.path, content

    def manifest_to_change(self) -> dict[str, Any]:
        """The author's own keys, but for a signature, which would not survive a change."""
        text = read_text(self.manifest).text if self.manifest else "{}"
        written = json.loads(text, strict=False)
        package = self.story.package
        # As the loader read them: version 1.10 is not 1.1.
        known = {"id": package.declared_id, "title": package.title, "version": package.version}
        return {
            key: known.get(key) or value
            for key, value in written.items()
            if key not in ("signed", "signature")
        }

    def _fitted(self, file: File) -> bytes:
        """The manifest with new hashes for changed files only, so that damage still shows."""
        manifest = self.manifest_to_change()
        promised = manifest.get("integrity") or {}
        manifest["integrity"] = {
            name: self._new_hashes.get(taken.path, digest)
            for name, digest in promised.items()
            if (taken := self.files.find(name))
        }
        is_same = manifest["integrity"] == promised
        return file.read(MAX_ASSET_BYTES) if is_same else manifest_bytes(manifest)

    def _left_in_brief(self) -> list[str]:
        """Lists what was left out. A large folder that is left out whole takes one line."""
        left, there = (
            Counter(path.partition("/")[0] for path in paths)
            for paths in (self.left, self._everything)
        )
        lines = []
        for path in self.left:
            top = path.partition("/")[0]
            is_whole = left[top] == there[top] > _MOST_NAMED_IN_A_FOLDER
            lines.append(f"{top}/ ({left[top]:,} files)" if is_whole else path)
        return list(dict.fromkeys(lines))


def manifest_bytes(manifest: dict[str, Any]) -> bytes:
    return f"{json.dumps(manifest, indent=2, ensure_ascii=False)}\n".encode(errors="replace")


def open_entry(archive: zipfile.ZipFile, name: str, *, is_large: bool = False) -> IO[bytes]:
    """Opens an archive's entry for writing, with no date, owner or mode of this machine's."""
    entry = zipfile.ZipInfo(name)
    entry.create_system, entry.external_attr = 3, 0o100644 << 16
    if not _COMPRESSED.search(name):
        entry.compress_type = zipfile.ZIP_DEFLATED
    return archive.open(entry, "w", force_zip64=is_large)


def _with_lone_story(story: Story, path: Path) -> Listing:
    folder = real(path).parent
    own = disk_file(path, folder, story.package.parts[0].path)
    assets = (file for file in References(story).beside(folder) if story.package.file(file.path))
    return Listing([*assets, own])


def _used(story: Story, listing: Listing) -> Iterable[File]:
    named = [layout.MANIFEST, presets.NAME, *(file.path for file in story.files)]
    if manifest := listing.find(layout.MANIFEST):
        written = json.loads(read_text(manifest).text, strict=False)
        # Hashes, and other tools' lists of assets, name whatever lay in the folder.
        written.pop("integrity", None)
        named += filter(_MEDIA.search, strings_in(json.dumps(written.pop("assets", None))))
        named += strings_in(json.dumps([*written.values()]))
    files = [*filter(None, map(listing.find, [*named, story.package.cover or ""]))]
    for each in (story, *story.translations.values()):
        files += References(each).among(listing, listing.find)
        files += filter(None, [listing.find(each.package.cover or "")])
    files += (file for file in listing if _TRANSLATION.fullmatch(file.path))
    files += (file for file in listing if _LABEL_PICTURE.fullmatch(file.path))
    photographs = layout.things_among(file.path for file in listing).values()
    files += filter(None, (listing.find(path) for paths in photographs for path in paths))
    if worlds := story.package.worlds:
        files += filter(None, map(listing.find, worlds.used_paths()))
    return (file for file in files if file.size <= MAX_ASSET_BYTES)
