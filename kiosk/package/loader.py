"""Opens a file, a folder or an archive as a `Package`.

The modules for archives, manifests and worlds are imported on demand, for a quick start.
"""

import re
import stat
from dataclasses import replace
from functools import partial
from pathlib import Path

from kiosk.diagnostics import Diagnostic
from kiosk.package import files, layout, presets
from kiosk.package.errors import PackageError, refused_if_unreadable
from kiosk.package.files import File, Listing
from kiosk.package.folder import disk_file, find_beside, list_folder, real, text_name
from kiosk.package.images import check_image
from kiosk.package.package import Package
from kiosk.package.text import read_text
from kiosk.package.translations import KIOSK_FOLDER, STORY_FOLDER, translations_in
from kiosk.rea.worlds import keys_for, story_for

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")


def open_package(path: Path, *, verify: bool = True) -> Package:
    """Opens a `.rea` file, a folder or a `.reast` archive. Raises only `PackageError`.

    Without `verify`, a folder's integrity hashes are ignored: it is about to get new ones.
    """
    with refused_if_unreadable(path):
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            return _open_listing(list_story(path), path, verify)
        if not stat.S_ISREG(mode):
            raise PackageError("pkg/loader-fetch-failed", str(path), "is not a file or a folder")
        if path.name.lower() in (layout.MANIFEST, layout.WORLD):
            return _open_listing(list_story(path.parent), path.parent, verify)
        return _open_archive(path) if is_archive(path) else _open_lone_file(path)


def list_story(folder: Path) -> Listing:
    """Lists a story's files. A world's folder comes with the shared files around it."""
    listing = list_folder(folder)
    if real(folder).name.lower() == "worlds":
        is_inside_data = any(file.name.lower() == layout.WORLD for file in listing)
    else:
        is_inside_data = bool(listing.find(layout.WORLD))
    if not is_inside_data or any(file.is_rea for file in listing):
        return listing

    from kiosk.package.worlds import list_worlds

    return list_worlds(folder)


def is_archive(path: Path) -> bool:
    with path.open("rb") as stream:
        # By suffix too, or a failed download's error page would be played as prose.
        return stream.read(4) in _ZIP_SIGNATURES or path.suffix.lower() in (".reast", ".zip")


def _open_archive(path: Path) -> Package:
    from kiosk.package.archive import list_archive, verify_checksums

    listing = list_archive(path)
    package = _open_listing(listing, path, verify=True)
    verify_checksums(listing)
    return package


def _open_lone_file(path: Path) -> Package:
    if path.suffix.lower() == ".rext":
        raise PackageError("pkg/manifest-missing", str(path), "is an extension, not a story")
    root = real(path).parent
    story = read_text(disk_file(path, root, text_name(path.name)))
    title = title_from(path)
    return Package(
        id=_id_from(title),
        title=title,
        parts=(story,),
        _find=partial(_find_within_limits, root),
    )


def _find_within_limits(root: Path, name: str) -> File | None:
    """Finds a lone story's file, and checks an image's size, which opening could not do."""
    file = find_beside(root, name)
    if file:
        check_image(file)
    return file


def _open_listing(listing: Listing, path: Path, verify: bool) -> Package:
    listing = layout.unwrap(listing)
    manifest = listing.find(layout.MANIFEST)
    package = (
        _open_described(listing, path, manifest, verify) if manifest else _open_flat(listing, path)
    )
    for file in listing:
        check_image(file)
    if layout.has_worlds(listing):
        package = _with_worlds(package, listing, path, is_named=bool(manifest))
    diagnostics = list(package.diagnostics)
    modules = [read_text(file) for file in listing if file.name.lower().endswith(".rext")]
    values = (
        presets.read_presets(found, diagnostics) if (found := listing.find(presets.NAME)) else {}
    )
    return replace(
        package,
        modules=tuple(modules),
        presets=values,
        translations=translations_in(listing, STORY_FOLDER, diagnostics, package.language),
        kiosk_words=translations_in(listing, KIOSK_FOLDER, diagnostics),
        diagnostics=tuple(diagnostics),
        file_names=tuple(file.path for file in listing),
    )


