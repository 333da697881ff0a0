"""From the text of a folder's JSON files to its worlds, and all that is wrong with them."""

from collections.abc import Mapping
from dataclasses import dataclass

from kiosk.diagnostics import Diagnostic
from kiosk.worlds.catalogue.assembly import Source, assemble
from kiosk.worlds.catalogue.files import WorldFiles, read_library
from kiosk.worlds.catalogue.findings import Findings, quoted
from kiosk.worlds.catalogue.layout import BASICS, NEVER_THEMED, FileRole
from kiosk.worlds.catalogue.links import Linker
from kiosk.worlds.catalogue.templates import TemplateSource
from kiosk.worlds.model import World

__all__ = ["Catalogue", "Source", "read"]


@dataclass(frozen=True)
class Catalogue:
    """All that was read from a folder of worlds."""

    worlds: Mapping[str, World]
    """Those that can be played, by cycle, difficulty and id."""
    broken: tuple[str, ...]
    diagnostics: tuple[Diagnostic, ...]
    sources: Mapping[str, Source]
    shared: Mapping[str, TemplateSource]
    """The templates of the shared files, whether or not a world uses them."""


def read(files: Mapping[str, str], basics: Mapping[str, str] | None = None) -> Catalogue:
    """Reads worlds from their files' texts. `basics` fills in any shared thing that they lack."""
    findings = Findings()
    built_in = read_library(basics or {}, findings, prefix=f"{BASICS}/")
    library = read_library(files, findings)
    if not library.cards.keys().isdisjoint(NEVER_THEMED):
        # These come as a set. A built-in one would hide that the folder has lost its own.
        built_in.cards = {id: it for id, it in built_in.cards.items() if id not in NEVER_THEMED}
    sources: dict[str, Source] = {}
    for folder, own in library.folders.items():
        if FileRole.CARDS not in own:
            findings.error("W3", next(iter(own.values())), f"{folder} has no cards.json.")
        elif library.whole and own[FileRole.CARDS].value is not None:
            source = assemble(folder, library, built_in, findings)
            if sources.setdefault(source.world.id, source) is not source:
                message = f"Two worlds are called {quoted(source.world.id)}."
                findings.error("RULE0", own[FileRole.CARDS].at("worldId"), message)
    if library.whole:
        _link_the_unused(library, built_in, list(sources.values()), findings)
    sound = sorted((source.world for source in sources.values() if source.sound), key=_rank)
    worlds = {world.id: world for world in sound}
    ids = {*sources, *(folder.rpartition("/")[2] for folder in library.folders)}
    broken = tuple(sorted(ids - {"", *worlds}))
    return Catalogue(worlds, broken, findings.all, sources, library.cards)


def _link_the_unused(
    library: WorldFiles, basics: WorldFiles, sources: list[Source], findings: Findings
) -> None:
    """Checks the shared things that no world uses. A fault in them stops no world."""
    cards, pools = dict(basics.cards), dict(library.pools)
    for source in sources:
        cards |= source.own
        pools |= source.pools
    linker = Linker(cards | library.cards, pools, findings)
    for deck in library.decks.values():
        linker.deck(deck, "D2", "player")
    for pool in library.pools.values():
        linker.deck(pool, "D2")
    linker.follow(written for card in library.cards.values() for written in card.effects)


def _rank(world: World) -> tuple[int, int, str]:
    display = world.meta.get("display", {})
    return display.get("cycle", 1), display.get("difficulty", 3), world.id
