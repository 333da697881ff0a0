"""A folder of worlds, or one world's folder, with the files that its asset keys stand for."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from kiosk.diagnostics import Diagnostic
from kiosk.package import files as names
from kiosk.package.errors import PackageError, refused_if_unreadable
from kiosk.package.files import File, Listing
from kiosk.package.folder import disk_file, list_folder, real
from kiosk.package.text import read_text, strings_in
from kiosk.rea.source import Position, SourceFile
from kiosk.worlds.catalogue import Catalogue, read
from kiosk.worlds.catalogue.layout import BASICS, FileRole, holds_a_world, place_of
from kiosk.worlds.model import World

MASTERS = ("avif", "heic", "heif", "tif", "tiff")
"""Pictures that are often kept beside a copy in an everyday format."""
PICTURES = ("webp", "png", "jpg", "jpeg", "gif", "bmp", *MASTERS)
SOUNDS = ("ogg", "wav", "mp3", "flac")

_SHARED = ("allcards.json", "boonpools.json", "starterdecks", "assets")
_FIXED_KEYS = ("cover", "cardfront", "victory")
"""Asset keys that count though no file mentions them."""


@dataclass(frozen=True)
class Worlds:
    """The worlds of one folder, with their files and diagnostics."""

    listing: Listing
    catalogue: Catalogue
    diagnostics: tuple[Diagnostic, ...]
    """From loading. `kiosk.authoring.worlds.check` adds the heuristics."""
    texts: Mapping[str, str]

    @property
    def playable(self) -> Mapping[str, World]:
        return self.catalogue.worlds

    @property
    def broken(self) -> tuple[str, ...]:
        return self.catalogue.broken

    def boon_positions(self) -> dict[tuple[str, str], Position]:
        """Where each boon's trigger is written, by the world's id and the trigger's."""
        positions = {}
        for id in self.playable:
            cards = self.catalogue.sources[id].files[FileRole.CARDS]
            file = SourceFile(cards.document.name, cards.document.text)
            for trigger in cards.at("boonTriggers").items:
                name = trigger.at("id")
                positions[id, str(name.value)] = Position(file, name.offset)
        return positions

    def asset_path(self, world_id: str, key: str) -> str | None:
        """The path of the file that an asset key stands for, to give to `find`."""
        files = self.asset_files(world_id, key)
        return files[0].path if files else None

    def asset_files(self, world_id: str, key: str) -> list[File]:
        """The files with the key's name, from the nearest `assets` folder that has any."""
        source = self.catalogue.sources.get(world_id)
        homes = (source.folder if source else "", "", BASICS)
        return next(filter(None, (self._assets.get((h, names.folded(key))) for h in homes)), [])

    def used_paths(self) -> list[str]:
        """The paths of the worlds' data, and of each asset whose key stands anywhere in that."""
        texts = *self.texts.values(), *_basic_texts().values()
        keys = {*_FIXED_KEYS, *(string for text in texts for string in strings_in(text))}
        ids = "", *self.catalogue.sources
        assets = (file.path for id in ids for key in keys for file in self.asset_files(id, key))
        return [*self.texts, *assets]

    def find(self, path: str) -> File | None:
        return self.listing.find(path) or _basics().find(path)

    @cached_property
    def _assets(self) -> dict[tuple[str, str], list[File]]:
        assets: dict[tuple[str, str], list[File]] = {}
        files = *self.listing, *_basics()
        for file in sorted(files, key=lambda f: f.name.rpartition(".")[2].lower() in MASTERS):
            key, _, suffix = names.folded(file.name).rpartition(".")
            folders = file.folder.lower().split("/")
            if suffix in (*PICTURES, *SOUNDS) and "assets" in folders:
                home = "/".join(file.folder.split("/")[: folders.index("assets")])
                assets.setdefault((names.composed(home), key), []).append(file)
        return assets


def open_worlds(path: Path) -> Worlds:
    """Opens a folder of worlds. A broken one gets diagnostics; none at all is a `PackageError`."""
    return worlds_in(list_worlds(path))


def list_worlds(path: Path) -> Listing:
    """Lists the files of worlds. One in a `worlds` folder comes with only the shared files."""
    with refused_if_unreadable(path):
        listing = _list(path.parent if path.is_file() and holds_a_world(path.name) else path)
    if not any(holds_a_world(file.path) for file in listing):
        cause = "holds no world: there is no cards.json at its top or in worlds/<id>/"
        raise PackageError("pkg/manifest-missing", str(path), cause)
    return listing


def worlds_in(listing: Listing) -> Worlds:
    texts, refusals = {}, {}
    for file in listing:
        if place_of(file.path):
            name = names.composed(file.path)
            try:
                texts[name] = read_text(file).text
            except PackageError as error:
                texts[name], refusals[name] = "", f"This file {error.cause.rstrip('.')}."
    catalogue = read(texts, _basic_texts())
    diagnostics = (
        replace(each, message=refusals[each.file], hint="") if each.file in refusals else each
        for each in catalogue.diagnostics
    )
    return Worlds(listing, catalogue, tuple(diagnostics), texts)


def _list(folder: Path) -> Listing:
    home = real(folder)
    if _is_worlds(home) and not (home / "worlds").is_dir():
        return Listing(_within(home.parent, [home]))
    listing = list_folder(folder)
    places = [place for file in listing if (place := place_of(file.path))]
    if _is_worlds(home.parent) and (FileRole.CARDS, "") in places:
        return Listing(_within(home.parent.parent, [home, home.parent / "starters"]))
    return listing


def _is_worlds(folder: Path) -> bool:
    return folder.name.lower() == "worlds"


def _within(data: Path, parts: list[Path]) -> Iterator[File]:
    """The files of `parts` and the shared ones, and no more: `data` may be a home directory."""
    for part in (*parts, *(path for path in data.iterdir() if path.name.lower() in _SHARED)):
        name = part.relative_to(data).as_posix()
        if part.is_file():
            yield disk_file(part, data, name)
        elif part.is_dir() and real(part).is_relative_to(data):
            yield from _under(name, list_folder(part))


def _under(folder: str, listing: Listing) -> Iterator[File]:
    return (replace(file, path=f"{folder}/{file.path}") for file in listing)


@cache
def _basics() -> Listing:
    return Listing(_under(BASICS, list_folder(Path(__file__).parent / BASICS)))


@cache
def _basic_texts() -> dict[str, str]:
    return {file.path: read_text(file).text for file in _basics() if file.name.endswith(".json")}