def _with_worlds(package: Package, listing: Listing, path: Path, *, is_named: bool) -> Package:
    from kiosk.package.worlds import worlds_in

    worlds = worlds_in(listing)
    diagnostics = *package.diagnostics, *worlds.diagnostics
    package = replace(package, worlds=worlds, diagnostics=diagnostics, _find=worlds.find)
    if package.parts:
        return package
    if not worlds.playable:
        error = next(
            diagnostic
            for diagnostic in worlds.diagnostics
            if diagnostic.severity in ("error", "fatal")
        )
        cause = f"no world can be played: {error.file}, line {error.line}: {error.message}"
        raise PackageError(error.code, str(path), cause)
    world, cover = next(iter(worlds.playable.values())), worlds.asset_path("", "cover")
    if len(worlds.playable) + len(worlds.broken) == 1:
        display = world.meta.get("display", {})
        cover = worlds.asset_path(world.id, display.get("backgroundKey") or "cover") or cover
        package = replace(package, intro=package.intro or display.get("tagline", ""))
        if not is_named:
            package = replace(package, id=_id_from(world.name), title=world.name)
    package = replace(package, cover=package.cover or cover)
    return replace(package, parts=(story_for([*keys_for(worlds.playable).values()]),))


def _open_flat(listing: Listing, path: Path) -> Package:
    diagnostics: list[Diagnostic] = []
    parts = layout.unlisted_parts(listing, str(path), flat=True)
    cards = layout.cards(listing, layout.every_deck(listing), parts, diagnostics)
    diagnostics += layout.left_out(listing, {*parts, *cards}, flat=True)
    title = title_from(path)
    return Package(
        id=_id_from(title),
        title=title,
        parts=tuple(read_text(file) for file in parts),
        deck_files=tuple(read_text(file) for file in cards),
        diagnostics=tuple(diagnostics),
        _find=listing.find,
    )


def _open_described(listing: Listing, path: Path, manifest_file: File, verify: bool) -> Package:
    from kiosk.package.manifest import check_integrity, read_manifest

    diagnostics: list[Diagnostic] = []
    manifest = read_manifest(manifest_file, diagnostics)
    parts = layout.listed_parts(listing, manifest.parts, manifest_file.where)
    parts = parts or layout.unlisted_parts(listing, str(path), flat=False)
    cards = layout.cards(listing, manifest.decks, parts, diagnostics)
    diagnostics += layout.left_out(listing, {*parts, *cards}, flat=False)
    if verify:
        check_integrity(listing, manifest.integrity, manifest_file.where)

    for name in manifest.extensions:
        if not (listing.find(name) or listing.find(f"{name}.rext")):
            cause = f'lists the extension "{name}", which is not in the package'
            raise PackageError("ext/unresolved-use", manifest_file.where, cause)

    cover = listing.find(manifest.cover)
    if manifest.cover and not cover:
        message = f'The cover "{manifest.cover}" is not in the package.'
        diagnostics.append(
            Diagnostic("env/missing-image", "degraded", manifest_file.path, 1, 1, message)
        )

    title = manifest.title or title_from(path)
    return Package(
        id=manifest.id or _id_from(title),
        declared_id=manifest.id or "",
        title=title,
        version=manifest.version,
        language=manifest.language or "en",
        intro=manifest.intro,
        cover=files.composed(cover.path) if cover else None,
        domains=manifest.domains,
        context_names={path: files.composed(name) for path, name in manifest.context.items()},
        has_one_role=manifest.solo_mode == "single_role",
        parts=tuple(read_text(file) for file in parts),
        deck_files=tuple(read_text(file) for file in cards),
        diagnostics=tuple(diagnostics),
        _find=listing.find,
    )


def title_from(path: Path) -> str:
    """Makes a title of a file's name: `old-mill.rea` is "Old mill"."""
    name = files.composed(text_name(real(path).name if path.name in ("", "..") else path.name))
    stem = re.sub(r"(?i)(\.(rea|reast|zip|txt))+$", "", name)
    title = re.sub(r"[-_\s]+", " ", stem).strip() or "Story"
    return title[0].upper() + title[1:]


def _id_from(title: str) -> str:
    # Only ASCII punctuation goes: `\w` would also drop the vowel signs of many scripts.
    return "-".join(re.findall(r"[0-9a-z\x80-\U0010ffff]+", files.folded(title))) or "story"
