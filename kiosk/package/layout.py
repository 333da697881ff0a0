"""Which files of a package are its parts, which its cards, and which its things' photographs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kiosk.diagnostics import Diagnostic
from kiosk.package import files as names
from kiosk.package.errors import PackageError
from kiosk.package.files import File, Listing

MANIFEST = "manifest.json"
WORLD = "cards.json"
THINGS = "things"
_PHOTOGRAPH = re.compile(
    rf"(?i){THINGS}/([^/]+)/[^/]+\.(jpe?g|png|webp|hei[cf]|avif|tiff?|bmp|gif)"
)


def root_of(path: Path) -> Path:
    """The folder that a path stands for: a manifest or a world's cards mean their folder."""
    return path.parent if path.name.lower() in (MANIFEST, WORLD) else path


def unwrap(listing: Listing) -> Listing:
    """Steps into the one folder that zipping or unzipping has put around a package."""
    folders = {file.path.partition("/")[0] for file in listing if file.folder}
    if len(folders) != 1 or listing.find(MANIFEST) or listing.find(WORLD) or listing.rea_files(""):
        return listing
    [folder] = folders
    inner = listing.inside(folder)
    return inner if inner.find(MANIFEST) or not _is_own_folder(folder, inner) else listing


def _is_own_folder(folder: str, inner: Listing) -> bool:
    """Whether this is a package's own `story/`, `deck/` or `worlds/`, and not a wrapper."""
    if folder.lower() == "worlds":
        return any(_is_world(f"worlds/{file.path}") for file in inner)
    if folder.lower() == "story":
        return all(file.is_rea and not file.folder for file in inner)
    return folder.lower() == "deck" and inner.find("deck.rea") is not None


def has_worlds(listing: Listing) -> bool:
    """Whether a package holds worlds. Beside a story, a lone `cards.json` is no world."""
    is_lone_world = listing.find(WORLD) and not any(file.is_rea for file in listing)
    return bool(is_lone_world) or any(_is_world(file.path) for file in listing)


def _is_world(path: str) -> bool:
    return bool(re.fullmatch(rf"(?i)worlds/[^/]+/{re.escape(WORLD)}", path))


def unlisted_parts(listing: Listing, where: str, *, flat: bool) -> list[File]:
    """The parts of a package that does not list them. Worlds need none."""
    root, story = listing.rea_files(""), listing.rea_files("story")
    parts = (root[:1] or story) if flat else (story or root)
    if parts or has_worlds(listing):
        return parts
    cause = "holds no story: there is no .rea file at its top or in story/"
    raise PackageError(
        "pkg/manifest-missing" if flat else "pkg/manifest-schema-error", where, cause
    )


def listed_parts(listing: Listing, listed: Sequence[str], manifest: str) -> list[File]:
    parts = []
    for name in listed:
        file = listing.find(name) or listing.find(f"story/{name}")
        if file is None or file.name.lower().endswith(".rext"):
            problem = "is an extension, not a story" if file else "is missing"
            cause = f'"parts" lists "{name}", which {problem}'
            raise PackageError("pkg/manifest-schema-error", manifest, cause)
        parts.append(file)
    return list(dict.fromkeys(parts))


def every_deck(listing: Listing) -> list[str]:
    folders = (names.folded(file.folder) for file in listing if file.is_rea)
    return sorted({folder for folder in folders if folder.rpartition("/")[0] == "deck"})


def cards(
    listing: Listing, folders: Sequence[str], parts: Sequence[File], diagnostics: list[Diagnostic]
) -> list[File]:
    """The files of these deck folders, each once, and none that is a part already."""
    files = []
    for folder in folders:
        found = listing.rea_files(folder) or listing.rea_files(f"deck/{folder}")
        if not found:
            message = f'"decks" lists "{folder}", which is missing or holds no .rea file.'
            diagnostics.append(Diagnostic("pkg/deck-missing", "warning", MANIFEST, 1, 1, message))
        files += sorted(found, key=lambda file: file.name.lower() != "deck.rea")
    taken = set(parts)
    return [file for file in dict.fromkeys(files) if file not in taken]


def left_out(listing: Listing, loaded: set[File], *, flat: bool) -> Iterator[Diagnostic]:
    """Diagnostics for `.rea` files that look as if they were meant to be played, but are not."""
    reported = set()
    for file in listing:
        if not file.is_rea or file in loaded:
            continue
        path, folder = names.composed(file.path), names.composed(file.folder)
        top = names.folded(folder).partition("/")[0]
        if top == "deck" and folder not in reported:
            reported.add(folder)
            message = f"The cards in {folder}/ are not loaded."
            hint = (
                "Put each card directly in a folder deck/NAME/."
                if flat
                else f'Add "{folder}" to "decks" in {MANIFEST}.'
            )
            yield Diagnostic("pkg/deck-unlisted", "warning", path, 1, 1, message, hint)
        elif top in ("", "story"):
            message = "This file is not one of the story's parts, so it is not loaded."
            hint = f'List it under "parts" in {MANIFEST}.'
            yield Diagnostic("pkg/part-unlisted", "info", path, 1, 1, message, hint)


def of_unloaded_cards(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """The warnings of cards that were not loaded, which a copy of the story cannot give."""
    return [diagnostic for diagnostic in diagnostics if diagnostic.code == "pkg/deck-unlisted"]


def things_among(paths: Iterable[str]) -> dict[str, list[str]]:
    """The paths of each thing's photographs, by its name, from `things/NAME/any.jpg`."""
    things: dict[str, list[str]] = {}
    for found in filter(None, map(_PHOTOGRAPH.fullmatch, sorted(paths))):
        things.setdefault(names.composed(found[1]), []).append(found[0])
    return things
