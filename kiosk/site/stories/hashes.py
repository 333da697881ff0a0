"""The hashes of a copied story's files, by which damage to the copy shows. Every call blocks.

They lie beside the story, in the copy's folder. Older releases recorded none.
"""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kiosk.package import PackageError
from kiosk.progress import as_phase
from kiosk.site.stories.text_migration import migrate_text
from kiosk.storage.files import write_atomically

HASHES = ".hashes.json"
_TEXT = ".rea", ".rext", ".json", ".po", ".txt", ".md"


def record_hashes(folder: Path) -> None:
    files = [path for path in folder.rglob("*") if path.is_file() and path != folder / HASHES]
    hashes = {
        path.relative_to(folder).as_posix(): _hash_of(path)
        for path in as_phase("Checking files", files)
    }
    write_atomically(folder / HASHES, json.dumps(hashes).encode())


def check_text(story: Path) -> None:
    """Raises `PackageError` if a copy's text is damaged. An older release's copy is migrated.

    Pictures and sounds would take too long at a start, and a story can be read without one.
    """
    if not (hashes := _recorded(story.parent)):
        migrate_text(story)
    texts = (name for name in hashes if name.lower().endswith(_TEXT))
    if damaged := _differing(story.parent, texts, hashes):
        cause = "is missing or damaged, in the kiosk's copy"
        raise PackageError("pkg/integrity-mismatch", str(damaged[0]), cause)


def damaged_files(story: Path) -> list[Path]:
    """All the files of a copy that are missing or have changed."""
    hashes = _recorded(story.parent)
    return _differing(story.parent, as_phase("Checking files", [*hashes]), hashes)


def _differing(folder: Path, names: Iterable[str], hashes: dict[str, str]) -> list[Path]:
    def is_intact(name: str) -> bool:
        with suppress(OSError, ValueError):
            return _hash_of(folder / name) == hashes[name]
        return False

    return [folder / name for name in names if not is_intact(name)]


def _recorded(folder: Path) -> dict[str, str]:
    """A record that cannot be read counts as none, since the story may well be whole."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / HASHES).read_bytes()))
    return {}


def _hash_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
