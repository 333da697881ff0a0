"""The authoring rules that a world can break and still load. Nearly all are heuristics."""

from collections.abc import Callable
from functools import partial
from itertools import combinations

from kiosk.diagnostics import Diagnostic
from kiosk.worlds.catalogue import Catalogue
from kiosk.worlds.catalogue.findings import Findings
from kiosk.worlds.checks import art, colours, identity, play
from kiosk.worlds.checks.art import AssetFile

__all__ = ["AssetFile", "lint"]


def lint(
    catalogue: Catalogue, assets_of: Callable[[str, str], list[AssetFile]]
) -> tuple[Diagnostic, ...]:
    """Checks worlds against the rules. `assets_of` gives the files for a world's id and a key."""
    findings, sources = Findings(), list(catalogue.sources.values())
    play.check_cards(catalogue.shared.values(), findings)
    for source in sources:
        play.check(source, findings)
        colours.check(source, findings)
        art.check(source, partial(assets_of, source.world.id), findings)
    for earlier, later in combinations(map(identity.Identity, sources), 2):
        identity.compare(earlier, later, findings)
        colours.compare(earlier.source, later.source, findings)
    return findings.all
